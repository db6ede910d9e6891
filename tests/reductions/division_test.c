/* A lane that does not count divides by 1. Nothing may depend on what that gives. */
#include "reductions/check.h"

#include <criterion/criterion.h>

enum { LONGEST = 150, BLOCK_ROUNDS = 40, SAMPLE = 2 };

/* `q` is a quotient or a remainder. No quotient by 2 or more is above `half`, so `absent` is never
 * read. */
static const struct {
    const char *name, *operator, * update;
} uses[] = {
    {"sum", "/", "s += q;"},
    {"least", "%", "if (q < m) m = q;"},
    {"first_least", "%", "if (q < m) m = q, s = i;"},
    {"last_least", "%", "if (q <= m) m = q, s = i;"},
    {"first_greatest", "/", "if (($T)~q < m) m = ~q, s = i;"},
    {"last_zero", "%", "if (q == 0) s = i;"},
    {"any_zero", "%", "if (q == 0) s = 1;"},
    {"zero_bits", "%", "s |= (uint64_t)(q == 0) << (i & 63);"},
    {"changes", "%", "s += q != m;\nm = q;"},
    {"guard", "/", "if (q > half) s += absent[i];"},
};

/* The loop has a `count` of iterations, and the buffers `length` and `step`. */
static void add_uses(Batch *batch, const char *count, unsigned length, unsigned step)
{
    for (unsigned i = 0; i < COUNT_OF(uses); i++)
        for (Type type = U8; type <= U64; type += 2) {
            const char *body = arena_format(
                &batch->arena,
                "$T m = -1, half = m / 2, two = size < 100000 ? 2 : 0;\nuint64_t s = 0;\n"
                "for (int i = 0; i < %s; i++) {\n$T q = a[i] %s ($T)(b[i] | two);\n%s\n}\n"
                "out[0] = s, out[1] = m;\n",
                count, uses[i].operator, uses[i].update);
            batch_add(batch,
                      arena_format(&batch->arena, "%s_%s_%s", uses[i].name, type_info[type].suffix,
                                   count),
                      batch_expand(batch, body, type),
                      (Buffer[]){{"a", type, .length = length, .step = step},
                                 {"b", type, .length = length, .step = step},
                                 {"absent", type, .length = 0},
                                 {"out", U64, .length = 2, .written = true},
                                 {0}})
                ->may_stay_scalar = true;
        }
}

Test(divisions, are_right_in_the_last_vector_of_a_tree)
{
    Batch *batch = batch_new("--fp=exact");
    add_uses(batch, "7", 7, 0);
    add_uses(batch, "19", 19, 0);
    batch->shortest = batch->longest = 1;
    batch->rounds = BLOCK_ROUNDS;
    batch_check_everywhere(batch, SAMPLE);
}

Test(divisions, are_right_in_the_partial_steps_of_a_loop)
{
    Batch *batch = batch_new("--fp=exact");
    add_uses(batch, "size", 1, 1);
    batch->longest = LONGEST;
    batch->rounds = 3;
    batch_check_everywhere(batch, SAMPLE);
}
