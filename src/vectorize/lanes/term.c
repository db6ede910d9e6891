/* Splits a reduction into terms that the target does well. Every rule is an identity on sums of
 * integers, guarded by ranges. A node stands for the one number in its range that it is congruent
 * to; a node as wide as the sum stands for any. */
#include "vectorize/lanes/term.h"

#include "target/instruction.h"

/* A node is split once for each path that leads to it, and paths can double at every level. */
enum { MAX_SPLITS = 1024 };
enum { MOST_SCALAR_COUNTS = 8 }; /* that have general registers enough */

/* Where a node stands within a sum. */
typedef struct {
    IrBits scale;
    Node *guard, *weight;
    Node *factor; /* of 32 bits, and the same for neighbouring elements */
} Context;

/* A factor as `lanes + bias`, the lanes fitting an instruction's operand. */
typedef struct {
    Node *lanes, *exact;
    IrSigned bias;
    Range range;
} Factor;

static void add(Sum *sum, Node *node, Context at);

/* `y`, if given, is the second factor. */
static bool target_does(const Sum *sum, IrOp op, const Node *y)
{
    return instruction_groups(sum->graph->plan->target, op, y && node_is_const(y, 1));
}

static bool may_group(const Sum *sum, unsigned lanes)
{
    return sum->run == 0 || sum->run >= lanes;
}

static IrSigned magnitude(Range range)
{
    return range.hi > -range.lo ? range.hi : -range.lo;
}

static bool same_range(Range x, Range y)
{
    return x.lo == y.lo && x.hi == y.hi;
}

static void push(Sum *sum, Term term, Context at)
{
    Graph *graph = sum->graph;
    term.kind = term.kind ? term.kind : sum->kind;
    term.guard = at.guard ? graph_narrow(graph, at.guard, IR_I1) : NULL;
    term.weight = at.weight;
    term.factor = at.factor;
    term.scale = term.negated ? -at.scale : at.scale;
    VEC_FOR (known, &sum->terms)
        if (term.kind->op == IR_ADD && known->form == term.form && known->op == term.op &&
            known->x == term.x && known->y == term.y && known->guard == term.guard &&
            known->weight == term.weight && known->factor == term.factor &&
            known->type == term.type && known->is_signed == term.is_signed) {
            known->scale += term.scale;
            return;
        }
    VEC_PUSH(graph->survey->arena, &sum->terms, term);
}

/* For 32-bit lanes, to which each element adds a number in `range`. */
static void push_narrow(Sum *sum, Term term, Range range, Context at)
{
    uint64_t capacity = (uint64_t)(INT32_MAX / (magnitude(range) + 1));
    term.is_signed = true;
    term.type = sum->type <= IR_I32 || capacity >= sum->elements ? IR_I32 : IR_I64;
    term.negated = term.type == IR_I64 && 2 * range.hi > INT32_MAX;
    if (sum->type > term.type && (!sum->capacity || capacity < sum->capacity))
        sum->capacity = capacity;
    push(sum, term, at);
}

/* The number that `node` stands for, modulo the size of `type`. */
static Node *exactly(const Sum *sum, Node *node, IrType type)
{
    return graph_resize(sum->graph, node, type, node->range.lo < 0);
}

static Node *narrowed(const Sum *sum, Node *node, IrType type)
{
    return graph_narrow(sum->graph, exactly(sum, node, type), type);
}

static bool has_room(const Node *node, IrType type)
{
    return node->source_bits <= ir_bits(type) &&
           node->range.hi - node->range.lo <= (IrSigned)ir_ones(type);
}

static Factor factor_of(const Sum *sum, Node *node, IrType type, bool is_signed)
{
    Graph *graph = sum->graph;
    Range room = range_whole(ir_bits(type), is_signed), range = node->range;
    IrSigned bias = range.lo < room.lo   ? range.lo - room.lo
                    : range.hi > room.hi ? range.hi - room.hi
                                         : 0;
    Node *lanes = graph_binary(graph, IR_SUB, narrowed(sum, node, type),
                               graph_const(graph, type, (IrBits)bias));
    return (Factor){lanes, node, bias, {range.lo - bias, range.hi - bias}};
}

