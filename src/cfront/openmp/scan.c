/* `reduction(inscan, ...)` and the `scan` directive, which parts a loop's body in two. The input
 * phase starts from the identity in each iteration, and what it leaves is combined into the running
 * value. The other phase sees that value. */
#include "cfront/openmp/construct.h"

/* scan: ("inclusive" | "exclusive") "(" name {"," name} ")" end-of-pragma */
void omp_parse_scan(Parser *p, const Code *c)
{
    Construct *loop = p->construct;
    if (!loop || !loop->scans)
        SITE_FAIL(c->at, "'scan' must be in a 'simd' loop with an 'inscan' reduction");
    if (loop->scan)
        SITE_FAIL(c->at, "a second 'scan' directive");
    loop->scan = c->block;
    loop->is_exclusive = cursor_accept(p, "exclusive");
    if (!loop->is_exclusive && !cursor_accept(p, "inclusive"))
        cursor_fail(p, "'inclusive' or 'exclusive'");
    cursor_expect(p, "(");
    do {
        Loc loc = p->token->loc;
        Symbol *symbol = omp_parse_variable(p);
        Item *item = omp_find_item(loop, symbol);
        if (!item || item->is_scanned)
            FAIL_AT(p, loc, "'%s' must be in the 'inscan' reduction, and here once", symbol->name);
        item->is_scanned = true;
    } while (cursor_accept(p, ","));
    cursor_expect(p, ")");
    if (p->token->kind != TOKEN_PRAGMA_END)
        cursor_fail(p, "the end of the directive");
    cursor_next(p);
}

static void allow_scanning(Expr *x)
{
    if (expr_can_regroup(x))
        x->flags |= IR_REASSOC | IR_CONTRACT | IR_FUSE;
    for (size_t i = 0; i < COUNT_OF(x->operands) && x->operands[i]; i++)
        allow_scanning(x->operands[i]);
}

static void add_input_phase(const Code *c, const Construct *construct, Stmt *const *first,
                            Stmt *const *end)
{
    Expr **totals = ARENA_ARRAY(c->at.arena, Expr *, construct->items.count), **total = totals;
    VEC_FOR (item, &construct->items) {
        *total = code_local(c, (*item)->element);
        code_set(c, *total, (*item)->original);
        omp_initialize(c, (*item)->reducer, (*item)->original, *total++);
    }
    for (; first < end; first++)
        code_add(c, *first);
    total = totals;
    VEC_FOR (item, &construct->items) {
        omp_combine(c, (*item)->reducer, *total, (*item)->original);
        if (omp_may_regroup((*item)->reducer) && (*item)->reducer.built_in)
            allow_scanning(VEC_LAST(&c->block->items)->value);
        code_set(c, (*item)->original, *total++);
    }
}

void omp_expand_scan(const Construct *construct, Stmt *statement)
{
    Site at = construct->before.at;
    Stmt *body = VEC_LAST(&statement->items)->body;
    Stmt **first = body->kind == STMT_BLOCK ? body->items.items : NULL, **scan = first;
    Stmt **end = first ? first + body->items.count : NULL;
    while (scan != end && *scan != construct->scan)
        scan++;
    if (scan == end)
        SITE_FAIL(at,
                  "an 'inscan' reduction needs a 'scan' directive right within its loop's body");
    VEC_FOR (item, &construct->items)
        if (!(*item)->is_scanned)
            SITE_FAIL(at, "'%s' is missing from the 'scan' directive", (*item)->symbol->name);
    Code c = code_new(construct->before.p, construct->scan->loc);
    if (!construct->is_exclusive)
        add_input_phase(&c, construct, first, scan);
    for (Stmt **use = construct->is_exclusive ? first : scan;
         use < (construct->is_exclusive ? scan : end); use++)
        code_add(&c, *use);
    if (construct->is_exclusive)
        add_input_phase(&c, construct, scan, end);
    body->items = c.block->items;
}
