/* Instructions: which is which, and those that compute values or branch. */
#include "ir/parse/reader.h"
#include "ir/spelling.h"

static const LlValue NO_VALUE;

/* type value ("," value)* */
static const LlType *read_operands(LlReader *r, int count, IrValue **operands)
{
    const LlType *type = NULL;
    operands[0] = ll_read_typed_plain(r, &type);
    for (int i = 1; i < count; i++) {
        ll_expect(r, ",");
        operands[i] = ll_read_plain(r, type);
    }
    return type;
}

static LlValue read_arithmetic(LlReader *r, IrOp op)
{
    IrValue *operands[2] = {0};
    const LlType *type = read_operands(r, ir_ops[op].arity, operands);
    /* LLVM writes `2 * i + 1` so; addresses are analysed as sums. */
    if (op == IR_OR && r->flags & LL_DISJOINT && operands[1] && operands[1]->op == IR_CONST) {
        op = IR_ADD;
        r->flags = IR_NSW;
    }
    return ll_single(r, type, ll_operate(r, op, type, operands));
}

static LlValue read_frem(LlReader *r)
{
    IrValue *operands[2];
    const LlType *type = read_operands(r, 2, operands);
    return ll_single(r, type, ll_math(r, "fmod", type->ir, 2, operands));
}

static IrPredicate read_predicate(LlReader *r, IrOp op)
{
    for (IrPredicate predicate = 0; predicate < 2 * IR_SIGNED; predicate++) {
        const char *spelling = ir_predicate_spelling(op, predicate);
        if (spelling && ll_accept(r, spelling))
            return predicate;
    }
    ll_fail_expected(r, arena_format(r->arena, "a predicate of '%s'", ir_ops[op].spelling));
}

static LlValue read_compare(LlReader *r, IrOp op)
{
    IrPredicate predicate = read_predicate(r, op);
    IrValue *operands[2];
    const LlType *type = read_operands(r, 2, operands);
    for (size_t i = 0; i < COUNT_OF(operands) && predicate & IR_SIGNED; i++)
        operands[i] = ll_signed(r, type, operands[i]);
    IrValue *result = ir_emit(&r->b, op, ir_with_element(type->ir, IR_I1), 2, operands);
    result->predicate = (uint8_t)predicate;
    return ll_single(r, ll_plain_type(r, result->type), result);
}

/* type value "to" type */
static LlValue read_cast(LlReader *r, IrOp op)
{
    const LlType *from = NULL;
    IrValue *x = ll_read_typed_plain(r, &from);
    ll_expect(r, "to");
    const LlType *to = ll_read_type(r);
    if (to->ir == IR_VOID)
        LL_FAIL(r, r->b.loc, "cannot convert to %s", ll_type_name(r, to));
    /* This was an `int` index or count, and loops are analysed as C writes them. */
    if (op == IR_ZEXT && r->flags & LL_NOT_NEGATIVE && from == ll_plain_type(r, IR_I32))
        op = IR_SEXT;
    return ll_single(r, to, ll_convert(r, op, to, from, x));
}

static LlValue read_of_type(LlReader *r, const LlType *type)
{
    ll_expect_type(r, type);
    return ll_read_value(r, type);
}

static LlValue read_select(LlReader *r)
{
    IrValue *condition = ll_read_typed_plain(r, NULL);
    ll_expect(r, ",");
    LlValue then = ll_read_typed(r);
    ll_expect(r, ",");
    LlValue otherwise = read_of_type(r, then.type);
    LlValue result = ll_new_value(r, then.type);
    for (uint64_t i = 0; i < then.type->field_count; i++) {
        unsigned lanes = ir_lanes(then.fields[i]->type);
        IrValue *mask = condition->type == IR_I1 ? ir_splat(&r->b, condition, lanes) : condition;
        result.fields[i] = ir_select(&r->b, mask, then.fields[i], otherwise.fields[i]);
    }
    return result;
}

static LlValue read_freeze(LlReader *r)
{
    LlValue operand = ll_read_typed(r);
    LlValue result = ll_new_value(r, operand.type);
    for (uint64_t i = 0; i < operand.type->field_count; i++) {
        IrValue *field = operand.fields[i];
        result.fields[i] = field->op == IR_UNDEF ? ir_const(r->b.function, field->type, 0) : field;
        VEC_PUSH(r->arena, &r->body.frozen, field);
    }
    return result;
}

/* ("," index)+. The result shares its fields with `whole`. */
static LlValue read_member_path(LlReader *r, LlValue whole)
{
    ll_expect(r, ",");
    do {
        Loc loc = r->token->loc;
        uint64_t index = ll_read_count(r);
        if (index >= whole.type->length)
            LL_FAIL(r, loc, "%s has no such member", ll_type_name(r, whole.type));
        for (uint64_t i = 0; i < index && whole.type->field_count; i++)
            whole.fields += ll_member(whole.type, i).type->field_count;
        whole.type = ll_member(whole.type, index).type;
    } while (ll_accept_operand_comma(r));
    return whole;
}

static LlValue read_extractvalue(LlReader *r)
{
    return read_member_path(r, ll_read_typed(r));
}

static LlValue read_insertvalue(LlReader *r)
{
    LlValue result = ll_read_typed(r);
    result.fields =
        arena_copy(r->arena, result.fields, result.type->field_count * sizeof(IrValue *));
    ll_expect(r, ",");
    LlValue value = ll_read_typed(r);
    LlValue member = read_member_path(r, result);
    if (member.type != value.type)
        LL_FAIL(r, r->b.loc, "that member is %s", ll_type_name(r, member.type));
    memcpy(member.fields, value.fields, value.type->field_count * sizeof(IrValue *));
    return result;
}

