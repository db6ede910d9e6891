/* Calls of the system's math: libm for one lane at a time, and libmvec for whole registers. */
#include "math/internal.h"

#include <dlfcn.h>

enum { MOST_OPERANDS = 2, MOST_LANES = 64, ROW_BYTES = MOST_LANES * sizeof(double) };

static uint32_t arity_of(IrOp op)
{
    return (uint32_t)ir_ops[op].arity;
}

static IrValue *call(IrBuilder *b, IrFunction *callee, IrValue *const *arguments)
{
    return ir_call(b, &callee->signature, ir_function_address(b->function, callee), arguments);
}

/* Calls the function `name`, whose operands and result all have one type. */
static IrValue *call_named(IrBuilder *b, const char *name, IrOp op, IrValue *const *operands)
{
    IrModule *module = b->function->module;
    IrFunction *callee = ir_find_function(module, name);
    if (!callee) {
        IrSignature signature = {.result.type = operands[0]->type};
        for (uint32_t i = 0; i < arity_of(op); i++)
            VEC_PUSH(module->arena, &signature.params, signature.result);
        callee = ir_new_function(module, arena_format(module->arena, "%s", name), signature);
        callee->loc = b->loc;
        callee->pure = true;
    }
    return call(b, callee, operands);
}

static IrValue *call_scalar(IrBuilder *b, IrOp op, IrValue *const *operands)
{
    return call_named(b, ir_libm_name(b->function->module->scratch, op, operands[0]->type), op,
                      operands);
}

/* for (; lanes; lanes &= lanes - 1) rows[0][i] = op(rows[1][i], rows[2][i]), with i the lowest */
static void write_each_lane(IrFunction *function, IrOp op, IrType element)
{
    IrBlock *entry = ir_new_block(function, NULL), *test = ir_new_block(function, NULL);
    IrBlock *body = ir_new_block(function, NULL), *done = ir_new_block(function, NULL);
    IrBuilder b = {function, entry, NULL, function->loc};
    ir_br(&b, test);
    IrValue *lanes = ir_phi(test, IR_I64, b.loc);
    b.block = test;
    ir_condbr(&b, ir_compare(&b, IR_NE, lanes, ir_const(function, IR_I64, 0)), body, done);
    b.block = body;
    IrValue *offset = ir_binary_const(&b, IR_MUL, ir_unary(&b, IR_CTTZ, lanes), ir_size(element));
    IrValue *place = ir_binary(&b, IR_PTRADD, function->params[0], offset);
    IrValue *operands[MOST_OPERANDS] = {ir_load(&b, element, ir_offset(&b, place, ROW_BYTES))};
    if (arity_of(op) > 1)
        operands[1] = ir_load(&b, element, ir_offset(&b, place, 2 * ROW_BYTES));
    ir_store(&b, place, call_scalar(&b, op, operands));
    ir_phi_add(lanes, function->params[1], entry);
    ir_phi_add(lanes, ir_binary(&b, IR_AND, lanes, ir_binary_const(&b, IR_SUB, lanes, 1)), body);
    ir_br(&b, test);
    b.block = done;
    ir_ret(&b, NULL);
}

/* A function of its own, so that vector code saves its registers once and not for each lane. */
static IrFunction *each_lane(const IrBuilder *b, IrOp op, IrType element)
{
    IrModule *module = b->function->module;
    const char *name =
        arena_format(module->arena, "fj.each.%s", ir_libm_name(module->scratch, op, element));
    IrFunction *function = ir_find_function(module, name);
    if (function)
        return function;
    IrSignature signature = {0};
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_PTR});
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_I64});
    function = ir_new_function(module, name, signature);
    function->loc = b->loc;
    write_each_lane(function, op, element);
    return function;
}

IrValue *math_call_libm(Library *library, IrBuilder *b, IrOp op, IrValue *const *operands,
                        IrValue *mask, IrValue *others)
{
    IrType type = operands[0]->type;
    unsigned lanes = ir_lanes(type);
    if (lanes == 1)
        return call_scalar(b, op, operands);
    if (lanes > MOST_LANES)
        diag_fail(b->function->module->arena->diag, b->loc, "'%s' takes at most %d lanes",
                  ir_ops[op].spelling, MOST_LANES);
    if (!library->slot)
        library->slot = ir_alloca(b, (1 + MOST_OPERANDS) * ROW_BYTES, 16);
    for (uint32_t i = 0; i < arity_of(op); i++)
        ir_store(b, ir_offset(b, library->slot, (int64_t)(1 + i) * ROW_BYTES), operands[i]);
    IrValue *bits = ir_const(b->function, IR_I64, ((IrBits)1 << lanes) - 1);
    if (mask) {
        ir_store(b, library->slot, others);
        bits = ir_cast(b, IR_BITCAST, ir_int_type(lanes < 8 ? 8 : lanes), mask);
    }
    call(b, each_lane(b, op, ir_element(type)),
         (IrValue *[]){library->slot, ir_resize(b, IR_I64, bits, false)});
    return ir_load(b, type, library->slot);
}

/* Names follow the vector function ABI. Which there are depends on glibc's version. */
const char *math_libmvec_name(Arena *arena, const Target *target, IrOp op, IrType type)
{
    static void *libmvec;
    if (!libmvec)
        libmvec = dlopen("libmvec.so.1", RTLD_LAZY);
    unsigned bytes = ir_size(type);
    const char *isa = target->arch == ARCH_AARCH64 ? "n"
                      : bytes == 64                ? "e"
                      : bytes == 32                ? "d"
                                                   : "b";
    const char *name = arena_format(arena, IR_VECTOR_ABI_PREFIX "%sN%u%.*s_%s", isa, ir_lanes(type),
                                    ir_ops[op].arity, "vv", ir_libm_name(arena, op, type));
    return libmvec && dlsym(libmvec, name) ? name : NULL;
}

/* `lanes` of `x` from `first` on, which start again at lane 0 if it has too few. */
static IrValue *take_lanes(IrBuilder *b, IrValue *x, IrValue *more, unsigned first, unsigned lanes)
{
    unsigned own = ir_lanes(x->type) * (more ? 2 : 1);
    if (own == 1)
        return ir_splat(b, x, lanes);
    if (lanes == 1)
        return ir_extract(b, x, first);
    int *picks = ARENA_ARRAY(b->function->module->scratch, int, lanes);
    for (unsigned i = 0; i < lanes; i++)
        picks[i] = (int)((first + i) % own);
    return own == lanes && !more ? x : ir_shuffle(b, x, more, lanes, picks);
}

IrValue *math_call_libmvec(IrBuilder *b, const Target *target, IrOp op, IrValue *const *operands,
                           unsigned lanes)
{
    unsigned own = ir_lanes(operands[0]->type), each = own > lanes ? own / 2 : lanes;
    IrValue *results[2] = {0}, *parts[MOST_OPERANDS] = {0};
    for (unsigned first = 0; first < own; first += each) {
        parts[0] = take_lanes(b, operands[0], NULL, first, each);
        if (arity_of(op) > 1)
            parts[1] = take_lanes(b, operands[1], NULL, first, each);
        if (each > lanes) {
            results[first > 0] = math_call_libmvec(b, target, op, parts, lanes);
            continue;
        }
        Arena *scratch = b->function->module->scratch;
        const char *name = math_libmvec_name(scratch, target, op, parts[0]->type);
        results[first > 0] = call_named(b, name, op, parts);
    }
    return take_lanes(b, results[0], results[1], 0, own);
}
