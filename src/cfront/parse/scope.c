/* What names mean. One map holds every scope, and closing a scope undoes its bindings. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

#include <string.h>

void scope_open(Parser *p)
{
    p->scope++;
}

void scope_close(Parser *p)
{
    while (p->shadowings.count && VEC_LAST(&p->shadowings).scope == p->scope) {
        Shadowing shadowing = VEC_POP(&p->shadowings);
        *shadowing.binding = shadowing.before;
    }
    p->scope--;
}

void *scope_find(const Map *space, const char *name)
{
    const ScopeBinding *binding = map_get(space, name, strlen(name));
    return binding ? binding->meaning : NULL;
}

void *scope_find_here(const Parser *p, const Map *space, const char *name)
{
    const ScopeBinding *binding = map_get(space, name, strlen(name));
    return binding && binding->scope == p->scope ? binding->meaning : NULL;
}

void scope_bind(Parser *p, Map *space, const char *name, void *meaning)
{
    void **slot = map_slot(p->arena, space, name, strlen(name));
    if (!*slot)
        *slot = ARENA_NEW(p->arena, ScopeBinding);
    ScopeBinding *binding = *slot;
    VEC_PUSH(p->arena, &p->shadowings, (Shadowing){binding, *binding, p->scope});
    *binding = (ScopeBinding){meaning, p->scope};
}

Symbol *scope_new_symbol(Parser *p, SymbolKind kind, const char *name, const CType *type, Loc loc)
{
    Symbol symbol = {.kind = kind, .name = name, .type = type, .loc = loc};
    symbol.region = p->region;
    symbol.in_system_header = p->token->in_system_header;
    symbol.scope_depth = p->scope;
    symbol.constructs = p->constructs;
    return arena_copy(p->arena, &symbol, sizeof symbol);
}

/* The C library declares many names that C leaves to the program, such as `y1` and `index`. */
static bool gives_way(const Parser *p, const Symbol *old)
{
    return old->in_system_header && !old->is_used && !old->defined && !p->token->in_system_header;
}

void scope_declare(Parser *p, Symbol *symbol)
{
    const Symbol *old = scope_find_here(p, &p->names, symbol->name);
    if (old && old != symbol && !gives_way(p, old))
        FAIL_AT(p, symbol->loc, "redefinition of '%s'", symbol->name);
    scope_bind(p, &p->names, symbol->name, symbol);
}

static void redeclare(Parser *p, Symbol *symbol, const CType *type, Loc loc, Storage storage)
{
    if (!type_compatible(symbol->type, type))
        FAIL_AT(p, loc, "conflicting types for '%s': '%s' here, '%s' before", symbol->name,
                spell_type(p->arena, type), spell_type(p->arena, symbol->type));
    if (storage == STORAGE_STATIC && symbol->exported)
        FAIL_AT(p, loc, "'%s' is static here, but was not before", symbol->name);
    if (storage == STORAGE_NONE && symbol->kind == SYMBOL_GLOBAL && !symbol->exported)
        FAIL_AT(p, loc, "'%s' is not static here, but was before", symbol->name);
    if (type->has_length || (type->prototype && symbol->type->prototype->unspecified &&
                             !type->prototype->unspecified && !symbol->defined))
        symbol->type = type;
}

Symbol *scope_link(Parser *p, const char *name, const CType *type, Loc loc, Storage storage)
{
    void **slot = map_slot(p->arena, &p->linked, name, strlen(name));
    Symbol *old = *slot;
    if (old &&
        !(gives_way(p, old) && (storage == STORAGE_STATIC || !type_compatible(old->type, type)))) {
        redeclare(p, old, type, loc, storage);
        return old;
    }
    SymbolKind kind = type->kind == TYPE_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_GLOBAL;
    Symbol *symbol = *slot = scope_new_symbol(p, kind, name, type, loc);
    symbol->at_file_scope = true;
    symbol->constructs = 0;
    symbol->exported = storage != STORAGE_STATIC;
    VEC_PUSH(p->arena, &p->unit.symbols, symbol);
    return symbol;
}
