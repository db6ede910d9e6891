/* Measures the latency and throughput of the instructions in a target's table, in cycles. */
#include "backend/backend.h"
#include "base/file.h"
#include "chain.h"
#include "measure/clock.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 15, TURNS = 1000, LONG_CHAIN = 16, MASK_CHAINS = 6, NARROW_BYTES = 32 };

/* The figures of a ClassCost. */
typedef enum { CYCLES, WIDE_CYCLES, LATENCY, FIGURE_COUNT } Figure;

typedef struct {
    const Instruction *row;
    ChainPlan plans[FIGURE_COUNT]; /* with a size of 0 where there is no such form */
    double figures[FIGURE_COUNT];
} Subject;

typedef struct {
    Arena arena, scratch;
    const char *target_name, *pattern;
    char folder[4096];
    const Target *target;
    VEC(Subject) subjects;
} Run;

static const char *const class_names[CLASS_COUNT] = {
#define NAME(class) [CLASS_##class] = "CLASS_" #class
    NAME(SIMPLE),     NAME(SHIFT),   NAME(MULTIPLY),  NAME(WIDE_MULTIPLY),  NAME(DOT),
    NAME(ACCUMULATE), NAME(ACROSS),  NAME(FLOAT_ADD), NAME(FLOAT_MULTIPLY), NAME(FLOAT_PICK),
    NAME(DIVIDE),     NAME(CONVERT), NAME(SHUFFLE),   NAME(PERMUTE),        NAME(TO_MASK),
    NAME(MASK),       NAME(TRANSFER)};

/* The widest form of at most `limit` bytes that the legaliser would take this row for, or 0. */
static unsigned size_within(const Target *target, const Instruction *row, unsigned limit)
{
    for (unsigned size = limit; size >= 16; size /= 2)
        if (size * 8 <= target->vector_bits && row->sizes & size &&
            (row->op == ROLE_FUSED ||
             instruction_find(target, row->op, row->type, row->from, size) == row))
            return size;
    return 0;
}

static void add_subject(Run *run, const Instruction *row)
{
    const Target *target = run->target;
    unsigned narrow = size_within(target, row, NARROW_BYTES);
    unsigned widest = size_within(target, row, 2 * NARROW_BYTES);
    unsigned chains = row->flags & ROW_ON_MASKS ? MASK_CHAINS : target->vector_registers * 3 / 4;
    Subject subject = {.row = row};
    subject.plans[CYCLES] = (ChainPlan){row, narrow, chains, 2};
    subject.plans[WIDE_CYCLES] = (ChainPlan){row, widest > narrow ? widest : 0, chains, 2};
    subject.plans[LATENCY] = (ChainPlan){row, widest, 1, LONG_CHAIN};
    if (widest)
        VEC_PUSH(&run->arena, &run->subjects, subject);
}

static const char *loop_name(Run *run, const Subject *subject, Figure figure)
{
    return arena_format(&run->arena, "loop%td_%d", subject - run->subjects.items, figure);
}

static void *compile_loops(Run *run)
{
    IrModule *module = ir_new_module(&run->arena, &run->scratch);
    VEC_FOR (subject, &run->subjects)
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            if (subject->plans[figure].size)
                chain_add_loop(module, run->target, loop_name(run, subject, figure),
                               subject->plans[figure]);
    void *library = dlopen(
        backend_compile(module, run->target, false, OUTPUT_SHARED, run->folder, NULL), RTLD_NOW);
    if (!library)
        diag_fail(run->arena.diag, NO_LOC, "%s", dlerror());
    return library;
}

/* An addition of two registers takes one cycle on every processor. */
static double seconds_per_cycle(void)
{
    long sum = 0, step = 1;
    double start = bench_now();
    for (int i = 0; i < TURNS; i++) {
#pragma GCC unroll 16
        for (int link = 0; link < LONG_CHAIN; link++) {
            sum += step;
            __asm__ volatile("" : "+r"(sum), "+r"(step));
        }
    }
    return (bench_now() - start) / (TURNS * LONG_CHAIN);
}