static Context scaled(Context at, IrSigned factor)
{
    at.scale *= (IrBits)factor;
    return at;
}

static bool adds_up_in_32_bits(const Sum *sum, const Node *node)
{
    return sum->type == IR_I64 && node->source_bits <= 32 &&
           magnitude(node->range) < (IrSigned)(INT32_MAX / sum->elements);
}

/* The even and the odd lanes are multiplied where they stand, with no shuffles to widen them. */
static bool add_wide_product(Sum *sum, Node *x, Node *y, Context at)
{
    bool is_signed = x->range.lo < 0 || y->range.lo < 0;
    Range room = range_whole(32, is_signed);
    if (sum->type != IR_I64 || !has_room(x, IR_I32) || !has_room(y, IR_I32) || !may_group(sum, 2) ||
        x->range.lo < room.lo || y->range.lo < room.lo || x->range.hi > room.hi ||
        y->range.hi > room.hi || !(x->traits & NODE_UNKNOWN) ||
        !target_does(sum, is_signed ? IR_SDOT2 : IR_UDOT2, y) ||
        graph_setting(sum->graph, KNOB_NO_PAIRS))
        return false;
    push(sum,
         (Term){TERM_GROUPED, .op = is_signed ? IR_SDOT2 : IR_UDOT2, .x = narrowed(sum, x, IR_I32),
                .y = narrowed(sum, y, IR_I32), .type = IR_I64},
         at);
    return true;
}

static void add_plain(Sum *sum, Node *node, Context at)
{
    if (at.factor)
        node = graph_binary(sum->graph, IR_MUL, exactly(sum, node, IR_I32), at.factor);
    at.factor = NULL;
    if (adds_up_in_32_bits(sum, node)) {
        push_narrow(sum, (Term){.x = narrowed(sum, node, IR_I32)}, node->range, at);
        return;
    }
    /* Without a 64-bit shift, taking a signed pair apart costs more than extending it. */
    bool splits = node->range.lo >= 0 ||
                  instruction_find(sum->graph->plan->target, ROLE_ASHR_BY, IR_I64, IR_VOID, 0);
    if (node->least_bits && splits &&
        add_wide_product(sum, node, graph_const(sum->graph, IR_I32, 1), at))
        return;
    /* Cutting wide lanes down would cost more than adding them as they are. */
    IrType type =
        node->type > sum->type && node->source_bits >= ir_bits(node->type) ? node->type : sum->type;
    push(sum, (Term){.x = narrowed(sum, node, type), .type = type}, at);
}

static bool add_bytes(Sum *sum, Node *node, Context at);
static bool add_word_product(Sum *sum, Node *x, Node *y, Context at);

/* Without a quick way from a mask to its count, ones are added in the guard's own lanes. */
static void add_count(Sum *sum, Context at)
{
    Graph *graph = sum->graph;
    unsigned bits = at.guard ? at.guard->least_bits : 0;
    Node *one = graph_const(graph, IR_I16, 1);
    bool are_many = graph_loop(graph) && graph->recurrences->all.count > MOST_SCALAR_COUNTS;
    if (at.guard && sum->run == 0 && !graph->plan->is_for_rows && !are_many &&
        target_has(graph->plan->target, FEATURE_POPCNT))
        push(sum, (Term){.form = TERM_COUNT, .type = IR_I64}, at);
    else if (!(bits == 8 && add_bytes(sum, one, at)) &&
             !(bits == 16 && add_word_product(sum, one, one, at)))
        add_plain(sum, one, at);
}

static void add_constant(Sum *sum, IrSigned number, Context at)
{
    at = scaled(at, number);
    if (!(at.scale & ir_ones(sum->type)))
        return;
    if (at.factor)
        add(sum, at.factor, (Context){at.scale, at.guard, at.weight, NULL});
    else if (at.guard || at.weight)
        add_count(sum, at);
    else
        sum->each += at.scale;
}

