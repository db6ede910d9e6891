/* Predictive commoning: what the last few iterations stored is carried round the loop in registers.
 * A load of it would wait for the store, and a vector load of several such waits far longer.
 *
 *     for (i) y[i] = x[i] + a * y[i - 1];      for (i) y[i] = last = x[i] + a * last; */
#include "vectorize/transform/transform.h"

enum { FARTHEST = 16, MOST_ACCESSES = 256, LEAST_EXTENDED = 4 };

typedef struct {
    const Access *store;
    int64_t step;
    unsigned depth;           /* each distance from 1 to this is loaded */
    const IrValue *extension; /* that they are carried with, or NULL */
} Carry;

/* How many iterations ago the store wrote just what `load` reads; 0 if it did not. */
static unsigned distance_of(const Transform *t, const Carry *carry, const Access *load)
{
    const Access *store = carry->store;
    IrSigned bytes = (IrSigned)store->address.offset - load->address.offset;
    IrSigned distance = bytes / carry->step;
    bool fits = load->instruction->op == IR_LOAD && load->instruction->block == t->loop->header &&
                load->instruction->type == accessed_type(store->instruction) &&
                load->address.origin == store->address.origin && bytes % carry->step == 0;
    return fits && distance > 0 && distance <= FARTHEST ? (unsigned)distance : 0;
}

static bool is_loaded_again(const Nest *nest, const Access *store)
{
    VEC_FOR (access, &nest->accesses)
        if (!access->writes && access->address.origin == store->address.origin &&
            access->address.offset != store->address.offset)
            return true;
    return false;
}

static Carry carry_of(const Transform *t, const Access *store)
{
    bool is_certain =
        store->instruction->op == IR_STORE && !ir_is_vector(accessed_type(store->instruction)) &&
        ir_dominates(&t->loop->forest->dominators, store->instruction->block, t->loop->latch);
    const Step *step = is_certain && is_loaded_again(t->nest, store)
                           ? nest_steps(t->nest, t->root, store->pointer)
                           : NULL;
    if (!step || step->factor || (step->scale < store->bytes && step->scale > -store->bytes))
        return (Carry){0};
    Carry carry = {.store = store, .step = step->scale};
    unsigned loaded = 0;
    VEC_FOR (access, &t->nest->accesses)
        loaded |= 1U << distance_of(t, &carry, access);
    while (loaded >> (carry.depth + 1) & 1)
        carry.depth++;
    return carry;
}

static bool is_only_writer(Transform *t, const Carry *carry)
{
    VEC_FOR (load, &t->nest->accesses) {
        unsigned distance = distance_of(t, carry, load);
        VEC_FOR (other, &t->nest->accesses)
            if (distance && distance <= carry->depth && other != carry->store &&
                !dependence_is_apart(t->nest, load, other, NULL, &t->predicates))
                return false;
    }
    return true;
}

/* The extension that all the carried loads are used through, if they are many; else NULL. */
static const IrValue *common_extension(const Transform *t, const Carry *carry)
{
    const IrValue *common = NULL;
    unsigned found = 0;
    IR_FOR_VALUES (user, t->loop->header) {
        bool extends = user->op == IR_SEXT || user->op == IR_ZEXT;
        const Access *load = extends ? nest_access(t->nest, user->operands[0]) : NULL;
        unsigned distance = load ? distance_of(t, carry, load) : 0;
        if (!distance || distance > carry->depth || t->survey->uses[load->instruction->id] != 1 ||
            (common && (common->op != user->op || common->type != user->type)))
            continue;
        common = user;
        found++;
    }
    return found == carry->depth && found >= LEAST_EXTENDED ? common : NULL;
}

static void replace_load(const Transform *t, IrValue *load, IrValue *phi, const IrValue *extension)
{
    IR_FOR_VALUES (user, t->loop->header)
        if (extension && user->op == extension->op && user->type == phi->type &&
            user->operands[0] == load)
            ir_replace(user, phi);
    IrBuilder b = ir_builder_before(load);
    ir_replace(load, ir_cast(&b, IR_TRUNC, load->type, phi));
}

/* A value that is carried extended is extended once, and not at each distance. */
static void carry_in_registers(Transform *t, const Carry *carry)
{
    const IrValue *store = carry->store->instruction;
    IrValue *first = frame_value(&t->checks.origin, carry->store->pointer);
    IrValue *newer = store->operands[1];
    IrType stored = newer->type;
    IrBuilder b = ir_builder_before(t->loop->latch->last);
    IrOp op = carry->extension ? carry->extension->op : IR_BITCAST;
    newer = ir_cast(&b, op, carry->extension ? carry->extension->type : stored, newer);
    for (unsigned distance = 1; distance <= carry->depth; distance++) {
        IrValue *phi = ir_phi(t->loop->header, newer->type, store->loc);
        IrValue *before = ir_offset(&t->b, first, (int64_t)(-(uint64_t)carry->step * distance));
        IrValue *start = ir_load(&t->b, stored, before);
        ir_phi_add(phi, ir_cast(&t->b, op, phi->type, start), t->loop->preheader);
        ir_phi_add(phi, newer, t->loop->latch);
        VEC_FOR (load, &t->nest->accesses)
            if (distance_of(t, carry, load) == distance)
                replace_load(t, load->instruction, phi, carry->extension);
        newer = phi;
    }
}

bool transform_carry_stores(Transform *t)
{
    if (t->nest->opaque || t->nest->accesses.count > MOST_ACCESSES)
        return false;
    VEC(Carry) carries = {0};
    VEC_FOR (access, &t->nest->accesses) {
        uint32_t known = t->predicates.count;
        Carry carry = carry_of(t, access);
        carry.extension = carry.depth ? common_extension(t, &carry) : NULL;
        if (carry.depth && is_only_writer(t, &carry))
            VEC_PUSH(t->survey->arena, &carries, carry);
        else
            t->predicates.count = known;
    }
    if (!carries.count || !transform_version(t))
        return false;
    VEC_FOR (carry, &carries)
        carry_in_registers(t, carry);
    transform_finish(t);
    return true;
}
