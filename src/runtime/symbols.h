/* The host's functions and variables, which kernels may use by name. */
#ifndef RUNTIME_SYMBOLS_H
#define RUNTIME_SYMBOLS_H

#include "base/protocol.h"

/* A list that only grows, and so needs no lock. A zeroed one is empty. */
typedef struct {
    _Atomic(struct HostSymbol *) newest;
} Symbols;

/* Copies the name. A name that is there already gets the new address. */
void symbols_define(Symbols *symbols, Diag *diag, const char *name, uintptr_t address);
Strings symbols_names(const Symbols *symbols, Arena *arena);

/* A copy of a shared object, in which those undefined symbols that the host has are defined. */
Bytes symbols_resolve(const Symbols *symbols, Arena *arena, Bytes image);

void symbols_clear(Symbols *symbols);

#endif
