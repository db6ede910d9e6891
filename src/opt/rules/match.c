/* Matches a rule's pattern, tests its conditions and builds its result. Every order of commuting
 * operands is tried until the conditions hold, so the work is bounded by the rule, not the graph.
 */
#include "ir/ir.h"
#include "opt/rules/rule.h"

typedef struct {
    RuleHost *host;
    const Rule *rule;
    void *values[RULE_NAMES];
    RuleView views[RULE_NAMES]; /* a comparison's has the predicate for the pattern's order */
    unsigned bound;             /* a bit for each name */
    struct {
        const void *value;
        IrBits bounds[2];
    } asked[2]; /* last, as unsigned and as signed */
} Match;

/* What is still to be matched. */
typedef struct Goal {
    const RuleExpr *pattern;
    void *value;
    const struct Goal *next;
} Goal;

static unsigned bits_of(const Match *m, IrType type)
{
    return m->host->arithmetic->bits(type);
}

static IrBits ones_of(const Match *m, IrType type)
{
    return ~(IrBits)0 >> (128 - bits_of(m, type));
}

static bool compares(IrOp op)
{
    return ir_ops[op].form == IR_FORM_COMPARE;
}

static bool is_cast(const RuleExpr *e)
{
    return e->kind == RULE_RESIZE ||
           (e->kind == RULE_OPERATION && ir_ops[e->op].form == IR_FORM_CAST);
}

static IrType type_of(const Match *m, const RuleExpr *e);

/* The type that the operands of `e` share, other than a select's condition; or IR_VOID. */
static IrType shared_type(const Match *m, const RuleExpr *e)
{
    IrType type = IR_VOID;
    for (unsigned i = e->op == IR_SELECT; !type && i < e->count; i++)
        type = type_of(m, &e->operands[i]);
    return type;
}

/* IR_VOID if it takes its type from where it stands. */
static IrType type_of(const Match *m, const RuleExpr *e)
{
    if (e->type || e->name)
        return e->type ? e->type : m->views[e->name].type;
    if (is_cast(e) || !e->count || e->kind == RULE_BITS)
        return e->like[0] ? m->views[e->like[0]].type : IR_VOID;
    bool is_test = e->kind == RULE_OPERATION ? compares(e->op) : e->kind >= RULE_FITS;
    return is_test ? IR_I1 : shared_type(m, e);
}

/* Numbers that nothing gives a type are i64. */
static IrType operand_type(const Match *m, const RuleExpr *e, IrType type, unsigned index)
{
    if (e->op == IR_SELECT && index == 0)
        return IR_I1;
    IrType own = type_of(m, &e->operands[index]);
    if (own || !(is_cast(e) || compares(e->op) || e->kind == RULE_SAME))
        return own ? own : type;
    own = shared_type(m, e);
    return own ? own : IR_I64;
}

/* The operation that `e` stands for, without operands. */
static RuleView model_of(const Match *m, const RuleExpr *e, IrType type)
{
    RuleView model = {.op = e->op, .type = type, .predicate = e->predicate};
    if (e->kind == RULE_RESIZE && bits_of(m, type) < bits_of(m, operand_type(m, e, type, 0)))
        model.op = IR_TRUNC;
    if (e->like[0] && !is_cast(e)) {
        model.predicate = e->predicate ? e->predicate : m->views[e->like[0]].predicate;
        model.flags =
            m->views[e->like[0]].flags & m->views[e->like[e->like[1] != 0]].flags & ~IR_NSW;
    }
    if (e->modifiers & RULE_NSW)
        model.flags |= IR_NSW;
    if (e->modifiers & RULE_UNSIGNED)
        model.predicate &= ~IR_SIGNED;
    if (e->modifiers & RULE_INVERSE)
        model.predicate = (uint8_t)ir_invert_predicate(e->op, model.predicate);
    return model;
}

/* Of the first operand of `e`. */
static const IrBits *bounds_of(Match *m, const RuleExpr *e)
{
    bool is_signed = !(e->modifiers & RULE_UNSIGNED);
    const void *value = m->values[e->operands[0].name];
    if (m->asked[is_signed].value != value)
        m->host->bounds(m->host, value, is_signed, m->asked[is_signed].bounds);
    m->asked[is_signed].value = value;
    return m->asked[is_signed].bounds;
}

