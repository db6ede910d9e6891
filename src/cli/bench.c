#include "cli/bench.h"

#include "base/options.h"
#include "cli/trial.h"
#include "runtime/error.h"

#include <jansson.h>
#include <limits.h>

enum { USUAL_LIMIT_SECONDS = 60 };

typedef struct {
    fj_engine *engine;
    const Command *command;
    Options options;
    KernelFile file;
    Strings settings;
    json_t *entries;
} Session;

/* One function's part. What it holds is freed after a failure too. */
typedef struct {
    const Session *session;
    const Symbol *function;
    json_t *entry;
    fj_module *vector, *scalar, *caller;
} Job;

static void report(Arena *arena, const Job *job, const Kernel *kernel, const Timing *timings)
{
    const char *arguments = kernel_arguments_text(arena, kernel);
    bool prints = !job->session->command->json;
    if (prints)
        printf("%s(%s): agrees with the scalar code\n%10s %12s %12s %8s %9s\n", kernel->name,
               arguments, "n", "ns", "scalar ns", "GB/s", "speed-up");
    json_t *sizes = json_array();
    for (uint32_t i = 0; i < kernel->sizes.count; i++) {
        long n = kernel->sizes.items[i];
        double ns = 1e9 * timings[i].seconds, scalar_ns = 1e9 * timings[i].scalar_seconds;
        double rate = (double)timings[i].bytes / ns;
        if (prints)
            printf("%10s %12.1f %12.1f %8.1f %8.2fx\n", n ? arena_format(arena, "%ld", n) : "-", ns,
                   scalar_ns, rate, scalar_ns / ns);
        json_array_append_new(
            sizes, json_pack("{so sI sf sf sf sf}", "n", n ? json_integer(n) : json_null(), "bytes",
                             (json_int_t)timings[i].bytes, "ns", ns, "scalar_ns", scalar_ns,
                             "gb_per_s", rate, "speedup", scalar_ns / ns));
    }
    json_object_set_new(job->entry, "arguments", json_string(arguments));
    json_object_set_new(job->entry, "sizes", sizes);
}

static void measure(Arena *arena, void *argument)
{
    Job *job = argument;
    const Session *s = job->session;
    /* Many kernels read their first element before they look at n. */
    Kernel kernel = kernel_describe(arena, &s->file, job->function, "least=1", &s->settings);
    job->vector = caller_compile_source(arena, s->engine, &kernel, kernel.source,
                                        s->options.require_vector ? "--require-vector" : "");
    job->scalar = caller_compile_source(arena, s->engine, &kernel, kernel.source, "--scalar");
    Harness harness = harness_open(arena, s->engine, &kernel);
    job->caller = harness.caller.module;
    unsigned limit = s->command->time_limit_ms;
    report(arena, job, &kernel,
           trial_measure(&harness, fj_module_function(job->vector, kernel.name),
                         fj_module_function(job->scalar, kernel.name),
                         limit == UINT_MAX ? USUAL_LIMIT_SECONDS : limit / 1000));
}

/* JSON holds only UTF-8, and the message may quote source in another encoding. */
static json_t *error_as_json(const char *message)
{
    json_t *text = json_string(message);
    return text ? text : json_string("the message is not UTF-8: see the standard error");
}

static bool bench_function(const Session *s, const Symbol *function)
{
    Job job = {s, function, .entry = json_pack("{ss}", "function", function->name)};
    fj_error *error = NULL;
    bool measured = error_guard(measure, &job, &error);
    fflush(stdout);
    fputs(fj_error_message(error), stderr);
    if (!measured)
        json_object_set_new(job.entry, "error", error_as_json(fj_error_message(error)));
    json_array_append_new(s->entries, job.entry);
    fj_error_free(error);
    fj_module_free(job.vector);
    fj_module_free(job.scalar);
    fj_module_free(job.caller);
    return measured;
}

static bool is_key_of(const Symbol *param, const char *key)
{
    size_t length = strcspn(key, ".");
    const char *suffix = key + length;
    if (!param->name || strlen(param->name) != length || strncmp(param->name, key, length) != 0)
        return false;
    return !*suffix || strcmp(suffix, ".value") == 0 ||
           (param->type->kind == TYPE_POINTER &&
            (strcmp(suffix, ".len") == 0 || strcmp(suffix, ".type") == 0));
}

/* A misspelt setting would otherwise be ignored. */
static void check_setting(Arena *arena, const KernelFile *file, const char *setting)
{
    const char *key = arena_string(arena, setting, strcspn(setting, "="));
    bool known = settings_is_general(key);
    VEC_FOR (function, &file->functions)
        VEC_FOR (param, &(*function)->type->prototype->params)
            known |= is_key_of(*param, key);
    if (!known)
        diag_fail(arena->diag, NO_LOC, "--set: '%s' is no setting of a function in '%s'", key,
                  file->path);
}

/* What the options say about the arguments and the answers wins over any setting. */
static void gather_settings(Arena *arena, Session *s)
{
    VEC_FOR (setting, &s->command->settings) {
        check_setting(arena, &s->file, *setting);
        VEC_PUSH(arena, &s->settings, *setting);
    }
    VEC_FOR (binding, &s->options.bindings)
        VEC_PUSH(arena, &s->settings,
                 arena_format(arena, "%s.value=%s", binding->name,
                              strcmp(binding->value, "true") == 0    ? "1"
                              : strcmp(binding->value, "false") == 0 ? "0"
                                                                     : binding->value));
    const Strings *words = &s->file.options;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *pair[] = {words->items[i], i + 1 < words->count ? words->items[i + 1] : NULL,
                              NULL};
        const char *mode = NULL;
        if (options_match(arena, pair, "--fp", &mode))
            VEC_PUSH(arena, &s->settings, arena_format(arena, "fp=%s", mode));
    }
}

static void read_file(Arena *arena, Session *s, Bytes source)
{
    const Strings *words = &s->command->request.options;
    s->options = options_parse(arena, words->items, words->count);
    if (options_is_llvm(&s->options))
        diag_fail(arena->diag, NO_LOC, "bench needs C source, for the types");
    /* The scalar builds could not meet that demand. */
    Strings shared = {0};
    VEC_FOR (word, words)
        if (strcmp(*word, "--require-vector") != 0)
            VEC_PUSH(arena, &shared, *word);
    s->file = kernel_file_parse(arena, s->options.name, source, shared);
    if (!s->file.functions.count)
        diag_fail(arena->diag, NO_LOC, "'%s' exports no function", s->file.path);
}

bool bench_file(Arena *arena, fj_engine *engine, const Command *command, Bytes source)
{
    Session s = {.engine = engine, .command = command};
    read_file(arena, &s, source);
    gather_settings(arena, &s);
    s.entries = json_array();
    bool all_measured = true;
    VEC_FOR (function, &s.file.functions) {
        if (!command->json && json_array_size(s.entries))
            putchar('\n');
        all_measured &= bench_function(&s, *function);
    }
    json_t *document = json_pack("{so}", "functions", s.entries);
    if (command->json && json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(5)) == 0)
        putchar('\n');
    json_decref(document);
    return all_measured;
}
