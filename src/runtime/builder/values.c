/* Constants, operations and memory. */
#include "runtime/builder/builder.h"

#include <inttypes.h>

/* An operation has an opcode for each class of type that it suits; IR_CONST, which is 0, for the
 * others. A unary one whose opcode is binary has a constant for its other operand. */
typedef struct {
    const char *name;
    IrOp on_signed, on_unsigned, on_float, on_bool;
} Operation;

static const Operation operations[] = {
    [FJ_ADD] = {"FJ_ADD", IR_ADD, IR_ADD, IR_FADD, 0},
    [FJ_SUB] = {"FJ_SUB", IR_SUB, IR_SUB, IR_FSUB, 0},
    [FJ_MUL] = {"FJ_MUL", IR_MUL, IR_MUL, IR_FMUL, 0},
    [FJ_DIV] = {"FJ_DIV", IR_SDIV, IR_UDIV, IR_FDIV, 0},
    [FJ_REM] = {"FJ_REM", IR_SREM, IR_UREM, 0, 0},
    [FJ_MIN] = {"FJ_MIN", IR_SMIN, IR_UMIN, IR_FMIN, 0},
    [FJ_MAX] = {"FJ_MAX", IR_SMAX, IR_UMAX, IR_FMAX, 0},
    [FJ_AND] = {"FJ_AND", IR_AND, IR_AND, 0, IR_AND},
    [FJ_OR] = {"FJ_OR", IR_OR, IR_OR, 0, IR_OR},
    [FJ_XOR] = {"FJ_XOR", IR_XOR, IR_XOR, 0, IR_XOR},
    [FJ_SHL] = {"FJ_SHL", IR_SHL, IR_SHL, 0, 0},
    [FJ_SHR] = {"FJ_SHR", IR_ASHR, IR_LSHR, 0, 0},
    [FJ_NEG] = {"FJ_NEG", IR_SUB, IR_SUB, IR_FNEG, 0},
    [FJ_NOT] = {"FJ_NOT", IR_XOR, IR_XOR, 0, IR_XOR},
    [FJ_ABS] = {"FJ_ABS", IR_ABS, 0, IR_FABS, 0},
    [FJ_SQRT] = {"FJ_SQRT", 0, 0, IR_SQRT, 0},
    [FJ_POPCOUNT] = {"FJ_POPCOUNT", IR_CTPOP, IR_CTPOP, 0, 0},
};

static const IrPredicate relations[] = {
    [FJ_EQ] = IR_EQ, [FJ_NE] = IR_NE, [FJ_LT] = IR_LT,
    [FJ_LE] = IR_LE, [FJ_GT] = IR_GT, [FJ_GE] = IR_GE,
};

static IrOp opcode(fj_builder *b, unsigned op, bool unary, const Type *type)
{
    if (op >= COUNT_OF(operations))
        builder_fail(b, "%u is no fj_op", op);
    const Operation *operation = &operations[op];
    if (unary != (op >= FJ_NEG))
        builder_fail(b, "%s takes %s", operation->name, unary ? "two operands" : "one operand");
    IrOp chosen = type->class == CLASS_SIGNED     ? operation->on_signed
                  : type->class == CLASS_UNSIGNED ? operation->on_unsigned
                  : type->class == CLASS_FLOAT    ? operation->on_float
                  : type->class == CLASS_BOOL     ? operation->on_bool
                                                  : IR_CONST;
    if (chosen == IR_CONST)
        builder_fail(b, "%s does not apply to %s", operation->name, type->name);
    return chosen;
}

static Value integer(fj_builder *b, const Arguments *a)
{
    const Type *type = builder_type(b, a->type, CLASS_INTEGER | CLASS_BOOL, "the type");
    IrValue *constant = ir_const(b->ir.function, type->ir, (IrBits)a->integer);
    IrSigned kept = type->class == CLASS_SIGNED ? ir_sign_extend(type->ir, constant->bits)
                                                : (IrSigned)constant->bits;
    if ((kept != a->integer && a->type != FJ_U64) || (kept < 0 && a->type == FJ_U128))
        builder_fail(b, "%" PRId64 " does not fit in %s", a->integer, type->name);
    return (Value){.type = type, .ir = constant, .scope = b->function_scope};
}

