/* Expands a grammar, and carries out its commands. */
#include "soak/application/grammar.h"

#include <stdlib.h>
#include <string.h>

enum { ROOMY_TRIPS = 16 };

static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct {
    const char *name, *text;
    bool is_lazy; /* the text is yet to be expanded */
} Binding;

/* One expansion that is under way. */
typedef struct Frame {
    struct Frame *parent;
    VEC(Binding) bindings;
    unsigned trips; /* if it writes a loop: the constant count, or 1 */
} Frame;

typedef struct {
    Arena *arena;
    const Grammar *grammar;
    Kernel *kernel;
    Random random;
    uint64_t taste;
    unsigned plainness; /* multiplies the weights of plain productions */
    bool small_reals;
    unsigned serial;
    Frame root;
} Expander;

typedef struct {
    const char *name;
    size_t arity;
    size_t eager; /* this many of the first arguments come expanded */
    const char *(*run)(Expander *x, Frame *frame, Words arguments);
} Command;

static const char *expand(Expander *x, Frame *frame, const char *text);

/* Leaves `frame` at the one that has the binding. */
static Binding *find(Frame **frame, const char *name)
{
    for (; *frame; *frame = (*frame)->parent)
        for (size_t i = (*frame)->bindings.count; i-- > 0;)
            if (strcmp((*frame)->bindings.items[i].name, name) == 0)
                return &(*frame)->bindings.items[i];
    return NULL;
}

static Binding *binding_of(Frame *frame, const char *name)
{
    Binding *binding = find(&frame, name);
    if (!binding)
        grammar_fail("no value", name);
    return binding;
}

static void bind(Expander *x, Frame *frame, const char *name, const char *text, bool is_lazy)
{
    VEC_PUSH(x->arena, &frame->bindings, ((Binding){name, text, is_lazy}));
}

static bool holds(Frame *frame, const char *guard)
{
    bool is_negated = *guard == '!';
    const Binding *binding = find(&frame, guard + is_negated);
    return (binding && *binding->text) != is_negated;
}

/* Each kernel favours a few productions and shuns others, so that rare ones meet. */
static unsigned weight_of(const Expander *x, const GrammarRule *rule, size_t index)
{
    Random taste = {x->taste + ((uint64_t)(rule - x->grammar->items) << 32) + index};
    const Production *production = &rule->productions.items[index];
    return production->weight * (production->is_plain ? x->plainness : 1) *
           RANDOM_OF(&taste, unsigned, 1, 1, 4, 4, 4, 4, 4, 4, 4, 24);
}

static const char *choose(Expander *x, Frame *frame, const GrammarRule *rule)
{
    const char *chosen = NULL;
    unsigned total = 0;
    for (size_t i = 0; i < rule->productions.count; i++) {
        const Production *production = &rule->productions.items[i];
        unsigned weight = weight_of(x, rule, i);
        for (size_t k = 0; weight && k < production->guards.count; k++)
            weight *= holds(frame, production->guards.items[k]);
        total += weight;
        if (random_below(&x->random, total) < weight)
            chosen = production->text;
    }
    if (!chosen)
        grammar_fail("no eligible production", rule->name);
    return chosen;
}

static const char *run_rule(Expander *x, Frame *caller, const GrammarRule *rule, Words arguments)
{
    Frame own = {.parent = caller};
    Frame *frame = strncmp(rule->name, "with_", strlen("with_")) == 0 ? caller : &own;
    for (size_t i = 0; i < arguments.count; i++) {
        const char *name = rule->parameters.items[i], *text = arguments.items[i];
        bool is_lazy = *name == '&';
        bind(x, frame, name + is_lazy, is_lazy ? text : expand(x, caller, text), is_lazy);
    }
    return expand(x, frame, choose(x, frame, rule));
}

