/* Loops in OpenMP's canonical form. A nest's iterations are numbered from 0, and any range of them
 * runs as a plain counted loop. */
#include "cfront/openmp/construct.h"

#include "cfront/regions.h"
#include "cfront/tree/spell.h"

#include <limits.h>
#include <string.h>

/* The head of one loop, as it is written. */
typedef struct {
    Symbol *counter;
    Loc loc;
    bool declares;
    Expr *start, *bound, *step;
    const char *relation; /* of the counter to the bound */
    bool may_wrap;        /* on its way to the bound, as an unsigned counter may under `!=` */
} Head;

static const struct {
    const char *sign, *mirrored;
} relations[] = {{"<", ">"}, {"<=", ">="}, {">", "<"}, {">=", "<="}, {"!=", "!="}};

static _Noreturn void fail_form(Parser *p, const char *part, const char *forms)
{
    FAIL_AT(p, p->token->loc, "the %s of an OpenMP loop must have the form %s", part, forms);
}

static bool accept_counter(Parser *p, const Head *head)
{
    const Token *token = p->token;
    bool in_parentheses = token_is(token, "(");
    if (!token_is(token + in_parentheses, head->counter->name) ||
        (in_parentheses && !token_is(token + 2, ")")))
        return false;
    p->token += in_parentheses ? 3 : 1;
    return true;
}

/* An expression whose operators bind tighter than `sign`, and that no iteration can change. */
static Expr *parse_invariant(Parser *p, const Construct *construct, const Head *head,
                             const char *sign)
{
    const Token *token = p->token;
    Expr *x =
        sign ? parse_operand(p, check_find_operator(sign, strlen(sign))) : parse_assignment(p);
    for (; token < p->token; token++) {
        if (token->kind != TOKEN_NAME || token_is(token - 1, ".") || token_is(token - 1, "->"))
            continue;
        const Symbol *symbol = scope_find(&p->names, token->text);
        const Item *item = omp_find_item(construct, symbol);
        if (symbol == head->counter || (item && item->is_counter))
            FAIL_AT(p, token->loc,
                    "the bounds and steps of OpenMP loops cannot use the counter '%s'",
                    token->text);
    }
    return check_value(site_at(p, x->loc), x);
}

/* start: (specifiers declarator | name) "=" assignment ";" */
static void parse_start(Parser *p, const Construct *construct, Head *head)
{
    head->declares = starts_type(p, p->token);
    head->loc = p->token->loc;
    if (head->declares) {
        Specifiers specifiers = parse_specifiers(p, true);
        if (!specifiers.type || (specifiers.storage && specifiers.storage != STORAGE_AUTO))
            fail_form(p, "start", "'TYPE i = start'");
        Declarator declarator = parse_declarator(p, &specifiers);
        head->counter =
            scope_new_symbol(p, SYMBOL_LOCAL, declarator.name, declarator.type, declarator.loc);
        if (declarator.name)
            scope_declare(p, head->counter);
    } else if (token_is_identifier(p, p->token)) {
        head->counter = omp_parse_variable(p);
    }
    if (!head->counter || !head->counter->name || !cursor_accept(p, "="))
        fail_form(p, "start", "'i = start'");
    const CType *type = head->counter->type;
    if (type->kind != TYPE_POINTER && (type->kind < TYPE_CHAR || type->kind > TYPE_ULLONG))
        FAIL_AT(p, head->loc, "the counter of an OpenMP loop cannot have the type '%s'",
                spell_type(p->arena, type));
    head->start = check_conversion(site_at(p, head->loc), parse_invariant(p, construct, head, NULL),
                                   type, "an initialiser");
    if (!cursor_accept(p, ";"))
        fail_form(p, "start", "'i = start'");
}