static bool fits(Match *m, const RuleExpr *e)
{
    IrType wide = type_of(m, &e->operands[0]);
    IrBits room = ones_of(m, type_of(m, &e->operands[1]));
    IrBits bias = e->modifiers & RULE_UNSIGNED ? 0 : room / 2 + 1;
    if (!ir_is_int(wide))
        return false;
    const IrBits *bounds = bounds_of(m, e);
    return ((bounds[0] + bias) & ones_of(m, wide)) <= room &&
           ((bounds[1] + bias) & ones_of(m, wide)) <= room;
}

static bool test(Match *m, const RuleExpr *e)
{
    const RuleView *x = &m->views[e->operands[0].name];
    void *values[RULE_OPERANDS] = {0};
    switch (e->kind) {
    case RULE_FITS:
        return fits(m, e);
    case RULE_SAME_TYPE:
        return x->type == type_of(m, &e->operands[1]);
    case RULE_IS_INT:
        return ir_is_int(x->type);
    case RULE_ORDERS:
        return ir_swap_predicate(x->predicate) != x->predicate;
    case RULE_IS_SIGNED:
        return x->predicate & IR_SIGNED;
    default:
        for (unsigned i = 0; i < e->count; i++)
            values[i] = m->values[e->operands[i].name];
        return m->host->hint(m->host, (RuleHint)e->number, values);
    }
}

/* Newton's method doubles the bits that are right, and an odd number starts with three. */
static IrBits reciprocal(IrBits odd)
{
    IrBits result = odd;
    for (unsigned right = 3; right < 128; right *= 2)
        result *= 2 - odd * result;
    return result;
}

static bool evaluate(Match *m, const RuleExpr *e, IrType type, IrBits *result);

static bool evaluate_operation(Match *m, const RuleExpr *e, IrType type, IrBits *result)
{
    IrBits in[RULE_OPERANDS] = {0};
    for (unsigned i = 0; i < e->count; i++)
        if (!evaluate(m, &e->operands[i], operand_type(m, e, type, i), &in[i]))
            return false;
    if (e->kind == RULE_SAME || e->kind == RULE_RECIPROCAL) {
        *result = e->kind == RULE_SAME ? in[0] == in[1] : reciprocal(in[0]);
        return true;
    }
    RuleView model = model_of(m, e, type);
    return m->host->arithmetic->fold(&model, operand_type(m, e, type, 0), in, result);
}

/* False unless `e` is one constant for all lanes. */
static bool evaluate(Match *m, const RuleExpr *e, IrType type, IrBits *result)
{
    bool known = true;
    switch (e->kind) {
    case RULE_VARIABLE:
    case RULE_CONSTANT:
        *result = m->views[e->name].bits;
        return m->views[e->name].is_uniform;
    case RULE_INTEGER:
        *result = (IrBits)(IrSigned)e->number;
        break;
    case RULE_FLOAT:
        *result = ir_float_bits(type, e->number);
        break;
    case RULE_LOWEST:
    case RULE_HIGHEST:
        *result = ones_of(m, type) / 2 + (e->kind == RULE_LOWEST);
        break;
    case RULE_IDENTITY:
        known = m->host->arithmetic->identity(m->views[e->like[0]].op, type, result);
        break;
    case RULE_BITS:
        *result = bits_of(m, type_of(m, &e->operands[0]));
        break;
    case RULE_BOUND:
        *result = bounds_of(m, e)[e->number];
        break;
    case RULE_OPERATION:
    case RULE_RESIZE:
    case RULE_RECIPROCAL:
    case RULE_SAME:
        known = evaluate_operation(m, e, type, result);
        break;
    default:
        *result = test(m, e);
    }
    *result &= ones_of(m, type);
    return known;
}

static void *build(Match *m, const RuleExpr *e, IrType type)
{
    IrBits bits = 0;
    if (e->name)
        return m->values[e->name];
    if (evaluate(m, e, type, &bits))
        return m->host->constant(m->host, type, bits);
    RuleView model = model_of(m, e, type);
    for (unsigned i = 0; i < e->count; i++)
        model.operands[i] = build(m, &e->operands[i], operand_type(m, e, type, i));
    return m->host->build(m->host, &model);
}

static bool is_complement(const Match *m, const RuleView *view, const void *of)
{
    RuleView ones;
    if (view->op != IR_XOR || view->operands[0] != of)
        return false;
    m->host->view(view->operands[1], &ones);
    return ones.is_uniform && ones.bits == ones_of(m, ones.type);
}

static bool is_opposite(const Match *m, const void *value, const RuleView *view, unsigned name)
{
    RuleView x;
    m->host->view(m->values[name], &x);
    return is_complement(m, view, m->values[name]) || is_complement(m, &x, value) ||
           (compares(x.op) && view->op == x.op && view->operands[0] == x.operands[0] &&
            view->operands[1] == x.operands[1] &&
            view->predicate == ir_invert_predicate(x.op, x.predicate));
}

