/* The frame of a kernel: its arrays, and the loops, blocks and nests that its reductions sit in. */
#include "soak/generator.h"

#include <inttypes.h>

enum { USUAL_TERMS = 1 << 12, MANY_TERMS = 1 << 19, LONGEST_NEST = 70, LONG_BLOCK = 1100 };

static const char *or_empty(const char *lines)
{
    return lines ? lines : "";
}

static void make_inputs(Generator *g)
{
    static const char *const names[INPUT_COUNT] = {"a", "b", "c"};
    Type type = I32;
    for (unsigned i = 0; i < INPUT_COUNT; i++) {
        if (i == 0 || ONE_IN(g, 4))
            type = ONE_OF(g, Type, I8, I8, U8, U8, U8, I16, I16, U16, U16, I32, I32, I32, U32, U32,
                          I64, U64, F32, F32, F32, F32, F32, F64, F64, F64, F16, BOOL);
        bool small = type_is_real(type) ? g->regrouped : type >= I32 && ONE_IN(g, 3);
        Buffer *buffer = kernel_buffer(
            g->kernel, (Buffer){names[i], type, .values = small ? VALUES_SMALL : VALUES_ANY});
        g->inputs[i].buffer = buffer;
        g->inputs[i].stride = ONE_IN(g, 6) ? ONE_OF(g, unsigned, 2, 2, 3, 4, 5, 8, 17) : 1;
        g->inputs[i].reversed = ONE_IN(g, 12);
        g->inputs[i].wraps = ONE_IN(g, 60);
        if (ONE_IN(g, 16)) {
            g->inputs[i].stride = 3;
            g->inputs[i].spacing = TEXT(g, "(%s & 3)", operand_scalar(g, I32, VALUES_INDEX).text);
        }
    }
}

/* Gives each of some reductions an update for each lane in `order`. */
static void add_reductions(Generator *g, const unsigned *order, unsigned count, bool own_variables)
{
    unsigned reductions = ONE_OF(g, unsigned, 1, 1, 1, 1, 2, 2, 3), first_name = g->name;
    uint64_t seed = random_bits(&g->random);
    Random own = g->random;
    reductions = count > 256 ? 1 : count > 32 && reductions > 2 ? 2 : reductions;
    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < reductions; k++) {
            generator_replay(g, seed + k);
            g->at.lane = order[i];
            g->name = first_name + k + (own_variables && k == 0 ? reductions * order[i] : 0);
            reduction_add(g);
        }
    g->random = own;
    g->name = first_name + reductions * (own_variables ? count + 1 : 1);
    g->at.lane = 0;
}

static void add_one_lane(Generator *g)
{
    add_reductions(g, &(unsigned){0}, 1, false);
}

static const char *wrapped(Generator *g, const Scope *scope, const char *head, const char *foot)
{
    return TEXT(g, "%s%s {\n%s}%s\n", or_empty(scope->before), head, or_empty(scope->body), foot);
}

/* `variable` takes the multiples of `step` below `end`, itself such a multiple. */
static const char *counted_loop(Generator *g, const char *variable, const char *type,
                                const char *end, unsigned step)
{
    const char *i = variable, *head = NULL;
    switch (BELOW(g, 12)) {
    case 0:
        head = TEXT(g, "for (%s %s = 0; %s != %s; %s += %u)", type, i, i, end, i, step);
        break;
    case 1:
        head = TEXT(g, "for (%s %s = 0; %s + %u <= %s; %s += %u)", type, i, i, step, end, i, step);
        break;
    case 2:
        head = TEXT(g, "for (%s %s = %s; %s > 0 && (%s -= %u, 1);)", type, i, end, i, i, step);
        break;
    case 3:
        head = TEXT(g, "for (%s %s = (int64_t)%s - %u; %s >= 0; %s -= %u)",
                    WORD(g, "int", "int64_t"), i, end, step, i, i, step);
        break;
    case 4:
        head = TEXT(g, "for (%s %s = %s * %u; %s < %s; %s += %u)", "int64_t", i,
                    operand_scalar(g, I32, VALUES_INDEX).text, step, i, end, i, step);
        break;
    case 6:
        head = TEXT(g, "for (int %s = 0; %s <= (int)%s - %u; %s += %u)", i, i, end, step, i, step);
        break;
    case 5:
        head = TEXT(g, "%s %s = 0;\nif (%s) do", type, i, end);
        return wrapped(g, g->scope, head, TEXT(g, " while ((%s += %u) < %s);", i, step, end));
    default:
        head = TEXT(g, "for (%s %s = 0; %s < %s; %s += %u)", type, i, i, end, i, step);
    }
    return wrapped(g, g->scope, head, "");
}

