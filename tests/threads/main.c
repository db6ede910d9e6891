/* Makes every kind of call from many threads at once, for ThreadSanitizer to watch. It is a program
 * of its own so that only the library has to be built again. */
#include "base/file.h"

#include <foldjit.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 6, ROUNDS = 8, SOURCES = 5, HOST_VALUE = 100 };

typedef struct {
    pthread_t thread;
    fj_engine *engine;
    const fj_module *shared;
    int number;
    bool right;
} Caller;

static const int host_value = HOST_VALUE;

static fj_module *compile_adder(fj_engine *engine, int addend)
{
    char source[80];
    snprintf(source, sizeof source, "extern int h; int f(void) { return h + %d; }", addend);
    return fj_engine_define_variable(engine, "h", &host_value, NULL)
               ? fj_compile(engine, source, NULL, NULL)
               : NULL;
}

static bool adds(const fj_module *module, int addend)
{
    int (*function)(void) = (int (*)(void))fj_module_function(module, "f");
    return function && function() == HOST_VALUE + addend && fj_module_explain(module);
}

static bool reports_an_error(fj_engine *engine)
{
    fj_error *error = NULL;
    bool reported = !fj_compile(engine, "int (", NULL, &error) && *fj_error_message(error);
    fj_error_free(error);
    return reported;
}

static void *call_everything(void *argument)
{
    Caller *caller = argument;
    for (int round = 0; round < ROUNDS; round++) {
        int addend = (caller->number + round) % SOURCES;
        fj_module *module = compile_adder(caller->engine, addend);
        caller->right &=
            adds(module, addend) && adds(caller->shared, 0) && reports_an_error(caller->engine);
        fj_module_free(module);
    }
    return NULL;
}

/* Two engines share the disk cache, and one has so little memory that it keeps dropping entries. */
static bool run_callers(const char *cache_dir)
{
    fj_engine *engines[] = {
        fj_engine_new(&(fj_config){.cache_dir = cache_dir}),
        fj_engine_new(&(fj_config){.cache_dir = cache_dir, .memory_cache_bytes = 16 << 10})};
    fj_module *shared = compile_adder(engines[0], 0);
    Caller callers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        callers[i] =
            (Caller){.engine = engines[i % 2], .shared = shared, .number = i, .right = true};
        if (pthread_create(&callers[i].thread, NULL, call_everything, &callers[i]) != 0)
            abort();
    }
    bool right = true;
    for (int i = 0; i < THREADS; i++)
        right &= pthread_join(callers[i].thread, NULL) == 0 && callers[i].right;
    fj_module_free(shared);
    fj_engine_free(engines[0]);
    fj_engine_free(engines[1]);
    return right;
}

int main(void)
{
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/foldjit-threads-XXXXXX", file_temporary_root());
    if (!mkdtemp(folder)) {
        perror(folder);
        return EXIT_FAILURE;
    }
    bool right = run_callers(folder);
    file_remove_folder(folder);
    puts(right ? "every thread got the right answers" : "a thread got a wrong answer");
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
