/* Turns the rows of rules.def into strings, and those into rules. */
#include "ir/evaluate.h"
#include "ir/identity.h"
#include "opt/rules/rule.h"

#define TEXT(...) #__VA_ARGS__
#define ROW(sets, ...) {sets, __LINE__, TEXT(__VA_ARGS__)},
#define SCALAR(...) ROW(RULES_SCALAR, __VA_ARGS__)
#define LANES(...) ROW(RULES_LANES, __VA_ARGS__)
#define BOTH(...) ROW(RULES_SCALAR | RULES_LANES, __VA_ARGS__)
#define NARROW_SCALAR(...) ROW(RULES_NARROW_SCALAR, __VA_ARGS__)
#define NARROW_LANES(...) ROW(RULES_NARROW_LANES, __VA_ARGS__)
#define NARROW_BOTH(...) ROW(RULES_NARROW_SCALAR | RULES_NARROW_LANES, __VA_ARGS__)
#define NARROW_LIMIT(...) ROW(RULES_NARROW_LIMIT, __VA_ARGS__)

static const RuleRow rows[] = {
#include "opt/rules/rules.def"
};

/* The compiler has a process and a thread to itself, so this needs no lock. */
RuleTable *rules_table(Arena *arena)
{
    static Arena lasting;
    static RuleTable *table;
    lasting.diag = arena->diag;
    if (!table)
        table = rules_new_table(&lasting, rows, COUNT_OF(rows));
    return table;
}

void *rules_rewrite(Arena *arena, RuleHost *host, unsigned set, const void *value, IrType narrow)
{
    RuleView root;
    host->view(value, &root);
    const Rules *rules = rules_for(rules_table(arena), root.op);
    return rules->count ? rules_apply(rules->items, rules->count, host, set, value, narrow) : NULL;
}

static bool fold(const RuleView *model, IrType from, const IrBits *operands, IrBits *result)
{
    IrValue first = {.type = from}, other = {.type = model->op == IR_SELECT ? model->type : from};
    IrValue value = {.op = model->op, .type = model->type, .predicate = model->predicate};
    value.operands = (IrValue *[]){&first, &other, &other};
    return ir_evaluate(&value, operands, result);
}

const RuleArithmetic rule_arithmetic = {ir_bits, fold, ir_identity_bits};
