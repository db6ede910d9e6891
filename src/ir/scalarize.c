/* Each vector value becomes one scalar for each lane. Blocks are visited in reverse postorder, so
 * the lanes of every operand but a phi's are known by the time that they are needed.
 *
 * A vector in a signature becomes a struct that holds it, which C passes in the same register. */
#include "ir/scalarize.h"

#include "ir/build.h"
#include "ir/dominators.h"
#include "ir/spelling.h"

enum { MAX_OPERANDS = 3, MAX_LANES_MADE = 1 << 22 };

typedef struct {
    Arena *arena;
    IrBuilder b;
    IrValue ***lanes; /* by the id of a vector */
    IrValues phis;    /* the vector ones */
    size_t lanes_made;
} Scalarizer;

static IrValue *lane_of(Scalarizer *s, IrValue *value, unsigned lane)
{
    if (!ir_is_vector(value->type))
        return ir_resolve(value);
    if (value->op == IR_CONST)
        return ir_const(s->b.function, ir_element(value->type), value->lanes[lane]);
    if (value->op == IR_UNDEF)
        return ir_undef(s->b.function, ir_element(value->type));
    return s->lanes[value->id][lane];
}

static IrValue **new_lanes(Scalarizer *s, IrType type)
{
    return ARENA_ARRAY(s->arena, IrValue *, ir_lanes(type));
}

/* Passing vectors */

/* A mask has a byte for each lane. */
static IrType stored_type(IrType type)
{
    return ir_element(type) == IR_I1 ? IR_I8 : ir_element(type);
}

static IrValue *lane_address(Scalarizer *s, IrValue *pointer, IrType type, unsigned lane)
{
    return ir_offset(&s->b, ir_resolve(pointer), (int64_t)lane * ir_size(stored_type(type)));
}

static IrValue **load_lanes(Scalarizer *s, IrValue *pointer, IrType type)
{
    IrValue **lanes = new_lanes(s, type);
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        IrValue *stored = ir_load(&s->b, stored_type(type), lane_address(s, pointer, type, i));
        lanes[i] = ir_cast(&s->b, IR_TRUNC, ir_element(type), stored);
    }
    return lanes;
}

static void store_lanes(Scalarizer *s, IrValue *pointer, IrValue *vector)
{
    IrType type = vector->type;
    for (unsigned i = 0; i < ir_lanes(type); i++) {
        IrValue *stored = ir_cast(&s->b, IR_ZEXT, stored_type(type), lane_of(s, vector, i));
        ir_store(&s->b, lane_address(s, pointer, type, i), stored);
    }
}

static bool c_can_pass(IrType type)
{
    unsigned size = ir_size(type);
    return !ir_is_vector(type) ||
           (ir_element(type) != IR_I1 && size >= 8 && size <= 64 && !(size & (size - 1)));
}

static IrShape *new_shape(Arena *arena, IrShape shape, const IrShape *member)
{
    if (member)
        VEC_PUSH(arena, &shape.members, member);
    return arena_copy(arena, &shape, sizeof shape);
}

/* What C cannot pass goes as an array of its lanes. Both sides of such a call are ours. */
static IrParam in_memory(Arena *arena, IrType type, bool is_result)
{
    IrType unit = !c_can_pass(type) ? stored_type(type) : ir_size(type) == 8 ? IR_F64 : type;
    IrShape shape = {.scalar = unit, .size = ir_size(unit), .align = ir_size(unit)};
    IrShape *content = new_shape(arena, shape, NULL);
    shape = (IrShape){.kind = IR_SHAPE_ARRAY,
                      .length = c_can_pass(type) ? 1 : ir_lanes(type),
                      .align = shape.align};
    shape.size = shape.length * content->size;
    return (IrParam){
        .type = IR_PTR, .shape = new_shape(arena, shape, content), .is_result = is_result};
}

static IrSignature scalar_signature(Arena *arena, const IrSignature *old)
{
    IrSignature signature = {0};
    if (ir_is_vector(old->result.type))
        VEC_PUSH(arena, &signature.params, in_memory(arena, old->result.type, true));
    else
        signature.result = old->result;
    VEC_FOR (param, &old->params)
        VEC_PUSH(arena, &signature.params,
                 ir_is_vector(param->type) ? in_memory(arena, param->type, false) : *param);
    return signature;
}

static void check_passable(const IrFunction *function, IrType type)
{
    Arena *arena = function->module->scratch;
    if (!c_can_pass(type) && (function->exported || !function->first))
        diag_fail(arena->diag, function->loc,
                  "C has no way to pass %s to or from '%s'; pass a pointer instead",
                  ir_type_spelling(arena, type), function->name);
}

