/* The directives. A task runs at once, with copies of its own. */
#include "cfront/openmp/construct.h"

#include "cfront/regions.h"

#include <string.h>

typedef struct {
    const char *name;
    unsigned parts;
} Directive;

/* A longer name comes before those that it starts with. */
static const Directive directives[] = {
    {"parallel for simd", OMP_PARALLEL | OMP_FOR | OMP_SIMD},
    {"parallel for", OMP_PARALLEL | OMP_FOR},
    {"parallel", OMP_PARALLEL},
    {"for simd", OMP_FOR | OMP_SIMD},
    {"for", OMP_FOR},
    {"simd", OMP_SIMD},
    {"taskloop simd", OMP_TASKLOOP | OMP_SIMD},
    {"taskloop", OMP_TASKLOOP},
    {"task", OMP_TASK},
    {"taskwait", OMP_TASKWAIT},
    {"single", OMP_SINGLE},
    {"barrier", OMP_BARRIER},
};

/* These start with the name of a directive above, whose clauses they are not. */
static const char *const refused[] = {
    "parallel sections", "parallel loop",  "parallel master", "parallel masked",
    "declare simd",      "declare target", "declare variant", "declare mapper",
};

static bool accept_words(Parser *p, const char *words)
{
    const Token *token = p->token;
    for (; *words; token++) {
        size_t length = strcspn(words, " ");
        if (token->kind != TOKEN_NAME || strlen(token->text) != length ||
            memcmp(token->text, words, length) != 0)
            return false;
        words += length + (words[length] == ' ');
    }
    p->token = token;
    return true;
}

static const Directive *parse_name(Parser *p)
{
    Loc loc = p->token->loc;
    const char *name = p->token->text;
    if (p->token->kind != TOKEN_NAME)
        cursor_fail(p, "an OpenMP directive");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (accept_words(p, refused[i]))
            FAIL_AT(p, loc, "the OpenMP directive '%s' is not supported", refused[i]);
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (accept_words(p, directives[i].name))
            return &directives[i];
    FAIL_AT(p, loc, "the OpenMP directive '%s' is not supported", name);
}

/* What the whole team must meet cannot stand where only some threads come. */
static void check_nesting(const Construct *construct)
{
    const Construct *outer = construct->outer;
    bool needs_team = construct->parts & (OMP_FOR | OMP_SINGLE | OMP_BARRIER) &&
                      !(construct->parts & OMP_PARALLEL);
    if (outer && outer->parts != OMP_PARALLEL && needs_team)
        SITE_FAIL(construct->before.at, "'%s' cannot be inside '%s' without a 'parallel' between",
                  construct->name, outer->name);
}

/* The statement that the directive governs, which no jump may enter or leave. */
static Stmt *parse_governed(Parser *p, Construct *construct, Label *again)
{
    Targets outer = p->targets;
    Enclosure enclosure = {outer.enclosure, construct->name};
    p->targets = (Targets){.on_continue = again,
                           .enclosure = arena_copy(p->arena, &enclosure, sizeof enclosure)};
    p->construct = construct;
    p->constructs = construct->depth;
    Stmt *body = parse_statement(p);
    p->construct = construct->outer;
    p->constructs--;
    p->targets = outer;
    return body;
}

static void make_copies(Construct *construct, const Code *c)
{
    construct->copy_in = code_block(c);
    omp_make_copies(construct);
}

/* One lane is a valid way to run a `simd` loop, and then the variables can be their own copies. */
static void parse_plain_simd(Parser *p, Construct *construct)
{
    VEC(Symbol *) marked = {0};
    VEC_FOR (item, &construct->items) {
        Symbol *symbol = openmp_updated_symbol((*item)->original);
        if (omp_may_regroup((*item)->reducer) && !symbol->in_reduction) {
            symbol->in_reduction = true;
            VEC_PUSH(p->arena, &marked, symbol);
        }
    }
    code_add(&construct->before, parse_statement(p));
    VEC_FOR (symbol, &marked)
        (*symbol)->in_reduction = false;
}

static void parse_scanning_simd(Parser *p, Construct *construct)
{
    if (construct->scans != construct->items.count || construct->collapse > 1)
        SITE_FAIL(construct->before.at,
                  "'inscan' is not supported beside other data-sharing clauses or 'collapse'");
    VEC_FOR (item, &construct->items)
        if ((*item)->is_section)
            FAIL_AT(p, (*item)->loc, "'inscan' is not supported on an array");
    Stmt *loop = parse_governed(p, construct, NULL);
    omp_expand_scan(construct, loop);
    code_add(&construct->before, loop);
}

static void parse_single(Parser *p, Construct *construct)
{
    const Code *c = &construct->before;
    Code inner = code_if(c, CODE_CALL(c, type_basic(TYPE_BOOL), "GOMP_single_start", NULL));
    make_copies(construct, &inner);
    code_add(&inner, parse_governed(p, construct, NULL));
    if (!construct->nowait)
        CODE_DO(c, "GOMP_barrier", NULL);
}

static Expr *task_count(const Code *c, const Construct *construct)
{
    Expr *count = code_binary(c, construct->count, "/", construct->grainsize);
    return code_choice(c, count, count, code_long(c, 1));
}

typedef struct {
    const char *name, *launcher;
} RegionKind;