/* LLVM lists a predecessor once for each edge from it, and the IR once. */
static bool is_repeated_source(LlReader *r, Map *sources, IrBlock *from, LlValue value)
{
    void **earlier = map_slot(r->arena, sources, &from, sizeof from);
    if (!*earlier) {
        *earlier = value.fields;
        return false;
    }
    for (uint64_t i = 0; i < value.type->field_count; i++) {
        const IrValue *first = ((IrValue **)*earlier)[i];
        /* A constant expression is computed anew each time that it is written. */
        if (first != value.fields[i] && first->op != IR_PTRADD && first->op != IR_PTRTOINT)
            LL_FAIL(r, r->b.loc, "'phi' has two values for one predecessor");
    }
    return true;
}

/* type "[" value "," label "]" ("," "[" value "," label "]")* */
static LlValue read_phi(LlReader *r)
{
    LlValue result = ll_new_value(r, ll_read_type(r));
    const LlField *fields = ll_fields(r, result.type);
    for (uint64_t i = 0; i < result.type->field_count; i++)
        result.fields[i] = ir_emit(&r->b, IR_PHI, fields[i].type->ir, 0, NULL);
    Map sources = {0};
    for (bool more = ll_is(r->token, "["); more; more = ll_accept_operand_comma(r)) {
        ll_expect(r, "[");
        LlValue value = ll_read_value(r, result.type);
        ll_expect(r, ",");
        IrBlock *from = ll_read_block(r);
        ll_expect(r, "]");
        if (is_repeated_source(r, &sources, from, value))
            continue;
        for (uint64_t i = 0; i < result.type->field_count; i++)
            ir_phi_add(result.fields[i], value.fields[i], from);
    }
    return result;
}

/* "," "label" name */
static IrBlock *read_target(LlReader *r)
{
    ll_expect(r, ",");
    ll_expect(r, "label");
    return ll_read_block(r);
}

static LlValue read_br(LlReader *r)
{
    if (ll_accept(r, "label")) {
        ir_br(&r->b, ll_read_block(r));
        return NO_VALUE;
    }
    IrValue *condition = ll_read_typed_plain(r, NULL);
    IrBlock *then = read_target(r);
    ir_condbr(&r->b, condition, then, read_target(r));
    return NO_VALUE;
}

/* type value target "[" (type constant target)* "]" */
static LlValue read_switch(LlReader *r)
{
    IrValue *value = ll_read_typed_plain(r, NULL);
    IrBlock *otherwise = read_target(r);
    IrValues cases = {0};
    IrBlocks targets = {0};
    ll_expect(r, "[");
    while (!ll_accept(r, "]")) {
        VEC_PUSH(r->arena, &cases, ll_read_typed_plain(r, NULL));
        VEC_PUSH(r->arena, &targets, read_target(r));
    }
    ir_switch(&r->b, value, otherwise, cases.count, cases.items, targets.items);
    return NO_VALUE;
}

static LlValue read_ret(LlReader *r)
{
    const LlType *type = r->body.source->result;
    ll_expect_type(r, type);
    if (type->kind != LL_PLAIN)
        ll_store(r, r->b.function->params[0], ll_read_value(r, type));
    ir_ret(&r->b, type->ir == IR_VOID ? NULL : ll_read_plain(r, type));
    return NO_VALUE;
}

static LlValue read_unreachable(LlReader *r)
{
    ir_emit(&r->b, IR_UNREACHABLE, IR_VOID, 0, NULL);
    return NO_VALUE;
}

/* Those that have a syntax of their own. The rest are read by their form. */
static const struct {
    const char *keyword;
    LlValue (*read)(LlReader *r);
} INSTRUCTIONS[] = {
    {"getelementptr", ll_read_getelementptr},
    {"load", ll_read_load},
    {"store", ll_read_store},
    {"alloca", ll_read_alloca},
    {"call", ll_read_call},
    {"select", read_select},
    {"phi", read_phi},
    {"freeze", read_freeze},
    {"frem", read_frem},
    {"extractvalue", read_extractvalue},
    {"insertvalue", read_insertvalue},
    {"extractelement", ll_read_extractelement},
    {"insertelement", ll_read_insertelement},
    {"shufflevector", ll_read_shufflevector},
    {"br", read_br},
    {"switch", read_switch},
    {"ret", read_ret},
    {"unreachable", read_unreachable},
};

LlValue ll_read_instruction(LlReader *r)
{
    if (ll_accept(r, "tail") || ll_accept(r, "notail"))
        if (!ll_is(r->token, "call"))
            ll_fail_expected(r, "'call'");
    const LlToken *keyword = ll_take(r, LL_WORD, "an instruction");
    ll_read_flags(r);
    for (size_t i = 0; i < COUNT_OF(INSTRUCTIONS); i++)
        if (ll_is(keyword, INSTRUCTIONS[i].keyword))
            return INSTRUCTIONS[i].read(r);
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        IrForm form = ir_ops[op].form;
        if (!ll_is(keyword, ir_ops[op].spelling) || strchr(keyword->text, '.'))
            continue;
        if (form == IR_FORM_INT || form == IR_FORM_FLOAT)
            return read_arithmetic(r, op);
        if (form == IR_FORM_COMPARE)
            return read_compare(r, op);
        if (form == IR_FORM_CAST)
            return read_cast(r, op);
    }
    LL_FAIL(r, keyword->loc, "the instruction '%s' is not supported", keyword->text);
}
