/* A pattern is made into an expression in every way that it can be typed, and with every predicate
 * that it leaves open. Its leaves then get values: all of them for integers of up to four bits, and
 * samples for the real types. The prover is the matcher's host, and computes what that builds.
 *
 * A hint is always granted. A value's bounds are first the value itself, which is the most that any
 * analysis could know, and then wider ones. */
#include "opt/prover.h"

#include "ir/ir.h"
#include "opt/semantics.h"
#include "support/trial.h"

#include <inttypes.h>

enum { MAX_NODES = 64, MAX_CHOICES = 32 };
/* Bits of all leaves together that are tried exhaustively; samples for each other expression. */
enum { EXHAUSTIVE_BITS = 16, SAMPLES = 500 };

static const IrType small_types[] = {IR_I1, SMALL(IR_I8, 2), SMALL(IR_I8, 3), SMALL(IR_I8, 4),
                                     SMALL(IR_PTR, 4)};
static const IrType real_types[] = {IR_I1,   IR_I8,  IR_I16, IR_I32, IR_I64,
                                    IR_I128, IR_F16, IR_F32, IR_F64, IR_PTR};

typedef struct {
    RuleView view; /* `bits` is its value, whether it is constant or not */
    bool is_leaf;  /* of the pattern, and so given values */
} Node;

typedef enum { BOUNDS_EXACT, BOUNDS_LOOSE, BOUNDS_NONE } Knowledge;

typedef struct {
    RuleHost host;
    Arena *arena;
    const Rules *by_op;
    const Rule *rule;
    uint64_t random;
    Verdict verdict;
    bool is_reached;

    /* An odometer, which runs through every sequence of choices. */
    const IrType *types;
    unsigned type_count;
    unsigned choices[MAX_CHOICES], options[MAX_CHOICES], chosen, decided;

    /* Each comes after its operands. Those of the pattern come first, and end with its root. */
    Node nodes[MAX_NODES], *named[RULE_NAMES];
    unsigned count, pattern_count;
    IrType narrow;

    Knowledge knowledge;
    bool grants_hints, asked_bounds;
    const char *built; /* what is wrong with it */
} Prover;

static unsigned choose(Prover *p, size_t options)
{
    if (p->chosen == p->decided)
        p->choices[p->decided++] = 0;
    p->options[p->chosen] = (unsigned)options;
    return p->choices[p->chosen++];
}

static bool next_choices(Prover *p)
{
    while (p->chosen && ++p->choices[p->chosen - 1] == p->options[p->chosen - 1])
        p->chosen--;
    p->decided = p->chosen;
    p->chosen = 0;
    return p->decided > 0;
}

static IrType choose_type(Prover *p)
{
    return p->types[choose(p, p->type_count)];
}

static uint8_t choose_predicate(Prover *p, IrOp op)
{
    if (op == IR_FCMP)
        return (uint8_t)(1 + choose(p, 14));
    static const uint8_t predicates[] = {IR_EQ,
                                         IR_NE,
                                         IR_LT,
                                         IR_LE,
                                         IR_GT,
                                         IR_GE,
                                         IR_SIGNED | IR_LT,
                                         IR_SIGNED | IR_LE,
                                         IR_SIGNED | IR_GT,
                                         IR_SIGNED | IR_GE};
    return predicates[choose(p, COUNT_OF(predicates))];
}

static Node *add_node(Prover *p, RuleView view)
{
    if (p->count == MAX_NODES)
        diag_fail(p->arena->diag, NO_LOC, "`%s` is too large to prove", p->rule->text);
    p->nodes[p->count] = (Node){view, false};
    return &p->nodes[p->count++];
}

static Node *add_constant(Prover *p, IrType type, IrBits bits)
{
    return add_node(p, (RuleView){.op = IR_CONST, .type = type, .is_uniform = true, .bits = bits});
}

/* NULL if it is ill-typed. */
static Node *add_operation(Prover *p, const RuleView *model)
{
    IrType types[RULE_OPERANDS] = {0};
    for (int i = 0; i < ir_ops[model->op].arity; i++) {
        if (!model->operands[i])
            return NULL;
        types[i] = ((Node *)model->operands[i])->view.type;
    }
    return semantics_is_typed(model, types) ? add_node(p, *model) : NULL;
}

static Node *instantiate(Prover *p, const RuleExpr *e, IrType type, IrOp parent);

