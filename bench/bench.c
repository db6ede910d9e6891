#include "bench.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double bench_median(Samples *samples)
{
    qsort(samples->items, samples->count, sizeof(double), compare_doubles);
    return (samples->items[(samples->count - 1) / 2] + samples->items[samples->count / 2]) / 2;
}

double bench_geomean(const Samples *samples)
{
    double sum = 0;
    VEC_FOR (sample, samples)
        sum += log(*sample);
    return exp(sum / samples->count);
}

const char *bench_new_path(Bench *bench, const char *suffix)
{
    return arena_format(bench->arena, "%s/%u%s", bench->folder, bench->file_count++, suffix);
}

static const char *spawn_and_read(Arena *arena, const Strings *words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t pid = 0;
    bool started = posix_spawnp(&pid, words->items[0], &actions, NULL, (char *const *)words->items,
                                environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    Bytes output = {0};
    file_read_all(arena, ends[0], &output);
    close(ends[0]);
    int status = 0;
    return started && waitpid(pid, &status, 0) == pid && status == 0 ? output.data : NULL;
}

const char *bench_run(Bench *bench, const char *command, ...)
{
    Arena *arena = bench->arena;
    Strings words = {0};
    settings_add(arena, &words, command);
    va_list arguments;
    va_start(arguments, command);
    do
        VEC_PUSH(arena, &words, va_arg(arguments, const char *));
    while (VEC_LAST(&words));
    va_end(arguments);
    return spawn_and_read(arena, &words);
}

void bench_record(Bench *bench, const char *table, json_t *row)
{
    if (!json_object_get(bench->results, table))
        json_object_set_new(bench->results, table, json_array());
    json_array_append_new(json_object_get(bench->results, table), row);
}

void bench_note(Bench *bench, const char *format, ...)
{
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    puts(note);
    bench_record(bench, "notes", json_string(note));
}

/* On a terminal the next row of the table, which is longer, is printed over it. */
void bench_progress(const Bench *bench, const char *part, const Kernel *kernel)
{
    const char *ending = isatty(STDERR_FILENO) ? "\033[K\r" : "\n";
    fprintf(stderr, "[%s %td/%u] %.20s%s", part, kernel - bench->kernels.items + 1,
            bench->kernels.count, kernel->name, ending);
}

Kernel bench_read_kernel(Arena *arena, const char *path)
{
    Bytes source;
    if (!file_read(arena, path, &source))
        diag_fail(arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    return bench_kernel_of(arena, path, source.data);
}

Kernel bench_kernel_of(Arena *arena, const char *path, const char *source)
{
    KernelFile file = kernel_file_parse(arena, path, bytes_of(source), (Strings){0});
    const char *name = arena_string(arena, basename(path), strcspn(basename(path), "."));
    const Symbol *function = kernel_file_find(&file, name);
    if (!function)
        diag_fail(arena->diag, NO_LOC, "%s has no function '%s'", path, name);
    return kernel_describe(arena, &file, function, "", &(Strings){0});
}

fj_module *bench_compile(Arena *arena, fj_engine *engine, const Kernel *kernel, const char *words)
{
    /* The peers get -ffast-math for such a kernel. */
    const char *mode = kernel->reassoc ? "--fp=fast" : "--fp=exact";
    return caller_compile_source(arena, engine, kernel, kernel->source,
                                 arena_format(arena, "%s %s", mode, words ? words : ""));
}
