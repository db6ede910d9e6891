/* Tries generated kernels against the system's C compiler. `soak SEED 1` repeats a failure. Each
 * job is a process that takes every so-manyth batch, and sends its tally back through a pipe. */
#include "soak/soak.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROGRESS_EVERY = 1024, MOST_JOBS = 256 };

typedef struct {
    uint64_t first, count, jobs;
} Range;

/* Prints a batch's reports in one piece, so that those of two jobs do not mix. */
static void try_and_print(Soak *soak, uint64_t first, unsigned count)
{
    char *text = NULL;
    size_t size = 0;
    soak->out = open_memstream(&text, &size);
    if (!soak->out)
        abort();
    batch_try(soak, first, count);
    fclose(soak->out);
    fwrite(text, 1, size, stdout);
    free(text);
}

/* Else every kernel would be reported, as when the library and its compiler are of two builds. */
static bool compiler_works(fj_engine *engine)
{
    fj_error *error = NULL;
    fj_module *module = fj_compile(engine, "void nothing(void) {}", NULL, &error);
    bool works = module;
    if (!works)
        fputs(fj_error_message(error), stdout);
    fj_error_free(error);
    fj_module_free(module);
    return works;
}

static void run_job(Soak *soak, Range range, unsigned job, int tallies)
{
    Arena arena = {0};
    soak->level_count = levels_here(&arena, soak->levels);
    arena_release(&arena);
    soak->engine = fj_engine_new(&(fj_config){.no_cache = true});
    soak->rig = rig_new();
    soak->traced_rig = traced_rig_new();
    unsigned batch = soak->generator->batch;
    if (!compiler_works(soak->engine))
        range.count = 0;
    fj_module *counting =
        fj_compile(soak->engine, "", (const char *[]){"--count-checks", NULL}, NULL);
    soak->counts_checks = counting != NULL;
    fj_module_free(counting);
    for (uint64_t seed = range.first, left = range.count, count; left;
         seed += count, left -= count) {
        count = batch - seed % batch < left ? batch - seed % batch : left;
        if (seed / batch % range.jobs != job)
            continue;
        soak->tally = (Tally){0};
        /* Alone, it is better to see how far a job that dies had come. */
        soak->out = stdout;
        (range.jobs == 1 ? batch_try : try_and_print)(soak, seed, (unsigned)count);
        if (write(tallies, &soak->tally, sizeof soak->tally) != sizeof soak->tally)
            break;
    }
    fj_engine_free(soak->engine);
}

/* Returns the exit status. */
static int run_jobs(Soak *soak, Range range)
{
    int ends[2];
    if (pipe(ends) != 0)
        abort();
    for (unsigned job = 0; job < range.jobs; job++) {
        if (fork() != 0)
            continue;
        close(ends[0]);
        run_job(soak, range, job, ends[1]);
        _exit(0);
    }
    close(ends[1]);
    Tally total = {0}, part;
    while (read(ends[0], &part, sizeof part) == sizeof part) {
        tally_add(&total, &part);
        uint64_t done = total.of[TALLY_KERNELS];
        if (done < range.count && done % PROGRESS_EVERY < part.of[TALLY_KERNELS])
            tally_print_progress(&total, stdout);
    }
    while (wait(NULL) > 0)
        continue;
    bool is_whole = total.of[TALLY_KERNELS] == range.count;
    if (!is_whole)
        puts("FAILED: a job ended before its last seed");
    tally_print(&total, stdout);
    return !is_whole || total.of[TALLY_FAILED];
}

static bool read_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

static const Generator *generator_named(const char *name)
{
    static const Generator *const all[] = {&wide_generator, &shaped_generator, &carried_generator,
                                           &application_generator};
    for (unsigned i = 0; i < COUNT_OF(all); i++)
        if (strcmp(name, all[i]->name) == 0)
            return all[i];
    return NULL;
}

static bool read_option(int letter, Soak *soak, Range *range)
{
    switch (letter) {
    case 'g':
        soak->generator = generator_named(optarg);
        return soak->generator;
    case 'j':
        return read_number(optarg, &range->jobs) && range->jobs >= 1 && range->jobs <= MOST_JOBS;
    case 'r':
        return soak->reduces = true;
    case 'v':
        return soak->verbose = true;
    default:
        return false;
    }
}

int main(int count, char **arguments)
{
    static const struct option options[] = {
        {"generator", required_argument, NULL, 'g'},
        {"jobs", required_argument, NULL, 'j'},
        {"reduce", no_argument, NULL, 'r'},
        {"verbose", no_argument, NULL, 'v'},
        {0},
    };
    Soak soak = {.generator = &wide_generator};
    Range range = {.jobs = 1};
    bool valid = true;
    for (int letter; valid && (letter = getopt_long(count, arguments, "j:v", options, NULL)) >= 0;)
        valid = read_option(letter, &soak, &range);
    if (!valid || count != optind + 2 || !read_number(arguments[optind], &range.first) ||
        !read_number(arguments[optind + 1], &range.count)) {
        fputs("usage: soak [--generator=wide|shaped|carried|application] [-j JOBS] [--reduce] [-v] "
              "FIRST_SEED COUNT\n",
              stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    setenv("FOLDJIT_VERIFY", "1", true);
    setenv("FOLDJIT_CC", BUILD_ROOT "/foldjit-cc", false);
    return run_jobs(&soak, range);
}
