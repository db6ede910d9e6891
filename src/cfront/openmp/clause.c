/* The clauses. Their expressions are worked out once, before the construct. */
#include "cfront/openmp/construct.h"

#include "cfront/tree/spell.h"

#include <string.h>

enum { MOST_COLLAPSED = 64 };

typedef struct Clause Clause;

struct Clause {
    const char *name;
    void (*parse)(Parser *p, Construct *construct, const Clause *clause);
    unsigned parts; /* that take it */
    unsigned traits;
    unsigned sharing;
};

enum { ONCE = 1, BARE = 2, HINT = 4 };

static Expr *parse_number_of(Parser *p, Construct *construct, const char *what)
{
    Site at = site_at(p, p->token->loc);
    Expr *value = check_integer(at, parse_assignment(p), what);
    return code_keep(&construct->before, code_long_type(), value);
}

static Expr *parse_positive(Parser *p, Construct *construct)
{
    Loc loc = p->token->loc;
    Expr *value = parse_number_of(p, construct, "the clause's value");
    if (value->kind == EXPR_CONSTANT && expr_integer_value(value) <= 0)
        FAIL_AT(p, loc, "the clause's value must be positive");
    return value;
}

static IrSigned parse_positive_constant(Parser *p)
{
    Loc loc = p->token->loc;
    IrSigned value = expr_integer_value(parse_constant(p, "the clause's value"));
    if (value <= 0)
        FAIL_AT(p, loc, "the clause's value must be positive");
    return value;
}

/* list: name {"," name} */
static void parse_list(Parser *p, Construct *construct, const Clause *clause)
{
    do {
        Loc loc = p->token->loc;
        omp_add_item(construct, omp_parse_variable(p), loc, clause->sharing);
    } while (cursor_accept(p, ","));
}

static void refuse_modifier(Parser *p, const Clause *clause, const char *follower)
{
    if (p->token->kind == TOKEN_NAME && token_is(p->token + 1, follower))
        FAIL_AT(p, p->token->loc, "the modifier '%s' of '%s' is not supported", p->token->text,
                clause->name);
}

static void parse_lastprivate(Parser *p, Construct *construct, const Clause *clause)
{
    refuse_modifier(p, clause, ":");
    parse_list(p, construct, clause);
}

/* linear: list [":" expression] */
static void parse_linear(Parser *p, Construct *construct, const Clause *clause)
{
    uint32_t first = construct->items.count;
    refuse_modifier(p, clause, "(");
    parse_list(p, construct, clause);
    Expr *step = cursor_accept(p, ":") ? parse_number_of(p, construct, "a linear step")
                                       : code_long(&construct->before, 1);
    for (uint32_t i = first; i < construct->items.count; i++) {
        Item *item = construct->items.items[i];
        const CType *type = item->symbol->type;
        if (!type_is_integer(type) && type->kind != TYPE_POINTER)
            FAIL_AT(p, item->loc, "a linear variable must be an integer or a pointer, not '%s'",
                    spell_type(p->arena, type));
        item->step = step;
    }
}

static void parse_reduction(Parser *p, Construct *construct, const Clause *clause)
{
    bool scans =
        construct->parts == OMP_SIMD && cursor_at(p, "inscan") && token_is(p->token + 1, ",");
    uint32_t known = construct->items.count;
    p->token += scans ? 2 : 0;
    refuse_modifier(p, clause, ",");
    omp_parse_reduction(p, construct);
    construct->scans += scans ? construct->items.count - known : 0;
}

/* The index of the next word in `words`, which ends in NULL. */
static unsigned parse_word(Parser *p, const Clause *clause, const char *const *words)
{
    for (unsigned i = 0; words[i]; i++)
        if (cursor_accept(p, words[i]))
            return i;
    if (p->token->kind != TOKEN_NAME)
        cursor_fail(p, "a name");
    FAIL_AT(p, p->token->loc, "'%s(%s)' is not supported", clause->name, p->token->text);
}

#define PARSE_WORD(p, clause, ...) parse_word(p, clause, (const char *const[]){__VA_ARGS__, NULL})

static void parse_default(Parser *p, Construct *construct, const Clause *clause)
{
    construct->by_default = DEFAULT_SHARED + PARSE_WORD(p, clause, "shared", "none");
}

/* schedule: [("monotonic" | "nonmonotonic") ":"] kind ["," expression]
 * Chunks are always handed out in rising order, which suits both modifiers. */
static void parse_schedule(Parser *p, Construct *construct, const Clause *clause)
{
    if (cursor_accept(p, "monotonic") || cursor_accept(p, "nonmonotonic"))
        cursor_expect(p, ":");
    construct->schedule = PARSE_WORD(p, clause, "runtime", "static", "dynamic", "guided", "auto");
    if (construct->schedule != SCHEDULE_RUNTIME && construct->schedule != SCHEDULE_AUTO &&
        cursor_accept(p, ","))
        construct->chunk = parse_positive(p, construct);
}

static void parse_amount(Parser *p, Construct *construct, const Clause *clause)
{
    refuse_modifier(p, clause, ":");
    if (construct->amount || construct->grainsize)
        FAIL_AT(p, p->token->loc, "'grainsize' and 'num_tasks' cannot go together");
    bool is_size = strcmp(clause->name, "grainsize") == 0;
    *(is_size ? &construct->grainsize : &construct->amount) = parse_positive(p, construct);
}

