/* Makes up inputs for trials, and runs each both ways. */
#include "ir/interpret.h"
#include "ir/verify.h"
#include "support/compiled.h"
#include "support/trial.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BUFFER_COUNT = 1 + TRIAL_MAX_INPUTS, MARGIN = 64, LARGEST_RESULT = 2048, FILLER = 0xa5 };

typedef struct {
    uint8_t *ends[BUFFER_COUNT]; /* the result's, then the inputs' */
    uint64_t random;
} Bench;

typedef void TrialFunction(void *, void *, void *, void *, void *);

static uint8_t *map_before_a_gap(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *memory =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(memory != MAP_FAILED && mprotect(memory + page, page, PROT_NONE) == 0);
    return memory + page;
}

static unsigned below(Bench *bench, unsigned limit)
{
    return (unsigned)(trial_random(&bench->random) % limit);
}

static IrBits any_bits(Bench *bench)
{
    IrBits high = trial_random(&bench->random);
    return high << 64 | trial_random(&bench->random);
}

static IrBits edge_integer(Bench *bench, IrType type)
{
    IrBits near = (IrBits)below(bench, 3) - 1;
    switch (below(bench, 6)) {
    case 0:
        return near;
    case 1:
        return ir_sign_bit(type) + near;
    case 2:
        return ((IrBits)1 << below(bench, ir_bits(type))) + near;
    case 3:
        return (any_bits(bench) & ir_ones(type)) >> below(bench, ir_bits(type));
    default:
        return any_bits(bench);
    }
}

/* A signalling NaN would be quietened at different times, so there are none. */
static IrBits edge_float(Bench *bench, IrType type)
{
    static const double edges[] = {0,        1,        0.5,       1.5,           2.5,     NAN,
                                   INFINITY, 0x1p-149, 0x1p-1074, 0x1p-24,       0x1p-25, 0x1p-14,
                                   65504,    65520,    2049,      2051,          0x1p23,  0x1p31,
                                   0x1p32,   0x1p52,   0x1p63,    0x1.fffffep127};
    double value = edges[below(bench, COUNT_OF(edges))];
    switch (below(bench, 4)) {
    case 0:
        value = ir_float_value(type, any_bits(bench) & ir_ones(type));
        break;
    case 1:
        value = ldexp((double)trial_random(&bench->random), (int)below(bench, 100) - 94);
        break;
    default:
        break;
    }
    value = isnan(value) ? NAN : value;
    return ir_float_bits(type, below(bench, 2) ? value : -value);
}

static bool is_within(Domain domain, IrType type, IrBits bits, IrType result)
{
    double limit = ldexp(1, (int)ir_bits(result) - (domain == DOMAIN_SIGNED));
    switch (domain) {
    case DOMAIN_DIVISOR:
        return bits != 0 && bits != ir_ones(type);
    case DOMAIN_SIGNED:
        return ir_float_value(type, bits) >= -limit && ir_float_value(type, bits) < limit;
    case DOMAIN_UNSIGNED:
        return ir_float_value(type, bits) > -1 && ir_float_value(type, bits) < limit;
    default:
        return true;
    }
}

static IrBits lane_at(const uint8_t *start, IrType type, unsigned lane)
{
    IrBits bits = 0;
    memcpy(&bits, start + lane * ir_size(ir_element(type)), ir_size(ir_element(type)));
    return bits;
}

static uint8_t *input_at(const Bench *bench, const Trial *trial, unsigned input)
{
    return bench->ends[1 + input] - ir_size(trial->inputs[input].type);
}

/* Now and then a lane is that of the input before it, so that comparisons meet ties. */
static IrBits make_lane(Bench *bench, const Trial *trial, unsigned input, unsigned lane)
{
    IrType type = trial->inputs[input].type;
    Domain domain = trial->inputs[input].domain;
    if (domain == DOMAIN_COUNT)
        return below(bench, ir_bits(type));
    if (domain == DOMAIN_LOW_HALF && lane >= ir_lanes(type) / 2)
        return 0;
    for (;;) {
        IrBits bits = ir_is_float(type) ? edge_float(bench, type) : edge_integer(bench, type);
        if (input && trial->inputs[input - 1].type == type && below(bench, 6) == 0)
            bits = lane_at(input_at(bench, trial, input - 1), type, lane);
        if (is_within(domain, type, bits & ir_ones(type), trial->result))
            return bits;
    }
}

