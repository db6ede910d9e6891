/* Expressions. Long chains lean left, so first operands are followed by a loop; only the other
 * operands recurse. */
#include "cfront/lower/lowerer.h"

#include "cfront/tree/expr.h"

#include <string.h>

/* One level of the source makes several of the tree. */
enum { DEPTH_LIMIT = 8 * NESTING_LIMIT };

static IrValue *constant(Lowerer *l, IrType type, IrBits bits)
{
    return ir_const(l->b.function, type, bits);
}

static IrValue *new_temporary(Lowerer *l, const CType *type)
{
    return ir_alloca(&l->b, type_size(type), type_align(type));
}

void lower_store(Lowerer *l, IrValue *address, IrValue *value, const CType *type, uint8_t flags)
{
    if (!type_is_record(type)) {
        ir_store(&l->b, address, value)->flags = flags;
        return;
    }
    if (type_is_complex(type)) {
        IrType part = type_ir(type_real(type));
        IrValue *re = ir_load(&l->b, part, value);
        IrValue *im = ir_load(&l->b, part, ir_offset(&l->b, value, ir_size(part)));
        ir_store(&l->b, address, re)->flags = flags;
        ir_store(&l->b, ir_offset(&l->b, address, ir_size(part)), im)->flags = flags;
        return;
    }
    IrValue *operands[] = {address, value, constant(l, IR_I64, type_size(type))};
    ir_emit(&l->b, IR_MEMMOVE, IR_VOID, COUNT_OF(operands), operands)->flags = flags;
}

/* Tests */

static bool is_logical(const Expr *x)
{
    return x->kind == EXPR_AND || x->kind == EXPR_OR;
}

static bool is_negation(const Expr *flag)
{
    return flag->kind == EXPR_OPERATION && flag->op == IR_XOR &&
           flag->operands[1]->kind == EXPR_CONSTANT && flag->operands[1]->bits;
}

/* Moves `test` to its left operand, and leaves its right one for later. */
static void split_test(Lowerer *l, PendingTest *test)
{
    const Expr *flag = test->flag;
    test->flag = flag->operands[0];
    if (is_negation(flag)) {
        *test = (PendingTest){test->flag, NULL, test->otherwise, test->then};
        return;
    }
    IrBlock *right = lower_new_block(l);
    VEC_PUSH(l->scratch, &l->tests,
             (PendingTest){flag->operands[1], right, test->then, test->otherwise});
    *(flag->kind == EXPR_AND ? &test->then : &test->otherwise) = right;
}

void lower_branch(Lowerer *l, const Expr *flag, IrBlock *then, IrBlock *otherwise)
{
    uint32_t floor = l->tests.count;
    VEC_PUSH(l->scratch, &l->tests, (PendingTest){flag, NULL, then, otherwise});
    while (l->tests.count > floor) {
        PendingTest test = VEC_POP(&l->tests);
        if (test.start)
            lower_enter(l, test.start);
        while (is_logical(test.flag) || is_negation(test.flag))
            split_test(l, &test);
        IrValue *value = lower_value(l, test.flag);
        if (value->op == IR_CONST)
            ir_br(&l->b, value->bits ? test.then : test.otherwise);
        else
            ir_condbr(&l->b, value, test.then, test.otherwise);
    }
}

/* Where the arms of a choice meet. A struct goes through a temporary rather than a phi of
 * addresses, which would keep both sources in memory. */
typedef struct {
    const Expr *whole;
    IrBlock *block;
    IrValue *result;
} Join;

static Join new_join(Lowerer *l, const Expr *whole)
{
    Join join = {whole, lower_new_block(l), NULL};
    if (type_is_record(whole->type))
        join.result = new_temporary(l, whole->type);
    else if (whole->type->kind != TYPE_VOID)
        join.result = ir_phi(join.block, type_ir(whole->type), whole->loc);
    return join;
}

static void reach_join(Lowerer *l, const Join *join, IrValue *value)
{
    if (type_is_record(join->whole->type))
        lower_store(l, join->result, value, join->whole->type, 0);
    else if (join->result)
        ir_phi_add(join->result, value, l->b.block);
    ir_br(&l->b, join->block);
}