static Node *instantiate_operation(Prover *p, const RuleExpr *e, IrType type)
{
    IrForm form = ir_ops[e->op].form;
    RuleView model = {.op = e->op, .type = type, .predicate = e->predicate};
    model.flags = e->modifiers & RULE_NSW ? IR_NSW : 0;
    if (form == IR_FORM_COMPARE && type != IR_I1)
        return NULL;
    if (form == IR_FORM_COMPARE && !e->predicate)
        model.predicate = choose_predicate(p, e->op);
    IrType own = form == IR_FORM_COMPARE || form == IR_FORM_CAST ? choose_type(p) : type;
    for (unsigned i = 0; i < e->count; i++) {
        own = e->op == IR_PTRADD && i == 1 ? choose_type(p) : own;
        model.operands[i] =
            instantiate(p, &e->operands[i], e->op == IR_SELECT && i == 0 ? IR_I1 : own, e->op);
        if (!model.operands[i])
            return NULL;
    }
    return add_operation(p, &model);
}

static Node *add_leaf(Prover *p, IrOp op, IrType type)
{
    Node *node = add_node(p, (RuleView){.op = op, .type = type, .is_uniform = op == IR_CONST});
    node->is_leaf = true;
    return node;
}

static Node *add_complement(Prover *p, Node *x)
{
    IrType type = x->view.type;
    Node *ones = add_constant(p, type, semantics_ones(type));
    return add_operation(p, &(RuleView){.op = IR_XOR, .type = type, .operands = {x, ones}});
}

static bool has_relative(const RuleExpr *e, RuleKind kind, unsigned name)
{
    bool has = e->kind == kind && e->operands[0].name == name;
    for (unsigned i = 0; i < e->count; i++)
        has |= has_relative(&e->operands[i], kind, name);
    return has;
}

/* The x of opposite(x) or low(x) also takes the forms that give those their other spellings. */
static Node *instantiate_variable(Prover *p, const RuleExpr *e, IrType type)
{
    RuleView model = {.type = type};
    if (has_relative(p->rule->pattern, RULE_OPPOSITE, e->name) && choose(p, 2)) {
        if (choose(p, 2))
            return add_complement(p, add_leaf(p, IR_PARAM, type));
        IrType compared = p->types == small_types ? SMALL(IR_I8, 2) : IR_F32;
        model.op = ir_is_float(compared) ? IR_FCMP : IR_ICMP;
        model.predicate = IR_LT;
        for (unsigned i = 0; i < 2; i++)
            model.operands[i] = add_leaf(p, IR_PARAM, compared);
    } else if (has_relative(p->rule->pattern, RULE_LOW, e->name) && choose(p, 2)) {
        if (choose(p, 2))
            return add_leaf(p, IR_CONST, type);
        model.op = choose(p, 2) ? IR_ZEXT : IR_SEXT;
        model.operands[0] = add_leaf(p, IR_PARAM, choose_type(p));
    }
    return model.operands[0] ? add_operation(p, &model) : add_leaf(p, IR_PARAM, type);
}

/* A comparison or a constant is made freely, and it is for the matcher to tell if it is related. */
static Node *instantiate_relative(Prover *p, const RuleExpr *e, IrType type)
{
    Node *x = p->named[e->operands[0].name], *source = x->view.operands[0];
    if (ir_ops[x->view.op].form == IR_FORM_COMPARE) {
        RuleView other = x->view;
        other.type = type;
        other.predicate = choose_predicate(p, other.op);
        return add_operation(p, &other);
    }
    if (x->view.op == IR_CONST)
        return add_leaf(p, IR_CONST, type);
    if (!source && e->kind == RULE_LOW)
        return add_operation(p, &(RuleView){.op = IR_TRUNC, .type = type, .operands = {x}});
    Node *relative = source ? source : add_complement(p, x);
    return relative && relative->view.type == type ? relative : NULL;
}

static Node *instantiate_leaf(Prover *p, const RuleExpr *e, IrType type, IrOp parent)
{
    IrBits ones = semantics_ones(type), bits = 0;
    switch (e->kind) {
    case RULE_INTEGER:
        return ir_is_int(type) ? add_constant(p, type, (IrBits)(IrSigned)e->number & ones) : NULL;
    case RULE_FLOAT:
        return ir_is_float(type) ? add_constant(p, type, ir_float_bits(type, e->number)) : NULL;
    case RULE_LOWEST:
    case RULE_HIGHEST:
        return ir_is_int(type) ? add_constant(p, type, ones / 2 + (e->kind == RULE_LOWEST)) : NULL;
    case RULE_IDENTITY:
        return semantics_arithmetic.identity(parent, type, &bits) ? add_constant(p, type, bits)
                                                                  : NULL;
    case RULE_VARIABLE:
        return instantiate_variable(p, e, type);
    default:
        return add_leaf(p, e->op, type);
    }
}