/* if: [directive ":"] expression */
static void parse_if(Parser *p, Construct *construct, const Clause *clause)
{
    const char *own = construct->parts & OMP_PARALLEL   ? "parallel"
                      : construct->parts & OMP_TASKLOOP ? "taskloop"
                                                        : "task";
    if (cursor_at(p, own) && token_is(p->token + 1, ":"))
        p->token += 2;
    refuse_modifier(p, clause, ":");
    Site at = site_at(p, p->token->loc);
    Expr *flag = check_condition(at, parse_assignment(p));
    construct->enabled = code_keep(&construct->before, code_long_type(), flag);
}

static void parse_collapse(Parser *p, Construct *construct, const Clause *clause)
{
    Loc loc = p->token->loc;
    IrSigned count = parse_positive_constant(p);
    if (count > MOST_COLLAPSED)
        FAIL_AT(p, loc, "'%s' takes at most %d loops", clause->name, MOST_COLLAPSED);
    construct->collapse = (unsigned)count;
}

static void parse_nowait(Parser *p, Construct *construct, const Clause *clause)
{
    if (construct->parts & OMP_PARALLEL)
        FAIL_AT(p, p->token[-1].loc, "'%s' cannot take the clause '%s'", construct->name,
                clause->name);
    construct->nowait = true;
}

/* The vectoriser checks dependences itself, and picks its own width. */
static void parse_length(Parser *p, Construct *construct, const Clause *clause)
{
    (void)construct;
    (void)clause;
    parse_positive_constant(p);
}

/* aligned: name {"," name} [":" constant] */
static void parse_aligned(Parser *p, Construct *construct, const Clause *clause)
{
    do
        omp_parse_variable(p);
    while (cursor_accept(p, ","));
    if (cursor_accept(p, ":"))
        parse_length(p, construct, clause);
}

enum { OWN_DATA = OMP_PARALLEL | OMP_TASKS, COPY_IN = OWN_DATA | OMP_FOR | OMP_SINGLE };

static const Clause clauses[] = {
    {"private", parse_list, COPY_IN | OMP_SIMD, 0, SHARING_PRIVATE},
    {"firstprivate", parse_list, COPY_IN, 0, SHARING_FIRST},
    {"lastprivate", parse_lastprivate, OMP_LOOPS, 0, SHARING_LAST},
    {"shared", parse_list, OWN_DATA, 0, SHARING_SHARED},
    {"linear", parse_linear, OMP_FOR | OMP_SIMD, 0, SHARING_LINEAR},
    {"reduction", parse_reduction, OMP_PARALLEL | OMP_LOOPS, HINT, 0},
    {"default", parse_default, OWN_DATA, ONCE, 0},
    {"nowait", parse_nowait, OMP_FOR | OMP_SINGLE, ONCE | BARE, 0},
    {"collapse", parse_collapse, OMP_LOOPS, ONCE, 0},
    {"schedule", parse_schedule, OMP_FOR, ONCE, 0},
    {"num_threads", parse_amount, OMP_PARALLEL, ONCE, 0},
    {"num_tasks", parse_amount, OMP_TASKLOOP, ONCE, 0},
    {"grainsize", parse_amount, OMP_TASKLOOP, ONCE, 0},
    {"if", parse_if, OWN_DATA, ONCE, 0},
    {"safelen", parse_length, OMP_SIMD, ONCE | HINT, 0},
    {"simdlen", parse_length, OMP_SIMD, ONCE | HINT, 0},
    {"aligned", parse_aligned, OMP_SIMD, HINT, 0},
};

static const Clause *find_clause(Parser *p, const Construct *construct)
{
    if (p->token->kind != TOKEN_NAME)
        cursor_fail(p, "an OpenMP clause");
    const Token *name = cursor_next(p);
    for (const Clause *clause = clauses; clause < clauses + COUNT_OF(clauses); clause++) {
        if (!token_is(name, clause->name))
            continue;
        if (!(clause->parts & construct->parts))
            FAIL_AT(p, name->loc, "'%s' cannot take the clause '%s'", construct->name, name->text);
        if (clause->traits & ONCE && construct->clauses_seen >> (clause - clauses) & 1)
            FAIL_AT(p, name->loc, "a second '%s' clause", name->text);
        return clause;
    }
    FAIL_AT(p, name->loc, "the OpenMP clause '%s' is not supported", name->text);
}

/* clauses: {name ["(" ... ")"] [","]} end-of-pragma */
void omp_parse_clauses(Parser *p, Construct *construct)
{
    while (p->token->kind != TOKEN_PRAGMA_END) {
        const Clause *clause = find_clause(p, construct);
        construct->clauses_seen |= 1U << (clause - clauses);
        construct->needs_copies |= !(clause->traits & HINT);
        if (!(clause->traits & BARE))
            cursor_expect(p, "(");
        clause->parse(p, construct, clause);
        if (!(clause->traits & BARE))
            cursor_expect(p, ")");
        cursor_accept(p, ",");
    }
    cursor_next(p);
}
