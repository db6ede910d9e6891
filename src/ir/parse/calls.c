/* Signatures and calls. */
#include "ir/parse/reader.h"

/* Every argument on the stack is aligned to this, whatever its type. */
enum { STACK_SLOT = 8 };

static const IrShape *shape_of(LlReader *r, const LlType *type)
{
    if (!type->shape || !type->storable || type->size == 0)
        LL_FAIL(r, r->b.loc,
                "passing this type by value is not supported: it is empty or packed, or holds a "
                "vector of an odd size");
    if (type->kind != LL_PLAIN && type->kind != LL_ARRAY)
        return type->shape;
    /* C passes an array only inside a struct. */
    IrShape wrapper = {.kind = IR_SHAPE_STRUCT, .size = type->size, .align = type->shape->align};
    VEC_PUSH(r->module->arena, &wrapper.members, type->shape);
    return arena_copy(r->module->arena, &wrapper, sizeof wrapper);
}

static IrParam plain_param(const LlType *type, const LlAttributes *attributes)
{
    return (IrParam){.type = type->ir, .sign_extend = attributes->flags & LL_SIGN_EXTEND};
}

IrSignature ll_new_signature(LlReader *r, const LlType *result, const LlAttributes *attributes)
{
    IrSignature signature = {.result = plain_param(result, attributes)};
    if (result->kind != LL_PLAIN)
        VEC_PUSH(r->module->arena, &signature.params,
                 (IrParam){.type = IR_PTR, .shape = shape_of(r, result), .is_result = true});
    return signature;
}

bool ll_params_continue(LlReader *r, IrSignature *signature, uint32_t count)
{
    if (!ll_list_continues(r, count, ")"))
        return false;
    signature->is_variadic = ll_accept(r, "...");
    if (signature->is_variadic)
        ll_expect(r, ")");
    return !signature->is_variadic;
}

const LlType *ll_read_param(LlReader *r, IrSignature *signature)
{
    const LlType *type = ll_read_type(r);
    LlAttributes attributes = {0};
    ll_read_attributes(r, &attributes);
    IrParam param = plain_param(type, &attributes);
    param.noalias = attributes.flags & LL_NO_ALIAS;
    param.dereferenceable = attributes.dereferenceable;
    param.is_result = attributes.flags & LL_RESULT;
    param.in_memory = attributes.pointee && !(attributes.flags & LL_AS_IN_C);
    if (type->kind != LL_PLAIN)
        param = (IrParam){.type = IR_PTR, .shape = shape_of(r, type)};
    else if (attributes.pointee)
        param.shape = shape_of(r, attributes.pointee);
    if (param.shape && !param.is_result && attributes.align > param.shape->align &&
        attributes.align > STACK_SLOT)
        LL_FAIL(r, r->b.loc, "an over-aligned 'byval' is not supported");
    VEC_PUSH(r->module->arena, &signature->params, param);
    return type;
}

static IrValue *new_slot(LlReader *r, const LlType *type)
{
    return ir_alloca(&r->b, type->size, type->shape->align);
}

static IrValue *pass(LlReader *r, LlValue argument)
{
    if (argument.type->kind == LL_PLAIN)
        return argument.fields[0];
    IrValue *copy = new_slot(r, argument.type);
    ll_store(r, copy, argument);
    return copy;
}

static bool same_types(const IrSignature *a, const IrSignature *b)
{
    if (a->result.type != b->result.type || a->params.count < b->params.count ||
        (a->params.count > b->params.count && !a->is_variadic))
        return false;
    for (uint32_t i = 0; i < b->params.count; i++) {
        const IrParam *x = &a->params.items[i], *y = &b->params.items[i];
        if (x->type != y->type || (x->shape && y->shape && x->shape->size != y->shape->size))
            return false;
    }
    return true;
}

/* How a function takes its arguments is its own to say: a call need not repeat it. */
static void follow_callee(LlReader *r, IrSignature *signature, const IrFunction *callee)
{
    if (!same_types(signature, &callee->signature))
        LL_FAIL(r, r->b.loc, "this call does not have the types of '@%s'", callee->name);
    for (uint32_t i = 0; i < signature->params.count && i < callee->signature.params.count; i++) {
        const IrParam *declared = &callee->signature.params.items[i];
        signature->params.items[i].shape = declared->shape;
        signature->params.items[i].is_result = declared->is_result;
        signature->params.items[i].in_memory = declared->in_memory;
        signature->params.items[i].sign_extend |= declared->sign_extend;
    }
}