/* test: (counter relation operand | operand relation counter) ";" */
static void parse_test(Parser *p, const Construct *construct, Head *head)
{
    static const char forms[] = "'i < bound', or the same with <=, >, >= or !=";
    if (cursor_at(p, ";"))
        fail_form(p, "test", forms);
    bool mirrored = !accept_counter(p, head);
    if (mirrored)
        head->bound = parse_invariant(p, construct, head, "<");
    for (size_t i = 0; i < COUNT_OF(relations) && !head->relation; i++)
        if (cursor_accept(p, relations[i].sign))
            head->relation = mirrored ? relations[i].mirrored : relations[i].sign;
    if (!head->relation || (mirrored && !accept_counter(p, head)))
        fail_form(p, "test", forms);
    if (!mirrored)
        head->bound = parse_invariant(p, construct, head, "<");
    if (!type_is_integer(head->bound->type) && head->bound->type->kind != TYPE_POINTER)
        FAIL_AT(p, head->bound->loc, "the bound of an OpenMP loop cannot have the type '%s'",
                spell_type(p->arena, head->bound->type));
    if (!cursor_accept(p, ";"))
        fail_form(p, "test", forms);
}

/* The next token as 1 or -1, if it is `up` or `down`; else 0. */
static int accept_sign(Parser *p, const char *up, const char *down)
{
    return cursor_accept(p, up) ? 1 : cursor_accept(p, down) ? -1 : 0;
}

static Expr *parse_amount(Parser *p, const Construct *construct, const Head *head, int sign,
                          const char *tighter_than)
{
    const Code *c = &construct->before;
    Site at = site_at(p, p->token->loc);
    Expr *amount = check_integer(at, parse_invariant(p, construct, head, tighter_than), "a step");
    return code_binary(c, code_as(c, amount, code_long_type()), "*", code_long(c, sign));
}

/* sum: counter ("+" | "-") operand {("+" | "-") operand} | operand "+" counter */
static Expr *parse_sum(Parser *p, const Construct *construct, const Head *head)
{
    if (!accept_counter(p, head)) {
        Expr *step = parse_amount(p, construct, head, 1, "+");
        return cursor_accept(p, "+") && accept_counter(p, head) ? step : NULL;
    }
    Expr *step = NULL;
    for (int sign; (sign = accept_sign(p, "+", "-"));) {
        Expr *term = parse_amount(p, construct, head, sign, "+");
        step = step ? code_binary(&construct->before, step, "+", term) : term;
    }
    return step;
}

/* step: ("++" | "--") counter | counter ("++" | "--" | ("+=" | "-=") assignment | "=" sum) */
static Expr *parse_step(Parser *p, const Construct *construct, const Head *head)
{
    int sign = accept_sign(p, "++", "--");
    if (!accept_counter(p, head))
        return NULL;
    if (sign || (sign = accept_sign(p, "++", "--")))
        return code_long(&construct->before, sign);
    sign = accept_sign(p, "+=", "-=");
    if (sign)
        return parse_amount(p, construct, head, sign, NULL);
    return cursor_accept(p, "=") ? parse_sum(p, construct, head) : NULL;
}

static unsigned counter_bits(const Head *head)
{
    return (unsigned)type_size(head->counter->type) * CHAR_BIT;
}

/* `x`, a long, modulo the range of the counter. */
static Expr *wrapped(const Code *c, const Head *head, Expr *x)
{
    unsigned bits = counter_bits(head);
    return bits == 64 ? x : code_binary(c, x, "&", code_long(c, ((int64_t)1 << bits) - 1));
}

/* A constant step as the counter's type takes it: adding -2u to an `unsigned` subtracts 2. */
static int64_t effective_step(const Head *head)
{
    unsigned unused = 64 - counter_bits(head);
    return (int64_t)((uint64_t)expr_integer_value(head->step) << unused) >> unused;
}

/* `!=` gets its direction from the step. */
static void check_direction(Parser *p, Head *head, Loc loc)
{
    bool is_known = head->step->kind == EXPR_CONSTANT;
    int64_t step = is_known ? effective_step(head) : 0;
    if (*head->relation == '!') {
        if (step != 1 && step != -1)
            FAIL_AT(p, loc, "an OpenMP loop that tests with != must step by 1 or -1");
        head->relation = step > 0 ? "<" : ">";
        head->may_wrap =
            type_is_integer(head->counter->type) && !type_is_signed(head->counter->type);
    }
    bool rises = *head->relation == '<';
    if (is_known &&
        (step == 0 || ((step > 0) != rises && (expr_integer_value(head->step) > 0) != rises)))
        FAIL_AT(p, loc, "the step of an OpenMP loop must lead towards its bound");
}