/* x y = x' y' + x by + y bx - bx by, where x' = x - bx and y' = y - by. */
static void add_dot(Sum *sum, Term term, Factor x, Factor y, Context at)
{
    term.x = x.lanes;
    term.y = y.lanes;
    push_narrow(sum, term, range_product(x.range, y.range), at);
    if (y.bias)
        add(sum, x.exact, scaled(at, y.bias));
    /* Each tree of a batch would have to scale its own sum of y. */
    if (sum->run && term.op == IR_DOT4 && x.bias == INT8_MIN && !y.bias) {
        term.x = graph_const(sum->graph, IR_I8, -INT8_MIN);
        push_narrow(sum, term, range_product((Range){-INT8_MIN, -INT8_MIN}, y.range),
                    scaled(at, -1));
    } else if (x.bias) {
        add(sum, y.exact, scaled(at, x.bias));
    }
    add_constant(sum, -x.bias * y.bias, at);
}

/* A bias is one instruction to take off, and one more for the sum of the other factor. */
static int bias_cost(Factor x, Factor y)
{
    int unknown = !!(x.exact->traits & NODE_UNKNOWN) + !!(y.exact->traits & NODE_UNKNOWN);
    return (!!x.bias + !!y.bias) * unknown;
}

static bool pairs_fit(Factor x, Factor y)
{
    return 2 * magnitude(range_product(x.range, y.range)) <= INT16_MAX;
}

static bool add_byte_dot(Sum *sum, Node *x, Node *y, Context at, bool by_pairs)
{
    static const struct {
        IrOp op;
        bool swapped, first_signed, second_signed;
    } ways[] = {{IR_UDOT4, false, false, false},
                {IR_SDOT4, false, true, true},
                {IR_DOT4, false, false, true},
                {IR_DOT4, true, false, true}};
    by_pairs &= target_does(sum, IR_DOT2_BYTES, NULL);
    Term term = {.form = by_pairs ? TERM_BYTE_PAIRS : TERM_GROUPED};
    Factor best[2] = {0};
    for (unsigned i = 0; i < COUNT_OF(ways); i++) {
        if (by_pairs ? ways[i].op != IR_DOT4 : !target_does(sum, ways[i].op, y))
            continue;
        Factor first = factor_of(sum, ways[i].swapped ? y : x, IR_I8, ways[i].first_signed);
        Factor second = factor_of(sum, ways[i].swapped ? x : y, IR_I8, ways[i].second_signed);
        int saving = term.op ? bias_cost(best[0], best[1]) - bias_cost(first, second) : 1;
        if (saving < 0 || (!saving && (!by_pairs || pairs_fit(best[0], best[1]))))
            continue;
        term.op = ways[i].op;
        best[0] = first;
        best[1] = second;
    }
    if (!term.op || (by_pairs && !pairs_fit(best[0], best[1])) ||
        graph_setting(sum->graph, KNOB_WORD_DOTS))
        return false;
    add_dot(sum, term, best[0], best[1], at);
    return true;
}

static bool add_byte_product(Sum *sum, Node *x, Node *y, Context at)
{
    if (!has_room(x, IR_I8) || !has_room(y, IR_I8) || !may_group(sum, 4))
        return false;
    /* A factor of 16 bits takes the place of the ones by which pairs are added up. */
    bool prefers_pairs = at.factor && range_fits(at.factor->range, IR_I32, 16, true);
    return (prefers_pairs && add_byte_dot(sum, x, y, at, true)) ||
           ((!at.factor || at.factor->repeats >= 4) &&
            add_byte_dot(sum, x, y, at, !target_does(sum, IR_DOT4, NULL)));
}

static bool add_word_product(Sum *sum, Node *x, Node *y, Context at)
{
    if (!has_room(x, IR_I16) || !has_room(y, IR_I16) || !may_group(sum, 2) || sum->type <= IR_I16 ||
        !target_does(sum, IR_DOT2, y))
        return false;
    Factor first = factor_of(sum, x, IR_I16, true);
    /* A short row is extended as it is loaded, which may beat taking a bias off. */
    if (first.bias && node_is_const(y, 1) && !graph_loop(sum->graph) &&
        graph_setting(sum->graph, KNOB_NO_PAIRS))
        return false;
    add_dot(sum, (Term){.form = TERM_GROUPED, .op = IR_DOT2}, first,
            factor_of(sum, y, IR_I16, true), at);
    return true;
}

