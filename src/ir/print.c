/* Prints the IR. Values and blocks are numbered afresh, so equal code gives equal text. */
#include "ir/spelling.h"
#include "ir/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *out;
    Arena *arena;
    uint32_t *value_numbers, *block_numbers; /* by id, in the current function */
    Map edge_counts;                         /* by a pair of blocks */
    VEC(const IrValue *) intrinsics;         /* the first call of each */
    VEC(const IrShape *) unions;
    Map intrinsic_names, union_names;
} Printer;

static void put(Printer *p, const char *format, ...) PRINTF_LIKE(2, 3);

static void put(Printer *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(p->out, format, arguments);
    va_end(arguments);
}

static const char *comma(uint64_t index)
{
    return index ? ", " : "";
}

static const char *type_name(Printer *p, IrType type)
{
    return ir_type_spelling(p->arena, type);
}

static void print_string(Printer *p, const uint8_t *bytes, uint64_t size)
{
    put(p, "\"");
    for (uint64_t i = 0; i < size; i++) {
        bool plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\';
        put(p, plain ? "%c" : "\\%02X", bytes[i]);
    }
    put(p, "\"");
}

static void print_symbol(Printer *p, const char *name)
{
    size_t plain =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$");
    put(p, "@");
    if (plain && !name[plain] && !strchr("0123456789", name[0]))
        put(p, "%s", name);
    else
        print_string(p, (const uint8_t *)name, strlen(name));
}

static void print_integer(Printer *p, IrSigned value)
{
    char digits[sizeof "170141183460469231731687303715884105728"] = {0};
    char *first = digits + sizeof digits - 1;
    IrBits rest = value < 0 ? -(IrBits)value : (IrBits)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    put(p, "%s%s", value < 0 ? "-" : "", first);
}

/* LLVM writes a float as the double of the same value: in decimal only if that is exact. */
static void print_float(Printer *p, IrType type, uint64_t bits)
{
    double value = ir_float_value(type, bits);
    const char *decimal = arena_format(p->arena, "%e", value);
    if (isfinite(value) && strtod(decimal, NULL) == value) {
        put(p, "%s", decimal);
        return;
    }
    if (type == IR_F32) /* Converting a NaN could change its payload. */
        bits = isnan(value) ? bits >> 31 << 63 | UINT64_C(0x7ff) << 52 | (bits & 0x7fffff) << 29
                            : (uint64_t)ir_float_bits(IR_F64, value);
    put(p, "0x%016" PRIX64, bits);
}

static void print_scalar(Printer *p, IrType type, IrBits bits)
{
    if (type == IR_I1)
        put(p, bits ? "true" : "false");
    else if (ir_is_int(type))
        print_integer(p, ir_sign_extend(type, bits));
    else if (type == IR_F16)
        put(p, "0xH%04X", (unsigned)bits);
    else if (ir_is_float(type))
        print_float(p, type, (uint64_t)bits);
    else if (bits)
        put(p, "inttoptr (i64 %" PRId64 " to ptr)", (int64_t)bits);
    else
        put(p, "null");
}

static void print_vector(Printer *p, const IrValue *constant)
{
    if (ir_is_const(constant, 0)) {
        put(p, "zeroinitializer");
        return;
    }
    IrType element = ir_element(constant->type);
    bool splat = ir_is_const(constant, constant->lanes[0]);
    put(p, splat ? "splat (" : "<");
    for (unsigned i = 0; i < (splat ? 1 : ir_lanes(constant->type)); i++) {
        put(p, "%s%s ", comma(i), type_name(p, element));
        print_scalar(p, element, constant->lanes[i]);
    }
    put(p, splat ? ")" : ">");
}

