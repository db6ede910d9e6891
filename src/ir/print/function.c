/* Functions. Values and blocks are numbered afresh, so equal code gives equal text. */
#include "base/names.h"
#include "ir/print/printer.h"

#include <inttypes.h>
#include <string.h>

static void print_typed(Printer *p, const char *before, const IrValue *value)
{
    PUT(p, "%s%s ", before, type_name(p, value->type));
    print_value(p, value);
}

static void print_operands(Printer *p, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        print_typed(p, comma(i), value->operands[i]);
}

static void print_label(Printer *p, const char *before, const IrBlock *block)
{
    PUT(p, "%sb%u%s", before, p->block_numbers[block->id], block->cold ? IR_COLD_SUFFIX : "");
}

static bool is_intrinsic(IrOp op)
{
    return strchr(ir_ops[op].spelling, '.') != NULL;
}

/* LLVM's own intrinsics carry their operand's type in their name. */
static const char *intrinsic_name(Printer *p, const IrValue *value)
{
    const char *name = ir_ops[value->op].spelling;
    if (value->op == IR_MACHINE)
        return arena_format(p->arena, "%s.%s", name, value->machine);
    if (value->op == IR_MEMMOVE || value->op == IR_MEMSET)
        return arena_format(p->arena, "%s%s.p0.i64", name, value->op == IR_MEMMOVE ? ".p0" : "");
    if (!name_starts_with(name, "llvm."))
        return name;
    IrType type = value->operands[0]->type;
    const char *lanes = ir_is_vector(type) ? arena_format(p->arena, "v%u", ir_lanes(type)) : "";
    return arena_format(p->arena, "%s.%s%c%u", name, lanes, ir_is_float(type) ? 'f' : 'i',
                        ir_bits(type));
}

static bool has_flag_argument(IrOp op)
{
    return ir_ops[op].traits & IR_POISON_FLAG || op == IR_MEMMOVE || op == IR_MEMSET;
}

static void print_intrinsic(Printer *p, const IrValue *value)
{
    const char *name = intrinsic_name(p, value);
    void **seen = map_slot(p->arena, &p->intrinsic_names, name, strlen(name));
    if (!*seen)
        VEC_PUSH(p->arena, &p->intrinsics, value);
    *seen = p;
    PUT(p, "%s @%s(", type_name(p, value->type), name);
    print_operands(p, value);
    if (has_flag_argument(value->op))
        PUT(p, ", i1 %s", value->flags & IR_VOLATILE ? "true" : "false");
    PUT(p, ")");
}

static void declare_intrinsic(Printer *p, const IrValue *value)
{
    PUT(p, "declare %s @%s(", type_name(p, value->type), intrinsic_name(p, value));
    for (uint32_t i = 0; i < value->operand_count; i++)
        PUT(p, "%s%s", comma(i), type_name(p, value->operands[i]->type));
    PUT(p, "%s)\n", has_flag_argument(value->op) ? ", i1" : "");
}

static void print_call(Printer *p, const IrValue *call)
{
    const IrSignature *signature = call->signature;
    print_result(p, &signature->result);
    if (signature->is_variadic) {
        /* Which arguments are named makes no difference to how they are passed. */
        const IrValue *callee = call->operands[0];
        const IrSignature *named =
            callee->op == IR_FUNCTION ? &callee->function->signature : signature;
        PUT(p, "(");
        VEC_FOR (param, &named->params)
            PUT(p, "%s, ", type_name(p, param->type));
        PUT(p, "...) ");
    }
    print_value(p, call->operands[0]);
    PUT(p, "(");
    for (uint32_t i = 0; i < call->signature->params.count; i++) {
        print_param(p, i, &call->signature->params.items[i]);
        PUT(p, " ");
        print_value(p, call->operands[1 + i]);
    }
    PUT(p, ")");
}

static uint32_t *edge_count(Printer *p, const IrBlock *from, const IrBlock *to)
{
    const IrBlock *key[] = {from, to};
    void **slot = map_slot(p->arena, &p->edge_counts, key, sizeof key);
    if (!*slot)
        *slot = ARENA_NEW(p->arena, uint32_t);
    return *slot;
}

/* LLVM wants an entry for each edge, where the IR has one for each predecessor. */
static void print_phi(Printer *p, const IrValue *phi)
{
    PUT(p, "%s ", type_name(p, phi->type));
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        uint32_t edges = *edge_count(p, phi->blocks[i], phi->block);
        for (uint32_t edge = 0; edge == 0 || edge < edges; edge++) {
            PUT(p, "%s[ ", comma(i + edge));
            print_value(p, phi->operands[i]);
            print_label(p, ", %", phi->blocks[i]);
            PUT(p, " ]");
        }
    }
}

static void print_switch(Printer *p, const IrValue *value)
{
    print_typed(p, "", value->operands[0]);
    print_label(p, ", label %", value->blocks[0]);
    PUT(p, " [");
    for (uint32_t i = 1; i < value->operand_count; i++) {
        print_typed(p, "\n    ", value->operands[i]);
        print_label(p, ", label %", value->blocks[i]);
    }
    PUT(p, "\n  ]");
}

static void print_picks(Printer *p, const IrValue *shuffle)
{
    PUT(p, ", <%u x i32> <", ir_lanes(shuffle->type));
    for (unsigned i = 0; i < ir_lanes(shuffle->type); i++)
        PUT(p, shuffle->picks[i] < 0 ? "%si32 undef" : "%si32 %d", comma(i), shuffle->picks[i]);
    PUT(p, ">");
}

