/* Code takes as long as its busiest unit needs, or in a loop as its longest carried chain. Outside
 * one, the processor overlaps most of the critical path with the code around it. */
#include "plan/price.h"

#include "legalize/legalize.h"
#include "math/math.h"

#include <math.h>

enum { CELL_BYTES = 1024, BLOCK_BYTES = 16 };

typedef struct {
    CostClass cost;
    unsigned count;
} Work;

/* A rehearsal's inputs and outputs go through cells at an undefined address. Phis that are in
 * an array are as free. */
static bool is_cell(const Pricer *p, const IrValue *pointer)
{
    if (phi_group_at(p->phis, pointer))
        return true;
    while (pointer->op == IR_PTRADD)
        pointer = pointer->operands[0];
    return pointer->op == IR_UNDEF && pointer->type == IR_PTR;
}

static bool is_float_choice(const IrValue *select)
{
    const IrValue *test = select->operands[0];
    return test->op == IR_FCMP &&
           (test->operands[0] == select->operands[1] || test->operands[0] == select->operands[2]);
}

static Work float_work(const IrValue *value)
{
    switch (value->op) {
    case IR_FADD:
    case IR_FSUB:
        return (Work){CLASS_FLOAT_ADD, 1};
    case IR_FMUL:
    case IR_FMA:
        return (Work){CLASS_FLOAT_MULTIPLY, 1};
    case IR_FDIV:
    case IR_SQRT:
        return (Work){CLASS_DIVIDE, 1};
    case IR_FNEG:
    case IR_FABS:
        return (Work){CLASS_SIMPLE, 1};
    case IR_SELECT:
        return (Work){CLASS_FLOAT_PICK, is_float_choice(value) ? 1 : 2};
    case IR_FMIN:
    case IR_FMAX:
    case IR_COPYSIGN:
        return (Work){CLASS_FLOAT_PICK, 3};
    case IR_LESSER:
    case IR_GREATER:
        return (Work){CLASS_FLOAT_PICK, 1};
    default:
        return (Work){ir_is_libm(value->op) ? CLASS_CALL : CLASS_CONVERT, 1};
    }
}

static Work integer_work(const Target *target, const IrValue *value)
{
    const PriceTuning *tuning = &target->costs->price;
    const IrValue *x = value->operands[0];
    switch (value->op) {
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
        return (Work){CLASS_FREE, 0};
    case IR_ZEXT:
    case IR_SEXT:
        return (Work){CLASS_SCALAR, x->type == IR_I1 || (value->op == IR_SEXT && x->op != IR_LOAD)};
    case IR_CTPOP:
        return target_has(target, FEATURE_POPCNT) ? (Work){CLASS_SCALAR_MULTIPLY, 1}
                                                  : (Work){CLASS_SCALAR, tuning->bit_count};
    case IR_MUL:
        return (Work){CLASS_SCALAR_MULTIPLY, 1};
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
        return value->operands[1]->op == IR_CONST
                   ? (Work){CLASS_SCALAR_MULTIPLY, tuning->constant_divide}
                   : (Work){CLASS_SCALAR_DIVIDE, 1};
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
    case IR_ABS:
        return (Work){CLASS_SCALAR, 2};
    case IR_FCMP:
        return (Work){CLASS_FLOAT_PICK, 1};
    default:
        return (Work){ir_is_float(x->type) ? CLASS_TRANSFER : CLASS_SCALAR, 1};
    }
}

static Work lane_work(const IrValue *value)
{
    const IrValue *scalar = value->op == IR_EXTRACT ? value : value->operands[1];
    bool is_first = ir_is_const(value->operands[value->operand_count - 1], 0);
    if (ir_is_int(scalar->type) && scalar->op != IR_LOAD)
        return (Work){CLASS_TRANSFER, 1};
    return (Work){CLASS_SHUFFLE, value->op == IR_INSERT || !is_first};
}

