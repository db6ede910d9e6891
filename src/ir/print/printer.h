/* What the parts of the printer share. */
#ifndef IR_PRINT_PRINTER_H
#define IR_PRINT_PRINTER_H

#include "ir/ir.h"
#include "ir/spelling.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    Arena *arena;
    uint32_t *value_numbers, *block_numbers; /* by id, in the current function */
    Map edge_counts;                         /* by a pair of blocks */
    VEC(const IrValue *) intrinsics;         /* the first call of each */
    VEC(const IrShape *) unions;
    Map intrinsic_names, union_names;
    bool has_nsw;
} Printer;

#define PUT(p, ...) fprintf((p)->out, __VA_ARGS__)

static inline const char *comma(uint64_t index)
{
    return index ? ", " : "";
}

static inline const char *type_name(Printer *p, IrType type)
{
    return ir_type_spelling(p->arena, type);
}

/* value.c */
void print_string(Printer *p, const uint8_t *bytes, uint64_t size);
void print_symbol(Printer *p, const char *name);
void print_value(Printer *p, const IrValue *value);

/* signature.c */
void print_result(Printer *p, const IrParam *result);
void print_param(Printer *p, uint32_t index, const IrParam *param);
void print_unions(Printer *p, const IrModule *module);

/* function.c */
void print_function(Printer *p, const IrFunction *function);
/* Those that the functions printed so far call. */
void print_intrinsic_declarations(Printer *p);

#endif