/* The step that has the same effect on the counter, and whose sign is the loop's direction. */
static Expr *directed_step(const Code *c, const Head *head)
{
    if (*head->relation == '<')
        return wrapped(c, head, head->step);
    Expr *zero = code_long(c, 0);
    return code_binary(c, zero, "-", wrapped(c, head, code_binary(c, zero, "-", head->step)));
}

/* Unsigned, so that no distance overflows. */
static Expr *trip_count(const Code *c, const Head *head, const Level *level)
{
    const CType *wide = type_basic(TYPE_ULONG);
    Expr *low = level->start, *high = code_keep(c, head->bound->type, head->bound);
    Expr *runs = code_binary(c, low, head->relation, high), *stride = level->step;
    if (*head->relation == '>') {
        low = high;
        high = level->start;
        stride = code_binary(c, code_long(c, 0), "-", stride);
    }
    Expr *distance = NULL;
    if (type_is_integer(low->type) && type_is_integer(high->type)) {
        const CType *common = type_common(low->type, high->type);
        distance = code_binary(c, code_as(c, code_as(c, high, common), wide), "-",
                               code_as(c, code_as(c, low, common), wide));
    } else {
        distance = code_as(c, code_binary(c, high, "-", low), wide);
    }
    if (head->may_wrap)
        return code_keep(c, code_long_type(), wrapped(c, head, distance));
    distance = code_binary(c, distance, "-", code_long(c, !head->relation[1]));
    Expr *count = code_binary(c, code_binary(c, distance, "/", stride), "+", code_long(c, 1));
    return code_keep(c, code_long_type(), code_choice(c, runs, count, code_long(c, 0)));
}

/* A counter is private. That of a `simd` loop keeps its final value, as in plain C. */
static Item *add_counter(Construct *construct, const Head *head)
{
    Item *item = omp_find_item(construct, head->counter);
    Site at = {construct->before.at.arena, head->loc};
    if (item && (item->is_counter ||
                 item->sharing & ~(unsigned)(SHARING_PRIVATE | SHARING_LAST | SHARING_LINEAR)))
        SITE_FAIL(at, "the counter '%s' can only be private, lastprivate or linear, in one loop",
                  head->counter->name);
    bool is_kept = construct->parts & OMP_SIMD && !head->declares;
    if (!item)
        item = omp_add_item(construct, head->counter, head->loc,
                            is_kept ? SHARING_LAST : SHARING_PRIVATE);
    if (item->sharing == SHARING_LINEAR)
        item->sharing = SHARING_LAST;
    item->is_counter = true;
    return item;
}

/* head: "for" "(" start test step ")" */
static void parse_head(Parser *p, Construct *construct)
{
    const Code *c = &construct->before;
    Level level = {.loc = cursor_next(p)->loc};
    Head head = {0};
    cursor_expect(p, "(");
    scope_open(p);
    parse_start(p, construct, &head);
    parse_test(p, construct, &head);
    Loc step_loc = p->token->loc;
    head.step = parse_step(p, construct, &head);
    if (!head.step || !cursor_accept(p, ")"))
        fail_form(p, "step", "'i++', 'i += step' or 'i = i + step', or the same downwards");
    check_direction(p, &head, step_loc);

    level.counter = add_counter(construct, &head);
    level.start = code_keep(c, head.counter->type, head.start);
    level.step = code_keep(c, code_long_type(), directed_step(c, &head));
    level.count = trip_count(c, &head, &level);
    VEC_PUSH(p->arena, &construct->levels, level);
    if (construct->parts == OMP_SIMD && construct->levels.count == 1 &&
        level.counter->sharing == SHARING_LAST)
        code_set(c, level.counter->original, level.start);
}

/* nest: head {{"{"} head}. Each head leaves a scope open. */
unsigned omp_parse_nest(Parser *p, Construct *construct)
{
    const Code *c = &construct->before;
    unsigned braces = 0;
    Expr *count = code_long(c, 1);
    for (unsigned i = 0; i < construct->collapse; i++) {
        while (i > 0 && cursor_accept(p, "{"))
            braces++;
        if (!cursor_at(p, "for"))
            FAIL_AT(p, p->token->loc,
                    "'collapse(%u)' needs as many loops, with nothing between them",
                    construct->collapse);
        parse_head(p, construct);
        count = code_binary(c, count, "*", VEC_LAST(&construct->levels).count);
    }
    construct->count = code_keep(c, code_long_type(), count);
    return braces;
}