/* The load unit itself broadcasts 4 bytes or more, and a half that it brings is only blended in. */
static Work machine_work(const Pricer *p, const IrValue *value)
{
    const Instruction *row = instruction_named(p->target, value->machine).row;
    bool broadcasts = row->op == ROLE_BROADCAST || row->op == IR_SPLAT;
    bool widens =
        row->op == IR_ZEXT || row->op == IR_SEXT || (broadcasts && ir_size(row->type) < 4);
    if (widens && value->operands[0]->type == IR_PTR && !is_cell(p, value->operands[0]) &&
        p->target->costs->classes[CLASS_WIDEN].cycles > 0)
        return (Work){CLASS_WIDEN, 1};
    if (!broadcasts && row->op != ROLE_JOIN)
        return (Work){row->cost, !instruction_only_loads(row)};
    const IrValue *source = value->operands[!broadcasts];
    if (source->type != IR_PTR || is_cell(p, source) || (broadcasts && ir_size(row->type) < 4))
        return (Work){row->cost, 1};
    return (Work){CLASS_SIMPLE, !broadcasts};
}

/* A sum that will take its product in, once the vectoriser is done. */
static bool will_fuse(const Pricer *p, const IrValue *value)
{
    if ((value->op != IR_FADD && value->op != IR_FSUB) || !(value->flags & IR_FUSE) || p->repeats)
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (value->operands[i]->op == IR_FMUL && value->operands[i]->flags & IR_FUSE)
            return instruction_find(p->target, IR_FMA, value->type, IR_VOID, 0) != NULL;
    return false;
}

/* An index times the size of an element is part of the access. */
static bool scales_index(const Pricer *p, const IrValue *value)
{
    if (value->op != IR_MUL || value->type != IR_I64 || p->repeats)
        return false;
    const IrValue *size = value->operands[1];
    return ir_is_const(size, 2) || ir_is_const(size, 4) || ir_is_const(size, 8);
}

static Work work_of(const Pricer *p, const IrValue *value)
{
    bool in_vector = ir_is_vector(value->type) || ir_is_float(value->type);
    switch (value->op) {
    case IR_MACHINE:
        return machine_work(p, value);
    case IR_LOAD:
    case IR_LOAD_IF:
        return (Work){in_vector ? CLASS_LOAD : CLASS_SCALAR_LOAD, !is_cell(p, value->operands[0])};
    case IR_STORE:
    case IR_STORE_IF:
        return (Work){CLASS_STORE, !is_cell(p, value->operands[0])};
    case IR_EXTRACT:
    case IR_INSERT:
        return lane_work(value);
    case IR_BITCAST: {
        const IrValue *x = value->operands[0];
        bool from_vector = ir_is_vector(x->type) || ir_is_float(x->type);
        bool is_kept = x->op == IR_LOAD && is_cell(p, x->operands[0]);
        return (Work){CLASS_TRANSFER, in_vector != from_vector && !is_kept};
    }
    case IR_CALL:
        return (Work){CLASS_CALL, 1};
    case IR_CONDBR:
        return (Work){CLASS_SCALAR, 1};
    case IR_PHI:
    case IR_PTRADD:
        return (Work){CLASS_FREE, 0};
    default:
        if (value->type == IR_VOID || value->operand_count == 0 || will_fuse(p, value) ||
            scales_index(p, value))
            return (Work){CLASS_FREE, 0};
        if (ir_is_vector(value->type))
            return (Work){CLASS_SIMPLE, 1};
        return in_vector ? float_work(value) : integer_work(p->target, value);
    }
}

static double *column_of(PlanCost *cost, const IrValue *value, CostClass class)
{
    if (class == CLASS_LOAD || class == CLASS_SCALAR_LOAD || class == CLASS_STORE)
        return &cost->loads;
    if (class == CLASS_TRANSFER)
        return &cost->extracts;
    if (value->loc.line == 0)
        return &cost->fold;
    bool shuffles = class == CLASS_SHUFFLE || class == CLASS_PERMUTE || class == CLASS_WIDEN;
    return shuffles ? &cost->shuffles : &cost->arithmetic;
}