static const char *value_of(Expander *x, Frame *frame, const char *name)
{
    Frame *owner = frame;
    const Binding *binding = find(&owner, name);
    if (binding)
        return binding->is_lazy ? expand(x, frame, binding->text) : binding->text;
    const GrammarRule *rule = grammar_rule(x->grammar, name);
    if (!rule)
        grammar_fail("no value or rule", name);
    const char *text = run_rule(x, &x->root, rule, (Words){0});
    bind(x, &x->root, name, text, false);
    return text;
}

static unsigned number_in(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10);
}

/* @let(name, text) gives this expansion a value. */
static const char *run_let(Expander *x, Frame *frame, Words arguments)
{
    bind(x, frame, arguments.items[0], arguments.items[1], false);
    return "";
}

/* @set(name, text) replaces the nearest value. */
static const char *run_set(Expander *x, Frame *frame, Words arguments)
{
    (void)x;
    binding_of(frame, arguments.items[0])->text = arguments.items[1];
    return "";
}

/* @add(name, text) appends to the nearest value. */
static const char *run_add(Expander *x, Frame *frame, Words arguments)
{
    Binding *binding = binding_of(frame, arguments.items[0]);
    binding->text = arena_format(x->arena, "%s %s", binding->text, arguments.items[1]);
    return "";
}

/* @value(name) is `$name` for a name that is computed. */
static const char *run_value(Expander *x, Frame *frame, Words arguments)
{
    return value_of(x, frame, arguments.items[0]);
}

/* @either(x, y, ...) expands one of them. */
static const char *run_either(Expander *x, Frame *frame, Words arguments)
{
    Words choices = grammar_split(x->arena, arguments.items[0], ',', SIZE_MAX);
    return expand(x, frame, choices.items[random_below(&x->random, choices.count)]);
}

/* @range(low, high) is a number; both ends are included, and neither is negative. */
static const char *run_range(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    unsigned low = number_in(arguments.items[0]), high = number_in(arguments.items[1]);
    return arena_format(x->arena, "%u", low + random_below(&x->random, high - low + 1));
}

/* @name(stem) is a new identifier, and @name() a new number. */
static const char *run_name(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    return arena_format(x->arena, "%s%u", arguments.items[0], x->serial++);
}

/* @shuffle(name ...) permutes the values of these names. */
static const char *run_shuffle(Expander *x, Frame *frame, Words arguments)
{
    Words names = grammar_split(x->arena, arguments.items[0], ' ', SIZE_MAX);
    for (size_t i = 1; i < names.count; i++) {
        Binding *one = binding_of(frame, names.items[i]);
        Binding *two = binding_of(frame, names.items[random_below(&x->random, i + 1)]);
        const char *text = one->text;
        one->text = two->text;
        two->text = text;
    }
    return "";
}

/* @list(count, text) is that many expansions, with commas between them. */
static const char *run_list(Expander *x, Frame *frame, Words arguments)
{
    const char *list = expand(x, frame, arguments.items[1]);
    for (unsigned left = number_in(arguments.items[0]); left > 1; left--)
        list = arena_format(x->arena, "%s, %s", list, expand(x, frame, arguments.items[1]));
    return list;
}

/* @copies(mark, count, joint, text) repeats one expansion, with 0, 1, ... in place of the mark. */
static const char *run_copies(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    const char *all = "", *mark = arguments.items[0];
    for (unsigned i = 0; i < number_in(arguments.items[1]); i++) {
        const char *copy = "", *rest = arguments.items[3];
        for (const char *at; (at = strstr(rest, mark)); rest = at + strlen(mark))
            copy = arena_format(x->arena, "%s%.*s%u", copy, (int)(at - rest), rest, i);
        all = arena_format(x->arena, "%s %s %s%s", all, i ? arguments.items[2] : "", copy, rest);
    }
    return all;
}

/* @outside(name ..., text) expands the text as if it stood beside the nearest `$before`, but with
 * the values that these names have here. */