/* The clock is read beside each round, since wide instructions may slow it. */
static double cycles_per_link(ChainLoop *loop, ChainPlan plan)
{
    double seconds = INFINITY, cycle = INFINITY;
    /* Ones stay clear of the slow paths for subnormal numbers. */
    IrType type = plan.row->type == IR_F64 ? IR_F64 : IR_F32;
    IrBits one = ir_float_bits(type, 1);
    for (int round = 0; round < ROUNDS; round++) {
        _Alignas(CHAIN_OPERAND_BYTES) char data[(MOST_CHAINS + 1) * CHAIN_OPERAND_BYTES];
        for (size_t at = 0; at < sizeof data; at += ir_size(type))
            memcpy(data + at, &one, ir_size(type));
        double start = bench_now();
        loop(data, TURNS);
        seconds = fmin(seconds, bench_now() - start);
        cycle = fmin(cycle, seconds_per_cycle());
    }
    return seconds / cycle / (TURNS * plan.chains * plan.length);
}

static void print_figures(const char *name, const double *figures, const char *note)
{
    printf("%-22s", name);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (isnan(figures[figure]))
            printf(" %11s", "-");
        else
            printf(" %11.2f", figures[figure]);
    printf("  %s\n", note);
}

static void measure(Run *run, void *library, Subject *subject)
{
    bool is_round_trip = chain_is_round_trip(subject->row);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        ChainLoop *loop =
            __extension__(ChainLoop *) dlsym(library, loop_name(run, subject, figure));
        subject->figures[figure] =
            loop ? cycles_per_link(loop, subject->plans[figure]) / (1 + is_round_trip) : NAN;
    }
    print_figures(subject->row->name, subject->figures,
                  arena_format(&run->arena, "%s%s", class_names[subject->row->cost],
                               is_round_trip ? ", half of a round trip" : ""));
}

/* The figure with as many of its class below it as above; NaN if there is none. */
static double median_of(const Run *run, CostClass class, Figure figure)
{
    double median = NAN;
    int least_excess = INT32_MAX;
    VEC_FOR (candidate, &run->subjects) {
        double own = candidate->figures[figure];
        int excess = 0;
        VEC_FOR (other, &run->subjects)
            if (other->row->cost == class)
                excess += (other->figures[figure] > own) - (other->figures[figure] < own);
        if (candidate->row->cost == class && !isnan(own) && abs(excess) < least_excess) {
            least_excess = abs(excess);
            median = own;
        }
    }
    return median;
}

static void print_classes(Run *run)
{
    printf("\nThe median of each class:\n");
    for (CostClass class = 0; class < CLASS_COUNT; class ++) {
        double medians[FIGURE_COUNT];
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            medians[figure] = median_of(run, class, figure);
        const ClassCost *now = &run->target->costs->classes[class];
        if (!isnan(medians[LATENCY]))
            print_figures(class_names[class], medians,
                          arena_format(&run->arena, "the table has %g, %g, %g", now->cycles,
                                       now->wide_cycles, now->latency));
    }
}

static void run_all(void *argument)
{
    Run *run = argument;
    run->target = target_select(&run->arena, run->target_name);
    const char *lacking = target_lacks(run->target, features_of_process());
    if (lacking)
        diag_fail(run->arena.diag, NO_LOC, "this processor lacks %s", lacking);
    VEC_FOR (row, &run->target->rows)
        if (chain_is_possible(run->target, *row) && fnmatch(run->pattern, (*row)->name, 0) == 0)
            add_subject(run, *row);
    if (run->subjects.count == 0)
        diag_fail(run->arena.diag, NO_LOC,
                  "no instruction matches '%s'; usage: instructions [--target=CPU] [PATTERN]",
                  run->pattern);
    void *library = compile_loops(run);
    printf("%-22s %11s %11s %11s\n", "instruction", "cycles", "wide cycles", "latency");
    VEC_FOR (subject, &run->subjects)
        measure(run, library, subject);
    print_classes(run);
}

int main(int count, char **arguments)
{
    static const char target[] = "--target=";
    Diag diag = {0};
    Run run = {.arena.diag = &diag, .scratch.diag = &diag, .pattern = "*"};
    for (int i = 1; i < count; i++)
        if (strncmp(arguments[i], target, strlen(target)) == 0)
            run.target_name = arguments[i] + strlen(target);
        else
            run.pattern = arguments[i];
    snprintf(run.folder, sizeof run.folder, "%s/foldjit-bench-XXXXXX", file_temporary_root());
    if (!mkdtemp(run.folder)) {
        perror(run.folder);
        return EXIT_FAILURE;
    }
    bool succeeded = diag_try(&diag, run_all, &run);
    if (!succeeded)
        fputs(diag.message, stderr);
    file_remove_folder(run.folder);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