static bool is_low(const Match *m, const void *value, const RuleView *view, unsigned name)
{
    const RuleView *wide = &m->views[name];
    if (view->is_uniform && wide->is_uniform)
        return ir_is_int(view->type) && ir_is_int(wide->type) &&
               bits_of(m, view->type) < bits_of(m, wide->type) &&
               view->bits == (wide->bits & ones_of(m, view->type));
    return (view->op == IR_TRUNC && view->operands[0] == m->values[name]) ||
           ((wide->op == IR_ZEXT || wide->op == IR_SEXT) && wide->operands[0] == value);
}

/* Whether the value is as the top of the pattern says, its operands aside. */
static bool is_like(Match *m, const RuleExpr *e, const void *value, const RuleView *view)
{
    IrBits bits = 0;
    if (e->type && e->type != view->type)
        return false;
    switch (e->kind) {
    case RULE_VARIABLE:
        return true;
    case RULE_OPERATION:
    case RULE_CONSTANT:
    case RULE_UNDEF:
        return view->op == e->op && (view->flags & IR_NSW || !(e->modifiers & RULE_NSW));
    case RULE_OPPOSITE:
        return is_opposite(m, value, view, e->operands[0].name);
    case RULE_LOW:
        return is_low(m, value, view, e->operands[0].name);
    default:
        return view->is_uniform &&
               (e->kind == RULE_IDENTITY ||
                (e->kind == RULE_FLOAT ? ir_is_float(view->type) : ir_is_int(view->type))) &&
               evaluate(m, e, view->type, &bits) && bits == view->bits;
    }
}

static bool match(Match *m, const Goal *goal);

static bool match_operands(Match *m, const RuleExpr *e, const RuleView *view, const Goal *then)
{
    unsigned orders = compares(e->op) || ir_ops[e->op].traits & IR_COMMUTES ? 2 : 1;
    for (unsigned swap = 0; swap < orders; swap++) {
        IrPredicate predicate = swap ? ir_swap_predicate(view->predicate) : view->predicate;
        if (e->predicate && e->predicate != predicate)
            continue;
        m->views[e->name].predicate = (uint8_t)predicate;
        Goal goals[RULE_OPERANDS];
        for (unsigned i = 0; i < e->count; i++)
            goals[i] = (Goal){&e->operands[i], view->operands[i < 2 ? i ^ swap : i],
                              i + 1 < e->count ? &goals[i + 1] : then};
        if (e->count && match(m, goals))
            return true;
    }
    return false;
}

static bool conditions_hold(Match *m)
{
    IrBits holds = 1;
    for (unsigned i = 0; holds && i < m->rule->condition_count; i++)
        if (!evaluate(m, &m->rule->conditions[i], IR_I1, &holds))
            return false;
    return holds;
}

static bool match(Match *m, const Goal *goal)
{
    if (!goal)
        return conditions_hold(m);
    const RuleExpr *e = goal->pattern;
    unsigned before = m->bound;
    if (e->name && before >> e->name & 1 && m->values[e->name] != goal->value)
        return false;
    RuleView view;
    m->host->view(goal->value, &view);
    if (!is_like(m, e, goal->value, &view))
        return false;
    if (e->name && !(before >> e->name & 1)) {
        m->values[e->name] = goal->value;
        m->views[e->name] = view;
        m->bound |= 1U << e->name;
    }
    if (e->kind == RULE_OPERATION ? match_operands(m, e, &view, goal->next) : match(m, goal->next))
        return true;
    m->bound = before;
    return false;
}

void *rules_apply(const Rule *rules, size_t count, RuleHost *host, unsigned set, const void *value,
                  IrType narrow)
{
    Match m = {.host = host, .views[RULE_T].type = narrow};
    RuleView root, operand;
    uint64_t has = 0;
    host->view(value, &root);
    for (unsigned i = 0; i < RULE_OPERANDS && root.operands[i]; i++) {
        host->view(root.operands[i], &operand);
        has |= rule_op_bit(operand.op);
    }
    for (m.rule = rules; m.rule < rules + count; m.rule++)
        if (!(m.rule->needs & ~has) && m.rule->sets & set &&
            match(&m, &(Goal){m.rule->pattern, (void *)value, NULL}))
            return build(&m, m.rule->result, root.type);
    return NULL;
}
