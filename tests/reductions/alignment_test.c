/* Regrouped float sums give the same bits wherever their arrays lie. */
#include "reductions/check.h"
#include "support/jit.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { SUMS = 3, FIELDS = 4, LONGEST = 1500, VECTOR_BYTES = 64, MOST_BYTES = FIELDS * LONGEST * 8 };

typedef void Sums(int64_t size, const void *a, const void *b, void *out);

static const char *const loops[] = {
    "for (int64_t i = 0; i < size; i++) s += a[i];",
    "for (int64_t i = 0; i < size; i++) s += a[i] * b[i];",
    "for (int64_t i = 0; i < size; i++) s += a[i] * b[i], t += a[i] * a[i], u += b[i] * b[i];",
    "for (int64_t i = 0; i < size; i++) if (b[i] > 0) s -= a[i];",
    "for (int64_t i = 0; i < size; i++) s *= 1 + a[i] / 4096;",
    "for (int64_t i = 0; i < size; i++) s += a[2 * i], t += a[2 * i + 1];",
    "for (int64_t i = 0; i < size; i++) s += a[3 * i], t += a[3 * i + 1], u += a[3 * i + 2];",
    "for (int64_t i = 0; i < size; i++) s += a[2 * i] * b[i];",
    "for (int64_t i = 0; i < 4 * size; i += 4) s += a[i] + a[i + 1] + a[i + 2] + a[i + 3];",
    "for (int64_t i = 0; i < 2 * size; i += 2) s += a[i] * b[i], t += a[i + 1] * b[i + 1];",
    "for (int64_t i = size - 1; i >= 0; i--) s += a[i];",
    "for (int64_t i = size; i-- > 0;) s += a[i] * b[size - 1 - i];",
    "for (int64_t i = 0; i < size; i++) s += fabs$f(a[i] - u), u = a[i];",
};

/* Of such different sizes that nearly any change of order shows. */
static void fill(Type type, char *elements, Random *random)
{
    for (size_t at = 0; at < MOST_BYTES; at += type_size(type)) {
        double mantissa = (double)(int64_t)random_bits(random) * 0x1p-63;
        IrBits bits =
            ir_float_bits(type_info[type].ir, ldexp(mantissa, (int)random_below(random, 8)));
        memcpy(elements + at, &bits, type_size(type));
    }
}

static void check_kernel(const Kernel *kernel, Sums *sums, const char *options)
{
    static _Alignas(VECTOR_BYTES) char data[2][MOST_BYTES], moved[2][MOST_BYTES + VECTOR_BYTES];
    Type type = kernel->buffers[0].type;
    Random random = {0};
    fill(type, data[0], &random);
    fill(type, data[1], &random);
    for (unsigned offset = type_size(type); offset < VECTOR_BYTES; offset += type_size(type)) {
        char *a = memcpy(moved[0] + offset, data[0], MOST_BYTES);
        char *b = memcpy(moved[1] + 3 * offset % VECTOR_BYTES, data[1], MOST_BYTES);
        for (int64_t size = 0; size <= LONGEST; size++) {
            uint64_t aligned[SUMS] = {0}, got[SUMS] = {0};
            sums(size, data[0], data[1], aligned);
            sums(size, a, b, got);
            if (memcmp(aligned, got, sizeof got) != 0) {
                cr_expect_fail("with %s, size %d and an offset of %u bytes:\n%s", options,
                               (int)size, offset, kernel->body);
                return;
            }
        }
    }
}

static void check_alignments(unsigned levels_down, const char *choices)
{
    Batch *batch = batch_new("");
    Arena *arena = &batch->arena;
    for (unsigned i = 0; i < COUNT_OF(loops); i++)
        for (Type type = F32; type <= F64; type++) {
            const char *body = arena_format(
                arena, "$T s = 1, t = 2, u = 3;\n%s\nout[0] = s, out[1] = t, out[2] = u;",
                loops[i]);
            batch_add(
                batch, arena_format(arena, "sums_%u_%s", i, type_info[type].suffix),
                batch_expand(batch, body, type),
                (Buffer[]){
                    {"a", .type = type}, {"b", .type = type}, {"out", type, .written = true}, {0}});
        }
    if (levels_down >= batch->level_count)
        cr_skip_test("this machine has no such level");
    Level level = batch->levels[batch->level_count - 1 - levels_down];
    const char *options = arena_format(arena, "--fp=reassoc --target=%s %s", level.name, choices);
    if (level.arch == ARCH_X86_64)
        options = arena_format(arena, "%s --require-vector --width=%u", options, level.widest);
    fj_module *module = jit_compile(
        NULL, kernels_source(arena, batch->kernels.items, batch->kernels.count, ""), options);
    VEC_FOR (kernel, &batch->kernels)
        check_kernel(kernel, (Sums *)jit_function(module, kernel->name), options);
    fj_module_free(module);
}

Test(alignment, changes_no_bit_on_this_processor)
{
    check_alignments(0, "");
}

Test(alignment, changes_no_bit_with_one_accumulator)
{
    check_alignments(0, "--accumulators=1");
}

Test(alignment, changes_no_bit_on_lower_levels)
{
    check_alignments(2, "");
    check_alignments(3, "--accumulators=2");
}
