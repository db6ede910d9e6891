/* Prints the worst error of each function under --fp=fast, and fails if one is over its limit. */
#include "differential/compilers.h"
#include "math/ulps.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPECIALS = 10000 };

static const char usage[] =
    "usage: accuracy [--target=CPU]... [--count=N] [--sample] [FUNCTION]...\n"
    "A float function of one argument gets every input, unless --sample. The others get N chosen\n"
    "ones, by default 100000000. FUNCTION is a name such as exp or expf; by default, all.\n";

typedef struct {
    Level targets[MAX_LEVELS];
    unsigned target_count;
    uint64_t count;
    bool samples;
    fj_engine *engine;
} Run;

static fj_module *build(const Run *run, const char *source, Level target)
{
    fj_error *error = NULL;
    char options[128];
    /* A forced plan is vectorised even where the cost model would call libm. */
    snprintf(options, sizeof options, "--fp=fast --target=%s --width=%u", target.name,
             target.widest);
    fj_module *module = compile_with(run->engine, source, options, &error);
    if (!module) {
        fputs(fj_error_message(error), stderr);
        exit(2);
    }
    return module;
}

static bool measure(const Run *run, const MathFunction *f, bool is_double)
{
    Entrant entrants[2 * MAX_LEVELS] = {0};
    fj_module *modules[2 * MAX_LEVELS];
    unsigned targets = run->target_count, count = targets * (f->partner ? 2 : 1);
    for (unsigned i = 0; i < count; i++) {
        char *source = ulps_source(f, is_double, i >= targets);
        char *name = ulps_kernel_name(f, is_double, i >= targets);
        modules[i] = build(run, source, run->targets[i % targets]);
        entrants[i].kernel = (MathKernel *)fj_module_function(modules[i], name);
        free(source);
        free(name);
    }
    bool tries_all = !is_double && !f->for_two_floats && !run->samples;
    ulps_try_chosen(f, is_double, tries_all ? SPECIALS : run->count, entrants, count);
    if (tries_all)
        ulps_try_every_float(f, entrants, count);
    bool passed = true;
    for (unsigned i = 0; i < count; i++) {
        Worst worst = entrants[i].worst;
        printf("%-6s %-6s %-6s %-10s %5.2f ulp at %a", f->name, is_double ? "double" : "float",
               i >= targets ? "paired" : "", run->targets[i % targets].name,
               ceil(100 * worst.ulps) / 100, worst.x);
        if (f->for_two_floats)
            printf(", %a", worst.y);
        printf(worst.ulps > f->limit ? ": gave %a, which is over the limit\n" : "\n", worst.got);
        passed &= worst.ulps <= f->limit;
        fj_module_free(modules[i]);
    }
    fflush(stdout);
    return passed;
}

static bool is_named(const MathFunction *f, bool is_double, const char *name)
{
    size_t length = strlen(f->name);
    return strncmp(name, f->name, length) == 0 && strcmp(name + length, is_double ? "" : "f") == 0;
}

/* False unless this machine runs it. */
static bool add_target(Run *run, const char *name)
{
    Diag diag = {0};
    Arena arena = {.diag = &diag};
    Level levels[MAX_LEVELS];
    unsigned count = levels_here(&arena, levels), before = run->target_count;
    for (unsigned i = 0; i < count && before < MAX_LEVELS; i++)
        if (strcmp(levels[i].name, name) == 0)
            run->targets[run->target_count++] = (Level){name, levels[i].widest, levels[i].arch};
    arena_release(&arena);
    return run->target_count > before;
}

static bool read_options(Run *run, int argc, char **argv)
{
    static const struct option options[] = {{"target", required_argument, NULL, 't'},
                                            {"count", required_argument, NULL, 'c'},
                                            {"sample", no_argument, NULL, 's'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'c')
            run->count = strtoull(optarg, NULL, 10);
        else if (option == 's')
            run->samples = true;
        else if (option != 't' || !add_target(run, optarg))
            return false;
    }
    return run->count > 0 && (run->target_count || add_target(run, "native"));
}

int main(int argc, char **argv)
{
    Run run = {.count = 100000000};
    setenv("FOLDJIT_CC", BUILD_ROOT "/foldjit-cc", false);
    if (!read_options(&run, argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    run.engine = fj_engine_new(&(fj_config){.no_cache = true});
    bool passed = true;
    int found = 0;
    for (unsigned i = 0; i < 2 * math_function_count; i++) {
        bool wanted = optind == argc;
        for (int k = optind; k < argc; k++)
            wanted |= is_named(&math_functions[i / 2], i % 2, argv[k]);
        found += wanted;
        if (wanted)
            passed &= measure(&run, &math_functions[i / 2], i % 2);
    }
    fj_engine_free(run.engine);
    if (found < argc - optind)
        fputs(usage, stderr);
    return found < argc - optind ? 2 : !passed;
}
