/* The library leaves the process as it found it, and copes with whatever the process does. */
#include "runtime/fixtures.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(host, .init = sandbox_enter);

static void do_nothing(int signal)
{
    (void)signal;
}

static char *describe_process(void)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction action = {0};
        sigaction(signal, NULL, &action);
        fprintf(out, "signal %d: %lx %x %d\n", signal, (unsigned long)action.sa_handler,
                action.sa_flags, sigismember(&blocked, signal));
    }
    for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
        struct rlimit limit = {0};
        getrlimit(resource, &limit);
        fprintf(out, "limit %d: %lu %lu\n", resource, limit.rlim_cur, limit.rlim_max);
    }
    for (char **setting = environ; *setting; setting++)
        fprintf(out, "%s\n", *setting);
    volatile double tiny = 0x1p-1060;
    fprintf(out, "locale %s, rounding %d, denormals %d, locking %d %d\n", setlocale(LC_ALL, NULL),
            fegetround(), tiny * 2 != 0, __fsetlocking(stdout, FSETLOCKING_QUERY),
            __fsetlocking(stderr, FSETLOCKING_QUERY));
    fclose(out);
    return text;
}

Test(host, keeps_its_handlers_limits_environment_locale_and_modes)
{
    signal(SIGINT, do_nothing);
    signal(SIGPIPE, do_nothing);
    setenv("LC_ALL", "C.UTF-8", true);
    fesetround(FE_UPWARD);
    char *before = describe_process();
    jit_compile(NULL, "float f(float *a) { return a[0] + a[1] + a[2] + a[3]; }", "--fp=reassoc");
    jit_failure(NULL, "float f(", "");
    char *after = describe_process();
    cr_assert_str_eq(after, before);
    free(before);
    free(after);
}

Test(host, may_ignore_sigchld)
{
    signal(SIGCHLD, SIG_IGN);
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(round_trip(engine, 1));
    fj_engine_free(engine);
    engine = engine_with_script("exit 1", 0);
    ASSERT_CONTAINS(jit_failure(engine, "", ""), "the compiler ");
    fj_engine_free(engine);
    cr_assert(temporary_count() == 0);
}

Test(host, may_have_a_timer_firing)
{
    cr_assert(sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL) == 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    fj_engine *engine = fj_engine_new(NULL);
    bool right = round_trip(engine, 1) && round_trip(engine, 2);
    fj_engine_free(engine);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    cr_assert(right && !has_children());
}

static bool succeeds_in_fork(bool (*work)(fj_engine *), fj_engine *engine)
{
    pid_t copy = fork();
    if (copy == 0) {
        bool right = work(engine);
        fj_engine_free(engine);
        _exit(!right);
    }
    int status = -1;
    return waitpid(copy, &status, 0) == copy && status == 0;
}

static bool compile_twice(fj_engine *engine)
{
    return round_trip(engine, 1) && round_trip(engine, 2);
}

Test(host, may_compile_on_both_sides_of_a_fork)
{
    fj_engine *engine = engine_with_script("echo >>starts; exec \"$REAL\" \"$@\"", 0);
    cr_assert(round_trip(engine, 1));
    cr_assert(succeeds_in_fork(compile_twice, engine));
    cr_assert(round_trip(engine, 3));
    cr_assert_str_eq(text_read("starts"), "\n\n", "the copy must leave the first child alone");
    fj_engine_free(engine);
}

static atomic_bool keeps_loading = true;

static void *load_until_told(void *engine)
{
    while (keeps_loading)
        round_trip(engine, 1);
    return NULL;
}

static bool load_or_die(fj_engine *engine)
{
    alarm(20);
    return round_trip(engine, 1);
}

Test(host, may_fork_while_other_threads_load_and_unload)
{
    /* The emulator's own locks do not survive this, and nor do ASan's. */
    if (is_emulated() || getenv("FOLDJIT_TEST_SANITIZED"))
        cr_skip_test("needs a plain process");
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(round_trip(engine, 1));
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        cr_assert(pthread_create(&threads[i], NULL, load_until_told, engine) == 0);
    bool right = true;
    for (int i = 0; i < 200 && right; i++)
        right = succeeds_in_fork(load_or_die, engine);
    keeps_loading = false;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    fj_engine_free(engine);
    cr_assert(right);
}

