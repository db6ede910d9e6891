#include "cfront/openmp/code.h"

#include <string.h>

Code code_new(Parser *p, Loc loc)
{
    return (Code){p, site_at(p, loc), new_statement(p, STMT_BLOCK, loc, NULL), p->region};
}

static Code inner_code(const Code *c)
{
    Code inner = code_new(c->p, c->at.loc);
    inner.region = c->region;
    return inner;
}

void code_add(const Code *c, Stmt *stmt)
{
    VEC_PUSH(c->at.arena, &c->block->items, stmt);
}

void code_run(const Code *c, Expr *x)
{
    code_add(c, new_statement(c->p, STMT_EXPRESSION, c->at.loc, x));
}

Code code_block(const Code *c)
{
    Code inner = inner_code(c);
    code_add(c, inner.block);
    return inner;
}

static Code add_with_body(const Code *c, StmtKind kind, Expr *test)
{
    Code body = inner_code(c);
    code_add(c, new_statement(c->p, kind, c->at.loc, test ? check_condition(c->at, test) : NULL));
    VEC_LAST(&c->block->items)->body = body.block;
    return body;
}

Code code_if(const Code *c, Expr *test)
{
    return add_with_body(c, STMT_IF, test);
}

Code code_else(const Code *c)
{
    Code body = inner_code(c);
    VEC_LAST(&c->block->items)->otherwise = body.block;
    return body;
}

Code code_loop(const Code *c, Expr *test, Expr *step)
{
    Code body = add_with_body(c, STMT_LOOP, test);
    Stmt *loop = VEC_LAST(&c->block->items);
    loop->step = step;
    loop->exit = ARENA_NEW(c->at.arena, Label);
    loop->again = ARENA_NEW(c->at.arena, Label);
    return body;
}

Code code_count(const Code *c, Expr *count, Expr **index)
{
    *index = code_local(c, code_long_type());
    code_set(c, *index, code_long(c, 0));
    return code_loop(c, code_binary(c, *index, "<", count),
                     code_assignment(c, *index, code_binary(c, *index, "+", code_long(c, 1))));
}

Symbol *code_symbol(const Code *c, const CType *type)
{
    Symbol *symbol = scope_new_symbol(c->p, SYMBOL_LOCAL, NULL, type, c->at.loc);
    symbol->region = c->region;
    return symbol;
}

Expr *code_local(const Code *c, const CType *type)
{
    return expr_symbol(c->at, code_symbol(c, type));
}

Expr *code_keep(const Code *c, const CType *type, Expr *value)
{
    value = code_as(c, value, type);
    if (value->kind == EXPR_CONSTANT)
        return value;
    Expr *local = code_local(c, type);
    code_set(c, local, value);
    return local;
}

static Expr *copying(const Code *c, Expr *to, Expr *from, Expr *bytes)
{
    return expr_operation(c->at, IR_MEMMOVE, type_basic(TYPE_VOID), check_value(c->at, to),
                          check_value(c->at, from), check_value(c->at, bytes));
}

Expr *code_assignment(const Code *c, Expr *target, Expr *value)
{
    Expr *address = expr_address(c->at, target);
    if (!type_is_scalar(target->type))
        return copying(c, address, expr_address(c->at, value), expr_size(c->at, target->type));
    value = code_as(c, value, target->type);
    Expr *assignment = expr_new(c->at, EXPR_ASSIGN, value->type, address, value);
    assignment->flags = target->flags;
    return assignment;
}

void code_set(const Code *c, Expr *target, Expr *value)
{
    code_run(c, code_assignment(c, target, value));
}

void code_copy(const Code *c, Expr *to, Expr *from, Expr *bytes)
{
    code_run(c, copying(c, to, from, bytes));
}

Expr *code_long(const Code *c, int64_t value)
{
    return expr_integer(c->at, TYPE_LONG, (IrBits)value);
}

Expr *code_as(const Code *c, Expr *x, const CType *type)
{
    return expr_convert(c->at, check_value(c->at, x), type_unqualified(c->at.arena, type));
}

Expr *code_binary(const Code *c, Expr *x, const char *sign, Expr *y)
{
    return check_binary(c->at, check_find_operator(sign, strlen(sign)), x, y);
}

Expr *code_choice(const Code *c, Expr *test, Expr *then, Expr *otherwise)
{
    return check_choice(c->at, check_condition(c->at, test), then, otherwise);
}

Expr *code_offset(const Code *c, Expr *pointer, Expr *bytes, const CType *type)
{
    Expr *moved = expr_advance(c->at, check_value(c->at, pointer), check_value(c->at, bytes));
    return expr_retype(c->at, moved, type_pointer(c->at.arena, type));
}

Symbol *code_import(const Code *c, const CType *result, const char *name, Expr *const *arguments)
{
    Symbol *known = map_get(&c->p->linked, name, strlen(name));
    if (known && known->kind == SYMBOL_FUNCTION && !known->defined && !known->loc.file)
        return known;
    Prototype *prototype = ARENA_NEW(c->at.arena, Prototype);
    for (; *arguments; arguments++)
        VEC_PUSH(c->at.arena, &prototype->params,
                 code_symbol(c, check_value(c->at, *arguments)->type));
    const CType *type = type_function(c->at.arena, result, prototype);
    return scope_link(c->p, name, type, known ? c->at.loc : NO_LOC, STORAGE_EXTERN);
}

Expr *code_call(const Code *c, Symbol *function, Expr *const *arguments)
{
    Expr *callee = check_value(c->at, expr_symbol(c->at, function));
    Expr *call = expr_new(c->at, EXPR_CALL, function->type->base, callee, NULL);
    for (; *arguments; arguments++)
        VEC_PUSH(c->at.arena, &call->arguments, check_value(c->at, *arguments));
    return call;
}

Expr *code_call_import(const Code *c, const CType *result, const char *name, Expr *const *arguments)
{
    return code_call(c, code_import(c, result, name, arguments), arguments);
}
