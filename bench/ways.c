/* One dot product through each way into foldjit. */
#include "race.h"
#include "runtime/error.h"

#include <foldjit_builder.h>

enum { SHORT_SIZE = 96, LONG_SIZE = 4000 };

static const char llvm_source[] = "define float @dot(ptr %a, ptr %b, i64 %n) {\n"
                                  "entry:\n"
                                  "  %any = icmp sgt i64 %n, 0\n"
                                  "  br i1 %any, label %loop, label %end\n"
                                  "loop:\n"
                                  "  %i = phi i64 [0, %entry], [%next, %loop]\n"
                                  "  %sum = phi float [0.0, %entry], [%added, %loop]\n"
                                  "  %at_a = getelementptr inbounds float, ptr %a, i64 %i\n"
                                  "  %at_b = getelementptr inbounds float, ptr %b, i64 %i\n"
                                  "  %x = load float, ptr %at_a\n"
                                  "  %y = load float, ptr %at_b\n"
                                  "  %product = fmul float %x, %y\n"
                                  "  %added = fadd float %sum, %product\n"
                                  "  %next = add nsw i64 %i, 1\n"
                                  "  %more = icmp slt i64 %next, %n\n"
                                  "  br i1 %more, label %loop, label %end\n"
                                  "end:\n"
                                  "  %result = phi float [0.0, %entry], [%added, %loop]\n"
                                  "  ret float %result\n"
                                  "}\n";

static fj_module *from_c(Bench *bench, const Kernel *kernel, const char *words)
{
    return bench_compile(bench->arena, bench->engine, kernel, words);
}

static fj_module *from_llvm(Bench *bench, const Kernel *kernel, const char *words)
{
    return caller_compile_source(bench->arena, bench->engine, kernel, llvm_source, words);
}

static fj_module *from_builder(Bench *bench, const Kernel *kernel, const char *words)
{
    fj_builder *b = fj_builder_new();
    fj_begin_function(b, kernel->name, FJ_F32, 3, (fj_type[]){FJ_POINTER, FJ_POINTER, FJ_I64});
    fj_value i = fj_begin_loop(b, fj_integer(b, FJ_I64, 0), fj_parameter(b, 2));
    fj_value x = fj_load(b, FJ_F32, fj_parameter(b, 0), i);
    fj_value product = fj_binary(b, FJ_MUL, x, fj_load(b, FJ_F32, fj_parameter(b, 1), i));
    fj_value sum = fj_reduce(b, FJ_ADD, fj_real(b, FJ_F32, 0), product, FJ_NONE);
    fj_end_loop(b);
    fj_return(b, sum);
    fj_end_function(b);

    Strings options = {0};
    settings_add(bench->arena, &options, words);
    VEC_PUSH(bench->arena, &options, NULL);
    fj_error *error = NULL;
    fj_module *module = fj_builder_compile(bench->engine, b, options.items, &error);
    fj_builder_free(b);
    if (!module)
        error_raise(bench->arena->diag, fj_error_message(error));
    return module;
}

static const struct {
    const char *name;
    fj_module *(*compile)(Bench *bench, const Kernel *kernel, const char *words);
    const char *options;
    bool binds;
} ways[] = {
    {"C, --fp=exact", from_c, "--fp=exact", false},
    {"C, --fp=reassoc", from_c, "--fp=reassoc", false},
    {"C, --fp=reproducible", from_c, "--fp=reproducible", false},
    {"C, --fp=accurate", from_c, "--fp=accurate", false},
    {"C, --fp=reassoc, --bind", from_c, "--fp=reassoc", true},
    {"LLVM IR, --fp=reassoc", from_llvm, "--fp=reassoc --language=llvm", false},
    {"builder, --fp=reassoc", from_builder, "--fp=reassoc", false},
};

static bool report_size(Bench *bench, const Kernel *kernel, long n)
{
    Arena *arena = bench->arena;
    fj_module *first = from_c(bench, kernel, ""), *modules[COUNT_OF(ways)];
    Race race = race_begin(bench, kernel, first);
    double compile_ms[COUNT_OF(ways)];
    bool right = true;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const char *words =
            arena_format(arena, "--target=%s %s %s", bench->target, ways[i].options,
                         ways[i].binds ? arena_format(arena, "--bind=n=%ld", n) : "");
        double start = bench_now();
        modules[i] = ways[i].compile(bench, kernel, words);
        compile_ms[i] = 1e3 * (bench_now() - start);
        Code code = fj_module_function(modules[i], kernel->name);
        race_enter(&race, ways[i].name, code);
        if (harness_compare_at(&race.harness, code, race.entrants.items[SCALAR].code, n)) {
            printf("%-30s WRONG ANSWER\n", ways[i].name);
            right = false;
        }
    }
    race_time(&race, n);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        double seconds = race.entrants.items[FIRST_RIVAL + i].seconds;
        double ratio = race.entrants.items[SCALAR].seconds / seconds;
        printf("%-30s %7ld %11.1f %9.2fx %11.1f\n", ways[i].name, n, 1e9 * seconds, ratio,
               compile_ms[i]);
        bench_record(bench, "ways",
                     json_pack("{ss sI sf sf sf}", "way", ways[i].name, "n", (json_int_t)n, "ns",
                               1e9 * seconds, "vs_scalar", ratio, "compile_ms", compile_ms[i]));
        fj_module_free(modules[i]);
    }
    race_end(&race);
    fj_module_free(first);
    return right;
}

bool ways_report(Bench *bench)
{
    Kernel kernel = bench_read_kernel(bench->arena, BENCH_SOURCES "/kernels/dot.c");
    printf("%-30s %7s %11s %10s %11s\n", "a float dot product from", "n", "ns", "vs scalar",
           "compile ms");
    bool right = report_size(bench, &kernel, SHORT_SIZE);
    return report_size(bench, &kernel, LONG_SIZE) && right;
}
