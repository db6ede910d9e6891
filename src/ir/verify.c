#include "ir/verify.h"

#include "ir/dominators.h"
#include "ir/spelling.h"

typedef struct {
    Arena *arena;
    const char *after;
    IrFunction *function;
    IrDominators tree;
    const IrValue **placed;  /* by value id: the instruction that stands in a block */
    uint32_t *positions;     /* by value id: its place in its block */
    const IrBlock **blocks;  /* by block id: those of the function */
    const IrValue **awaited; /* by block id: the phi that still needs an operand from it */
} Verifier;

static _Noreturn void fail(const Verifier *v, Loc loc, const char *fault)
{
    loc = loc.file ? loc : v->function->loc;
    if (v->after)
        diag_fail(v->arena->diag, loc, "internal error: invalid IR in '%s' after %s: %s",
                  v->function->name, v->after, fault);
    diag_fail(v->arena->diag, loc, "invalid IR in '%s': %s", v->function->name, fault);
}

static void require(const Verifier *v, const IrValue *value, bool holds, const char *fault)
{
    if (!holds)
        fail(v, value->loc, arena_format(v->arena, "'%s' %s", ir_ops[value->op].spelling, fault));
}

/* Lanes are at most 64 bits wide, as those of a constant are. */
static bool is_value_type(IrType type)
{
    IrType element = ir_element(type);
    return element != IR_VOID && !(ir_is_vector(type) && ir_bits(element) > 64);
}

static bool is_memory_type(IrType type)
{
    return type != IR_VOID && ir_element(type) != IR_I1;
}

static bool bitcast_fits(IrType to, IrType from)
{
    if (to == IR_I1 || from == IR_I1)
        return to == from;
    if (ir_size(to) == 1 && to != IR_I8 && from != IR_I8)
        return to == from;
    return ir_size(to) == ir_size(from) &&
           (ir_element(to) == IR_PTR) == (ir_element(from) == IR_PTR);
}

static bool cast_fits(IrOp op, IrType to, IrType from)
{
    if (op == IR_BITCAST)
        return bitcast_fits(to, from);
    if (ir_lanes(to) != ir_lanes(from))
        return false;
    switch (op) {
    case IR_TRUNC:
        return ir_is_int(to) && ir_is_int(from) && ir_bits(to) < ir_bits(from);
    case IR_ZEXT:
    case IR_SEXT:
        return cast_fits(IR_TRUNC, from, to);
    case IR_FPTRUNC:
        return ir_is_float(to) && ir_is_float(from) && ir_bits(to) < ir_bits(from);
    case IR_FPEXT:
        return cast_fits(IR_FPTRUNC, from, to);
    case IR_FPTOSI:
    case IR_FPTOUI:
        return ir_is_int(to) && ir_is_float(from);
    case IR_SITOFP:
    case IR_UITOFP:
        return ir_is_float(to) && ir_is_int(from);
    case IR_PTRTOINT:
        return ir_element(to) == IR_I64 && ir_element(from) == IR_PTR;
    default:
        return cast_fits(IR_PTRTOINT, from, to);
    }
}

static bool group_fits(IrOp op, IrType to, IrType from)
{
    if (op == IR_LOOKUP || op == IR_PERMUTE)
        return to == from && (op == IR_PERMUTE ? ir_is_int(to)
                                               : ir_element(to) == IR_I8 && ir_lanes(to) % 16 == 0);
    if (op == IR_SDOT2 || op == IR_UDOT2)
        return ir_element(to) == IR_I64 && ir_element(from) == IR_I32 &&
               ir_size(to) == ir_size(from);
    IrType result = op == IR_SAD ? IR_I64 : op == IR_DOT2_BYTES ? IR_I16 : IR_I32;
    return ir_element(to) == result && ir_element(from) == (op == IR_DOT2 ? IR_I16 : IR_I8) &&
           ir_size(to) == ir_size(from);
}

/* Whether the operands from `first` on all have `type`. */
static bool operands_are(const IrValue *value, uint32_t first, IrType type)
{
    for (uint32_t i = first; i < value->operand_count; i++)
        if (value->operands[i]->type != type)
            return false;
    return true;
}