static void print_own_form(Printer *p, const IrValue *value)
{
    switch (value->op) {
    case IR_ALLOCA:
        PUT(p, "[%" PRIu64 " x i8], align %u", value->slot.size, value->slot.align);
        break;
    case IR_PTRADD:
        PUT(p, "i8, ");
        print_operands(p, value);
        break;
    case IR_LOAD:
        PUT(p, "%s, ", type_name(p, value->type));
        print_operands(p, value);
        PUT(p, ", align 1");
        break;
    case IR_STORE:
        print_typed(p, "", value->operands[1]);
        print_typed(p, ", ", value->operands[0]);
        PUT(p, ", align 1");
        break;
    case IR_CALL:
        print_call(p, value);
        break;
    case IR_PHI:
        print_phi(p, value);
        break;
    case IR_SWITCH:
        print_switch(p, value);
        break;
    default:
        print_operands(p, value);
        for (uint32_t i = 0; i < value->block_count; i++)
            print_label(p, value->operand_count ? ", label %" : "label %", value->blocks[i]);
        if (value->op == IR_SHUFFLE)
            print_picks(p, value);
        if (value->op == IR_RET && value->operand_count == 0)
            PUT(p, "void");
    }
}

static void print_arithmetic(Printer *p, const IrValue *value)
{
    IrForm form = ir_ops[value->op].form;
    if (form == IR_FORM_COMPARE) {
        const char *predicate = ir_predicate_spelling(value->op, value->predicate);
        PUT(p, "%s ", predicate ? predicate : "?");
    }
    print_typed(p, "", value->operands[0]);
    if (form == IR_FORM_CAST) {
        PUT(p, " to %s", type_name(p, value->type));
    } else if (value->operand_count > 1) {
        PUT(p, ", ");
        print_value(p, value->operands[1]);
    }
}

/* A flag is left out where it means nothing, as LLVM would refuse it. */
static void print_flags(Printer *p, const IrValue *value)
{
    IrOp op = value->op;
    if (value->flags & IR_NSW && (op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_SHL)) {
        PUT(p, " nsw");
        p->has_nsw = true;
    }
    if (value->flags & IR_VOLATILE && (op == IR_LOAD || op == IR_STORE))
        PUT(p, " volatile");
    if (ir_ops[op].form == IR_FORM_FLOAT)
        PUT(p, "%s%s", value->flags & IR_REASSOC ? " reassoc" : "",
            value->flags & (IR_CONTRACT | IR_FUSE) ? " contract" : "");
    PUT(p, "%s%s", value->flags & IR_RECIPROCAL ? " arcp" : "",
        value->flags & IR_APPROXIMATE ? " afn" : "");
}

static void print_instruction(Printer *p, const IrValue *value)
{
    IrForm form = ir_ops[value->op].form;
    PUT(p, "  ");
    if (value->type != IR_VOID)
        PUT(p, "%%%u = ", p->value_numbers[value->id]);
    PUT(p, "%s", is_intrinsic(value->op) ? "call" : ir_ops[value->op].spelling);
    print_flags(p, value);
    if (value->op != IR_UNREACHABLE)
        PUT(p, " ");
    if (is_intrinsic(value->op))
        print_intrinsic(p, value);
    else if (form == IR_FORM_OWN || form == IR_FORM_SELECT)
        print_own_form(p, value);
    else
        print_arithmetic(p, value);
    PUT(p, "\n");
}

static void number_function(Printer *p, const IrFunction *function)
{
    p->value_numbers = ARENA_ARRAY(p->arena, uint32_t, function->value_count);
    p->block_numbers = ARENA_ARRAY(p->arena, uint32_t, function->block_count);
    uint32_t values = 0, blocks = 0;
    for (; values < function->signature.params.count; values++)
        p->value_numbers[function->params[values]->id] = values;
    IR_FOR_BLOCKS (block, function) {
        p->block_numbers[block->id] = blocks++;
        IR_FOR_VALUES (value, block)
            if (value->type != IR_VOID)
                p->value_numbers[value->id] = values++;
        for (uint32_t i = 0; block->last && i < block->last->block_count; i++)
            ++*edge_count(p, block, block->last->blocks[i]);
    }
}

static void print_heading(Printer *p, const IrFunction *function)
{
    PUT(p, !function->first ? "declare " : function->exported ? "define " : "define internal ");
    print_result(p, &function->signature.result);
    print_symbol(p, function->name);
    PUT(p, "(");
    for (uint32_t i = 0; i < function->signature.params.count; i++) {
        print_param(p, i, &function->signature.params.items[i]);
        if (function->first)
            PUT(p, " %%%u", i);
    }
    if (function->signature.is_variadic)
        PUT(p, "%s...", comma(function->signature.params.count));
    PUT(p, ")%s%s%s", function->always_inline ? " alwaysinline" : "",
        function->never_inline ? " noinline" : "", function->pure ? " memory(none)" : "");
}

void print_function(Printer *p, const IrFunction *function)
{
    number_function(p, function);
    print_heading(p, function);
    PUT(p, function->first ? " {\n" : "\n");
    IR_FOR_BLOCKS (block, function) {
        print_label(p, "", block);
        PUT(p, ":\n");
        IR_FOR_VALUES (value, block)
            print_instruction(p, value);
    }
    PUT(p, function->first ? "}\n\n" : "\n");
}

void print_intrinsic_declarations(Printer *p)
{
    VEC_FOR (value, &p->intrinsics)
        declare_intrinsic(p, *value);
}