static void scalarize_heading(Scalarizer *s, IrFunction *function)
{
    Arena *arena = function->module->arena;
    IrSignature old = function->signature;
    IrValue **old_params = function->params;
    function->signature = scalar_signature(arena, &old);
    function->params = ARENA_ARRAY(arena, IrValue *, function->signature.params.count);
    uint32_t first = function->signature.params.count - old.params.count;
    for (uint32_t i = 0; i < function->signature.params.count; i++) {
        IrValue *param = i < first ? NULL : old_params[i - first];
        IrType type = param ? param->type : old.result.type;
        check_passable(function, type);
        if (param && !ir_is_vector(type)) {
            function->params[i] = param;
        } else {
            function->params[i] = ir_new_value(function, IR_PARAM, IR_PTR, 0);
            function->pure = false;
            if (param && function->first)
                s->lanes[param->id] = load_lanes(s, function->params[i], type);
        }
        function->params[i]->index = i;
    }
}

static IrValue *new_slot(Scalarizer *s, const IrParam *param)
{
    return ir_alloca(&s->b, param->shape->size, param->shape->align);
}

static IrValue **scalarize_call(Scalarizer *s, IrValue *call)
{
    Arena *arena = s->b.function->module->arena;
    IrSignature *signature = ARENA_NEW(arena, IrSignature);
    *signature = scalar_signature(arena, call->signature);
    IrValue **arguments = ARENA_ARRAY(s->arena, IrValue *, signature->params.count);
    uint32_t count = 0;
    if (ir_is_vector(call->type))
        arguments[count++] = new_slot(s, signature->params.items);
    for (uint32_t i = 1; i < call->operand_count; i++, count++) {
        arguments[count] = call->operands[i];
        if (ir_is_vector(call->operands[i]->type)) {
            arguments[count] = new_slot(s, &signature->params.items[count]);
            store_lanes(s, arguments[count], call->operands[i]);
        }
    }
    IrValue *result = ir_call(&s->b, signature, call->operands[0], arguments);
    return ir_is_vector(call->type) ? load_lanes(s, arguments[0], call->type)
                                    : arena_copy(s->arena, &result, sizeof result);
}

/* One lane of an instruction */

/* The same operation on one lane of each operand. For a memory access, the first is the address. */
static IrValue *same_on_lane(Scalarizer *s, const IrValue *value, IrType accessed, unsigned lane)
{
    IrValue *operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = i == 0 && accessed ? lane_address(s, value->operands[0], accessed, lane)
                                         : lane_of(s, value->operands[i], lane);
    IrValue *scalar =
        ir_emit(&s->b, value->op, ir_element(value->type), value->operand_count, operands);
    scalar->flags = value->flags;
    scalar->predicate = value->predicate;
    return scalar;
}

static IrValue *lane_bits(Scalarizer *s, IrValue *value, unsigned lane)
{
    return ir_cast(&s->b, IR_BITCAST, ir_int_type(ir_bits(value->type)), lane_of(s, value, lane));
}

/* The lowest lane has the lowest bits. */
static IrValue *bitcast_lane(Scalarizer *s, const IrValue *value, unsigned lane)
{
    IrBuilder *b = &s->b;
    IrValue *source = value->operands[0], *bits = NULL;
    unsigned from = ir_bits(source->type), to = ir_bits(value->type);
    if (from == to)
        return ir_cast(b, IR_BITCAST, ir_element(value->type), lane_of(s, source, lane));
    if (from > to) {
        bits =
            ir_binary_const(b, IR_LSHR, lane_bits(s, source, lane * to / from), lane * to % from);
        bits = ir_resize(b, ir_int_type(to), bits, false);
    }
    for (unsigned i = 0; i < to / from; i++) {
        IrValue *part =
            ir_resize(b, ir_int_type(to), lane_bits(s, source, lane * to / from + i), false);
        bits = bits ? ir_binary(b, IR_OR, bits, ir_binary_const(b, IR_SHL, part, i * from)) : part;
    }
    return ir_cast(b, IR_BITCAST, ir_element(value->type), bits);
}

static IrValue *shuffle_lane(Scalarizer *s, const IrValue *value, unsigned lane)
{
    if (value->picks[lane] < 0)
        return ir_undef(s->b.function, ir_element(value->type));
    unsigned pick = (unsigned)value->picks[lane], count = ir_lanes(value->operands[0]->type);
    return lane_of(s, value->operands[pick / count], pick % count);
}

static IrValue *least_lane(Scalarizer *s, IrValue *vector)
{
    IrValue *least = lane_of(s, vector, 0);
    for (unsigned i = 1; i < ir_lanes(vector->type); i++)
        least = ir_binary(&s->b, IR_UMIN, least, lane_of(s, vector, i));
    return least;
}