static bool is_test(const Node *node)
{
    return node_is(node, IR_ZEXT) && node->in[0]->type == IR_I1;
}

/* Tests times 2^k, 2^(k+1) and so on are their mask, shifted. */
static bool add_bits(Sum *sum, const Node *node, Context at)
{
    if (!node_is(node, IR_MUL) || sum->run || sum->graph->recurrences || at.guard || at.factor)
        return false;
    Node *test = node->in[0];
    const Node *weights = node->in[1];
    if (!range_fits(test->range, test->type, 1, false) || weights->kind != NODE_SCALARS ||
        weights->traits != NODE_DIFFERS)
        return false;
    IrBits first = weights->members[0]->bits;
    for (unsigned i = 0; i < weights->count; i++)
        if (i >= MAX_LANES || first & (first - 1) || weights->members[i]->bits != first << i)
            return false;
    at.guard = graph_compare(sum->graph, IR_NE, test, graph_const(sum->graph, test->type, 0));
    push(sum, (Term){.form = TERM_BITS, .type = IR_I64}, scaled(at, (IrSigned)first));
    return true;
}

/* Narrow x times an induction: x times the induction's first lane, and times the rest. */
static bool add_weighted(Sum *sum, Node *x, Node *induction, Context at)
{
    if (induction->kind != NODE_INDUCTION || induction->count > 1 || induction->step.factor ||
        induction->type < sum->type || sum->type != IR_I32 || at.weight || at.factor || sum->run ||
        !has_room(x, IR_I16) || x->traits & NODE_DIFFERS || !target_does(sum, IR_DOT2, NULL))
        return false;
    Graph *graph = sum->graph;
    Node *distance = graph_node(graph, (Node){.kind = NODE_DISTANCE, .type = IR_I32});
    add(sum, graph_binary(graph, IR_MUL, exactly(sum, x, IR_I32), distance),
        scaled(at, induction->step.scale));
    at.weight = graph_narrow(graph, induction, IR_I32);
    add(sum, x, at);
    return true;
}

/* Whether `node` is a product of narrow numbers or their distance, perhaps extended or signed. */
static bool has_own_instruction(const Node *node)
{
    while (node_is(node, IR_TRUNC) || node_is(node, IR_SEXT) || node_is(node, IR_ZEXT))
        node = node->in[0];
    return (node_is(node, IR_MUL) || node_is(node, IR_ABS)) && node->source_bits <= 16;
}

/* f x y + f x' y' = f (x y + x' y'), where neighbours share f. A choice of two constants instead
 * splits the sum in two, as signs do. */
static bool add_scaled(Sum *sum, Node *x, Node *factor, Context at)
{
    if (!has_own_instruction(x))
        return false;
    if (node_is(factor, IR_SELECT) && node_const(factor->in[1]) && node_const(factor->in[2]) &&
        factor->repeats == 1 && factor->type >= sum->type) {
        add(sum, x, scaled(at, factor->in[2]->range.lo));
        at.guard = graph_both(sum->graph, at.guard, factor->in[0]);
        add(sum, x, scaled(at, factor->in[1]->range.lo - factor->in[2]->range.lo));
        return true;
    }
    if (factor->repeats <= x->repeats || sum->type != IR_I32 || sum->run == 1 ||
        graph_setting(sum->graph, KNOB_INNER_SCALES))
        return false;
    factor = exactly(sum, factor, IR_I32);
    at.factor = narrowed(
        sum, at.factor ? graph_binary(sum->graph, IR_MUL, at.factor, factor) : factor, IR_I32);
    add(sum, x, at);
    return true;
}

