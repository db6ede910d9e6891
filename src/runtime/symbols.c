/* Addresses differ from process to process, so they are kept out of the compiled code and the
 * cache. They go into the symbol table just before loading, where they serve every kind of
 * reference, and are seen by that one module only. */
#include "runtime/symbols.h"

#include "runtime/elf.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct HostSymbol {
    struct HostSymbol *older;
    _Atomic(uintptr_t) address;
    char name[];
} HostSymbol;

static HostSymbol *find(const Symbols *symbols, const char *name)
{
    HostSymbol *symbol = symbols->newest;
    while (symbol && strcmp(symbol->name, name) != 0)
        symbol = symbol->older;
    return symbol;
}

void symbols_define(Symbols *symbols, Diag *diag, const char *name, uintptr_t address)
{
    HostSymbol *symbol = find(symbols, name);
    if (symbol) {
        symbol->address = address;
        return;
    }
    symbol = malloc(sizeof *symbol + strlen(name) + 1);
    if (!symbol)
        diag_fail(diag, NO_LOC, "out of memory");
    symbol->address = address;
    memcpy(symbol->name, name, strlen(name) + 1);
    symbol->older = symbols->newest;
    while (!atomic_compare_exchange_weak(&symbols->newest, &symbol->older, symbol))
        continue;
}

Strings symbols_names(const Symbols *symbols, Arena *arena)
{
    Strings names = {0};
    for (const HostSymbol *symbol = symbols->newest; symbol; symbol = symbol->older)
        VEC_PUSH(arena, &names, symbol->name);
    /* They are part of the cache's key, which the order of registration should not change. */
    names_sort(names.items, names.count);
    return names;
}

/* The loader looks no further for a symbol that is local, and does not move an absolute one. */
static void resolve_table(const Symbols *symbols, char *image, const Elf64_Shdr *table)
{
    ELF_FOR_ENTRIES (Elf64_Sym, entry, image, table) {
        const HostSymbol *symbol = entry->st_shndx == SHN_UNDEF
                                       ? find(symbols, elf_symbol_name(image, table, entry))
                                       : NULL;
        if (symbol)
            *entry = (Elf64_Sym){.st_name = entry->st_name,
                                 .st_info = ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE),
                                 .st_shndx = SHN_ABS,
                                 .st_value = symbol->address};
    }
}

Bytes symbols_resolve(const Symbols *symbols, Arena *arena, Bytes image)
{
    if (!symbols->newest)
        return image;
    char *copy = arena_copy(arena, image.data, image.size);
    ELF_FOR_SECTIONS (section, copy)
        if (section->sh_type == SHT_DYNSYM)
            resolve_table(symbols, copy, section);
    return (Bytes){copy, image.size};
}

void symbols_clear(Symbols *symbols)
{
    for (HostSymbol *symbol = symbols->newest, *older; symbol; symbol = older) {
        older = symbol->older;
        free(symbol);
    }
    symbols->newest = NULL;
}
