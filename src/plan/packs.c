/* A pack is priced with as much of its scalar code as it still needs, since the two share the
 * processor's units. In a loop whose phis it computes, it takes no less than their recurrence. */
#include "plan/packs.h"

#include <math.h>

static void mark(Arena *arena, Map *marks, const IrValue *value)
{
    *map_slot(arena, marks, &value->id, sizeof value->id) = marks;
}

static void mark_operands(Arena *arena, Map *marks, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        mark(arena, marks, value->operands[i]);
}

static bool is_marked(const Map *marks, const IrValue *value)
{
    return map_get(marks, &value->id, sizeof value->id) != NULL;
}

typedef VEC(const IrValue *) Code;

static bool accesses(const IrValue *value, unsigned trait, const PhiGroups *groups)
{
    return ir_traits(value) & trait && value->operand_count &&
           phi_group_at(groups, value->operands[0]);
}

/* The cycles from the group's values in one iteration to those in the next. */
static double recurrence_of_group(const PackPricing *p, PhiGroup *group, const Code *code)
{
    const PhiGroups alone = {group, 1, 1};
    Pricer pricer = {.arena = p->arena, .target = p->target, .repeats = true, .phis = &alone};
    double cycles = 0;
    IR_FOR_VALUES (value, p->block)
        if (accesses(value, IR_READS, &alone))
            price_add(&pricer, value);
    VEC_FOR (value, code) {
        double end = price_add(&pricer, *value);
        cycles = accesses(*value, IR_WRITES, &alone) ? fmax(cycles, end) : cycles;
    }
    return cycles;
}

static PlanCost price_code(const PackPricing *p, const Code *code, unsigned guarded_loads)
{
    Pricer pricer = {.arena = p->arena, .target = p->target, .repeats = p->phis, .phis = p->phis};
    VEC_FOR (value, code)
        price_add(&pricer, *value);
    /* As scalar code, a chain of guarded loads would have stopped early. */
    pricer.issued += (double)guarded_loads * p->target->costs->packs.guarded_load;
    PlanCost cost = price_total(&pricer);
    if (!p->phis)
        return cost;
    cost.critical_path = 0;
    VEC_FOR (group, p->phis)
        if (group->loop == p->block)
            cost.critical_path = fmax(cost.critical_path, recurrence_of_group(p, group, code));
    cost.cycles +=
        (1 - p->target->costs->price.issue_weight) * fmax(cost.critical_path - cost.cycles, 0);
    return cost;
}

static PlanCost price_scalars_but(const PackPricing *p, const Map *apart)
{
    Code code = {0};
    VEC_FOR (value, &p->own_code)
        if (!is_marked(apart, *value))
            VEC_PUSH(p->arena, &code, *value);
    return price_code(p, &code, 0);
}

void packs_price_scalar(PackPricing *pricing)
{
    pricing->scalar = price_scalars_but(pricing, &(Map){0});
    unsigned guarded_loads = 0;
    VEC_FOR (value, &pricing->own_code)
        guarded_loads += (*value)->op == IR_LOAD_IF;
    if (pricing->phis && guarded_loads && !pricing->target->mask_registers)
        pricing->scalar.cycles =
            fmax(price_with_branches(pricing->target, pricing->scalar.cycles, guarded_loads),
                 pricing->scalar.critical_path);
}

/* Marks what `code` needs of the scalar code. Trees among that get plans of their own, and what is
 * computed from them has to wait. These are `apart`, lest their bottleneck hide this plan's gain.
 */
static void find_needed(const PackPricing *p, const IrValue *code, Map *needed, Map *apart)
{
    for (const IrValue *value = code; value; value = value->next)
        mark_operands(p->arena, needed, value);
    for (uint32_t i = p->own_code.count; i-- > 0;) {
        const IrValue *value = p->own_code.items[i];
        if (!is_marked(needed, value))
            continue;
        mark_operands(p->arena, needed, value);
        if (p->is_tree[value->id])
            mark(p->arena, apart, value);
        if (is_marked(apart, value))
            mark_operands(p->arena, apart, value);
    }
    VEC_FOR (value, &p->own_code)
        for (uint32_t i = 0; apart->count && i < (*value)->operand_count; i++) {
            const IrValue *x = (*value)->operands[i];
            if (is_marked(needed, *value) && x->block && x->op != IR_LOAD && is_marked(apart, x))
                mark(p->arena, apart, *value);
        }
}

/* Adds a rehearsal's instructions, but for those that will be hoisted out of the loop. */
static void add_rehearsal(const PackPricing *p, const IrValue *value, Code *code)
{
    for (Map varying = {0}; value; value = value->next) {
        bool varies = !p->phis || ir_traits(value) & (IR_READS | IR_WRITES);
        for (uint32_t i = 0; !varies && i < value->operand_count; i++)
            varies =
                value->operands[i]->block == p->block || is_marked(&varying, value->operands[i]);
        if (varies && p->phis)
            mark(p->arena, &varying, value);
        if (varies)
            VEC_PUSH(p->arena, code, value);
    }
}

PlanCost packs_price(const PackPricing *pricing, const IrValue *code)
{
    Map needed = {0}, apart = {0};
    Code all = {0}, integers = {0};
    unsigned guarded_loads = 0;
    find_needed(pricing, code, &needed, &apart);
    VEC_FOR (value, &pricing->own_code)
        if (is_marked(&needed, *value) && !is_marked(&apart, *value)) {
            VEC_PUSH(pricing->arena, &all, *value);
            if (!ir_is_float((*value)->type))
                VEC_PUSH(pricing->arena, &integers, *value);
            guarded_loads += (*value)->op == IR_LOAD_IF;
        }
    double staying = integers.count ? price_code(pricing, &integers, 0).cycles : 0;
    add_rehearsal(pricing, code, &all);
    PlanCost cost = price_code(pricing, &all, guarded_loads);
    cost.cycles += pricing->target->costs->packs.staying_weight * staying;
    if (apart.count)
        cost.cycles += fmax(pricing->scalar.cycles - price_scalars_but(pricing, &apart).cycles, 0);
    return cost;
}

bool packs_use(const IrValue *code, const IrValue *value)
{
    for (; code; code = code->next)
        for (uint32_t i = 0; i < code->operand_count; i++)
            if (code->operands[i] == value)
                return true;
    return false;
}