static void print_value(Printer *p, const IrValue *value)
{
    if (value->op == IR_CONST && ir_is_vector(value->type))
        print_vector(p, value);
    else if (value->op == IR_CONST)
        print_scalar(p, value->type, value->bits);
    else if (value->op == IR_UNDEF)
        put(p, "undef");
    else if (value->op == IR_GLOBAL)
        print_symbol(p, value->global->name);
    else if (value->op == IR_FUNCTION)
        print_symbol(p, value->function->name);
    else
        put(p, "%%%u", p->value_numbers[value->id]);
}

static void print_typed(Printer *p, const char *before, const IrValue *value)
{
    put(p, "%s%s ", before, type_name(p, value->type));
    print_value(p, value);
}

static void print_operands(Printer *p, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        print_typed(p, comma(i), value->operands[i]);
}

static void print_label(Printer *p, const char *before, const IrBlock *block)
{
    put(p, "%sb%u%s", before, p->block_numbers[block->id], block->cold ? IR_COLD_SUFFIX : "");
}

static const char *shape_name(Printer *p, const IrShape *shape);

static const char *member_names(Printer *p, const IrShape *shape)
{
    const char *list = "";
    for (uint32_t i = 0; i < shape->members.count; i++)
        list = arena_format(p->arena, "%s%s%s", list, comma(i),
                            shape_name(p, shape->members.items[i]));
    return arena_format(p->arena, "{ %s }", list);
}

/* Unions with the same members share a name. */
static const char *union_name(Printer *p, const IrShape *shape)
{
    const char *members = member_names(p, shape);
    void **name = map_slot(p->arena, &p->union_names, members, strlen(members));
    if (!*name) {
        *name = arena_format(p->arena, "%%" IR_UNION_PREFIX "%u", p->unions.count);
        VEC_PUSH(p->arena, &p->unions, shape);
    }
    return *name;
}

static const char *shape_name(Printer *p, const IrShape *shape)
{
    switch (shape->kind) {
    case IR_SHAPE_SCALAR:
        return type_name(p, shape->scalar);
    case IR_SHAPE_ARRAY:
        return arena_format(p->arena, "[%" PRIu64 " x %s]", shape->length,
                            shape_name(p, shape->members.items[0]));
    case IR_SHAPE_STRUCT:
        return member_names(p, shape);
    default:
        return union_name(p, shape);
    }
}

static void print_result(Printer *p, const IrParam *result)
{
    put(p, "%s%s ", result->sign_extend ? "signext " : "", type_name(p, result->type));
}

static void print_param(Printer *p, uint32_t index, const IrParam *param)
{
    put(p, "%s%s%s%s", comma(index), type_name(p, param->type),
        param->sign_extend ? " signext" : "", param->noalias ? " noalias" : "");
    if (param->dereferenceable)
        put(p, " dereferenceable(%" PRIu64 ")", param->dereferenceable);
    if (param->shape)
        put(p, " %s(%s) align %u", param->is_result ? "sret" : "byval", shape_name(p, param->shape),
            param->shape->align);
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
    if (strncmp(name, "llvm.", strlen("llvm.")) != 0)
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
    put(p, "%s @%s(", type_name(p, value->type), name);
    print_operands(p, value);
    if (has_flag_argument(value->op))
        put(p, ", i1 %s", value->flags & IR_VOLATILE ? "true" : "false");
    put(p, ")");
}

static void declare_intrinsic(Printer *p, const IrValue *value)
{
    put(p, "declare %s @%s(", type_name(p, value->type), intrinsic_name(p, value));
    for (uint32_t i = 0; i < value->operand_count; i++)
        put(p, "%s%s", comma(i), type_name(p, value->operands[i]->type));
    put(p, "%s)\n", has_flag_argument(value->op) ? ", i1" : "");
}