static IrValue *lower_logical(Lowerer *l, const Expr *x)
{
    Join join = new_join(l, x);
    IrBlock *right = lower_new_block(l), *decided = lower_new_block(l);
    bool is_or = x->kind == EXPR_OR;
    lower_branch(l, x->operands[0], is_or ? decided : right, is_or ? right : decided);
    lower_enter(l, right);
    reach_join(l, &join, lower_value(l, x->operands[1]));
    lower_enter(l, decided);
    reach_join(l, &join, constant(l, IR_I1, is_or));
    lower_enter(l, join.block);
    return join.result;
}

static IrValue *lower_choice(Lowerer *l, const Expr *x)
{
    Join join = new_join(l, x);
    for (; x->kind == EXPR_CHOICE; x = x->operands[2]) {
        IrBlock *then = lower_new_block(l), *otherwise = lower_new_block(l);
        lower_branch(l, x->operands[0], then, otherwise);
        lower_enter(l, then);
        reach_join(l, &join, lower_value(l, x->operands[1]));
        lower_enter(l, otherwise);
    }
    reach_join(l, &join, lower_value(l, x));
    lower_enter(l, join.block);
    return join.result;
}

/* Complex numbers */

static IrValue *store_parts(Lowerer *l, const CType *type, IrValue *const parts[2])
{
    IrValue *number = new_temporary(l, type);
    for (unsigned i = 0; i < 2; i++)
        ir_store(&l->b, ir_offset(&l->b, number, i * ir_size(type_ir(type_real(type)))), parts[i]);
    return number;
}

static IrValue *lower_mended(Lowerer *l, const Expr *x)
{
    IrBlock *rare = lower_new_block(l), *join = lower_new_block(l);
    IrValue *plain[] = {lower_value(l, x->operands[0]->operands[0]),
                        lower_value(l, x->operands[0]->operands[1])};
    ir_condbr(&l->b, lower_value(l, x->operands[1]), rare, join);
    IrBlock *usual = l->b.block;
    lower_enter(l, rare);
    rare->cold = true;
    IrValue *mended = lower_value(l, x->operands[2]), *parts[2];
    for (unsigned i = 0; i < 2; i++) {
        IrType type = plain[i]->type;
        parts[i] = ir_phi(join, type, x->loc);
        ir_phi_add(parts[i], plain[i], usual);
        ir_phi_add(parts[i], ir_load(&l->b, type, ir_offset(&l->b, mended, i * ir_size(type))),
                   rare);
    }
    ir_br(&l->b, join);
    lower_enter(l, join);
    return store_parts(l, x->type, parts);
}

/* Calls */

/* A struct that is the outcome of an assignment still lies in the object assigned to, which a later
 * argument may change. */
static IrValue *lower_argument(Lowerer *l, const Expr *x)
{
    IrValue *value = lower_value(l, x);
    if (!type_is_record(x->type) || x->kind == EXPR_OBJECT || x->kind == EXPR_CALL ||
        x->kind == EXPR_COMPLEX)
        return value;
    IrValue *copy = new_temporary(l, x->type);
    lower_store(l, copy, value, x->type, 0);
    return copy;
}

static IrValue *lower_call(Lowerer *l, const Expr *x)
{
    if (x->expansion && !x->operands[0]->symbol->defined)
        return lower_value(l, x->expansion);
    IrValue *callee = lower_value(l, x->operands[0]);
    /* Inlined into a loop, it would take more of the stack at each turn. */
    if (callee->op == IR_FUNCTION && strcmp(callee->function->name, IR_STACK_ALLOCATOR) == 0) {
        l->b.function->never_inline = true;
        l->b.function->always_inline = false;
    }
    IrValue *result = type_is_record(x->type) ? new_temporary(l, x->type) : NULL;
    IrValues arguments = {0};
    if (result)
        VEC_PUSH(l->scratch, &arguments, result);
    VEC_FOR (argument, &x->arguments)
        VEC_PUSH(l->scratch, &arguments, lower_argument(l, *argument));
    l->b.loc = x->loc;
    IrValue *call = ir_call(&l->b, lower_call_signature(l, x), callee, arguments.items);
    return result ? result : call;
}

/* The walk */