static LlValue emit_call(LlReader *r, const LlCall *call, IrValue *callee, IrSignature signature)
{
    if (callee->op == IR_FUNCTION)
        follow_callee(r, &signature, callee->function);
    IrValues arguments = {0};
    IrValue *result_slot = call->result->kind == LL_PLAIN ? NULL : new_slot(r, call->result);
    if (result_slot)
        VEC_PUSH(r->arena, &arguments, result_slot);
    VEC_FOR (argument, &call->arguments)
        VEC_PUSH(r->arena, &arguments, pass(r, *argument));
    const IrSignature *kept = arena_copy(r->module->arena, &signature, sizeof signature);
    IrValue *result = ir_call(&r->b, kept, callee, arguments.items);
    result->flags = r->flags & IR_APPROXIMATE;
    return result_slot ? ll_load(r, call->result, result_slot)
                       : ll_single(r, call->result, ll_wrap(r, call->result, result));
}

/* Operand bundles are refused, but for those of a hint. */
static void end_call(LlReader *r, bool is_hint)
{
    ll_read_function_attributes(r, &(LlAttributes){0});
    if (ll_is(r->token, "[") && !is_hint)
        LL_FAIL(r, r->token->loc, "operand bundles are not supported");
    if (ll_is(r->token, "["))
        ll_skip(r);
}

/* attributes type ("(" types ")")? callee "(" (type attributes value),* ")" attributes */
LlValue ll_read_call(LlReader *r)
{
    LlAttributes attributes = {0};
    ll_read_attributes(r, &attributes);
    LlCall call = {.result = ll_read_type(r)};
    IrSignature repeated = {0};
    if (ll_accept(r, "("))
        while (ll_params_continue(r, &repeated, repeated.params.count))
            ll_read_param(r, &repeated);

    call.name = r->token;
    IrValue *callee = NULL;
    if (ll_is_intrinsic(call.name))
        r->token++;
    else
        callee = ll_read_plain(r, ll_plain_type(r, IR_PTR));
    if (!callee && ll_is_hint(r, call.name) && ll_is(r->token, "(")) {
        ll_skip(r);
        end_call(r, true);
        return (LlValue){0};
    }

    IrSignature signature =
        callee ? ll_new_signature(r, call.result, &attributes) : (IrSignature){0};
    signature.is_variadic = repeated.is_variadic;
    ll_expect(r, "(");
    while (ll_list_continues(r, call.arguments.count, ")"))
        VEC_PUSH(r->arena, &call.arguments, ll_read_value(r, ll_read_param(r, &signature)));
    end_call(r, false);
    return callee ? emit_call(r, &call, callee, signature) : ll_emit_intrinsic(r, &call);
}

IrValue *ll_call_library(LlReader *r, const char *name, IrType result, uint32_t count,
                         IrValue *const *arguments)
{
    Arena *arena = r->module->arena;
    IrSignature signature = {.result.type = result};
    bool pure = result != IR_VOID;
    for (uint32_t i = 0; i < count; i++) {
        VEC_PUSH(arena, &signature.params, (IrParam){.type = arguments[i]->type});
        pure &= arguments[i]->type != IR_PTR;
    }
    const LlSymbol *symbol = map_get(&r->symbols, name, strlen(name));
    IrFunction *function = symbol ? symbol->function : NULL;
    if (!symbol) {
        function = ir_new_function(r->module, arena_format(arena, "%s", name), signature);
        function->loc = r->b.loc;
        function->pure = pure;
        ll_add_symbol(r, name, (LlSymbol){.function = function});
    } else if (!function || symbol->defined || !same_types(&signature, &function->signature)) {
        LL_FAIL(r, r->b.loc, "this needs the C library's '%s', but the module has another", name);
    }
    IrValue *call = ir_call(&r->b, &function->signature,
                            ir_function_address(r->b.function, function), arguments);
    call->flags = r->flags & IR_APPROXIMATE;
    return call;
}
