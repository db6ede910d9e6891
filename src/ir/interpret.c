#include "ir/interpret.h"

#include "ir/evaluate.h"
#include "ir/libm.h"

#include <string.h>

struct IrInterpreter {
    IrModule *module;
    Map globals; /* their memory, by the address of the IrGlobal */
};

typedef struct {
    IrInterpreter *interpreter;
    Arena *arena;
    IrBits **lanes, **incoming; /* by value id; the second is for phis */
} Frame;

static void *as_pointer(IrBits bits)
{
    return (void *)(uintptr_t)bits;
}

static uint8_t *allocate(Arena *arena, uint64_t size, unsigned align)
{
    uint8_t *memory = arena_alloc(arena, size + align, 1);
    return memory + -(uintptr_t)memory % align;
}

static uintptr_t address_of(IrInterpreter *interpreter, const IrGlobal *global)
{
    if (global->external)
        diag_fail(interpreter->module->arena->diag, NO_LOC, "'%s' is not defined", global->name);
    return (uintptr_t)map_get(&interpreter->globals, &global, sizeof global);
}

IrInterpreter *ir_new_interpreter(IrModule *module)
{
    IrInterpreter *interpreter = ARENA_NEW(module->arena, IrInterpreter);
    interpreter->module = module;
    VEC_FOR (it, &module->globals) {
        uint8_t *memory = allocate(module->arena, (*it)->size, (*it)->align);
        if ((*it)->bytes)
            memcpy(memory, (*it)->bytes, (*it)->size);
        *map_slot(module->arena, &interpreter->globals, it, sizeof *it) = memory;
    }
    VEC_FOR (it, &module->globals)
        VEC_FOR (relocation, &(*it)->relocations) {
            uintptr_t address = relocation->global ? address_of(interpreter, relocation->global)
                                                   : (uintptr_t)relocation->function;
            address += (uintptr_t)relocation->addend;
            memcpy(as_pointer(address_of(interpreter, *it) + relocation->offset), &address,
                   sizeof address);
        }
    return interpreter;
}

/* Where a value's lanes are kept. A function's address is that of its IrFunction. */
static IrBits *lanes_of(Frame *frame, const IrValue *value)
{
    if (frame->lanes[value->id])
        return frame->lanes[value->id];
    IrBits *lanes = ARENA_ARRAY(frame->arena, IrBits, ir_lanes(value->type));
    for (unsigned i = 0; value->op == IR_CONST && i < ir_lanes(value->type); i++)
        lanes[i] = ir_const_lane(value, i);
    if (value->op == IR_GLOBAL)
        lanes[0] = address_of(frame->interpreter, value->global);
    else if (value->op == IR_FUNCTION)
        lanes[0] = (uintptr_t)value->function;
    return frame->lanes[value->id] = lanes;
}

static const IrBits *operand(Frame *frame, const IrValue *value, uint32_t index)
{
    return lanes_of(frame, value->operands[index]);
}

static void copy_lanes(IrBits *to, const IrBits *from, IrType type)
{
    memcpy(to, from, ir_lanes(type) * sizeof *to);
}

static void run_lane_wise(Frame *frame, const IrValue *value, IrBits *out)
{
    for (unsigned lane = 0; lane < ir_lanes(value->type); lane++) {
        IrBits in[3] = {0};
        for (uint32_t i = 0; i < value->operand_count; i++)
            in[i] = operand(frame, value, i)[lane];
        if (!ir_evaluate(value, in, &out[lane]))
            diag_fail(frame->arena->diag, value->loc, "the division traps");
    }
}

static void run_bitcast(const IrValue *value, const IrBits *in, IrBits *out)
{
    IrType source = value->operands[0]->type;
    unsigned to = ir_bits(value->type), from = ir_bits(source);
    unsigned step = to < from ? to : from;
    memset(out, 0, ir_lanes(value->type) * sizeof *out);
    for (unsigned bit = 0; bit / to < ir_lanes(value->type) && bit / from < ir_lanes(source);
         bit += step)
        out[bit / to] |= (in[bit / from] >> bit % from << bit % to) & ir_ones(value->type);
}