static void print_call(Printer *p, const IrValue *call)
{
    print_result(p, &call->signature->result);
    print_value(p, call->operands[0]);
    put(p, "(");
    for (uint32_t i = 0; i < call->signature->params.count; i++) {
        print_param(p, i, &call->signature->params.items[i]);
        put(p, " ");
        print_value(p, call->operands[1 + i]);
    }
    put(p, ")");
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
    put(p, "%s ", type_name(p, phi->type));
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        uint32_t edges = *edge_count(p, phi->blocks[i], phi->block);
        for (uint32_t edge = 0; edge == 0 || edge < edges; edge++) {
            put(p, "%s[ ", comma(i + edge));
            print_value(p, phi->operands[i]);
            print_label(p, ", %", phi->blocks[i]);
            put(p, " ]");
        }
    }
}

static void print_switch(Printer *p, const IrValue *value)
{
    print_typed(p, "", value->operands[0]);
    print_label(p, ", label %", value->blocks[0]);
    put(p, " [");
    for (uint32_t i = 1; i < value->operand_count; i++) {
        print_typed(p, "\n    ", value->operands[i]);
        print_label(p, ", label %", value->blocks[i]);
    }
    put(p, "\n  ]");
}

static void print_picks(Printer *p, const IrValue *shuffle)
{
    put(p, ", <%u x i32> <", ir_lanes(shuffle->type));
    for (unsigned i = 0; i < ir_lanes(shuffle->type); i++)
        put(p, shuffle->picks[i] < 0 ? "%si32 undef" : "%si32 %d", comma(i), shuffle->picks[i]);
    put(p, ">");
}

static void print_own_form(Printer *p, const IrValue *value)
{
    switch (value->op) {
    case IR_ALLOCA:
        put(p, "[%" PRIu64 " x i8], align %u", value->slot.size, value->slot.align);
        break;
    case IR_PTRADD:
        put(p, "i8, ");
        print_operands(p, value);
        break;
    case IR_LOAD:
        put(p, "%s, ", type_name(p, value->type));
        print_operands(p, value);
        put(p, ", align 1");
        break;
    case IR_STORE:
        print_typed(p, "", value->operands[1]);
        print_typed(p, ", ", value->operands[0]);
        put(p, ", align 1");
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
            put(p, "void");
    }
}

static void print_arithmetic(Printer *p, const IrValue *value)
{
    IrForm form = ir_ops[value->op].form;
    if (form == IR_FORM_COMPARE) {
        const char *predicate = ir_predicate_spelling(value->op, value->predicate);
        put(p, "%s ", predicate ? predicate : "?");
    }
    print_typed(p, "", value->operands[0]);
    if (form == IR_FORM_CAST) {
        put(p, " to %s", type_name(p, value->type));
    } else if (value->operand_count > 1) {
        put(p, ", ");
        print_value(p, value->operands[1]);
    }
}

/* A flag is left out where it means nothing, as LLVM would refuse it. */
static void print_flags(Printer *p, const IrValue *value)
{
    IrOp op = value->op;
    if (value->flags & IR_NSW && (op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_SHL))
        put(p, " nsw");
    if (value->flags & IR_VOLATILE && (op == IR_LOAD || op == IR_STORE))
        put(p, " volatile");
    if (ir_ops[op].form == IR_FORM_FLOAT)
        put(p, "%s%s", value->flags & IR_REASSOC ? " reassoc" : "",
            value->flags & IR_CONTRACT ? " contract" : "");
}

static void print_instruction(Printer *p, const IrValue *value)
{
    IrForm form = ir_ops[value->op].form;
    put(p, "  ");
    if (value->type != IR_VOID)
        put(p, "%%%u = ", p->value_numbers[value->id]);
    put(p, "%s", is_intrinsic(value->op) ? "call" : ir_ops[value->op].spelling);
    print_flags(p, value);
    if (value->op != IR_UNREACHABLE)
        put(p, " ");
    if (is_intrinsic(value->op))
        print_intrinsic(p, value);
    else if (form == IR_FORM_OWN || form == IR_FORM_SELECT)
        print_own_form(p, value);
    else
        print_arithmetic(p, value);
    put(p, "\n");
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
    put(p, !function->first ? "declare " : function->exported ? "define " : "define internal ");
    print_result(p, &function->signature.result);
    print_symbol(p, function->name);
    put(p, "(");
    for (uint32_t i = 0; i < function->signature.params.count; i++) {
        print_param(p, i, &function->signature.params.items[i]);
        if (function->first)
            put(p, " %%%u", i);
    }
    put(p, ")%s%s%s", function->always_inline ? " alwaysinline" : "",
        function->never_inline ? " noinline" : "", function->pure ? " memory(none)" : "");
}

