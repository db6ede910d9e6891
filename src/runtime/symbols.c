/* Addresses differ from process to process, so they are kept out of the compiled code and the
 * cache. They go into the symbol table just before loading, where they serve every kind of
 * reference, and are seen by that one module only. */
#include "runtime/symbols.h"

#include <elf.h>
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
static void resolve_table(const Symbols *symbols, Elf64_Sym *table, size_t count, const char *names)
{
    for (Elf64_Sym *entry = table; entry < table + count; entry++) {
        const HostSymbol *symbol =
            entry->st_shndx == SHN_UNDEF ? find(symbols, names + entry->st_name) : NULL;
        if (symbol)
            *entry = (Elf64_Sym){.st_name = entry->st_name,
                                 .st_info = ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE),
                                 .st_shndx = SHN_ABS,
                                 .st_value = symbol->address};
    }
}

/* The image is about to be run, so it is trusted to be well formed. */
Bytes symbols_resolve(const Symbols *symbols, Arena *arena, Bytes image)
{
    if (!symbols->newest)
        return image;
    char *copy = arena_copy(arena, image.data, image.size);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)copy;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(copy + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++)
        if (section->sh_type == SHT_DYNSYM)
            resolve_table(symbols, (Elf64_Sym *)(copy + section->sh_offset),
                          section->sh_size / sizeof(Elf64_Sym),
                          copy + sections[section->sh_link].sh_offset);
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