static RegionKind region_kind(const Construct *construct)
{
    if (construct->parts & OMP_PARALLEL)
        return (RegionKind){"parallel", "fj_omp_run_team"};
    return construct->parts & OMP_TASKLOOP ? (RegionKind){"taskloop", "fj_omp_run_tasks"}
                                           : (RegionKind){"task", REGIONS_RUN_TASK};
}

/* Starts a function of its own, which the construct's place calls through a launcher. */
static Code open_region(Parser *p, const Construct *construct)
{
    const Code *c = &construct->before;
    Expr *zero = code_long(c, 0), *pointer = expr_constant(c->at, code_bytes_type(c), 0);
    Symbol *launcher = code_import(c, type_basic(TYPE_VOID), region_kind(construct).launcher,
                                   CODE_LIST(pointer, pointer, zero, zero, zero, zero));
    Expr *amount = construct->grainsize ? task_count(c, construct) : construct->amount;
    Expr *operands[] = {expr_symbol(c->at, launcher), amount ? amount : zero,
                        construct->enabled ? construct->enabled : code_long(c, 1),
                        construct->count ? construct->count : zero};
    Region *region = p->region = ARENA_NEW(p->arena, Region);
    Code inner = code_new(p, c->at.loc);
    region->name = region_kind(construct).name;
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        VEC_PUSH(p->arena, &region->operands, check_value(c->at, operands[i]));
    region->params[REGION_TASK] = code_symbol(&inner, pointer->type);
    region->params[REGION_ALONE] = code_symbol(&inner, type_basic(TYPE_INT));
    region->params[REGION_GRAIN] = code_symbol(&inner, code_long_type());

    Stmt *fork = new_statement(p, STMT_REGION, c->at.loc, NULL);
    fork->region = region;
    fork->body = inner.block;
    code_add(c, fork);
    return inner;
}

static void parse_task(Parser *p, Construct *construct)
{
    Code inner = open_region(p, construct);
    make_copies(construct, &inner);
    code_add(&inner, parse_governed(p, construct, NULL));
    p->region = construct->before.region;
}

/* A thread or task may start after the last one has written back, so each copies from a snapshot.
 */
static void snapshot_first_values(Construct *construct)
{
    VEC_FOR (it, &construct->items) {
        Item *item = *it;
        if (item->sharing != (SHARING_FIRST | SHARING_LAST) && item->sharing != SHARING_LINEAR)
            continue;
        item->first = code_local(&construct->before, item->symbol->type);
        code_set(&construct->before, item->first, item->original);
    }
}

static void parse_work(Parser *p, Construct *construct)
{
    unsigned braces = construct->parts & OMP_LOOPS ? omp_parse_nest(p, construct) : 0;
    Label *again = construct->levels.count ? ARENA_NEW(p->arena, Label) : NULL;
    if (construct->parts & OMP_FORKS)
        snapshot_first_values(construct);
    Code inner = construct->parts & OMP_FORKS ? open_region(p, construct) : construct->before;
    make_copies(construct, &inner);
    omp_expand(&inner, construct, parse_governed(p, construct, again), again);
    p->region = construct->before.region;
    for (; braces > 0; braces--)
        if (!cursor_accept(p, "}"))
            FAIL_AT(p, p->token->loc, "nothing may follow an inner loop of 'collapse'");
    for (uint32_t i = 0; i < construct->levels.count; i++)
        scope_close(p);
}

static void parse_construct(Parser *p, Construct *construct)
{
    if (construct->parts & OMP_LOOPS && !cursor_at(p, "for"))
        SITE_FAIL(construct->before.at, "'#pragma omp %s' must be followed by a for loop",
                  construct->name);
    if (construct->scans)
        parse_scanning_simd(p, construct);
    else if (construct->parts == OMP_SIMD && !construct->needs_copies)
        parse_plain_simd(p, construct);
    else if (construct->parts & (OMP_LOOPS | OMP_PARALLEL))
        parse_work(p, construct);
    else if (construct->parts == OMP_TASK)
        parse_task(p, construct);
    else if (construct->parts == OMP_SINGLE)
        parse_single(p, construct);
    else if (construct->parts == OMP_BARRIER)
        CODE_DO(&construct->before, "GOMP_barrier", NULL);
}

/* pragma: start-of-pragma "omp" ("declare" "reduction" ... | name clauses [statement]) */
Stmt *parse_pragma(Parser *p)
{
    cursor_next(p);
    cursor_expect(p, "omp");
    Code code = code_new(p, p->token->loc);
    if (p->closed_scope)
        SITE_FAIL(code.at, "a declared reduction cannot hold a directive");
    if (accept_words(p, "declare reduction")) {
        omp_parse_declare_reduction(p);
        return code.block;
    }
    if (accept_words(p, "scan")) {
        omp_parse_scan(p, &code);
        return code.block;
    }
    const Directive *directive = parse_name(p);
    if (!p->function)
        SITE_FAIL(code.at, "'#pragma omp %s' must be inside a function", directive->name);
    Construct construct = {.outer = p->construct,
                           .depth = p->constructs + 1,
                           .name = directive->name,
                           .parts = directive->parts,
                           .before = code,
                           .schedule = SCHEDULE_AUTO,
                           .collapse = 1};
    check_nesting(&construct);
    omp_parse_clauses(p, &construct);
    parse_construct(p, &construct);
    return code.block;
}