static void print_function(Printer *p, const IrFunction *function)
{
    number_function(p, function);
    print_heading(p, function);
    put(p, function->first ? " {\n" : "\n");
    IR_FOR_BLOCKS (block, function) {
        print_label(p, "", block);
        put(p, ":\n");
        IR_FOR_VALUES (value, block)
            print_instruction(p, value);
    }
    put(p, function->first ? "}\n\n" : "\n");
}

static void print_bytes(Printer *p, const IrGlobal *global, uint64_t from, uint64_t to, bool data)
{
    put(p, "[%" PRIu64 " x i8]", to - from);
    if (!data)
        return;
    put(p, global->bytes ? " c" : " zeroinitializer");
    if (global->bytes)
        print_string(p, global->bytes + from, to - from);
}

static void print_relocation(Printer *p, const IrRelocation *relocation)
{
    put(p, relocation->addend ? " getelementptr (i8, ptr " : " ");
    print_symbol(p, relocation->global ? relocation->global->name : relocation->function->name);
    if (relocation->addend)
        put(p, ", i64 %" PRId64 ")", relocation->addend);
}

/* A packed struct of the pointers and the bytes between them: its type, or its `data`. */
static void print_pieces(Printer *p, const IrGlobal *global, bool data)
{
    uint64_t offset = 0;
    put(p, "<{ ");
    VEC_FOR (relocation, &global->relocations) {
        if (relocation->offset > offset) {
            put(p, "%s", comma(offset));
            print_bytes(p, global, offset, relocation->offset, data);
        }
        put(p, "%sptr", comma(relocation->offset));
        if (data)
            print_relocation(p, relocation);
        offset = relocation->offset + ir_size(IR_PTR);
    }
    if (offset < global->size) {
        put(p, ", ");
        print_bytes(p, global, offset, global->size, data);
    }
    put(p, " }>");
}

static void print_global(Printer *p, const IrGlobal *global)
{
    const char *linkage = global->external ? "external " : global->exported ? "" : "internal ";
    print_symbol(p, global->name);
    put(p, " = %s%s ", linkage, global->constant ? "constant" : "global");
    if (global->relocations.count) {
        print_pieces(p, global, false);
        put(p, " ");
        print_pieces(p, global, true);
    } else {
        print_bytes(p, global, 0, global->size, !global->external);
    }
    put(p, ", align %u\n", global->align);
}

static void name_unions(Printer *p, const IrSignature *signature)
{
    VEC_FOR (param, &signature->params)
        if (param->shape)
            shape_name(p, param->shape);
}

/* Each is defined before it is used. */
static void print_unions(Printer *p, const IrModule *module)
{
    VEC_FOR (function, &module->functions) {
        name_unions(p, &(*function)->signature);
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                if (value->op == IR_CALL)
                    name_unions(p, value->signature);
    }
    VEC_FOR (shape, &p->unions)
        put(p, "%s = type %s\n", union_name(p, *shape), member_names(p, *shape));
}

void ir_print(FILE *out, const IrModule *module)
{
    Printer p = {.out = out, .arena = module->scratch};
    print_unions(&p, module);
    VEC_FOR (global, &module->globals)
        print_global(&p, *global);
    if (p.unions.count || module->globals.count)
        put(&p, "\n");
    VEC_FOR (function, &module->functions)
        print_function(&p, *function);
    VEC_FOR (value, &p.intrinsics)
        declare_intrinsic(&p, *value);
}