static bool call_fits(const IrValue *call)
{
    const IrSignature *signature = call->signature;
    if (call->operand_count != 1 + signature->params.count || call->operands[0]->type != IR_PTR)
        return false;
    for (uint32_t i = 0; i < signature->params.count; i++)
        if (call->operands[1 + i]->type != signature->params.items[i].type)
            return false;
    return call->type == signature->result.type;
}

static bool is_lane_of(const IrValue *lane, IrType type)
{
    return ir_is_vector(type) && lane->op == IR_CONST && lane->type == IR_I32 &&
           lane->bits < ir_lanes(type);
}

static bool picks_fit(const IrValue *shuffle)
{
    int limit = 2 * (int)ir_lanes(shuffle->operands[0]->type);
    for (unsigned i = 0; i < ir_lanes(shuffle->type); i++)
        if (shuffle->picks[i] < -1 || shuffle->picks[i] >= limit)
            return false;
    return true;
}

/* `in` has the types of the first three operands. */
static bool own_form_fits(const IrValue *value, const IrType *in)
{
    IrType type = value->type;
    switch (value->op) {
    case IR_ALLOCA:
        return type == IR_PTR;
    case IR_PTRADD:
        return type == IR_PTR && in[0] == IR_PTR && in[1] == IR_I64;
    case IR_LOAD:
        return in[0] == IR_PTR && is_memory_type(type);
    case IR_LOAD_IF:
        return in[0] == IR_PTR && is_memory_type(type) && in[1] == ir_with_element(type, IR_I1);
    case IR_STORE:
        return !type && in[0] == IR_PTR && is_memory_type(in[1]);
    case IR_STORE_IF:
        return !type && in[0] == IR_PTR && is_memory_type(in[1]) &&
               in[2] == ir_with_element(in[1], IR_I1);
    case IR_MEMMOVE:
        return !type && in[0] == IR_PTR && in[1] == IR_PTR && in[2] == IR_I64;
    case IR_MEMSET:
        return !type && in[0] == IR_PTR && in[1] == IR_I8 && in[2] == IR_I64;
    case IR_CALL:
        return call_fits(value);
    case IR_PHI:
        return type && operands_are(value, 0, type);
    case IR_SPLAT:
        return ir_is_vector(type) && in[0] == ir_element(type);
    case IR_EXTRACT:
        return type == ir_element(in[0]) && is_lane_of(value->operands[1], in[0]);
    case IR_INSERT:
        return type == in[0] && in[1] == ir_element(type) && is_lane_of(value->operands[2], type);
    case IR_SHUFFLE:
        return in[0] == in[1] && ir_element(type) == ir_element(in[0]) && picks_fit(value);
    case IR_COMPRESS:
        return type == in[0] && ir_is_vector(type) && ir_lanes(type) <= 64 && !ir_is_mask(type) &&
               in[1] == IR_I64;
    case IR_LEAST:
        return ir_is_vector(in[0]) && ir_is_int(type) && type == ir_element(in[0]);
    case IR_MACHINE:
        return value->machine != NULL;
    case IR_CONDBR:
        return !type && in[0] == IR_I1;
    case IR_SWITCH:
        return !type && ir_is_int(in[0]) && !ir_is_vector(in[0]) && operands_are(value, 0, in[0]);
    case IR_RET:
        return !type && value->operand_count <= 1 &&
               in[0] == value->block->function->signature.result.type;
    default:
        return !type;
    }
}

static bool long_form_fits(const IrValue *value, IrType from)
{
    IrType type = value->type, other = type == IR_LONG_DOUBLE ? from : type;
    if (value->op == IR_LONG_CONVERT || value->op == IR_LONG_UNSIGNED)
        return (type == IR_LONG_DOUBLE || from == IR_LONG_DOUBLE) && !ir_is_vector(other) &&
               (ir_is_int(other) || (ir_is_float(other) && other != IR_F16));
    bool compares =
        value->op == IR_LONG_LESS || value->op == IR_LONG_AT_MOST || value->op == IR_LONG_EQUAL;
    return type == (compares ? IR_I1 : IR_LONG_DOUBLE) && operands_are(value, 0, IR_LONG_DOUBLE);
}