static bool add_product(Sum *sum, const Node *node, Context at)
{
    Graph *graph = sum->graph;
    Node *x = node->in[0], *y = node->in[1];
    if (add_bits(sum, node, at))
        return true;
    for (unsigned side = 0; side < 2; side++) {
        Node *one = node->in[side], *other = node->in[!side];
        if (add_weighted(sum, other, one, at))
            return true;
        if (!is_test(one) && !node_const(one))
            continue;
        at.guard = is_test(one) ? graph_both(graph, at.guard, one->in[0]) : at.guard;
        add(sum, other, scaled(at, is_test(one) ? 1 : one->range.lo));
        return true;
    }
    if (add_scaled(sum, x, y, at) || add_scaled(sum, y, x, at))
        return true;
    /* The square of a difference of bytes is that of their distance, which is a byte again. */
    Node *size = x == y && x->range.lo < 0 && !has_room(x, IR_I8) && x->type > IR_I8
                     ? graph_unary(graph, IR_ABS, x->type, x)
                     : NULL;
    return add_byte_product(sum, size ? size : x, size ? size : y, at) ||
           add_word_product(sum, x, y, at) || (size && add_word_product(sum, size, size, at)) ||
           (!adds_up_in_32_bits(sum, node) && add_wide_product(sum, x, y, at));
}

static bool add_distance(Sum *sum, const Node *difference, Context at)
{
    if (!node_is(difference, IR_SUB) || difference->type == IR_I8 || !may_group(sum, 8) ||
        (at.factor && at.factor->repeats < 8) || !target_does(sum, IR_SAD, NULL))
        return false;
    Graph *graph = sum->graph;
    Node *x = difference->in[0], *y = difference->in[1];
    Range both = range_union(x->range, y->range, x->type);
    if (both.hi - both.lo > UINT8_MAX || !has_room(x, IR_I8) || !has_room(y, IR_I8))
        return false;
    Node *bias =
        graph_const(graph, IR_I8, both.lo < 0 || both.hi > UINT8_MAX ? (IrBits)both.lo : 0);
    push(sum,
         (Term){.form = TERM_GROUPED,
                .op = IR_SAD,
                .x = graph_binary(graph, IR_SUB, narrowed(sum, x, IR_I8), bias),
                .y = graph_binary(graph, IR_SUB, narrowed(sum, y, IR_I8), bias),
                .type = IR_I64},
         at);
    return true;
}

static bool add_set_bits(Sum *sum, Node *x, Context at)
{
    IrType type = ir_int_type(x->source_bits < 8 ? 8 : x->source_bits);
    if (type >= IR_I64 || type > x->type || at.factor || !may_group(sum, 64 / ir_bits(type)) ||
        !range_fits(x->range, x->type, ir_bits(type), false))
        return false;
    push(sum,
         (Term){.form = TERM_WORD_BITS, .x = graph_narrow(sum->graph, x, type), .type = IR_I64},
         at);
    return true;
}

static bool add_choice(Sum *sum, const Node *node, Context at)
{
    Graph *graph = sum->graph;
    Node *then = node->in[1], *otherwise = node->in[2];
    Context when = at, unless = at;
    when.guard = graph_both(graph, at.guard, node->in[0]);
    unless.guard = graph_both(graph, at.guard, graph_not(graph, node->in[0]));
    if (node_const(then) && node_const(otherwise)) {
        add_constant(sum, otherwise->range.lo, at);
        add_constant(sum, then->range.lo - otherwise->range.lo, when);
    } else if (node_const(then) || node_const(otherwise)) {
        add(sum, then, when);
        add(sum, otherwise, unless);
    }
    return node_const(then) || node_const(otherwise);
}

/* Whether the operation gives just what it would on the numbers that its operands stand for. */
static bool is_exact(const Sum *sum, const Node *node)
{
    const Node *x = node->in[node->op == IR_SELECT], *y = node->in[1 + (node->op == IR_SELECT)];
    Range range = node->range;
    if (node->type >= sum->type && x->type >= sum->type)
        return true;
    if (!y)
        return same_range(range, x->range);
    if (range.hi - range.lo >= (IrSigned)ir_ones(node->type))
        return false;
    switch (node->op) {
    case IR_ADD:
        return same_range(range, (Range){x->range.lo + y->range.lo, x->range.hi + y->range.hi});
    case IR_SUB:
        return same_range(range, (Range){x->range.lo - y->range.hi, x->range.hi - y->range.lo});
    case IR_MUL:
        return same_range(range, range_product(x->range, y->range));
    case IR_SELECT:
        return range.lo <= x->range.lo && range.lo <= y->range.lo && range.hi >= x->range.hi &&
               range.hi >= y->range.hi;
    default:
        return false;
    }
}