static IrValue *lower_operation(Lowerer *l, const Expr *x, IrValue *first)
{
    IrValue *operands[COUNT_OF(x->operands)] = {first};
    uint32_t count = 1;
    for (; count < COUNT_OF(operands) && x->operands[count]; count++)
        operands[count] = lower_value(l, x->operands[count]);
    l->b.loc = x->loc;
    if (x->type->kind == TYPE_LDOUBLE || first->type == IR_LONG_DOUBLE)
        return lower_long_double(l, x, count, operands);
    IrValue *value = ir_emit(&l->b, x->op, type_ir(x->type), count, operands);
    value->flags = x->flags;
    value->predicate = x->predicate;
    if (l->fp != FP_MODE_EXACT && expr_can_regroup(x))
        value->flags |= IR_REASSOC | IR_CONTRACT;
    return value;
}

static const Member *field_at(const Expr *address)
{
    return address->type->base ? address->type->base->field : NULL;
}

static IrValue *lower_assignment(Lowerer *l, const Expr *x, IrValue *address)
{
    IrValue *value = lower_value(l, x->operands[1]);
    l->b.loc = x->loc;
    const Member *field = field_at(x->operands[0]);
    if (field)
        lower_field_store(l, address, value, field, x->flags);
    else
        lower_store(l, address, value, x->type, x->flags);
    return type_is_record(x->type) ? address : value;
}

static IrValue *lower_object(Lowerer *l, const Expr *x, IrValue *address)
{
    if (type_is_record(x->type) && x->flags & IR_VOLATILE) {
        IrValue *copy = new_temporary(l, x->type);
        lower_store(l, copy, address, x->type, x->flags);
        return copy;
    }
    if (!type_is_scalar(x->type))
        return address;
    if (field_at(x->operands[0]))
        return lower_field_load(l, address, field_at(x->operands[0]), x->flags);
    IrValue *value = ir_load(&l->b, type_ir(x->type), address);
    value->flags = x->flags;
    return value;
}

static bool starts_with_operand(const Expr *x)
{
    return x->kind == EXPR_OBJECT || x->kind == EXPR_LOCATE || x->kind == EXPR_OPERATION ||
           x->kind == EXPR_SEQUENCE || x->kind == EXPR_ASSIGN || x->kind == EXPR_COMPLEX ||
           (x->kind == EXPR_SHARED && !*x->shared);
}

/* The rest of a node that starts with its first operand. */
static IrValue *finish(Lowerer *l, const Expr *x, IrValue *first)
{
    switch (x->kind) {
    case EXPR_OBJECT:
        return lower_object(l, x, first);
    case EXPR_OPERATION:
        return lower_operation(l, x, first);
    case EXPR_SEQUENCE:
        return x->operands[1] ? lower_value(l, x->operands[1]) : NULL;
    case EXPR_ASSIGN:
        return lower_assignment(l, x, first);
    case EXPR_COMPLEX:
        return store_parts(l, x->type, (IrValue *[]){first, lower_value(l, x->operands[1])});
    case EXPR_SHARED:
        return *x->shared = first;
    default:
        return first;
    }
}

/* The whole of any other node. */
static IrValue *start(Lowerer *l, const Expr *x)
{
    switch (x->kind) {
    case EXPR_CONSTANT:
        return constant(l, type_ir(x->type), x->bits);
    case EXPR_ADDRESS:
        return ir_offset(&l->b, lower_address(l, x->symbol), x->offset);
    case EXPR_SHARED:
        return *x->shared;
    case EXPR_AND:
    case EXPR_OR:
        return lower_logical(l, x);
    case EXPR_CHOICE:
        return lower_choice(l, x);
    case EXPR_CALL:
        return lower_call(l, x);
    case EXPR_MENDED:
        return lower_mended(l, x);
    case EXPR_STATEMENTS:
        lower_statement(l, x->body);
        return x->operands[0] ? lower_value(l, x->operands[0]) : NULL;
    default:
        ir_emit(&l->b, IR_UNREACHABLE, IR_VOID, 0, NULL);
        lower_enter(l, lower_new_block(l));
        return NULL;
    }
}

IrValue *lower_value(Lowerer *l, const Expr *x)
{
    if (++l->depth > DEPTH_LIMIT)
        diag_fail(l->scratch->diag, x->loc, "the expression is nested too deeply");
    uint32_t floor = l->spine.count;
    for (; starts_with_operand(x); x = x->operands[0])
        VEC_PUSH(l->scratch, &l->spine, x);
    l->b.loc = x->loc;
    IrValue *value = start(l, x);
    while (l->spine.count > floor) {
        x = VEC_POP(&l->spine);
        l->b.loc = x->loc;
        value = finish(l, x, value);
    }
    l->depth--;
    return value;
}
