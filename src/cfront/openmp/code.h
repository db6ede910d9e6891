/* Writes the statements that a directive stands for. The expressions that these functions return
 * may be used any number of times, if their operands may. */
#ifndef CFRONT_OPENMP_CODE_H
#define CFRONT_OPENMP_CODE_H

#include "cfront/parse/parser.h"

/* The end of a block. */
typedef struct {
    Parser *p;
    Site at;
    Stmt *block;
    Region *region; /* that its locals belong to */
} Code;

/* An empty block that stands nowhere yet. */
Code code_new(Parser *p, Loc loc);
void code_add(const Code *c, Stmt *stmt);
void code_run(const Code *c, Expr *x);

/* Each adds a statement and returns its body. A test is a flag or a scalar. */
Code code_block(const Code *c);
Code code_if(const Code *c, Expr *test);
/* For the `if` that was added last. */
Code code_else(const Code *c);
/* Either expression may be NULL. */
Code code_loop(const Code *c, Expr *test, Expr *step);
/* Runs with `*index` from 0 to below `count`. */
Code code_count(const Code *c, Expr *count, Expr **index);

Symbol *code_symbol(const Code *c, const CType *type);
Expr *code_local(const Code *c, const CType *type);
/* A new local that holds the value, or the value itself if that is a constant. */
Expr *code_keep(const Code *c, const CType *type, Expr *value);

/* These take arrays and const objects too. */
Expr *code_assignment(const Code *c, Expr *target, Expr *value);
void code_set(const Code *c, Expr *target, Expr *value);
void code_copy(const Code *c, Expr *to, Expr *from, Expr *bytes);

Expr *code_long(const Code *c, int64_t value);
Expr *code_as(const Code *c, Expr *x, const CType *type);
Expr *code_binary(const Code *c, Expr *x, const char *sign, Expr *y);
Expr *code_choice(const Code *c, Expr *test, Expr *then, Expr *otherwise);
/* A pointer to `type`, so many bytes after `pointer`. */
Expr *code_offset(const Code *c, Expr *pointer, Expr *bytes, const CType *type);

/* A function that is defined elsewhere, with the types of the arguments, which end in NULL. */
Symbol *code_import(const Code *c, const CType *result, const char *name, Expr *const *arguments);
Expr *code_call(const Code *c, Symbol *function, Expr *const *arguments);
Expr *code_call_import(const Code *c, const CType *result, const char *name,
                       Expr *const *arguments);

#define CODE_LIST(...) ((Expr *const[]){__VA_ARGS__, NULL})
#define CODE_CALL(c, result, name, ...) code_call_import(c, result, name, CODE_LIST(__VA_ARGS__))
#define CODE_DO(c, name, ...) code_run(c, CODE_CALL(c, type_basic(TYPE_VOID), name, __VA_ARGS__))

static inline const CType *code_long_type(void)
{
    return type_basic(TYPE_LONG);
}

static inline const CType *code_bytes_type(const Code *c)
{
    return type_pointer(c->at.arena, type_basic(TYPE_CHAR));
}

#endif
