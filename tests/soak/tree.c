/* Reductions written out as one expression, of any shape. */
#include "soak/generator.h"

enum { LEAST = '<', GREATEST = '>', ALL = 'A', ANY = 'O' };

typedef struct {
    char op;
    Type type;
    unsigned lean; /* 0 splits anywhere, 1 in halves, 2 and 3 next to an end */
    bool subtracts, shares;
    const char *order, *function; /* how an extreme is spelled */
    unsigned temporaries;
} Shape;

static void shuffle(Generator *g, unsigned *order, unsigned count)
{
    for (unsigned i = count; i > 1; i--) {
        unsigned other = BELOW(g, i), kept = order[i - 1];
        order[i - 1] = order[other];
        order[other] = kept;
    }
}

unsigned tree_order(Generator *g, unsigned lanes, unsigned *order)
{
    bool reversed = ONE_IN(g, 6), has_gaps = ONE_IN(g, 8), repeats = ONE_IN(g, 6);
    unsigned count = 0;
    for (unsigned i = 0; i < lanes; i++) {
        unsigned times = has_gaps && i && ONE_IN(g, 6) ? 0 : 1 + (repeats && ONE_IN(g, 3));
        while (times--)
            order[count++] = reversed ? lanes - 1 - i : i;
    }
    if (ONE_IN(g, 4))
        shuffle(g, order, count);
    return count;
}

static Expr leaf(Generator *g, const Shape *shape)
{
    Type type = shape->type;
    if (shape->op == ALL || shape->op == ANY)
        return (Expr){TEXT(g, "!!%s", term_condition(g, 1)), I32, 0, 1};
    if (shape->op == '*')
        return term_factor(g, type);
    unsigned depth = BELOW(g, 3);
    Expr x = type_is_real(type) ? term_real(g, type, depth) : term_integer(g, depth);
    x = shape->op == '+' ? term_summable(g, x, type) : x;
    return expr_cast(g, x, type);
}

static Expr temporary(Generator *g, Shape *shape, Expr x)
{
    const char *name = TEXT(g, "t%u_%u", g->name, shape->temporaries++);
    APPEND(g, g->scope->body, "%s %s = %s;", type_info[x.type].name, name, x.text);
    x.text = name;
    return x;
}

static Expr combine(Generator *g, Shape *shape, Expr x, Expr y)
{
    if (shape->op == ALL || shape->op == ANY)
        return (Expr){TEXT(g, "(%s %s %s)", x.text, shape->op == ALL ? "&&" : "||", y.text), I32, 0,
                      1};
    if (shape->op != LEAST && shape->op != GREATEST)
        return expr_binary(g, x, shape->subtracts && ONE_IN(g, 3) ? '-' : shape->op, y);
    x = temporary(g, shape, x);
    y = temporary(g, shape, y);
    Expr chosen = expr_select(g, TEXT(g, "%s %s %s", x.text, shape->order, y.text), x, y);
    if (shape->function)
        chosen.text = TEXT(g, "%s(%s, %s)", shape->function, x.text, y.text);
    return chosen;
}

static Expr fold(Generator *g, Shape *shape, const Expr *leaves, unsigned count)
{
    if (count == 1)
        return leaves[0];
    unsigned splits[] = {1 + BELOW(g, count - 1), count / 2, count - 1, 1};
    unsigned split = splits[shape->lean];
    Expr x = fold(g, shape, leaves, split), y = fold(g, shape, leaves + split, count - split);
    Expr both = combine(g, shape, x, y);
    if (shape->shares && ONE_IN(g, 12)) {
        both = temporary(g, shape, both);
        VEC_PUSH(g->arena, &g->scope->results, both);
    }
    return both;
}

static Shape any_shape(Generator *g)
{
    Shape shape = {.type = type_promoted(g->inputs[0].buffer->type)};
    bool real = type_is_real(shape.type);
    shape.type = real || ONE_IN(g, 2) ? shape.type : any_integer_type(g);
    shape.op = real
                   ? ONE_OF(g, char, '+', '+', '+', '*', LEAST, GREATEST, LEAST, GREATEST, ALL, ANY)
                   : ONE_OF(g, char, '+', '+', '+', '+', '+', '*', '&', '|', '^', LEAST, GREATEST,
                            ALL, ANY);
    shape.lean = ONE_OF(g, unsigned, 0, 0, 1, 2, 2, 3);
    shape.subtracts = shape.op == '+' && ONE_IN(g, 3);
    shape.shares = ONE_IN(g, 6);
    shape.order = TEXT(g, "%c%s", shape.op, WORD(g, "", "", "="));
    if (real && ONE_IN(g, 3)) {
        g->kernel->any_zero = true;
        shape.function =
            TEXT(g, "%s%s", shape.op == LEAST ? "fmin" : "fmax", shape.type == F32 ? "f" : "");
    }
    return shape;
}

void tree_add(Generator *g, unsigned lanes)
{
    Shape shape = any_shape(g);
    unsigned *order = ARENA_ARRAY(g->arena, unsigned, 2 * lanes);
    unsigned count = tree_order(g, lanes, order), families = ONE_IN(g, 4) ? 2 : 1;
    bool has_strays = shape.op != '*' && ONE_IN(g, 4), weighs = shape.op == '+' && ONE_IN(g, 5);
    uint64_t seed = random_bits(&g->random);
    Expr *leaves = ARENA_ARRAY(g->arena, Expr, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned family = has_strays && ONE_IN(g, 8) ? 2 + i : order[i] % families;
        Random own = g->random;
        generator_replay(g, seed + family);
        g->at.lane = order[i];
        leaves[i] = leaf(g, &shape);
        g->random = own;
        if (weighs && !ONE_IN(g, 5))
            leaves[i] = expr_binary(g, leaves[i], '*', expr_number(g, (int)BELOW(g, 5) - 2));
    }
    Expr root = fold(g, &shape, leaves, count);
    if (shape.op == '*' && type_is_real(root.type))
        root.hi = INT64_MAX;
    root = temporary(g, &shape, root);
    VEC_PUSH(g->arena, &g->scope->results, root);
}