static const char *walking_loop(Generator *g, const char *type, unsigned step)
{
    const char *moves = "", *starts = "";
    bool down = ONE_IN(g, 4);
    VEC_FOR (array, &g->walked) {
        const char *name = array->buffer->name;
        moves = TEXT(g, "%s, %s %c= %u", moves, name, down ? '-' : '+', array->stride * step);
        if (down)
            APPEND(g, starts, "%s += %u * size;", name, array->stride * step);
    }
    const char *head =
        TEXT(g, "for (%s i = 0, left = n; left; i += %u, left -= %u%s)", type, step, step, moves);
    if (down) {
        head = TEXT(g, "%sfor (%s i = n; i && (i -= %u%s, 1);)", starts, type, step, moves);
    } else if (g->walked.count && ONE_IN(g, 2)) {
        const Buffer *first = g->walked.items[0].buffer;
        head = TEXT(g, "const %s *end = %s + %u * size;\nfor (%s i = 0; %s %s end; i += %u%s)",
                    type_info[first->type].name, first->name, g->walked.items[0].stride * step,
                    type, first->name, WORD(g, "<", "!="), step, moves);
    }
    return wrapped(g, g->scope, head, "");
}

static const char *index_type(Generator *g)
{
    return WORD(g, "int", "int", "unsigned", "size_t", "size_t", "int64_t");
}

static void follow(Generator *g, const char *variable, const char *last)
{
    g->at.variables[AXIS_BOTH] = g->at.variables[AXIS_INNER] = variable;
    g->at.last = last;
}