static void make_inputs(Bench *bench, const Trial *trial)
{
    for (unsigned input = 0; input < trial->input_count; input++) {
        IrType type = trial->inputs[input].type;
        unsigned size = ir_size(ir_element(type));
        for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
            IrBits bits = make_lane(bench, trial, input, lane);
            memcpy(input_at(bench, trial, input) + lane * size, &bits, size);
        }
    }
}

static bool lanes_match(const Bench *bench, const Trial *trial, const uint8_t *expected)
{
    IrType type = trial->result;
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        IrBits want = lane_at(expected, type, lane);
        IrBits got = lane_at(bench->ends[0] - ir_size(type), type, lane);
        if (want == got || (ir_is_float(type) && isnan(ir_float_value(type, want)) &&
                            isnan(ir_float_value(type, got))))
            continue;
        cr_expect_fail("%s: lane %u is %#" PRIx64 ", not %#" PRIx64, trial->description, lane,
                       (uint64_t)got, (uint64_t)want);
        return false;
    }
    return true;
}

static bool run_round(Bench *bench, const Trial *trial, IrInterpreter *interpreter,
                      TrialFunction *compiled)
{
    unsigned size = ir_size(trial->result);
    uint8_t *at[BUFFER_COUNT] = {bench->ends[0] - size}, expected[MARGIN + LARGEST_RESULT];
    IrBits arguments[BUFFER_COUNT] = {(uintptr_t)(expected + MARGIN)};
    for (unsigned i = 0; i < trial->input_count; i++) {
        at[1 + i] = input_at(bench, trial, i);
        arguments[1 + i] = (uintptr_t)at[1 + i];
    }
    make_inputs(bench, trial);
    memset(expected, FILLER, MARGIN + size);
    memset(at[0] - MARGIN, FILLER, MARGIN + size);
    ir_interpret(interpreter, trial->b.function, arguments);
    compiled(at[0], at[1], at[2], at[3], at[4]);
    if (memcmp(expected, at[0] - MARGIN, MARGIN) != 0)
        cr_assert_fail("%s: writes before its result", trial->description);
    return lanes_match(bench, trial, expected + MARGIN);
}

static Trials build(Arena *arena, Arena *scratch, const Target *target, TrialPlan plan)
{
    Trials trials = {.module = ir_new_module(arena, scratch), .target = target};
    plan.add(&trials);
    return trials;
}

void trials_run(Arena *arena, Arena *scratch, const Target *target, TrialPlan plan)
{
    Trials reference = build(arena, scratch, target, plan);
    Trials compiled = build(arena, scratch, target, plan);
    ir_verify(reference.module, "building the trials");
    VEC(const Trial *) kept = {0};
    compiled.module->functions.count = 0;
    for (uint32_t i = 0; i < compiled.trials.count; i++) {
        const Trial *trial = compiled.trials.items[i];
        if (plan.prepare && !plan.prepare(trial, plan.context))
            continue;
        VEC_PUSH(arena, &compiled.module->functions, trial->b.function);
        VEC_PUSH(arena, &kept, reference.trials.items[i]);
    }
    cr_assert(kept.count > 0);
    void *library = compiled_load(compiled.module, target);
    IrInterpreter *interpreter = ir_new_interpreter(reference.module);
    Bench bench = {0};
    for (unsigned i = 0; i < BUFFER_COUNT; i++)
        bench.ends[i] = map_before_a_gap();
    VEC_FOR (trial, &kept) {
        AnyFunction *code = compiled_function(library, (*trial)->b.function->name);
        for (unsigned round = 0; round < plan.rounds; round++)
            if (!run_round(&bench, *trial, interpreter, (TrialFunction *)code))
                break;
        arena_release(scratch);
    }
}