fj_value fj_integer(fj_builder *builder, fj_type type, int64_t number)
{
    return RUN(NEEDS_FUNCTION, integer, .type = type, .integer = number);
}

static Value real(fj_builder *b, const Arguments *a)
{
    const Type *type = builder_type(b, a->type, CLASS_FLOAT, "the type");
    IrValue *constant = ir_const_float(b->ir.function, type->ir, a->real);
    return (Value){.type = type, .ir = constant, .scope = b->function_scope};
}

fj_value fj_real(fj_builder *builder, fj_type type, double number)
{
    return RUN(NEEDS_FUNCTION, real, .type = type, .real = number);
}

static Value unary(fj_builder *b, const Arguments *a)
{
    Value x = builder_operand(b, a->x, CLASS_ANY, "the operand");
    IrOp op = opcode(b, a->op, true, x.type);
    if (ir_ops[op].arity == 1)
        return (Value){.type = x.type, .ir = ir_unary(&b->ir, op, x.ir)};
    IrValue *constant = ir_const(b->ir.function, x.type->ir, op == IR_XOR ? ~(IrBits)0 : 0);
    return (Value){.type = x.type, .ir = ir_binary(&b->ir, op, constant, x.ir)};
}

fj_value fj_unary(fj_builder *builder, fj_op op, fj_value x)
{
    return RUN(NEEDS_BLOCK, unary, .op = op, .x = x);
}

Value builder_combine(fj_builder *b, unsigned op, Value x, Value y)
{
    return (Value){.type = x.type,
                   .ir = ir_binary(&b->ir, opcode(b, op, false, x.type), x.ir, y.ir)};
}

static Value binary(fj_builder *b, const Arguments *a)
{
    Value x = builder_operand(b, a->x, CLASS_ANY, "the first operand");
    return builder_combine(b, a->op, x,
                           builder_operand_like(b, a->y, x.type, "the second operand"));
}

fj_value fj_binary(fj_builder *builder, fj_op op, fj_value x, fj_value y)
{
    return RUN(NEEDS_BLOCK, binary, .op = op, .x = x, .y = y);
}

static Value relate(fj_builder *b, fj_relation relation, Value x, IrValue *y)
{
    IrPredicate predicate = relations[relation];
    if (x.type->class == CLASS_FLOAT && relation == FJ_NE)
        predicate |= IR_UNORDERED;
    if (x.type->class == CLASS_SIGNED)
        predicate |= IR_SIGNED;
    return (Value){.type = builder_type(b, FJ_BOOL, CLASS_BOOL, "the result"),
                   .ir = ir_compare(&b->ir, predicate, x.ir, y)};
}

static Value compare(fj_builder *b, const Arguments *a)
{
    if (a->op >= COUNT_OF(relations))
        builder_fail(b, "%u is no fj_relation", a->op);
    Value x = builder_operand(b, a->x, CLASS_ANY, "the first operand");
    return relate(b, a->op, x, builder_operand_like(b, a->y, x.type, "the second operand").ir);
}

fj_value fj_compare(fj_builder *builder, fj_relation relation, fj_value x, fj_value y)
{
    return RUN(NEEDS_BLOCK, compare, .op = relation, .x = x, .y = y);
}

static Value choose(fj_builder *b, const Arguments *a)
{
    Value condition = builder_operand(b, a->x, CLASS_BOOL, "the condition");
    Value then = builder_operand(b, a->y, CLASS_ANY, "the first choice");
    Value otherwise = builder_operand_like(b, a->z, then.type, "the second choice");
    return (Value){.type = then.type, .ir = ir_select(&b->ir, condition.ir, then.ir, otherwise.ir)};
}