/* The last of the lanes that have `lane` set bits below them. */
static IrValue *compressed_lane(Scalarizer *s, IrValue *vector, IrValue *bits, unsigned lane)
{
    IrValue *result = lane_of(s, vector, lane), *wanted = ir_const(s->b.function, IR_I64, lane);
    for (unsigned i = lane + 1; i < ir_lanes(vector->type); i++) {
        IrValue *below = ir_binary_const(&s->b, IR_AND, bits, ((IrBits)1 << i) - 1);
        IrValue *is_next = ir_compare(&s->b, IR_EQ, ir_unary(&s->b, IR_CTPOP, below), wanted);
        result = ir_select(&s->b, is_next, lane_of(s, vector, i), result);
    }
    return result;
}

static IrValue *scalar_lane(Scalarizer *s, IrValue *value, unsigned lane)
{
    IrValue **operands = value->operands;
    switch (value->op) {
    case IR_SPLAT:
        return operands[0];
    case IR_EXTRACT:
        return lane_of(s, operands[0], (unsigned)operands[1]->bits);
    case IR_INSERT:
        return operands[2]->bits == lane ? operands[1] : lane_of(s, operands[0], lane);
    case IR_SHUFFLE:
        return shuffle_lane(s, value, lane);
    case IR_BITCAST:
        return bitcast_lane(s, value, lane);
    case IR_COMPRESS:
        return compressed_lane(s, operands[0], lane_of(s, operands[1], 0), lane);
    case IR_LEAST:
        return least_lane(s, operands[0]);
    case IR_PHI:
        return ir_emit(&s->b, IR_PHI, ir_element(value->type), 0, NULL);
    case IR_LOAD:
    case IR_LOAD_IF:
        return same_on_lane(s, value, value->type, lane);
    case IR_STORE:
    case IR_STORE_IF:
        return same_on_lane(s, value, operands[1]->type, lane);
    default:
        return same_on_lane(s, value, IR_VOID, lane);
    }
}

/* Whole functions */

static bool involves_vectors(const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_vector(value->operands[i]->type))
            return true;
    return ir_is_vector(value->type) || value->op == IR_SHUFFLE;
}

static IrValue **scalar_lanes(Scalarizer *s, IrValue *value)
{
    if (value->op == IR_CALL)
        return scalarize_call(s, value);
    if (value->op == IR_RET) {
        store_lanes(s, s->b.function->params[0], value->operands[0]);
        ir_ret(&s->b, NULL);
        return NULL;
    }
    IrType type = value->type == IR_VOID ? value->operands[1]->type : value->type;
    IrValue **lanes = new_lanes(s, type);
    for (unsigned i = 0; i < ir_lanes(type); i++)
        lanes[i] = scalar_lane(s, value, i);
    return lanes;
}

static void scalarize_value(Scalarizer *s, IrValue *value)
{
    if (value->op == IR_MACHINE || ir_ops[value->op].form == IR_FORM_GROUPED)
        diag_fail(
            s->arena->diag, value->loc,
            "'@%s' is an instruction that foldjit picks itself; it cannot be compiled from IR",
            ir_ops[value->op].spelling);
    if (!involves_vectors(value))
        return;
    s->b = ir_builder_before(value);
    IrValue **lanes = scalar_lanes(s, value);
    s->lanes_made += ir_lanes(
        value->type == IR_VOID ? value->operands[value->operand_count - 1]->type : value->type);
    if (s->lanes_made > MAX_LANES_MADE)
        diag_fail(s->arena->diag, value->loc,
                  "too much vector code: the limit is %d lanes in a function", MAX_LANES_MADE);
    s->lanes[value->id] = lanes;
    if (value->op == IR_PHI)
        VEC_PUSH(s->arena, &s->phis, value);
    if (lanes && !ir_is_vector(value->type))
        ir_replace(value, lanes[0]);
    else
        ir_remove(value);
}

static void fill_phi(Scalarizer *s, const IrValue *phi)
{
    for (unsigned lane = 0; lane < ir_lanes(phi->type); lane++)
        for (uint32_t i = 0; i < phi->operand_count; i++)
            ir_phi_add(s->lanes[phi->id][lane], lane_of(s, phi->operands[i], lane), phi->blocks[i]);
}

static void scalarize_function(Arena *arena, IrFunction *function)
{
    Scalarizer s = {.arena = arena, .lanes = ARENA_ARRAY(arena, IrValue **, function->value_count)};
    if (function->first)
        s.b = ir_builder_before(function->first->first);
    scalarize_heading(&s, function);
    if (!function->first)
        return;
    IrDominators tree = ir_find_dominators(arena, function);
    ir_remove_unreachable(function, &tree);
    VEC_FOR (block, &tree.order)
        IR_FOR_VALUES (value, *block)
            scalarize_value(&s, value);
    VEC_FOR (phi, &s.phis)
        fill_phi(&s, *phi);
    ir_apply_replacements(function);
}

void ir_scalarize(IrModule *module)
{
    VEC_FOR (function, &module->functions)
        scalarize_function(module->scratch, *function);
}
