#include "analysis/dependence.h"
#include "cfront/cfront.h"
#include "opt/opt.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

/* What is known of the first two loads in some statements. */
typedef struct {
    const char *statements;
    bool same_origin, may_overlap, second_is_readable;
    int64_t distance;
} Pair;

static void analyse(Workspace *workspace, void *argument)
{
    Pair *pair = argument;
    const char *text = arena_format(&workspace->arena,
                                    "#define READ(x) *(volatile int *)&(x)\n"
                                    "int table[16], other[16]; void keep(int *);"
                                    "void f(int *p, int *q, int *restrict r, int s[static 4],"
                                    "       int **pp, int i, unsigned u, long n) { %s; }",
                                    pair->statements);
    IrModule *module =
        cfront_compile(&workspace->arena, &workspace->scratch,
                       workspace_source(workspace, "f.c", text), &(Options){0}, NULL);
    IrFunction *function = ir_find_function(module, "f");
    opt_clean_up(function);
    Addresses *addresses = address_analysis(&workspace->arena, function);
    VEC(Address) read = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (value->flags & IR_VOLATILE)
                VEC_PUSH(&workspace->arena, &read, address_of(addresses, value->operands[0]));
    if (read.count != 2)
        diag_fail(&workspace->diag, NO_LOC, "expected two reads");
    Address first = read.items[0], second = read.items[1];
    pair->same_origin = first.origin == second.origin;
    pair->distance = second.offset - first.offset;
    pair->may_overlap = dependence_may_overlap(addresses, first, sizeof(int), second, sizeof(int));
    pair->second_is_readable = address_is_readable(addresses, second, sizeof(int));
}

static Pair pair_in(const char *statements)
{
    Pair pair = {.statements = statements};
    workspace_run(workspace_new(), analyse, &pair);
    return pair;
}

static void assert_distance(const char *statements, int64_t distance)
{
    Pair pair = pair_in(statements);
    cr_assert(pair.same_origin && pair.distance == distance, "%s", statements);
}

Test(address, equal_origins)
{
    assert_distance("READ(p[i]); READ(p[i + 3])", 12);
    assert_distance("READ(p[2 * i + 1]); READ((p + i)[i - 1])", -8);
    assert_distance("READ(p[3 * n]); p += n; p += n; p += n; READ(p[1])", 4);
    assert_distance("READ(p[n << 1]); READ(p[n + i + n - i])", 0);
}

Test(address, an_unsigned_index_may_wrap)
{
    cr_assert_not(pair_in("READ(p[u]); READ(p[u + 1])").same_origin);
    cr_assert_not(pair_in("READ(p[i]); READ(p[(unsigned)i])").same_origin);
}

Test(address, what_may_overlap)
{
    cr_assert(pair_in("READ(p[0]); READ(q[1])").may_overlap);
    cr_assert(pair_in("READ(p[0]); READ(((char *)p)[3])").may_overlap);
    cr_assert(pair_in("READ(p[0]); READ(table[1])").may_overlap);
    cr_assert(pair_in("READ(r[0]); READ(*(i ? r : p))").may_overlap);
    cr_assert(pair_in("keep(r); READ(r[0]); READ(**pp)").may_overlap);
    cr_assert(pair_in("int t[4]; keep(t); READ(t[i]); READ(**pp)").may_overlap);
}

Test(address, what_cannot_overlap)
{
    cr_assert_not(pair_in("READ(p[i]); READ(p[i + 1])").may_overlap);
    cr_assert_not(pair_in("READ(table[i]); READ(other[n])").may_overlap);
    cr_assert_not(pair_in("while (n--) { READ(*r++); READ(*p++); }").may_overlap);
    cr_assert_not(pair_in("READ(r[0]); READ(**pp)").may_overlap);
    cr_assert_not(pair_in("int t[4]; keep(t); READ(t[i]); READ(*p)").may_overlap);
}

Test(address, what_is_readable)
{
    cr_assert(pair_in("READ(*p); READ(s[3])").second_is_readable);
    cr_assert(pair_in("READ(*p); READ(table[i & 15])").second_is_readable);
    cr_assert_not(pair_in("READ(*p); READ(s[4])").second_is_readable);
    cr_assert_not(pair_in("READ(*p); READ(s[-1])").second_is_readable);
    cr_assert_not(pair_in("READ(*p); READ(table[i & 16])").second_is_readable);
    cr_assert_not(pair_in("READ(*p); READ(table[i])").second_is_readable);
}
