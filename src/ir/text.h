/* The IR as text, in a subset of LLVM's syntax. Printing what was parsed gives the same text. */
#ifndef IR_TEXT_H
#define IR_TEXT_H

#include "ir/ir.h"

#include <stdio.h>

void ir_print(FILE *out, const IrModule *module);

/* Fails with a place, through the arena's diagnostics, on text that is not valid IR. */
IrModule *ir_parse(Arena *arena, Arena *scratch, const SourceFile *source);

#endif