/* Running a range */

/* `start + times * step`. It wraps, as it may be a step beyond anything that the source reaches. */
static Expr *advanced(const Code *c, Expr *start, Expr *times, Expr *step)
{
    const CType *wide = type_basic(TYPE_ULONG);
    Expr *distance = code_binary(c, code_as(c, times, wide), "*", step);
    distance = code_as(c, distance, code_long_type());
    Expr *sum = code_binary(c, start, "+", distance);
    sum->flags &= (uint8_t)~IR_NSW;
    return code_as(c, sum, start->type);
}

/* Adds the step in the variable's own type, which keeps it a plain induction. */
static Expr *stepping(const Code *c, Expr *variable, Expr *step)
{
    if (type_is_integer(variable->type))
        step = code_as(c, step, type_promoted(variable->type));
    return code_assignment(c, variable, code_binary(c, variable, "+", step));
}

/* Runs `count` iterations of the innermost loop, whose counters are set, from number `first` on. */
static void run_row(const Code *c, const Construct *construct, Stmt *body, Label *again,
                    Expr *first, Expr *count)
{
    const Level *inner = &VEC_LAST(&construct->levels);
    Code row = *c;
    row.at.loc = inner->loc;
    Code start = code_new(c->p, inner->loc);
    Expr *steps = stepping(&row, inner->counter->copy, inner->step), *index = NULL;
    VEC_FOR (it, &construct->items) {
        const Item *item = *it;
        if (item->sharing != SHARING_LINEAR)
            continue;
        Expr *running = code_local(&row, item->start->type);
        code_set(&row, running, advanced(&row, item->start, first, item->step));
        code_set(&start, item->copy, running);
        steps = expr_sequence(row.at, steps, stepping(&row, running, item->step));
    }
    Code each = code_count(&row, count, &index);
    Stmt *loop = VEC_LAST(&row.block->items);
    loop->again = again;
    loop->step = expr_sequence(row.at, steps, loop->step);
    if (construct->parts & OMP_FORKS)
        CODE_DO(&each, REGIONS_ITERATION, NULL);
    code_add(&each, start.block);
    code_add(&each, body);
}

static void set_counter(const Code *c, const Level *level, Expr *times)
{
    code_set(c, level->counter->copy, advanced(c, level->start, times, level->step));
}

void omp_run_range(const Code *c, const Construct *construct, Stmt *body, Label *again, Expr *begin,
                   Expr *end)
{
    const Level *levels = construct->levels.items, *inner = &VEC_LAST(&construct->levels);
    const CType *type = code_long_type();
    if (levels == inner) {
        set_counter(c, inner, begin);
        run_row(c, construct, body, again, begin,
                code_keep(c, type, code_binary(c, end, "-", begin)));
        return;
    }
    Expr *next = code_local(c, type);
    code_set(c, next, begin);
    Code row = code_loop(c, code_binary(c, next, "<", end), NULL);
    Expr *rest = next;
    for (const Level *level = inner; level > levels; level--) {
        set_counter(&row, level, code_binary(c, rest, "%", level->count));
        rest = code_keep(&row, type, code_binary(c, rest, "/", level->count));
    }
    set_counter(&row, levels, rest);
    Expr *in_row = code_binary(c, inner->count, "-", code_binary(c, next, "%", inner->count));
    Expr *left = code_binary(c, end, "-", next);
    Expr *count =
        code_keep(&row, type, code_choice(c, code_binary(c, in_row, "<", left), in_row, left));
    run_row(&row, construct, body, again, next, count);
    code_set(&row, next, code_binary(c, next, "+", count));
}

void omp_copy_out(const Code *c, const Construct *construct)
{
    VEC_FOR (level, &construct->levels)
        set_counter(c, level, level->count);
    VEC_FOR (item, &construct->items)
        if ((*item)->sharing & (SHARING_LAST | SHARING_LINEAR))
            code_set(c, (*item)->original, (*item)->copy);
}