fj_value fj_select(fj_builder *builder, fj_value condition, fj_value then, fj_value otherwise)
{
    return RUN(NEEDS_BLOCK, choose, .x = condition, .y = then, .z = otherwise);
}

static IrValue *convert_number(IrBuilder *ir, const Type *to, Value x)
{
    bool from_signed = x.type->class == CLASS_SIGNED;
    if (x.type->class == CLASS_FLOAT && to->class == CLASS_FLOAT)
        return ir_cast(ir, to->ir == IR_F64 ? IR_FPEXT : IR_FPTRUNC, to->ir, x.ir);
    if (x.type->class == CLASS_FLOAT)
        return ir_cast(ir, to->class == CLASS_SIGNED ? IR_FPTOSI : IR_FPTOUI, to->ir, x.ir);
    if (to->class == CLASS_FLOAT)
        return ir_cast(ir, from_signed ? IR_SITOFP : IR_UITOFP, to->ir, builder_pack(ir, x));
    return ir_resize(ir, to->ir, x.ir, from_signed);
}

static Value convert(fj_builder *b, const Arguments *a)
{
    const Type *to = builder_type(b, a->type, CLASS_NUMBER | CLASS_BOOL, "the type");
    Value x = builder_operand(b, a->x, CLASS_NUMBER | CLASS_BOOL, "the operand");
    if (to->class == CLASS_BOOL)
        return relate(b, FJ_NE, x, ir_const(b->ir.function, x.type->ir, 0));
    return (Value){.type = to, .ir = convert_number(&b->ir, to, x)};
}

fj_value fj_convert(fj_builder *builder, fj_type type, fj_value x)
{
    return RUN(NEEDS_BLOCK, convert, .type = type, .x = x);
}

Value builder_element(fj_builder *b, Value pointer, Value index, unsigned size)
{
    IrValue *bytes = ir_resize(&b->ir, IR_I64, index.ir, index.type->class == CLASS_SIGNED);
    if (size > 1) {
        bytes = ir_binary_const(&b->ir, IR_MUL, bytes, size);
        bytes->flags |= IR_NSW;
    }
    return (Value){.type = pointer.type, .ir = ir_binary(&b->ir, IR_PTRADD, pointer.ir, bytes)};
}

/* The pointer `x` moved by `y` elements. */
static Value element(fj_builder *b, const Arguments *a, unsigned size)
{
    Value pointer = builder_operand(b, a->x, CLASS_POINTER, "the pointer");
    return builder_element(b, pointer, builder_operand(b, a->y, CLASS_INTEGER, "the index"), size);
}

static Value offset(fj_builder *b, const Arguments *a)
{
    return element(b, a, 1);
}

fj_value fj_offset(fj_builder *builder, fj_value pointer, fj_value bytes)
{
    return RUN(NEEDS_BLOCK, offset, .x = pointer, .y = bytes);
}

static Value load(fj_builder *b, const Arguments *a)
{
    const Type *type = builder_type(b, a->type, CLASS_ANY, "the type");
    IrValue *address = element(b, a, ir_size(type->stored)).ir;
    return builder_unpack(&b->ir, type, ir_load(&b->ir, type->stored, address));
}

fj_value fj_load(fj_builder *builder, fj_type type, fj_value pointer, fj_value index)
{
    return RUN(NEEDS_BLOCK, load, .type = type, .x = pointer, .y = index);
}

static Value store(fj_builder *b, const Arguments *a)
{
    Value value = builder_operand(b, a->z, CLASS_ANY, "the value");
    IrValue *address = element(b, a, ir_size(value.type->stored)).ir;
    ir_store(&b->ir, address, builder_pack(&b->ir, value));
    return (Value){0};
}

void fj_store(fj_builder *builder, fj_value pointer, fj_value index, fj_value value)
{
    RUN(NEEDS_BLOCK, store, .x = pointer, .y = index, .z = value);
}
