/* Which object a variable's name means inside a construct. */
#include "cfront/openmp/construct.h"

Symbol *omp_parse_variable(Parser *p)
{
    const Token *name = cursor_identifier(p);
    Symbol *symbol = scope_find(&p->names, name->text);
    if (!symbol || (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_GLOBAL))
        FAIL_AT(p, name->loc, "'%s' is not a variable", name->text);
    return symbol;
}

Item *omp_find_item(const Construct *construct, const Symbol *symbol)
{
    return map_get(&construct->item_by_symbol, &symbol, sizeof symbol);
}

static Expr *object_in(Construct *construct, Site at, Symbol *symbol);

static void check_sharing(Site at, const Item *item, unsigned sharing)
{
    const Symbol *symbol = item->symbol;
    if (item->sharing && (item->sharing ^ sharing) != (SHARING_FIRST | SHARING_LAST))
        SITE_FAIL(at, "'%s' is in more than one data-sharing clause", symbol->name);
    if (sharing == SHARING_SHARED)
        return;
    if (!type_is_complete(symbol->type))
        SITE_FAIL(at, "'%s' has no size, so it cannot be copied", symbol->name);
    if (sharing & (SHARING_PRIVATE | SHARING_LAST | SHARING_LINEAR) &&
        type_qualifiers(symbol->type) & QUALIFIER_CONST)
        SITE_FAIL(at, "'%s' is const, so it cannot be in this clause", symbol->name);
}

Item *omp_add_item(Construct *construct, Symbol *symbol, Loc loc, unsigned sharing)
{
    Site at = {construct->before.at.arena, loc};
    Item *item = omp_find_item(construct, symbol);
    if (!item) {
        item = ARENA_NEW(at.arena, Item);
        /* A private copy is no use of the variable outside. */
        Construct *outer = sharing == SHARING_PRIVATE ? NULL : construct->outer;
        *item = (Item){symbol, loc, .original = object_in(outer, at, symbol)};
        VEC_PUSH(at.arena, &construct->items, item);
        *map_slot(at.arena, &construct->item_by_symbol, &symbol, sizeof symbol) = item;
    }
    check_sharing(at, item, sharing);
    item->sharing |= sharing;
    return item;
}

static void make_copy(const Code *c, Item *item)
{
    if (item->sharing == SHARING_SHARED)
        return;
    if (item->sharing == SHARING_REDUCTION) {
        omp_make_reduction_copy(c, item);
        return;
    }
    Symbol *copy = code_symbol(c, item->symbol->type);
    copy->asked_align = item->symbol->asked_align;
    copy->constant = item->symbol->constant;
    item->copy = expr_symbol(c->at, copy);
    Expr *first = item->first ? item->first : item->original;
    if (item->sharing & SHARING_FIRST)
        code_set(c, item->copy, first);
    if (item->sharing & SHARING_LINEAR)
        item->start = code_keep(c, copy->type, first);
}

void omp_make_copies(Construct *construct)
{
    VEC_FOR (item, &construct->items)
        make_copy(&construct->copy_in, *item);
}

/* Whether every thread of the team that runs `construct` means the same object by the name. */
static bool team_shares(const Construct *construct, const Symbol *symbol)
{
    for (; construct && construct->depth > symbol->constructs; construct = construct->outer) {
        const Item *item = omp_find_item(construct, symbol);
        if (item && item->copy)
            return false;
        if (construct->parts & OMP_PARALLEL)
            return true;
    }
    return symbol->kind == SYMBOL_GLOBAL;
}

/* For a variable from outside that no clause lists. NULL if it stays as it is outside. */
static Item *implied_item(Construct *construct, Site at, Symbol *symbol)
{
    if (type_qualifiers(symbol->type) == QUALIFIER_CONST)
        return NULL;
    if (construct->by_default == DEFAULT_NONE)
        SITE_FAIL(at, "'%s' must be in a data-sharing clause, because of 'default(none)'",
                  symbol->name);
    if (!(construct->parts & OMP_TASKS) || construct->by_default == DEFAULT_SHARED)
        return NULL;
    /* An outer task must have made its own copy first. */
    object_in(construct->outer, at, symbol);
    if (team_shares(construct->outer, symbol))
        return NULL;
    Item *item = omp_add_item(construct, symbol, at.loc, SHARING_FIRST);
    make_copy(&construct->copy_in, item);
    return item;
}

static Expr *object_in(Construct *construct, Site at, Symbol *symbol)
{
    for (; construct && construct->depth > symbol->constructs; construct = construct->outer) {
        const Item *item = omp_find_item(construct, symbol);
        if (!item)
            item = implied_item(construct, at, symbol);
        if (item) {
            Expr *object =
                arena_copy(at.arena, item->copy ? item->copy : item->original, sizeof *object);
            object->loc = at.loc;
            return object;
        }
    }
    return expr_symbol(at, symbol);
}

Expr *openmp_variable(Parser *p, Site at, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_LOCAL && symbol->scope_depth < p->closed_scope)
        SITE_FAIL(at, "a declared reduction cannot use the local variable '%s'", symbol->name);
    return object_in(symbol->kind == SYMBOL_FUNCTION ? NULL : p->construct, at, symbol);
}
