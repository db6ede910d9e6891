/* What the files of this folder share. */
#ifndef CFRONT_LOWER_LOWERER_H
#define CFRONT_LOWER_LOWERER_H

#include "cfront/lower/lower.h"
#include "ir/build.h"

/* A test that waits for its left operand, and where it leads. */
typedef struct {
    const Expr *flag;
    IrBlock *start, *then, *otherwise;
} PendingTest;

/* The region that is being lowered, and the outer variables that it has used so far. */
typedef struct {
    const Region *region;
    VEC(Symbol *) captured;
    Map params; /* by symbol */
} Outlined;

typedef struct {
    IrModule *module;
    Arena *scratch;
    FpMode fp;
    VEC(Symbol *) undefined; /* declared in the module and still to be filled in */
    Faults faults;           /* of the symbols that are needed */
    Map imports;             /* by name: two symbols may share one through an `asm` label */
    Map shapes;              /* by tag */
    IrFunction *fork;
    unsigned region_count;
    Outlined *outlined; /* NULL outside regions */

    IrBuilder b; /* its block has no terminator yet */
    unsigned depth;
    VEC(const Expr *) spine; /* a stack of nodes that wait for their first operand */
    VEC(PendingTest) tests;  /* likewise, for chains of && and || */
} Lowerer;

/* unit.c */
IrValue *lower_address(Lowerer *l, Symbol *symbol);

/* signature.c */
IrSignature lower_signature(Lowerer *l, const CType *function, bool is_definition);
const IrSignature *lower_call_signature(Lowerer *l, const Expr *call);

/* field.c. `address` is that of the bit-field's span. */
IrValue *lower_field_load(Lowerer *l, IrValue *address, const Member *field, uint8_t flags);
void lower_field_store(Lowerer *l, IrValue *address, IrValue *value, const Member *field,
                       uint8_t flags);

/* long_double.c: the operation `x`, which has a long double as its first operand or its result */
IrValue *lower_long_double(Lowerer *l, const Expr *x, uint32_t count, IrValue *const *operands);

/* statement.c */
void lower_body(Lowerer *l, const Symbol *function);
/* Ends the function. `result` is NULL where it gives none. */
void lower_finish(Lowerer *l, IrValue *result);
void lower_statement(Lowerer *l, const Stmt *stmt);
IrBlock *lower_new_block(Lowerer *l);
/* Goes on in `block`, which is moved to the end so that blocks are in the order of the source. */
void lower_enter(Lowerer *l, IrBlock *block);

/* region.c */
void lower_region(Lowerer *l, const Stmt *stmt);
/* The address of a local from outside the region. */
IrValue *lower_capture(Lowerer *l, Symbol *symbol);

/* expression.c. A struct or union gives its address, and void gives NULL. */
IrValue *lower_value(Lowerer *l, const Expr *x);
void lower_branch(Lowerer *l, const Expr *flag, IrBlock *then, IrBlock *otherwise);
void lower_store(Lowerer *l, IrValue *address, IrValue *value, const CType *type, uint8_t flags);

#endif