static const char *run_outside(Expander *x, Frame *frame, Words arguments)
{
    Frame *scope = frame;
    if (!find(&scope, "before"))
        grammar_fail("not in a scope", arguments.items[1]);
    Frame own = {.parent = scope->parent};
    Words names = grammar_split(x->arena, arguments.items[0], ' ', SIZE_MAX);
    for (size_t i = 0; i < names.count; i++)
        VEC_PUSH(x->arena, &own.bindings, *binding_of(frame, names.items[i]));
    return expand(x, &own, arguments.items[1]);
}

/* @enter(count) says that this expansion is a loop, and sets `$roomy` if the constant counts so far
 * leave room for another. */
static const char *run_enter(Expander *x, Frame *frame, Words arguments)
{
    unsigned count = number_in(arguments.items[0]), depth = 0, trips = 1;
    frame->trips = count ? count : 1;
    for (const Frame *loop = frame; loop; loop = loop->parent) {
        depth += loop->trips > 0;
        trips *= loop->trips ? loop->trips : 1;
    }
    if (depth > x->kernel->depth)
        x->kernel->depth = depth;
    if (trips > x->kernel->fixed_steps)
        x->kernel->fixed_steps = trips;
    bind(x, frame, "roomy", trips <= ROOMY_TRIPS ? "yes" : "", false);
    return "";
}

static Type type_named(const char *name)
{
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (strcmp(type_info[type].name, name) == 0)
            return type;
    grammar_fail("no such type", name);
}

static unsigned position_in(const char *list, const char *word, Arena *arena)
{
    Words words = grammar_split(arena, list, ' ', SIZE_MAX);
    for (unsigned i = 0; i < words.count; i++)
        if (strcmp(words.items[i], word) == 0)
            return i;
    grammar_fail(arena_format(arena, "not one of %s", list), word);
}

static Scalar *scalar_named(Kernel *kernel, const char *name)
{
    for (unsigned i = 0; i < kernel->scalar_count; i++)
        if (strcmp(kernel->scalars[i].name, name) == 0)
            return &kernel->scalars[i];
    return NULL;
}

/* @scalar(name, type, role) adds a parameter. */
static const char *run_scalar(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    Role role = position_in("count side pitch stride distance start", arguments.items[2], x->arena);
    if (x->kernel->scalar_count == KERNEL_MAX_SCALARS)
        grammar_fail("too many scalars", arguments.items[0]);
    x->kernel->scalars[x->kernel->scalar_count++] =
        (Scalar){arguments.items[0], type_named(arguments.items[1]), role};
    return arguments.items[0];
}

/* @squared(count) says that a second loop of the nest runs to it. */
static const char *run_squared(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    Scalar *scalar = scalar_named(x->kernel, arguments.items[0]);
    if (scalar)
        scalar->role = ROLE_SIDE;
    return arguments.items[0];
}

/* @array(name, type, values) adds a buffer, which is `restrict` if `$restricted` is not empty. */
static const char *run_array(Expander *x, Frame *frame, Words arguments)
{
    Buffer buffer = {.name = arguments.items[0], .type = type_named(arguments.items[1])};
    buffer.values = position_in("any small factors index", arguments.items[2], x->arena);
    buffer.is_restrict = *value_of(x, frame, "restricted");
    if (x->small_reals && type_is_real(buffer.type))
        buffer.values = VALUES_SMALL;
    return kernel_buffer(x->kernel, buffer)->name;
}

static const char *traced_access(Expander *x, Words arguments, bool is_store)
{
    for (unsigned i = 0; i < x->kernel->buffer_count; i++) {
        Buffer *buffer = &x->kernel->buffers[i];
        if (strcmp(buffer->name, arguments.items[0]) != 0)
            continue;
        buffer->written |= is_store;
        return arena_format(x->arena, "`%s(%u, `%s`)`", is_store ? "STORE" : "LOAD", i,
                            arguments.items[1]);
    }
    grammar_fail("no such array", arguments.items[0]);
}

