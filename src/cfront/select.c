#include "cfront/select.h"

void select_functions(Arena *arena, Unit *unit, const Options *options)
{
    if (!options->functions.count) {
        VEC_FOR (symbol, &unit->symbols)
            (*symbol)->is_hidden = options->hides && !(*symbol)->is_public;
        return;
    }
    Strings chosen = {0};
    uint32_t count = 0;
    VEC_FOR (it, &unit->symbols) {
        Symbol *symbol = *it;
        if (symbol->kind != SYMBOL_FUNCTION || !symbol->defined)
            continue;
        symbol->exported = options_select(options, symbol->name);
        if (!symbol->exported)
            continue;
        unit->symbols.items[count++] = symbol;
        VEC_PUSH(arena, &chosen, symbol->name);
    }
    unit->symbols.count = count;
    options_check_selection(arena, options, &chosen);
}