static bool add_operation(Sum *sum, const Node *node, Context at)
{
    Node *x = node->in[0], *y = node->in[1];
    if (sum->splits == 0)
        return false;
    sum->splits--;
    if (x->type == IR_I1 && !y) {
        at.guard = graph_both(sum->graph, at.guard, x);
        add_constant(sum, node->op == IR_SEXT ? -1 : 1, at);
        return true;
    }
    if (node->op == IR_ABS)
        return add_distance(sum, x, at);
    if (node->op == IR_CTPOP)
        return add_set_bits(sum, x, at);
    if (!ir_is_int(x->type) || !is_exact(sum, node))
        return false;
    switch (node->op) {
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT:
        add(sum, x, at);
        return true;
    case IR_SHL:
        if (!node_const(y) || y->range.lo < 0 || y->range.lo >= ir_bits(y->type))
            return false;
        add(sum, x, scaled(at, (IrSigned)1 << y->range.lo));
        return true;
    case IR_ADD:
    case IR_SUB:
        if (!node_const(y) && (node->source_bits >= ir_bits(sum->type) ||
                               (node->op == IR_SUB && graph_setting(sum->graph, KNOB_DIFFERENCES))))
            return false;
        add(sum, x, at);
        add(sum, y, scaled(at, node->op == IR_ADD ? 1 : -1));
        return true;
    case IR_MUL:
        return add_product(sum, node, at);
    default:
        return node->op == IR_SELECT && add_choice(sum, node, at);
    }
}

static bool add_bytes(Sum *sum, Node *node, Context at)
{
    Graph *graph = sum->graph;
    if (!has_room(node, IR_I8) || sum->type == IR_I8)
        return false;
    /* Sums of 8 never overflow, but take an instruction more than a dot product that adds. */
    if ((sum->type <= IR_I32 || !target_does(sum, IR_SAD, NULL)) &&
        add_byte_product(sum, node, graph_const(graph, IR_I8, 1), at))
        return true;
    if (!may_group(sum, 8) || !target_does(sum, IR_SAD, NULL) || at.factor)
        return false;
    Factor x = factor_of(sum, node, IR_I8, false);
    push(sum,
         (Term){TERM_GROUPED, .op = IR_SAD, .x = x.lanes, .y = graph_const(graph, IR_I8, 0),
                .type = IR_I64},
         at);
    add_constant(sum, x.bias, at);
    return true;
}

static void add(Sum *sum, Node *node, Context at)
{
    if (node_const(node)) {
        add_constant(sum, node->range.lo, at);
    } else if (node->traits == NODE_DIFFERS && node->kind == NODE_SCALARS && !sum->run &&
               !at.guard && !at.weight && !at.factor) {
        for (unsigned i = 0; i < node->count; i++)
            sum->all += at.scale * exactly(sum, node, IR_I64)->members[i]->bits;
    } else if (node->kind != NODE_OPERATION || !add_operation(sum, node, at)) {
        if (!add_bytes(sum, node, at) &&
            !add_word_product(sum, node, graph_const(sum->graph, IR_I16, 1), at))
            add_plain(sum, node, at);
    }
}

/* A node that has too many paths is taken whole. */
static void take_sum(Sum *sum, Node *node, Context at)
{
    Sum split = *sum;
    split.terms.items = arena_copy(sum->graph->survey->arena, sum->terms.items,
                                   sum->terms.count * sizeof *sum->terms.items);
    split.terms.capacity = split.terms.count;
    split.splits = MAX_SPLITS;
    add(&split, node, at);
    sum->splits = 0;
    if (split.splits)
        *sum = split;
    else
        add(sum, node, at);
}

