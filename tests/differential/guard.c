#include "differential/guard.h"

#include "base/vec.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

/* A signal handler has no other way to be told. */
static sigjmp_buf *volatile escape;

void guard_escape(int number)
{
    siglongjmp(*escape, number);
}

static void on_signal(int number)
{
    if (escape)
        guard_escape(number);
    if (number != SIGVTALRM)
        signal(number, SIG_DFL);
}

void guard_install(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGVTALRM};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NODEFER | SA_RESTART};
    for (unsigned i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}

void guard_set_time_limit(unsigned seconds)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

#define EIGHT_WORDS intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t
#define EIGHT_FROM(p) (p)[0], (p)[1], (p)[2], (p)[3], (p)[4], (p)[5], (p)[6], (p)[7]

/* Both ABIs give each argument a whole word, and let a function ignore further ones. */
int guard_call(fj_function code, const intptr_t arguments[GUARD_ARGUMENTS])
{
    typedef void Widest(EIGHT_WORDS, EIGHT_WORDS, EIGHT_WORDS, EIGHT_WORDS);
    sigjmp_buf here;
    int number = sigsetjmp(here, false);
    if (!number) {
        escape = &here;
        ((Widest *)code)(EIGHT_FROM(arguments), EIGHT_FROM(arguments + 8),
                         EIGHT_FROM(arguments + 16), EIGHT_FROM(arguments + 24));
    }
    escape = NULL;
    return number;
}

const char *guard_signal_name(int number)
{
    return number == SIGVTALRM ? "hang" : strsignal(number);
}