static bool types_fit(const IrValue *value)
{
    IrType type = value->type, in[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (!is_value_type(value->operands[i]->type))
            return false;
        if (i < COUNT_OF(in))
            in[i] = value->operands[i]->type;
    }
    if (type != IR_VOID && !is_value_type(type))
        return false;
    switch (ir_ops[value->op].form) {
    case IR_FORM_LEAF:
        return false;
    case IR_FORM_INT:
        return ir_is_int(type) && operands_are(value, 0, type) &&
               (value->op != IR_BSWAP || ir_bits(type) >= 8);
    case IR_FORM_FLOAT:
        return ir_is_float(type) && ir_element(type) != IR_F16 && operands_are(value, 0, type);
    case IR_FORM_COMPARE:
        return in[0] == in[1] && in[0] != IR_LONG_DOUBLE &&
               ir_is_float(in[0]) == (value->op == IR_FCMP) &&
               type == ir_with_element(in[0], IR_I1);
    case IR_FORM_SELECT:
        return in[0] == ir_with_element(type, IR_I1) && operands_are(value, 1, type);
    case IR_FORM_CAST:
        return cast_fits(value->op, type, in[0]);
    case IR_FORM_GROUPED:
        return in[0] == in[1] && group_fits(value->op, type, in[0]);
    case IR_FORM_LONG:
        return long_form_fits(value, in[0]);
    default:
        return own_form_fits(value, in);
    }
}

static void verify_types(const Verifier *v, const IrValue *value)
{
    enum { MOST_SHOWN = 8 };
    if (types_fit(value))
        return;
    const char *list = "";
    for (uint32_t i = 0; i < value->operand_count && i < MOST_SHOWN; i++)
        list = arena_format(v->arena, "%s%s%s", list, i ? ", " : "",
                            ir_type_spelling(v->arena, value->operands[i]->type));
    require(v, value, false,
            arena_format(v->arena, "cannot give %s from these operands: (%s)",
                         ir_type_spelling(v->arena, value->type), list));
}

static uint32_t expected_block_count(const IrValue *value)
{
    if (value->op == IR_PHI || value->op == IR_SWITCH)
        return value->operand_count;
    return value->op == IR_CONDBR ? 2 : value->op == IR_BR;
}

/* What the other checks, and the search for dominators, rely on. */
static void verify_structure(const Verifier *v, const IrBlock *block, const IrValue *value)
{
    const IrOpInfo *info = &ir_ops[value->op];
    require(v, value, value->block == block, "is linked into another block");
    require(v, value, info->arity < 0 || (uint32_t)info->arity == value->operand_count,
            "has the wrong number of operands");
    require(v, value, value->block_count == expected_block_count(value),
            "has the wrong number of labels");
    require(v, value, !value->next || !(info->traits & IR_ENDS), "must end its block");
    require(v, value, value->next || info->traits & IR_ENDS, "cannot end a block");
    require(v, value, value->op != IR_PHI || !value->prev || value->prev->op == IR_PHI,
            "must come before other instructions");
    for (uint32_t i = 0; i < value->operand_count; i++)
        require(v, value, value->operands[i] != NULL, "lacks an operand");
    for (uint32_t i = 0; i < value->block_count; i++) {
        const IrBlock *named = value->blocks[i];
        require(v, value, named && named->function == v->function && v->blocks[named->id] == named,
                "names a block that is not in the function");
        require(v, value, value->op == IR_PHI || named != v->function->first,
                "cannot go to the entry block");
    }
}

static void verify_phi(const Verifier *v, const IrValue *phi)
{
    const char *fault = "must have one operand for each predecessor";
    require(v, phi, phi->block != v->function->first, "cannot be in the entry block");
    require(v, phi, phi->block_count == phi->block->preds.count, fault);
    VEC_FOR (pred, &phi->block->preds)
        v->awaited[(*pred)->id] = phi;
    for (uint32_t i = 0; i < phi->block_count; i++) {
        require(v, phi, v->awaited[phi->blocks[i]->id] == phi, fault);
        v->awaited[phi->blocks[i]->id] = NULL;
    }
}