static IrSigned grouped_term(IrOp op, IrBits x, IrBits y)
{
    if (op == IR_SAD)
        return (IrSigned)(x > y ? x - y : y - x);
    IrType type = op == IR_SDOT4 ? IR_I8 : op == IR_DOT2 ? IR_I16 : IR_I32;
    if (op == IR_SDOT4 || op == IR_DOT2 || op == IR_SDOT2)
        return ir_sign_extend(type, x) * ir_sign_extend(type, y);
    if (op == IR_UDOT4 || op == IR_UDOT2)
        return (IrSigned)(x * y);
    return (IrSigned)x * ir_sign_extend(IR_I8, y);
}

static void run_grouped(Frame *frame, const IrValue *value, IrBits *out)
{
    const IrBits *x = operand(frame, value, 0), *y = operand(frame, value, 1);
    unsigned group = ir_bits(value->type) / ir_bits(value->operands[0]->type);
    for (unsigned lane = 0; lane < ir_lanes(value->type); lane++) {
        IrSigned sum = 0;
        for (unsigned i = lane * group; i < (lane + 1) * group; i++)
            sum += grouped_term(value->op, x[i], y[i]);
        if (value->op == IR_DOT2_BYTES)
            sum = sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
        out[lane] = value->op == IR_LOOKUP    ? x[lane / 16 * 16 + y[lane] % 16]
                    : value->op == IR_PERMUTE ? x[y[lane] % ir_lanes(value->type)]
                                              : (IrBits)sum & ir_ones(value->type);
    }
}

/* Both supported architectures are little-endian, so a lane's bytes are the first of its IrBits. */
static void run_access(Frame *frame, const IrValue *value, IrBits *out)
{
    bool stores = value->type == IR_VOID, masked = ir_ops[value->op].arity > 1 + stores;
    IrType type = stores ? value->operands[1]->type : value->type;
    const IrBits *mask = masked ? operand(frame, value, value->operand_count - 1) : NULL;
    unsigned size = ir_size(ir_element(type));
    for (unsigned lane = 0; lane < ir_lanes(type); lane++) {
        void *at = as_pointer(*operand(frame, value, 0) + lane * size);
        if (!stores)
            out[lane] = 0;
        if (mask && !mask[lane])
            continue;
        if (stores)
            memcpy(at, &operand(frame, value, 1)[lane], size);
        else
            memcpy(&out[lane], at, size);
    }
}

static void run_fill_or_move(Frame *frame, const IrValue *value)
{
    void *to = as_pointer(*operand(frame, value, 0));
    IrBits source = *operand(frame, value, 1), size = *operand(frame, value, 2);
    if (size && value->op == IR_MEMSET)
        memset(to, (int)source, (size_t)size);
    else if (size)
        memmove(to, as_pointer(source), (size_t)size);
}

static IrBits moved_lane(Frame *frame, const IrValue *value, unsigned lane)
{
    const IrBits *x = operand(frame, value, 0);
    unsigned count = ir_lanes(value->operands[0]->type);
    switch (value->op) {
    case IR_SPLAT:
        return *x;
    case IR_EXTRACT:
        return x[*operand(frame, value, 1)];
    case IR_INSERT:
        return lane == *operand(frame, value, 2) ? *operand(frame, value, 1) : x[lane];
    case IR_SHUFFLE: {
        unsigned pick = (unsigned)value->picks[lane];
        return value->picks[lane] < 0 ? 0 : operand(frame, value, pick / count)[pick % count];
    }
    case IR_COMPRESS:
        for (unsigned i = 0, kept = 0; i < count; i++)
            if (*operand(frame, value, 1) >> i & 1 && kept++ == lane)
                return x[i];
        return 0;
    default: {
        IrBits least = x[0];
        for (unsigned i = 1; i < count; i++)
            least = x[i] < least ? x[i] : least;
        return least;
    }
    }
}

static bool is_math_function(const IrFunction *function)
{
    IrType type = function->signature.result.type;
    uint32_t count = function->signature.params.count;
    VEC_FOR (param, &function->signature.params)
        if (param->type != type)
            return false;
    return function->pure && (type == IR_F32 || type == IR_F64) && count >= 1 && count <= 2;
}

static IrBits call_library(Diag *diag, const IrFunction *function, const IrBits *arguments)
{
    IrBits result = 0;
    if (!is_math_function(function) ||
        !ir_libm_call(function->name, function->signature.result.type,
                      function->signature.params.count, arguments, &result))
        diag_fail(diag, function->loc, "'%s' cannot be interpreted", function->name);
    return result;
}