/* NULL if the choices made do not go together. */
static Node *instantiate(Prover *p, const RuleExpr *e, IrType type, IrOp parent)
{
    Node *node = e->name ? p->named[e->name] : NULL;
    if (e->type && e->type != type)
        return NULL;
    if (node)
        return node->view.type == type ? node : NULL;
    if (e->kind == RULE_OPERATION)
        node = instantiate_operation(p, e, type);
    else
        node = e->count ? instantiate_relative(p, e, type) : instantiate_leaf(p, e, type, parent);
    return p->named[e->name] = node;
}

static bool compute(Node *node)
{
    IrBits in[RULE_OPERANDS] = {0};
    const Node *first = node->view.operands[0];
    for (unsigned i = 0; i < RULE_OPERANDS && node->view.operands[i]; i++)
        in[i] = ((Node *)node->view.operands[i])->view.bits;
    return !first || semantics_compute(&node->view, first->view.type, in, &node->view.bits);
}

static bool compute_pattern(Prover *p)
{
    for (unsigned i = 0; i < p->pattern_count; i++)
        if (!compute(&p->nodes[i]))
            return false;
    return true;
}

static void view(const void *value, RuleView *view)
{
    *view = ((const Node *)value)->view;
}

static void bounds(RuleHost *host, const void *value, bool is_signed, IrBits bounds[2])
{
    Prover *p = (Prover *)host;
    const RuleView *own = value;
    IrBits ones = semantics_ones(own->type), bias = is_signed ? ones / 2 + 1 : 0;
    IrBits number = own->bits ^ bias;
    p->asked_bounds = true;
    for (unsigned side = 0; side < 2; side++) {
        IrBits other = side ? ones : 0;
        if (p->knowledge == BOUNDS_LOOSE)
            other = semantics_sample(&p->random, own->type, own->type, own->bits) ^ bias;
        bool widens = p->knowledge != BOUNDS_EXACT && (other > number) == side;
        bounds[side] = (widens ? other : number) ^ bias;
    }
}

static bool hint(RuleHost *host, RuleHint hint, void *const *values)
{
    (void)hint;
    (void)values;
    return ((Prover *)host)->grants_hints;
}

static void *constant(RuleHost *host, IrType type, IrBits bits)
{
    return add_constant((Prover *)host, type, bits);
}

static void *build(RuleHost *host, const RuleView *model)
{
    Prover *p = (Prover *)host;
    Node *first = model->operands[0];
    if (ir_ops[model->op].form == IR_FORM_CAST && first->view.type == model->type)
        return first;
    Node *node = add_operation(p, model);
    if (!node || !compute(node))
        p->built = node ? "is undefined" : "is ill-typed";
    return node ? node : add_constant(p, model->type, 0);
}

static Node *apply(Prover *p, const Rule *rules, size_t count, unsigned set, const Node *root)
{
    p->count = p->pattern_count;
    p->built = NULL;
    return rules_apply(rules, count, &p->host, set, root, p->narrow);
}

/* Whether no earlier rule takes this expression, and none would have rewritten a part of it. */
static bool is_reached_in(Prover *p, unsigned set)
{
    bool is_taken = false;
    p->grants_hints = false;
    p->knowledge = BOUNDS_NONE;
    for (unsigned i = 0; !is_taken && i < p->pattern_count; i++) {
        const Rules *rivals = &p->by_op[p->nodes[i].view.op];
        size_t count = i + 1 < p->pattern_count ? rivals->count : (size_t)(p->rule - rivals->items);
        is_taken = count && apply(p, rivals->items, count, set, &p->nodes[i]);
    }
    p->grants_hints = true;
    return !is_taken;
}

static const char *describe(Prover *p, const Node *node)
{
    const RuleView *own = &node->view;
    const char *text = ir_ops[own->op].spelling;
    for (unsigned i = 0; i < RULE_OPERANDS && own->operands[i]; i++)
        text =
            arena_format(p->arena, "%s%s%s", text, i ? ", " : "(", describe(p, own->operands[i]));
    const char *kind = ir_is_float(own->type) ? "f" : ir_is_int(own->type) ? "i" : "ptr";
    return arena_format(p->arena, "%s%s %s%u 0x%.0" PRIx64 "%.*" PRIx64, text,
                        own->operands[0] ? ") =" : "", kind, semantics_bits(own->type),
                        (uint64_t)(own->bits >> 64), own->bits >> 64 ? 16 : 1, (uint64_t)own->bits);
}

/* An undefined value may be any that makes the result right: here 0, or the result itself. */
static bool agrees(Prover *p, const Node *root, const Node *result)
{
    IrBits bits = result->view.bits;
    if (semantics_agree(root->view.type, root->view.bits, bits))
        return true;
    for (unsigned i = 0; i < p->pattern_count; i++)
        if (p->nodes[i].view.op == IR_UNDEF)
            p->nodes[i].view.bits = bits & semantics_ones(p->nodes[i].view.type);
    return compute_pattern(p) && semantics_agree(root->view.type, root->view.bits, bits);
}