static void verify_cases(const Verifier *v, const IrValue *value)
{
    Map seen = {0};
    for (uint32_t i = 1; i < value->operand_count; i++) {
        IrValue *label = value->operands[i];
        require(v, value, label->op == IR_CONST, "has a case that is not constant");
        void **slot = map_slot(v->arena, &seen, &label->bits, sizeof label->bits);
        require(v, value, !*slot, "has the same case twice");
        *slot = label;
    }
}

static void verify_alloca(const Verifier *v, const IrValue *value)
{
    unsigned align = value->slot.align;
    require(v, value, value->block == v->function->first, "must be in the entry block");
    require(v, value, align && !(align & (align - 1)), "needs a power of two as its alignment");
}

static bool is_own(const Verifier *v, const IrValue *operand)
{
    const IrFunction *function = v->function;
    if (operand->id >= function->value_count || operand->replacement)
        return false;
    if (operand->op == IR_PARAM)
        return operand->index < function->signature.params.count &&
               function->params[operand->index] == operand;
    return ir_ops[operand->op].form == IR_FORM_LEAF || v->placed[operand->id] == operand;
}

static void verify_use(const Verifier *v, const IrValue *user, uint32_t index)
{
    const IrValue *operand = user->operands[index];
    require(v, user, is_own(v, operand), "uses a value that is not in the function");
    const IrBlock *place = user->op == IR_PHI ? user->blocks[index] : user->block;
    if (!operand->block || !ir_is_reachable(&v->tree, place))
        return;
    bool defined = operand->block == place && user->op != IR_PHI
                       ? v->positions[operand->id] < v->positions[user->id]
                       : ir_dominates(&v->tree, operand->block, place);
    require(v, user, defined, "uses a value that is not defined on every path to it");
}

static void verify_value(const Verifier *v, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        verify_use(v, value, i);
    verify_types(v, value);
    if (ir_ops[value->op].form == IR_FORM_COMPARE)
        require(v, value, ir_predicate_spelling(value->op, value->predicate) != NULL,
                "has no such predicate");
    else if (value->op == IR_PHI)
        verify_phi(v, value);
    else if (value->op == IR_SWITCH)
        verify_cases(v, value);
    else if (value->op == IR_ALLOCA)
        verify_alloca(v, value);
}

static void verify_signature(const Verifier *v)
{
    const IrSignature *signature = &v->function->signature;
    VEC_FOR (param, &signature->params) {
        if (!is_value_type(param->type))
            fail(v, NO_LOC, "a parameter has a type that no value can have");
        if (param->shape && param->type != IR_PTR)
            fail(v, NO_LOC, "only a pointer can be 'byval' or 'sret'");
        if (param->is_result && (param != signature->params.items || signature->result.type))
            fail(v, NO_LOC, "'sret' is for the first parameter of a function that returns void");
    }
}

static void verify_body(Verifier *v)
{
    IrFunction *function = v->function;
    v->placed = ARENA_ARRAY(v->arena, const IrValue *, function->value_count);
    v->positions = ARENA_ARRAY(v->arena, uint32_t, function->value_count);
    v->blocks = ARENA_ARRAY(v->arena, const IrBlock *, function->block_count);
    v->awaited = ARENA_ARRAY(v->arena, const IrValue *, function->block_count);
    IR_FOR_BLOCKS (block, function)
        v->blocks[block->id] = block;
    uint32_t position = 0;
    IR_FOR_BLOCKS (block, function) {
        if (!block->first)
            fail(v, NO_LOC, "a block is empty");
        IR_FOR_VALUES (value, block) {
            verify_structure(v, block, value);
            v->placed[value->id] = value;
            v->positions[value->id] = position++;
        }
    }
    v->tree = ir_find_dominators(v->arena, function);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            verify_value(v, value);
}

void ir_verify_function(IrFunction *function, const char *after)
{
    Verifier v = {.arena = function->module->scratch, .after = after, .function = function};
    verify_signature(&v);
    if (function->first)
        verify_body(&v);
}

void ir_verify(IrModule *module, const char *after)
{
    VEC_FOR (function, &module->functions)
        ir_verify_function(*function, after);
}