/* @read(array, lvalue) */
static const char *run_read(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    return traced_access(x, arguments, false);
}

/* @write(array, lvalue) */
static const char *run_write(Expander *x, Frame *frame, Words arguments)
{
    (void)frame;
    return traced_access(x, arguments, true);
}

static const Command commands[] = {
    {"let", 2, 2, run_let},         {"set", 2, 2, run_set},       {"add", 2, 2, run_add},
    {"value", 1, 1, run_value},     {"either", 1, 0, run_either}, {"range", 2, 2, run_range},
    {"name", 1, 1, run_name},       {"list", 2, 1, run_list},     {"copies", 4, 4, run_copies},
    {"outside", 2, 1, run_outside}, {"enter", 1, 1, run_enter},   {"scalar", 3, 3, run_scalar},
    {"squared", 1, 1, run_squared}, {"array", 3, 3, run_array},   {"read", 2, 2, run_read},
    {"shuffle", 1, 1, run_shuffle}, {"write", 2, 2, run_write},
};

/* Reads the list in parentheses at `*text`, and moves past it. */
static Words read_arguments(Expander *x, const char **text, size_t arity)
{
    const char *start = *text, *end = start + 1;
    if (!arity)
        return (Words){0};
    if (*start != '(')
        grammar_fail("no arguments", start);
    for (int depth = 1; depth; end++) {
        if (!*end)
            grammar_fail("no closing parenthesis", start);
        depth += (*end == '(') - (*end == ')');
    }
    *text = end;
    const char *list = arena_string(x->arena, start + 1, (size_t)(end - start) - 2);
    Words arguments = grammar_split(x->arena, list, ',', arity);
    if (arguments.count != arity)
        grammar_fail("too few arguments", list);
    return arguments;
}

static const char *call(Expander *x, Frame *frame, const char *name, const char **rest)
{
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(command->name, name) != 0)
            continue;
        Words arguments = read_arguments(x, rest, command->arity);
        for (size_t i = 0; i < arguments.count && i < command->eager; i++)
            arguments.items[i] = expand(x, frame, arguments.items[i]);
        return command->run(x, frame, arguments);
    }
    const GrammarRule *rule = grammar_rule(x->grammar, name);
    if (!rule)
        grammar_fail("no such rule", name);
    return run_rule(x, frame, rule, read_arguments(x, rest, rule->parameters.count));
}

static const char *expand(Expander *x, Frame *frame, const char *text)
{
    const char *done = "";
    for (size_t plain; text[plain = strcspn(text, "@$")];) {
        const char *mark = text + plain;
        bool is_braced = mark[1] == '{';
        size_t length = strspn(mark + 1 + is_braced, name_letters);
        const char *name = arena_string(x->arena, mark + 1 + is_braced, length);
        const char *rest = mark + 1 + length + 2 * is_braced;
        const char *part = *mark == '$' ? value_of(x, frame, name) : call(x, frame, name, &rest);
        done = arena_format(x->arena, "%s%.*s%s", done, (int)plain, text, part);
        text = rest;
    }
    done = arena_format(x->arena, "%s%s", done, text);
    return grammar_trim(x->arena, done, strlen(done));
}

const char *grammar_expand(Arena *arena, const Grammar *grammar, uint64_t seed, bool small_reals,
                           Kernel *kernel)
{
    Expander x = {arena, grammar, kernel, {seed}, .small_reals = small_reals};
    x.taste = random_bits(&x.random);
    x.plainness = RANDOM_OF(&x.random, unsigned, 1, 1, 3, 8, 40);
    bind(&x, &x.root, "regrouped", small_reals ? "yes" : "", false);
    const char *text = expand(&x, &x.root, "@with_kernel");
    kernel->any_zero = holds(&x.root, "any_zero");
    return text;
}
