/* Stages of values that each use any two of the stage before, as in a fast transform. */
#include "soak/generator.h"

enum { MOST_STAGES = 6, MOST_PITCH = 15 };

typedef struct {
    Generator *g;
    Type type; /* that each value is kept in */
    unsigned names;
} Network;

static Expr keep(Network *n, Expr x)
{
    Generator *g = n->g;
    const char *name = TEXT(g, "v%u_%u", g->name, n->names++);
    x = expr_cast(g, x, n->type);
    APPEND(g, g->scope->body, "%s %s = %s;", type_info[x.type].name, name, x.text);
    x.text = name;
    return x;
}

/* One of the two results of a butterfly. A regrouped sum must stay exact, so it only adds. */
static Expr wing(Network *n, unsigned form, bool is_second, Expr x, Expr y)
{
    Generator *g = n->g;
    char op = is_second ? '-' : '+';
    switch (type_is_real(n->type) && g->regrouped ? 0 : form) {
    case 1:
        return expr_select(g, TEXT(g, "%s %c %s", x.text, is_second ? '>' : '<', y.text), x, y);
    case 2:
        return is_second ? expr_binary(g, x, op, expr_binary(g, y, '*', expr_number(g, 2)))
                         : expr_binary(g, expr_binary(g, x, '*', expr_number(g, 3)), op, y);
    case 3:
        return expr_binary(g, expr_binary(g, x, op, y), '/', expr_number(g, 2));
    case 4:
        return is_second ? y : expr_binary(g, x, '*', y);
    default:
        return expr_binary(g, x, op, y);
    }
}

/* Pairs lanes that differ in one bit, or that mirror each other; some may have no partner. */
static void add_stage(Network *n, Expr *values, unsigned lanes)
{
    Generator *g = n->g;
    unsigned bit = 1U << BELOW(g, 32 - __builtin_clz(lanes - 1)), form = BELOW(g, 10);
    unsigned flips = ONE_IN(g, 4) ? 2 * bit - 1 : bit;
    for (unsigned i = 0; i < lanes; i++) {
        if (i & bit || (i ^ flips) >= lanes)
            continue;
        Expr x = values[i], y = values[i ^ flips];
        values[i] = keep(n, wing(n, form, false, x, y));
        values[i ^ flips] = keep(n, wing(n, form, true, x, y));
    }
}

/* Halves the values until one is left. */
static Expr halve(Network *n, Expr *values, unsigned lanes)
{
    bool by_neighbours = ONE_IN(n->g, 2);
    for (; lanes > 1; lanes = (lanes + 1) / 2)
        for (unsigned i = 0, half = (lanes + 1) / 2; i < half; i++) {
            unsigned x = by_neighbours ? 2 * i : i, y = by_neighbours ? x + 1 : i + half;
            values[i] =
                y < lanes ? keep(n, expr_binary(n->g, values[x], '+', values[y])) : values[x];
        }
    return values[0];
}

/* The results may lie over the first input, if that can hold any number. */
static const char *output(Network *n, unsigned length)
{
    const Buffer *input = n->g->inputs[0].buffer;
    Buffer buffer = {"stages", n->type, .length = length, .written = true};
    buffer.overlaps = input->type == n->type && input->values == VALUES_ANY ? input->name : NULL;
    return kernel_buffer(n->g->kernel, buffer)->name;
}

static void store(Network *n, const Expr *values, unsigned lanes)
{
    Generator *g = n->g;
    unsigned columns = ONE_OF(g, unsigned, 1, 2, 4, 8);
    columns = lanes % columns ? 1 : columns;
    const char *name = output(n, lanes);
    for (unsigned i = 0; i < lanes; i++)
        APPEND(g, g->scope->body, "%s[%u] = %s;", name,
               i % columns * (lanes / columns) + i / columns, values[i].text);
}

/* Rows at a pitch that is not known until the call, and may make them overlap. */
static void store_rows(Network *n, const Expr *values, unsigned lanes)
{
    Generator *g = n->g;
    unsigned row = ONE_OF(g, unsigned, 4, 4, 6, 8, 16);
    const char *name = output(n, lanes / row * MOST_PITCH + row), *op = WORD(g, "=", "=", "^=");
    APPEND(g, g->scope->body, "int pitch = %s & %d;", operand_scalar(g, I32, VALUES_INDEX).text,
           MOST_PITCH);
    for (unsigned i = 0; i < lanes; i++)
        APPEND(g, g->scope->body, "%s[%u * pitch + %u] %s %s;", name, i / row, i % row,
               type_is_real(n->type) ? "=" : op, values[i].text);
}

static Expr input_at(Network *n, uint64_t seed, unsigned lane)
{
    Generator *g = n->g;
    Random own = g->random;
    generator_replay(g, seed);
    g->at.lane = lane;
    unsigned depth = BELOW(g, 2);
    Expr x = type_is_real(n->type) ? term_real(g, n->type, depth) : term_integer(g, depth);
    x = keep(n, term_summable(g, x, n->type));
    g->random = own;
    return x;
}

/* Sums and differences side by side, each stored before the next one's operands are loaded. */
static void store_in_turn(Network *n, uint64_t seed, unsigned lanes)
{
    Generator *g = n->g;
    unsigned subtracts = BELOW(g, 16), partner = BELOW(g, 4);
    const char *name = output(n, lanes);
    for (unsigned i = 0; i < lanes; i++) {
        Expr x = input_at(n, seed, i), y = input_at(n, seed + 1, (i ^ partner) % lanes);
        x = keep(n, expr_binary(g, x, subtracts >> i % 4 & 1 ? '-' : '+', y));
        APPEND(g, g->scope->body, "%s[%u] = %s;", name, i, x.text);
    }
}

void network_add(Generator *g, unsigned lanes)
{
    Type input = g->inputs[0].buffer->type;
    Network n = {g, .type = input == BOOL || input == F16 ? type_promoted(input) : input};
    if (!type_is_real(input) && ONE_IN(g, 2))
        n.type = ONE_IN(g, 2) ? type_promoted(input) : any_integer_type(g);
    Expr *values = ARENA_ARRAY(g->arena, Expr, lanes);
    uint64_t seed = random_bits(&g->random);
    g->terms = lanes << MOST_STAGES;
    if (ONE_IN(g, 3)) {
        store_in_turn(&n, seed, lanes);
        return;
    }
    for (unsigned i = 0; i < lanes; i++)
        values[i] = input_at(&n, seed, i);
    for (unsigned stages = BELOW(g, MOST_STAGES + 1); stages > 0; stages--)
        add_stage(&n, values, lanes);
    if (ONE_IN(g, 2)) {
        (ONE_IN(g, 2) ? store : store_rows)(&n, values, lanes);
        return;
    }
    for (unsigned i = 0, clips = ONE_IN(g, 2); clips && i < lanes; i++)
        values[i] = expr_select(g, TEXT(g, "%s > 0", values[i].text), values[i], expr_number(g, 0));
    VEC_PUSH(g->arena, &g->scope->results, halve(&n, values, lanes));
}