static IrBits run_call(Frame *frame, const IrValue *call)
{
    IrBits *arguments = ARENA_ARRAY(frame->arena, IrBits, call->operand_count);
    for (uint32_t i = 1; i < call->operand_count; i++)
        arguments[i - 1] = *operand(frame, call, i);
    return ir_interpret(frame->interpreter, as_pointer(*operand(frame, call, 0)), arguments);
}

static void run_instruction(Frame *frame, const IrValue *value)
{
    IrBits *out = lanes_of(frame, value);
    switch (value->op) {
    case IR_PHI:
        copy_lanes(out, frame->incoming[value->id], value->type);
        break;
    case IR_BITCAST:
        run_bitcast(value, operand(frame, value, 0), out);
        break;
    case IR_ALLOCA:
        *out = (uintptr_t)allocate(frame->arena, value->slot.size, value->slot.align);
        break;
    case IR_LOAD:
    case IR_LOAD_IF:
    case IR_STORE:
    case IR_STORE_IF:
        run_access(frame, value, out);
        break;
    case IR_MEMMOVE:
    case IR_MEMSET:
        run_fill_or_move(frame, value);
        break;
    case IR_CALL:
        *out = run_call(frame, value);
        break;
    case IR_SPLAT:
    case IR_EXTRACT:
    case IR_INSERT:
    case IR_SHUFFLE:
    case IR_COMPRESS:
    case IR_LEAST:
        for (unsigned lane = 0; lane < ir_lanes(value->type); lane++)
            out[lane] = moved_lane(frame, value, lane);
        break;
    case IR_MACHINE:
        diag_fail(frame->arena->diag, value->loc, "machine instructions cannot be interpreted");
    default:
        if (ir_ops[value->op].form == IR_FORM_GROUPED)
            run_grouped(frame, value, out);
        else
            run_lane_wise(frame, value, out);
    }
}

static const IrBlock *choose_target(Frame *frame, const IrValue *branch)
{
    if (branch->op == IR_UNREACHABLE)
        diag_fail(frame->arena->diag, branch->loc, "unreachable code was reached");
    if (branch->op == IR_CONDBR)
        return branch->blocks[!*operand(frame, branch, 0)];
    for (uint32_t i = 1; i < branch->operand_count; i++)
        if (*operand(frame, branch, 0) == branch->operands[i]->bits)
            return branch->blocks[i];
    return branch->blocks[0];
}

/* Every phi reads its operand before any of them changes. */
static void feed_phis(Frame *frame, const IrBlock *from, const IrBlock *to)
{
    IR_FOR_PHIS (phi, to) {
        if (!frame->incoming[phi->id])
            frame->incoming[phi->id] = ARENA_ARRAY(frame->arena, IrBits, ir_lanes(phi->type));
        copy_lanes(frame->incoming[phi->id], lanes_of(frame, ir_phi_value(phi, from)), phi->type);
    }
}

static void take_arguments(Frame *frame, const IrFunction *function, const IrBits *arguments)
{
    for (uint32_t i = 0; i < function->signature.params.count; i++) {
        const IrParam *param = &function->signature.params.items[i];
        IrBits bits = arguments[i] & ir_ones(param->type);
        if (param->shape && !param->is_result)
            bits = (uintptr_t)arena_copy(frame->arena, as_pointer(bits), param->shape->size);
        *lanes_of(frame, function->params[i]) = bits;
    }
}

IrBits ir_interpret(IrInterpreter *interpreter, const IrFunction *function, const IrBits *arguments)
{
    Arena *arena = interpreter->module->scratch;
    if (!function->first)
        return call_library(arena->diag, function, arguments);
    Frame frame = {interpreter, arena, ARENA_ARRAY(arena, IrBits *, function->value_count),
                   ARENA_ARRAY(arena, IrBits *, function->value_count)};
    take_arguments(&frame, function, arguments);
    for (const IrBlock *block = function->first;;) {
        const IrValue *value = block->first;
        for (; value->next; value = value->next)
            run_instruction(&frame, value);
        if (value->op == IR_RET)
            return value->operand_count ? *operand(&frame, value, 0) : 0;
        const IrBlock *next = choose_target(&frame, value);
        feed_phis(&frame, block, next);
        block = next;
    }
}