/* The host's own files take the numbers that the engine's sockets had. */
static bool compile_after_reusing_descriptors(fj_engine *engine)
{
    enum { FILES = 64 };
    closefrom(STDERR_FILENO + 1);
    int files[FILES];
    for (int i = 0; i < FILES; i++)
        files[i] = open("/dev/null", O_WRONLY);
    bool right = round_trip(engine, 2);
    for (int i = 0; i < FILES; i++)
        right &= write(files[i], "?", 1) == 1;
    return right;
}

static bool reuse_descriptors_between_compiles(fj_engine *engine)
{
    return round_trip(engine, 3) && compile_after_reusing_descriptors(engine);
}

Test(host, may_close_descriptors_that_it_did_not_open)
{
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(round_trip(engine, 1));
    cr_assert(succeeds_in_fork(compile_after_reusing_descriptors, engine));
    cr_assert(succeeds_in_fork(reuse_descriptors_between_compiles, engine));
    fj_engine_free(engine);
}

Test(host, runs_no_kernel_at_load_or_unload)
{
    int runs = 0;
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(fj_engine_define_variable(engine, "runs", &runs, NULL));
    fj_module *module = jit_compile(
        engine, "extern int runs; int _init(void) { return ++runs; } void _fini(void) { runs++; }",
        "");
    cr_assert_eq(jit_call(module, "_init"), 1);
    fj_module_free(module);
    fj_engine_free(engine);
    cr_assert_eq(runs, 1);
}

static bool compile_without_streams(fj_engine *engine)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        close(fd);
    bool right = round_trip(engine, 1);
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        right &= write(fd, "?", 1) < 0 && errno == EBADF;
    return right && round_trip(engine, 2);
}

Test(host, may_have_closed_its_standard_streams)
{
    cr_assert(succeeds_in_fork(compile_without_streams, fj_engine_new(NULL)));
}

static bool fail_without_room(fj_engine *engine)
{
    bool right = round_trip(engine, 1);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
    return right && !round_trip(engine, 2);
}

Test(host, gets_an_error_and_no_signal_from_a_limit_on_file_size)
{
    cr_assert(succeeds_in_fork(fail_without_room, fj_engine_new(NULL)));
}

typedef struct {
    pthread_t thread;
    fj_engine *engine;
    int number;
    bool right;
} Caller;

static void *compile_some(void *argument)
{
    Caller *caller = argument;
    caller->right = round_trip(caller->engine, caller->number) && round_trip(caller->engine, -1) &&
                    round_trip(caller->engine, caller->number);
    return NULL;
}

Test(host, may_compile_in_eight_threads)
{
    fj_engine *engine = fj_engine_new(NULL);
    Caller callers[8];
    for (int i = 0; i < 8; i++) {
        callers[i] = (Caller){.engine = engine, .number = i};
        cr_assert(pthread_create(&callers[i].thread, NULL, compile_some, &callers[i]) == 0);
    }
    for (int i = 0; i < 8; i++)
        cr_assert(pthread_join(callers[i].thread, NULL) == 0 && callers[i].right);
    fj_engine_free(engine);
    cr_assert(!has_children() && temporary_count() == 0);
}

static void compile_rounds(long first, long count)
{
    fj_engine *engine = fj_engine_new(NULL);
    bool right = true;
    for (long i = first; i < first + count; i++)
        right &= round_trip(engine, (int)i) && !fj_compile(engine, "int (", NULL, NULL);
    fj_engine_free(engine);
    cr_assert(right);
}

/* For a long run, set FOLDJIT_TEST_ROUNDS=2000. */
Test(host, does_not_grow, .timeout = 1200)
{
    /* What malloc keeps for the thread counts as in use, and a leak would exceed it. */
    enum { WARM_UP_ROUNDS = 10, MALLOC_SLACK = 8192 };
    const char *rounds = getenv("FOLDJIT_TEST_ROUNDS");
    compile_rounds(0, WARM_UP_ROUNDS);
    int descriptors = folder_size("/proc/self/fd");
    size_t memory = mallinfo2().uordblks;
    compile_rounds(WARM_UP_ROUNDS, rounds ? strtol(rounds, NULL, 10) : 30);
    cr_assert_leq(mallinfo2().uordblks, memory + MALLOC_SLACK);
    cr_assert_eq(folder_size("/proc/self/fd"), descriptors);
    cr_assert(!strstr(text_read("/proc/self/maps"), "memfd:foldjit"));
    cr_assert(!has_children() && temporary_count() == 0);
}