/* `node` without a select that gives the neutral value, whose condition joins the guard. */
static Node *unguarded(const Sum *sum, Node *node, Node **guard)
{
    Graph *graph = sum->graph;
    const IrValue *neutral = kind_neutral(sum->kind, graph->survey->function, node->type);
    bool negates = node_is(node, IR_FNEG) && sum->kind->op == IR_FADD;
    const Node *select = negates ? node->in[0] : node;
    for (unsigned arm = 1; arm <= 2 && node_is(select, IR_SELECT); arm++) {
        if (!node_is_const(select->in[arm], negates ? 0 : neutral->bits))
            continue;
        *guard =
            graph_both(graph, *guard, arm == 2 ? select->in[0] : graph_not(graph, select->in[0]));
        return negates ? graph_unary(graph, IR_FNEG, node->type, select->in[3 - arm])
                       : select->in[3 - arm];
    }
    return node;
}

/* The greater of a number and its negative differs from its magnitude only in a zero's sign. */
static Node *as_magnitude(Graph *graph, Node *greater)
{
    for (unsigned side = 0; side < 2; side++)
        if (node_is(greater->in[side], IR_FNEG) && greater->in[side]->in[0] == greater->in[!side])
            return graph_unary(graph, IR_FABS, greater->type, greater->in[!side]);
    return greater;
}

/* Whether a number is zero, of either sign, in the lanes where `guard` is off. */
static bool vanishes_unless(const Node *node, const Node *guard, unsigned *budget)
{
    if (node->kind == NODE_LOAD)
        return node->in[0] == guard;
    if (node->kind != NODE_OPERATION || !*budget)
        return false;
    --*budget;
    switch (node->op) {
    case IR_FNEG:
    case IR_FABS:
    case IR_FPEXT:
    case IR_FPTRUNC:
    case IR_SITOFP:
    case IR_UITOFP:
    case IR_SEXT:
    case IR_ZEXT:
        return vanishes_unless(node->in[0], guard, budget);
    /* One factor of zero is not enough, as the other may be infinite. */
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
        return vanishes_unless(node->in[0], guard, budget) &&
               vanishes_unless(node->in[1], guard, budget);
    default:
        return false;
    }
}

/* Logic and extremes of extended numbers are done before the extension. */
static void take_other(Sum *sum, Node *node, Context at)
{
    Graph *graph = sum->graph;
    const Kind *kind = sum->kind;
    node = unguarded(sum, node, &at.guard);
    if ((sum->from_zero || sum->passes_zeros) && node_is(node, IR_GREATER))
        node = as_magnitude(graph, node);
    /* A write mask costs nothing, but a blend does, and it lengthens the sum's chain. */
    if (sum->from_zero && at.guard && !graph->plan->target->mask_registers &&
        vanishes_unless(node, at.guard, &(unsigned){MAX_SPLITS}))
        at.guard = NULL;
    Term term = {
        .x = graph_narrow(graph, node, sum->type), .type = sum->type, .from_zero = sum->from_zero};
    bool extended = node_is(term.x, IR_ZEXT) || node_is(term.x, IR_SEXT);
    /* If no lane is on, the narrow neutral value must extend to the wide one. */
    if (extended && kind->op != IR_MUL && (!sum->run || term.x->in[0]->type != IR_I1) &&
        (!at.guard || kind_starts_at_zero(kind))) {
        term.is_signed = term.x->op == IR_SEXT;
        term.x = term.x->in[0];
        term.type = term.x->type;
        if (!(kind->traits & KIND_WRAPS))
            kind = kind_of_extreme(term.type, kind->traits & KIND_GREATEST,
                                   term.is_signed && kind->traits & KIND_SIGNED);
    }
    term.kind = term.type == IR_I1 ? kind_of(graph_logic(kind->op)) : kind;
    push(sum, term, at);
}

void sum_take(Sum *sum, Node *node, Node *guard)
{
    Context at = {.scale = 1, .guard = guard};
    IrOp op = sum->kind->op;
    if (op == IR_ADD && sum->type != IR_I1)
        take_sum(sum, node, at);
    else if ((op != IR_OR && op != IR_XOR) || !add_bits(sum, node, at))
        take_other(sum, node, at);
}