/* Returns the latency. */
static double charge(Pricer *p, const IrValue *value, Work work, unsigned bytes)
{
    const ClassCost *classes = p->target->costs->classes, *own = &classes[work.cost];
    double cycles = work.count * (double)(bytes > 32 ? own->wide_cycles : own->cycles);
    /* Outside loops nothing is aligned, and these straddle lines half as often as wider loads. */
    if (work.cost == CLASS_LOAD && bytes == 32 && !p->repeats)
        cycles = work.count * (own->cycles + own->wide_cycles) / 2.0;
    if (work.cost == CLASS_FREE)
        return 0;
    p->units[own->unit] += cycles;
    if (own->unit > UNIT_VECTOR)
        p->units[UNIT_VECTOR] +=
            work.count *
            (double)(bytes > 32 ? classes[CLASS_SIMPLE].wide_cycles : classes[CLASS_SIMPLE].cycles);
    p->issued += work.count;
    *column_of(&p->cost, value, work.cost) += cycles;
    return work.count * (double)own->latency;
}

/* The bytes that an instruction with registers of `widest` has in memory. */
static unsigned bytes_in_memory(const Pricer *p, const IrValue *machine, unsigned widest)
{
    InstructionForm form = instruction_named(p->target, machine->machine);
    unsigned op = form.row->op;
    if (form.broadcasts || op == ROLE_BROADCAST || op == IR_SPLAT)
        return ir_size(form.row->type);
    if (p->repeats)
        return widest;
    if (op == ROLE_LOAD_BLOCKS)
        return BLOCK_BYTES;
    if (op == IR_ZEXT || op == IR_SEXT)
        return widest * ir_size(form.row->from) / ir_size(form.row->type);
    return op == ROLE_JOIN || op == ROLE_LOAD_HALVES ? widest / 2 : widest;
}

static bool is_carried(const Pricer *p, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count && ir_traits(value) & IR_READS; i++)
        if (is_cell(p, value->operands[i]))
            return true;
    return value->op == IR_PHI;
}

double price_add(Pricer *pricer, const IrValue *value)
{
    unsigned bytes = ir_size(value->type);
    double start = pricer->repeats && !is_carried(pricer, value) ? -INFINITY : 0;
    for (uint32_t i = 0; i < value->operand_count && value->op != IR_PHI; i++) {
        const IrValue *x = value->operands[i];
        const double *ready = map_get(&pricer->ready, &x->id, sizeof x->id);
        start = ready && *ready > start ? *ready : start;
        bytes = ir_size(x->type) > bytes ? ir_size(x->type) : bytes;
        bool is_memory = value->op == IR_MACHINE && x->type == IR_PTR && !is_cell(pricer, x);
        bool is_table = !pricer->repeats && !ready && x->op == IR_CONST && !ir_is_const(x, 0) &&
                        (ir_is_vector(x->type) || ir_is_float(x->type));
        /* It stays in a register for its other users. */
        if (is_table)
            *map_slot(pricer->arena, &pricer->ready, &x->id, sizeof x->id) =
                ARENA_NEW(pricer->arena, double);
        if (is_memory || is_table)
            charge(pricer, value,
                   (Work){value->type == IR_VOID         ? CLASS_STORE
                          : ir_element(x->type) == IR_I1 ? CLASS_TRANSFER
                                                         : CLASS_LOAD,
                          1},
                   is_table ? ir_size(x->type) : bytes_in_memory(pricer, value, bytes));
        if (is_memory && !pricer->repeats)
            start = fmax(start, pricer->target->costs->classes[CLASS_LOAD].latency);
    }
    /* A load into a lane takes a vector's port, and has been charged for a scalar's. */
    const ClassCost *classes = pricer->target->costs->classes;
    if (value->op == IR_INSERT && value->operands[1]->op == IR_LOAD && ir_is_int(value->type))
        pricer->units[classes[CLASS_LOAD].unit] +=
            fmax(classes[CLASS_LOAD].cycles - classes[CLASS_SCALAR_LOAD].cycles, 0);
    /* A guarded scalar access is a branch, which is often guessed wrong. */
    if ((value->op == IR_LOAD_IF && value->operands[1] != pricer->taken_guard) ||
        value->op == IR_STORE_IF)
        charge(pricer, value, (Work){CLASS_SCALAR, pricer->target->costs->price.guarded_access}, 0);
    double end = start + charge(pricer, value, work_of(pricer, value), bytes);
    pricer->wide |= bytes > 16;
    pricer->cost.critical_path = fmax(pricer->cost.critical_path, end);
    *map_slot(pricer->arena, &pricer->ready, &value->id, sizeof value->id) =
        arena_copy(pricer->arena, &end, sizeof end);
    return end;
}

