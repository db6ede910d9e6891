/* The types of functions and calls, as the calling convention sees them. */
#include "cfront/lower/lowerer.h"

enum { WORD = 4, LARGEST_IN_REGISTERS = 16 };

static const IrShape *shape_of(Lowerer *l, const CType *type);

/* Whether the word at `offset` in `type` holds any part of an integer or a pointer. */
static bool holds_integer(const CType *type, int64_t offset)
{
    if (offset <= -WORD || offset >= (int64_t)type_size(type))
        return false;
    if (type->kind == TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->length; i++)
            if (holds_integer(type->base, offset - (int64_t)(i * type_size(type->base))))
                return true;
        return false;
    }
    if (!type_is_record(type))
        return !type_is_float(type);
    VEC_FOR (member, &type->tag->members) {
        int64_t within = offset - (int64_t)member->offset;
        if (member->is_bit_field
                ? 8 * (within + WORD) > member->shift && 8 * within < member->shift + member->width
                : holds_integer(member->type, within))
            return true;
    }
    return false;
}

/* A struct with bit-fields is passed as one of plain members that go in the same registers. */
static void shape_bit_fields(Lowerer *l, IrShape *shape, const CType *type)
{
    Arena *arena = l->module->arena;
    if (!type->tag->has_float || shape->size > LARGEST_IN_REGISTERS) {
        const CType *bytes =
            type_sized_array(l->scratch, type_basic(TYPE_UCHAR), shape->size, NO_LOC);
        VEC_PUSH(arena, &shape->members, shape_of(l, bytes));
        return;
    }
    for (int64_t offset = 0; offset < (int64_t)shape->size; offset += WORD)
        VEC_PUSH(arena, &shape->members,
                 shape_of(l, type_basic(holds_integer(type, offset) ? TYPE_INT : TYPE_FLOAT)));
}

static const IrShape *shape_of(Lowerer *l, const CType *type)
{
    Arena *arena = l->module->arena;
    IrShape *shape = type_is_record(type) ? map_get(&l->shapes, &type->tag, sizeof(Tag *)) : NULL;
    if (shape)
        return shape;
    shape = ARENA_NEW(arena, IrShape);
    shape->size = type_size(type);
    shape->align = type_is_record(type) ? type->tag->align : type_align(type);
    shape->is_complex = type_is_complex(type);
    if (type_is_scalar(type)) {
        shape->scalar = type_ir(type);
    } else if (type->kind == TYPE_ARRAY) {
        shape->kind = IR_SHAPE_ARRAY;
        shape->length = type->length;
        VEC_PUSH(arena, &shape->members, shape_of(l, type->base));
    } else {
        bool has_bit_field = type->tag->has_bit_field;
        shape->kind = type->kind == TYPE_UNION && !has_bit_field ? IR_SHAPE_UNION : IR_SHAPE_STRUCT;
        if (has_bit_field)
            shape_bit_fields(l, shape, type);
        else
            VEC_FOR (member, &type->tag->members)
                VEC_PUSH(arena, &shape->members, shape_of(l, member->type));
        *map_slot(l->scratch, &l->shapes, &type->tag, sizeof(Tag *)) = shape;
    }
    return shape;
}

static IrParam param_of(Lowerer *l, const CType *type)
{
    return (IrParam){
        .type = type_ir(type),
        .sign_extend = type_is_signed(type) && type->kind < TYPE_INT,
        .shape = type_is_record(type) && type_is_complete(type) ? shape_of(l, type) : NULL,
    };
}

/* What parameters promise counts only in a definition: prototypes need not agree on it. */
IrSignature lower_signature(Lowerer *l, const CType *function, bool is_definition)
{
    Arena *arena = l->module->arena;
    IrSignature signature = {.result = param_of(l, function->base)};
    signature.is_variadic = function->prototype->variadic && !is_definition;
    if (signature.result.shape) {
        signature.result.is_result = true;
        VEC_PUSH(arena, &signature.params, signature.result);
        signature.result = (IrParam){.type = IR_VOID};
    }
    VEC_FOR (symbol, &function->prototype->params) {
        IrParam param = param_of(l, (*symbol)->type);
        if (is_definition) {
            param.noalias = (*symbol)->type->qualifiers & QUALIFIER_RESTRICT;
            param.dereferenceable = (*symbol)->dereferenceable;
        }
        VEC_PUSH(arena, &signature.params, param);
    }
    return signature;
}

const IrSignature *lower_call_signature(Lowerer *l, const Expr *call)
{
    const Expr *callee = call->operands[0];
    const CType *type = callee->type->base;
    const Prototype *prototype = type->prototype;
    const Symbol *function = callee->kind == EXPR_ADDRESS ? callee->symbol : NULL;
    if (function && type_compatible(function->type, type) &&
        call->arguments.count == prototype->params.count &&
        (function->type->prototype == prototype ||
         !(prototype->unspecified || function->type->prototype->unspecified)))
        return &function->function->signature;
    IrSignature signature = lower_signature(l, type, false);
    for (uint32_t i = prototype->params.count; i < call->arguments.count; i++)
        VEC_PUSH(l->module->arena, &signature.params, param_of(l, call->arguments.items[i]->type));
    /* A function that is declared with `()` may be a variadic one. */
    signature.is_variadic =
        (prototype->variadic || (prototype->unspecified && call->arguments.count)) &&
        !(function && function->defined);
    return arena_copy(l->module->arena, &signature, sizeof signature);
}