static const char *flat_loop(Generator *g, bool may_walk)
{
    unsigned step = ONE_IN(g, 4) ? ONE_OF(g, unsigned, 2, 2, 3, 4, 4, 8) : 1;
    unsigned order[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const char *type = index_type(g);
    g->terms = ONE_IN(g, 8) ? MANY_TERMS : USUAL_TERMS;
    g->kernel->longest = (size_t)g->terms / step;
    if (ONE_IN(g, 16)) {
        type = WORD(g, "int16_t", "uint16_t");
        g->kernel->longest = USUAL_TERMS / step;
    }
    APPEND(g, g->scope->before, "%s n = size * %u;", type, step);
    g->at = (Position){.reach = step - 1, .step = step, .walks = may_walk && ONE_IN(g, 6)};
    bool counts_groups = step > 1 && !g->at.walks && ONE_IN(g, 2);
    follow(g, counts_groups ? TEXT(g, "(%u * i)", step) : "i", "n - 1");
    g->scope->may_leave = g->scope->may_skip = true;
    add_reductions(g, order, step, step > 1 && step <= 4 && ONE_IN(g, 2));
    if (g->at.walks)
        return walking_loop(g, type, step);
    return counts_groups ? counted_loop(g, "i", type, "size", 1)
                         : counted_loop(g, "i", type, "n", step);
}

static unsigned any_lanes(Generator *g)
{
    return ONE_IN(g, 2) ? ONE_OF(g, unsigned, 4, 8, 8, 16, 16, 32, 64) : 4 + BELOW(g, 45);
}

/* Where the inner lane `j` is, given the outer position `base`, which may be NULL. */
static void follow_inner(Generator *g, const char *base, const char *j)
{
    g->at.variables[AXIS_INNER] = j;
    g->at.variables[AXIS_BOTH] = base && j ? TEXT(g, "(%s + %s)", base, j) : base ? base : j;
}

/* A fixed number of lanes: as a loop, as statements, or as expressions. */
static const char *block(Generator *g, const char *base, unsigned lanes)
{
    Scope *scope = g->scope;
    /* One expression of so many leaves would be nested too deeply. */
    unsigned form = lanes >= LONG_BLOCK ? 2 : BELOW(g, 4);
    follow_inner(g, base, form < 2 ? "j" : NULL);
    if (form < 2) {
        scope->may_skip = scope->may_leave = true;
        add_one_lane(g);
        return counted_loop(g, "j", "int", TEXT(g, "%u", lanes), 1);
    }
    if (form == 2) {
        unsigned *order = ARENA_ARRAY(g->arena, unsigned, 2 * lanes);
        add_reductions(g, order, tree_order(g, lanes, order), false);
    }
    for (unsigned left = form == 3 ? ONE_OF(g, unsigned, 1, 1, 2, 3) : 0; left > 0; left--) {
        tree_add(g, lanes);
        g->name++;
    }
    return TEXT(g, "%s%s", or_empty(scope->before), scope->body);
}

static void declare_whole(Generator *g)
{
    for (unsigned i = 0; i < g->kernel->buffer_count; i++) {
        Buffer *buffer = &g->kernel->buffers[i];
        buffer->is_whole = buffer->length && !buffer->is_restrict;
    }
}

static const char *lone_block(Generator *g)
{
    unsigned lanes = ONE_IN(g, 16) ? 64 + BELOW(g, 200) : any_lanes(g);
    lanes = ONE_IN(g, 40) ? LONG_BLOCK + BELOW(g, 300) : lanes;
    g->terms = 4 * lanes;
    g->at = (Position){.last = TEXT(g, "%u", lanes - 1), .reach = lanes - 1};
    const char *lines = block(g, NULL, lanes);
    if (ONE_IN(g, 2))
        declare_whole(g);
    return lines;
}

static const char *lone_network(Generator *g)
{
    unsigned lanes = any_lanes(g);
    g->at = (Position){.last = TEXT(g, "%u", lanes - 1), .reach = lanes - 1};
    network_add(g, lanes);
    g->name++;
    if (!g->scope->results.count)
        tree_add(g, lanes);
    return TEXT(g, "%s%s", or_empty(g->scope->before), g->scope->body);
}

/* An inner loop of a length not known until the call, along a row or down a column. */
static const char *open_inner_loop(Generator *g, const char *rows)
{
    const char *length = operand_scalar(g, I32, VALUES_INDEX).text;
    g->at.variables[AXIS_INNER] = "j";
    g->at.variables[AXIS_BOTH] =
        ONE_IN(g, 2) ? TEXT(g, "(i * %s + j)", length) : TEXT(g, "(j * %s + i)", rows);
    g->scope->may_skip = g->scope->may_leave = true;
    add_one_lane(g);
    return counted_loop(g, "j", index_type(g), length, 1);
}

static const char *nest(Generator *g)
{
    enum { MOST_TAKEN = 3 };
    unsigned rows = ONE_IN(g, 3) ? ONE_OF(g, unsigned, 2, 3, 4, 4, 5, 8, 8, 16) : 0;
    bool is_open = ONE_IN(g, 3);
    unsigned lanes = is_open ? INDEX_LIMIT : ONE_OF(g, unsigned, 2, 3, 4, 4, 5, 8, 8, 12, 16, 32);
    unsigned pitch = is_open ? lanes : ONE_OF(g, unsigned, lanes, lanes, lanes, lanes + 3, 1);
    const char *end = rows ? TEXT(g, "%u", rows) : "size";
    Scope *outer = g->scope, inner = {0};
    g->terms = 2 * USUAL_TERMS;
    g->kernel->longest = rows ? 0 : LONGEST_NEST;
    g->inputs[1].axis = ONE_OF(g, Axis, AXIS_BOTH, AXIS_INNER);
    g->inputs[2].axis = (Axis)BELOW(g, AXIS_COUNT);
    g->at = (Position){.variables[AXIS_OUTER] = "i",
                       .reach = (rows ? rows - 1 : 0) * pitch + lanes - 1,
                       .step = rows ? 0 : pitch};
    g->scope = &inner;
    const char *lines =
        is_open ? open_inner_loop(g, end) : block(g, TEXT(g, "(%u * i)", pitch), lanes);
    g->scope = outer;
    outer->body = lines;
    g->at = (Position){.reach = rows ? rows - 1 : 0, .step = !rows};
    follow(g, "i", NULL);
    for (unsigned i = 0; i < inner.results.count && i < MOST_TAKEN; i++, g->name++)
        reduction_take(g, inner.results.items[i]);
    return counted_loop(g, "i", "int", end, 1);
}

/* Two loops whose accumulators live through both, as over the rows of an image. They are
 * variables, or else there is one for each column. */
static const char *grid(Generator *g, bool by_column)
{
    unsigned rows = ONE_IN(g, 2) ? ONE_OF(g, unsigned, 2, 3, 4, 8) : 0;
    unsigned lanes = ONE_IN(g, 3) ? 0 : ONE_OF(g, unsigned, 2, 3, 4, 4, 6, 8, 8, 16, 24, 40);
    const char *columns = lanes ? TEXT(g, "%u", lanes) : operand_scalar(g, I32, VALUES_INDEX).text;
    const char *pitch = ONE_IN(g, 2) ? columns : operand_scalar(g, I32, VALUES_INDEX).text;
    Scope *scope = g->scope;
    g->terms = 2 * USUAL_TERMS;
    g->kernel->longest = rows ? 0 : LONGEST_NEST;
    g->at = (Position){.variables[AXIS_OUTER] = "i",
                       .reach = (rows ? rows : 1) * INDEX_LIMIT,
                       .step = rows ? 0 : INDEX_LIMIT};
    g->inputs[2].axis = (Axis)BELOW(g, AXIS_COUNT);
    follow_inner(g, TEXT(g, "i * %s", pitch), "j");
    scope->may_skip = scope->may_leave = true;
    if (!by_column)
        add_one_lane(g);
    for (unsigned left = by_column ? ONE_OF(g, unsigned, 1, 1, 2) : 0; left > 0; left--, g->name++)
        reduction_by_column(g, "j");
    const char *before = scope->before;
    scope->before = NULL;
    scope->body = counted_loop(g, "j", "int", columns, 1);
    scope->before = before;
    return counted_loop(g, "i", "int", rows ? TEXT(g, "%u", rows) : "size", 1);
}

static const char *results(Generator *g)
{
    const char *lines = "";
    VEC_FOR (x, &g->scope->results) {
        bool real = type_is_real(x->type);
        Buffer *buffer = kernel_buffer(
            g->kernel, (Buffer){real ? "reals" : "ints", real ? F64 : I64, .written = true});
        APPEND(g, lines, "%s[%u] = %s;", buffer->name, buffer->length, x->text);
        buffer->length++;
    }
    return lines;
}

/* The second uses what the first found, as a variance uses a mean. */
static const char *two_loops(Generator *g)
{
    const char *first = flat_loop(g, false), *given = results(g), *kept = "";
    size_t longest = g->kernel->longest;
    VEC_FOR (x, &g->scope->results) {
        Expr copy = *x;
        copy.text = TEXT(g, "found%u", g->earlier.count);
        APPEND(g, g->prologue, "%s %s;", type_info[x->type].name, copy.text);
        APPEND(g, kept, "%s = %s;", copy.text, x->text);
        VEC_PUSH(g->arena, &g->earlier, copy);
    }
    *g->scope = (Scope){0};
    const char *second = flat_loop(g, true);
    g->kernel->longest = longest < g->kernel->longest ? longest : g->kernel->longest;
    return TEXT(g, "{\n%s%s%s}\n%s", first, given, kept, second);
}

static const char *any_frame(Generator *g)
{
    unsigned form = BELOW(g, 27);
    return form < 9    ? flat_loop(g, true)
           : form < 14 ? lone_block(g)
           : form < 17 ? nest(g)
           : form < 21 ? grid(g, form >= 19)
           : form < 22 ? two_loops(g)
           : form < 25 ? lone_network(g)
                       : packed_dot(g);
}

Kernel kernel_generate(Arena *arena, uint64_t seed, bool regrouped)
{
    Kernel kernel = {arena_format(arena, "kernel_%" PRIu64, seed), .any_zero = regrouped};
    Scope scope = {0};
    Generator generator = {arena, {seed}, &kernel, regrouped, .scope = &scope}, *g = &generator;
    generator_replay(g, random_bits(&g->random));
    g->habit = ONE_IN(g, 3) ? (unsigned)random_bits(&g->random) : 0;
    make_inputs(g);
    const char *lines = any_frame(g);
    kernel.body = TEXT(g, "%s%s%s", or_empty(g->prologue), lines, results(g));
    return kernel;
}