/* Says whether the rule fired. */
static bool check_values(Prover *p)
{
    const Node *root = &p->nodes[p->pattern_count - 1];
    bool fired = false;
    if (!compute_pattern(p))
        return false;
    p->asked_bounds = true;
    for (Knowledge known = BOUNDS_EXACT; known <= BOUNDS_NONE && p->asked_bounds; known++) {
        p->knowledge = known;
        p->asked_bounds = false;
        const Node *result = apply(p, p->rule, 1, p->rule->sets, root);
        fired |= result != NULL;
        if (result && result->view.type != root->view.type)
            p->built = "is ill-typed";
        if (result && (p->built || !agrees(p, root, result))) {
            p->verdict.fault =
                arena_format(p->arena, "its result %s:\n%s\n%s", p->built ? p->built : "differs",
                             describe(p, root), describe(p, result));
            return true;
        }
    }
    for (unsigned set = 1; fired && !p->is_reached && set <= p->rule->sets; set *= 2)
        p->is_reached = p->rule->sets & set && is_reached_in(p, set);
    return fired;
}

static void check_expression(Prover *p)
{
    RuleView *leaves[MAX_NODES];
    unsigned count = 0, bits = 0;
    for (unsigned i = 0; i < p->pattern_count; i++)
        if (p->nodes[i].is_leaf) {
            leaves[count++] = &p->nodes[i].view;
            bits += p->nodes[i].view.op == IR_UNDEF ? 0 : semantics_bits(p->nodes[i].view.type);
        }
    bool is_exhaustive = p->types == small_types && bits <= EXHAUSTIVE_BITS;
    for (uint32_t turn = 0; !p->verdict.fault && turn < (is_exhaustive ? 1U << bits : SAMPLES);
         turn++) {
        for (unsigned i = 0, rest = turn; i < count; i++) {
            IrType type = leaves[i]->type;
            if (leaves[i]->op == IR_UNDEF) {
                leaves[i]->bits = 0;
            } else if (is_exhaustive) {
                leaves[i]->bits = rest & semantics_ones(type);
                rest >>= semantics_bits(type);
            } else {
                const RuleView *near = leaves[trial_random(&p->random) % (i ? i : count)];
                leaves[i]->bits = semantics_sample(&p->random, type, near->type, near->bits);
            }
        }
        *(is_exhaustive ? &p->verdict.exhaustive : &p->verdict.sampled) += check_values(p);
    }
}

static bool mentions_narrow(const RuleExpr *e)
{
    bool mentions = e->name == RULE_T || e->like[0] == RULE_T;
    for (unsigned i = 0; i < e->count; i++)
        mentions |= mentions_narrow(&e->operands[i]);
    return mentions;
}

/* Says whether there was any expression of these types. */
static bool check_types(Prover *p, const IrType *types, unsigned count)
{
    bool any = false;
    p->types = types;
    p->type_count = count;
    do {
        p->count = 0;
        for (unsigned i = 0; i < RULE_NAMES; i++)
            p->named[i] = NULL;
        const Node *root = instantiate(p, p->rule->pattern, choose_type(p), IR_CONST);
        if (!root)
            continue;
        /* T is an integer, and no wider than what the root is computed from. */
        IrType from = ((Node *)root->view.operands[0])->view.type;
        p->narrow = mentions_narrow(p->rule->result) ? choose_type(p) : IR_VOID;
        if (p->narrow &&
            (!ir_is_int(p->narrow) || semantics_bits(p->narrow) > semantics_bits(from)))
            continue;
        p->pattern_count = p->count;
        any = true;
        check_expression(p);
    } while (!p->verdict.fault && next_choices(p));
    return any;
}

Verdict prover_check(Arena *arena, const Rules *by_op, const Rule *rule)
{
    Prover p = {.host = {&semantics_arithmetic, view, bounds, hint, constant, build},
                .arena = arena,
                .by_op = by_op,
                .rule = rule,
                .random = 1,
                .grants_hints = true};
    bool has_small_form = check_types(&p, small_types, COUNT_OF(small_types));
    uint64_t small_samples = p.verdict.sampled;
    if (!p.verdict.fault)
        check_types(&p, real_types, COUNT_OF(real_types));
    if (p.verdict.fault)
        return p.verdict;
    if (p.verdict.sampled == small_samples || (has_small_form && !p.verdict.exhaustive))
        p.verdict.fault = "it never fires";
    else if (!p.is_reached)
        p.verdict.fault = "it never fires, as another rule always comes first";
    return p.verdict;
}