PlanCost price_total(const Pricer *pricer)
{
    const PriceTuning *tuning = &pricer->target->costs->price;
    PlanCost cost = pricer->cost;
    double issue = pricer->issued / pricer->target->costs->issue_width;
    cost.cycles = issue;
    for (unsigned i = 0; i < UNIT_COUNT; i++)
        cost.cycles = fmax(cost.cycles, pricer->units[i]);
    /* Of two plans with the same bottleneck, the shorter leaves more for other work. */
    cost.cycles = (1 - tuning->issue_weight) * cost.cycles + tuning->issue_weight * issue;
    if (!pricer->repeats)
        cost.cycles += tuning->exposed_latency * cost.critical_path +
                       (pricer->wide ? tuning->clearing_cycles : 0);
    return cost;
}

double price_with_branches(const Target *target, double cycles, unsigned guarded_loads)
{
    return cycles / (1 + target->costs->loops.skipped_share * guarded_loads);
}

static IrValue *new_cell(Rehearsal *rehearsal, IrBuilder *b)
{
    return ir_offset(b, ir_undef(b->function, IR_PTR), CELL_BYTES * rehearsal->cells++);
}

Rehearsal rehearsal_begin(IrFunction *function, Loc loc)
{
    Rehearsal rehearsal = {.first_id = function->value_count};
    loc.line += loc.line == 0;
    rehearsal.b = (IrBuilder){function, ir_new_block(function, NULL), NULL, loc};
    IrValue *divide =
        ir_store(&rehearsal.b, new_cell(&rehearsal, &rehearsal.b), ir_const(function, IR_I8, 0));
    rehearsal.early = ir_builder_before(divide);
    return rehearsal;
}

/* Masks cannot be in memory. */
static IrType cell_type(IrType type)
{
    return ir_element(type) == IR_I1 && ir_is_vector(type)
               ? ir_int_type(ir_lanes(type) < 8 ? 8 : ir_lanes(type))
               : type;
}

static IrValue *load_cell(Rehearsal *rehearsal, IrBuilder *b, IrType type)
{
    return ir_cast(b, IR_BITCAST, type, ir_load(b, cell_type(type), new_cell(rehearsal, b)));
}

IrValue *rehearsal_input(Rehearsal *rehearsal, IrType type)
{
    return load_cell(rehearsal, &rehearsal->b, type);
}

void rehearsal_output(Rehearsal *rehearsal, IrValue *value)
{
    value = ir_cast(&rehearsal->b, IR_BITCAST, cell_type(value->type), value);
    ir_store(&rehearsal->b, new_cell(rehearsal, &rehearsal->b), value);
}

/* The legaliser looks into operands, and code outside the rehearsal is not legal yet. So its
 * vectors, and those that its scalars are lanes of, give way to inputs that are not priced. */
static IrValue *stand_in(Rehearsal *rehearsal, IrValue *value)
{
    if (!value->block || value->block == rehearsal->b.block)
        return value;
    if (value->op == IR_EXTRACT && value->operands[1]->op == IR_CONST)
        return ir_extract(&rehearsal->early, stand_in(rehearsal, value->operands[0]),
                          (unsigned)value->operands[1]->bits);
    return ir_is_vector(value->type) ? load_cell(rehearsal, &rehearsal->early, value->type) : value;
}

const IrValue *rehearsal_end(Rehearsal *rehearsal, const Target *target)
{
    Arena *scratch = rehearsal->b.function->module->scratch;
    math_rehearse(rehearsal->b.block, target);
    IR_FOR_VALUES (value, rehearsal->b.block)
        for (uint32_t i = 0; i < value->operand_count; i++)
            value->operands[i] = stand_in(rehearsal, ir_resolve(value->operands[i]));
    Arena callers = arena_set_aside(scratch);
    legalize_block(rehearsal->b.block, rehearsal->first_id, target);
    arena_take_back(scratch, callers);
    ir_remove_block(rehearsal->b.block);
    return rehearsal->early.before;
}
