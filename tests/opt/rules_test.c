/* Proves every row of opt/rules/rules.def. A new row needs nothing here. */
#include "opt/prover.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <inttypes.h>

static void read_all(RuleTable *table, Arena *arena, Rules by_op[IR_OP_COUNT])
{
    for (unsigned op = 0; op < IR_OP_COUNT; op++)
        VEC_FOR (rule, rules_for(table, op))
            VEC_PUSH(arena, &by_op[op], *rule);
}

static void read_row(Arena *arena, const char *text, Rules by_op[IR_OP_COUNT])
{
    const RuleRow row = {RULES_SCALAR, 0, text};
    read_all(rules_new_table(arena, &row, 1), arena, by_op);
}

static void prove_table(Workspace *workspace, void *unused)
{
    (void)unused;
    Rules by_op[IR_OP_COUNT] = {0};
    read_all(rules_table(&workspace->arena), &workspace->arena, by_op);
    unsigned rules = 0, exhaustive = 0;
    uint64_t cases = 0;
    for (unsigned op = 0; op < IR_OP_COUNT; op++)
        VEC_FOR (rule, &by_op[op]) {
            Verdict verdict = prover_check(&workspace->arena, by_op, rule);
            cr_expect(!verdict.fault, "rules.def:%u: %s\nfor %s, %s", rule->line, rule->text,
                      ir_ops[op].spelling, verdict.fault);
            rules++;
            exhaustive += verdict.exhaustive > 0;
            cases += verdict.exhaustive + verdict.sampled;
        }
    cr_assert(exhaustive > 0);
    cr_log_info("%u rules, %u of them exhaustively, fired in %" PRIu64 " cases", rules, exhaustive,
                cases);
}

Test(rules, are_all_proved)
{
    workspace_run(workspace_new(), prove_table, NULL);
}

typedef struct {
    const char *text, *fault;
} Planted;

/* The row goes after the table's own. */
static void prove_planted(Workspace *workspace, void *argument)
{
    const Planted *planted = argument;
    Arena *arena = &workspace->arena;
    Rules own[IR_OP_COUNT] = {0}, all[IR_OP_COUNT] = {0};
    read_row(arena, planted->text, own);
    read_all(rules_table(arena), arena, all);
    const char *fault = NULL;
    for (unsigned op = 0; op < IR_OP_COUNT; op++)
        VEC_FOR (rule, &own[op]) {
            VEC_PUSH(arena, &all[op], *rule);
            fault = fault ? fault : prover_check(arena, all, &VEC_LAST(&all[op])).fault;
        }
    cr_assert(!fault == !planted->fault, "%s: %s", planted->text, fault ? fault : "is accepted");
    if (fault)
        ASSERT_CONTAINS(fault, planted->fault);
}

static void prove_each(const Planted *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        workspace_run(workspace_new(), prove_planted, (void *)&rows[i]);
}

Test(rules, that_are_wrong_are_rejected)
{
    static const Planted rows[] = {
        {"sub(x, y) => sub(y, x)", "differs"},
        {"{xor|sub}(y, xor(x, y)) => x", "differs"},
        {"sdiv(x, C) => ashr(x, cttz(C)) if eq(ctpop(C), 1), sgt(C, 0)", "differs"},
        {"slt(x, add(x, 1)) => 1", "differs"},
        {"sge(abs(x), 0) => 1", "differs"},
        {"icmp(zext(x), zext(y)) => icmp.it(x, y) if same_type(x, y)", "differs"},
        /* Hints and ranges. */
        {"zext(trunc(x)) => zresize(x) if once(x)", "differs"},
        {"trunc(lshr(x, 1)) => lshr(trunc(x), 1) if sfits(x, it), ugt(bits(it), 1)", "differs"},
        {"abs(x) => abs(slo(x))", "differs"},
        /* Only at one width. */
        {"udiv(x, y) => udiv(zext(trunc.i1(x)), y) if eq(bits(x), 32)", "differs"},
        {"add(x, y) => or(x, y) if eq(bits(x), 64)", "differs"},
        {"and(x, C) => x if eq(bits(x), 128), eq(ctpop(C), 64), eq(cttz(not(C)), 64)", "differs"},
        /* Signed zeros, NaNs, infinities and subnormals. */
        {"fadd(x, 0.0) => x", "differs"},
        {"fneg(fsub(x, y)) => fsub(y, x)", "differs"},
        {"select(flt(x.f32, 1.0), x, 1.0) => lesser(1.0, x)", "differs"},
        {"not(flt(x, y)) => fge(x, y)", "differs"},
        {"fsub(x, x) => 0.0", "differs"},
        {"fmul(fdiv(x, 2.0), 2.0) => x", "differs"},
        {"fpext(fptrunc(x)) => x if same_type(x, it)", "differs"},
        /* Overflow, traps and shifts that the pattern did not have. */
        {"sub.nsw(x, C) => add.nsw(x, neg(C))", "is undefined"},
        {"add.nsw(add.nsw(x, y), z) => add.nsw(x, add.nsw(y, z))", "is undefined"},
        {"mul(x, 0) => udiv(0, x)", "is undefined"},
        {"shl(shl(x, C), D) => shl(x, add(C, D))", "is undefined"},
        {"select(ult(x, y), x, y) => umin(x, y)", "is ill-typed"},
        {"trunc(zext(x)) => x", "is ill-typed"},
        {"add(x, C) => x if ult(C, 0)", "never fires"},
        {"add(x, fadd(y, z)) => x", "never fires"},
        {"sub(sub(x, x), y) => neg(y)", "another rule"},
        {"xor(x, x) => 0", "another rule"},
    };
    prove_each(rows, COUNT_OF(rows));
}

Test(rules, that_are_new_and_right_are_accepted)
{
    static const Planted rows[] = {
        {"xor(y, xor(x, y)) => x", NULL},
        {"slt(x, add.nsw(x, y)) => sgt(y, 0)", NULL},
        {"fmul(x, 2.0) => fadd(x, x)", NULL},
        {"bswap(bswap(x)) => x", NULL},
    };
    prove_each(rows, COUNT_OF(rows));
}

static void parse_row(Workspace *workspace, void *text)
{
    Rules by_op[IR_OP_COUNT] = {0};
    read_row(&workspace->arena, text, by_op);
}

Test(rules, that_are_misspelt_are_reported)
{
    static const Planted rows[] = {
        {"add(x, 0) => y", "an unbound name"},
        {"add(x, 0) => plus(x)", "an unknown word"},
        {"add(x) => x", "no `,`"},
        {"add(x, 0) => x x", "too much"},
        {"add(x, bits(x)) => x", "on the wrong side"},
        {"{add|sub}(x, 0) => {x|x|x}", "unequal numbers"},
        {"add(x, 0) => {x|x", "an open bracket"},
        {"x => x", "no operation"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ASSERT_CONTAINS(workspace_failure(workspace_new(), parse_row, (void *)rows[i].text),
                        rows[i].fault);
}
