#include "vectorize/lanes/survey.h"

#include "ir/dominators.h"
#include "vectorize/lanes/table.h"

#include <stdlib.h>

enum { WRITES_CHECKED = 256, BLOCKS_CHECKED = 16 };

typedef struct {
    Address address;
    IrValue *load;
    uint32_t guard; /* one more than the id of its condition, or 0 */
} PlacedLoad;

typedef VEC(PlacedLoad) PlacedLoads;

bool is_lanewise(const IrValue *value)
{
    IrForm form = ir_ops[value->op].form;
    if (form != IR_FORM_INT && form != IR_FORM_FLOAT && form != IR_FORM_COMPARE &&
        form != IR_FORM_SELECT && form != IR_FORM_CAST)
        return false;
    for (uint32_t i = 0; i <= value->operand_count; i++) {
        IrType type = i ? value->operands[i - 1]->type : value->type;
        if (type == IR_PTR || ir_bits(type) > 64 || ir_is_vector(type))
            return false;
    }
    return true;
}

const Facts *survey_facts(const Survey *survey, const IrValue *value)
{
    const Facts *revised =
        survey->revised.count ? map_get(&survey->revised, &value->id, sizeof value->id) : NULL;
    if (revised)
        return revised;
    return &survey->facts[value->id < survey->value_count ? value->id : survey->value_count];
}

Address survey_address(const Survey *survey, const IrValue *access)
{
    return address_of(survey->addresses, access->operands[0]);
}

unsigned survey_first_operand(const Survey *survey, const IrValue *value)
{
    bool compares = ir_ops[value->op].form == IR_FORM_COMPARE;
    if (!(ir_ops[value->op].traits & IR_COMMUTES) && value->op != IR_FMA && !compares)
        return 0;
    const Facts *x = survey_facts(survey, value->operands[0]);
    const Facts *y = survey_facts(survey, value->operands[1]);
    if (!x->loads[0] || !y->loads[0])
        return y->loads[0] != NULL;
    if (x->loose_shape != y->loose_shape)
        return x->loose_shape > y->loose_shape;
    if (x->shape != y->shape)
        return x->shape > y->shape;
    if (x->is_layered)
        return 0;
    /* Which is the lower address says nothing about which side of a comparison it belongs on. */
    Address first = survey_address(survey, x->loads[0]),
            second = survey_address(survey, y->loads[0]);
    return !compares && first.origin == second.origin && first.offset > second.offset;
}

int survey_skippable(const Survey *survey, const IrValue *value)
{
    /* Dividing every lane, or taking an extreme of it, costs more than matching saves. */
    unsigned traits = value->op == IR_AND || value->op == IR_OR ? 0 : ir_ops[value->op].traits;
    if (!is_lanewise(value) || traits & (IR_TRAPS | IR_IDEMPOTENT) ||
        !ir_right_identity(survey->function, value->op, value->type))
        return -1;
    unsigned first = survey_first_operand(survey, value);
    return survey_facts(survey, value->operands[!first])->loads[0] ? -1 : (int)first;
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static void take_operand(Facts *facts, const Facts *operand)
{
    facts->shape = mix(facts->shape, operand->shape);
    facts->loose_shape = mix(facts->loose_shape, operand->loose_shape);
    facts->is_layered |= operand->is_layered;
    facts->depth = operand->depth >= facts->depth ? operand->depth + 1 : facts->depth;
    for (unsigned i = 0, at = 0; i < KEY_LOADS && operand->loads[i]; i++) {
        while (at < KEY_LOADS && facts->loads[at])
            at++;
        if (at < KEY_LOADS)
            facts->loads[at] = operand->loads[i];
    }
}

/* Of `op` on the first `count` operands of `value`. */
static Facts facts_of_operation(const Survey *survey, const IrValue *value, IrOp op, uint32_t count)
{
    unsigned first = survey_first_operand(survey, value);
    IrPredicate predicate = first ? ir_swap_predicate(value->predicate) : value->predicate;
    Facts facts = {0};
    facts.shape = facts.loose_shape = mix(mix(op, value->type), predicate);
    for (uint32_t i = 0; i < count; i++)
        take_operand(&facts, survey_facts(survey, value->operands[i < 2 ? i ^ first : i]));
    /* What comes from no load is just some scalar. */
    return facts.loads[0] ? facts : (Facts){.depth = facts.depth};
}

Facts survey_product(const Survey *survey, const IrValue *fma)
{
    return facts_of_operation(survey, fma, IR_FMUL, 2);
}

bool is_constant_array(const IrValue *base)
{
    const IrGlobal *global = base->op == IR_GLOBAL ? base->global : NULL;
    return global && global->constant && global->bytes && !global->relocations.count;
}

static Facts facts_of(const Survey *survey, IrValue *value)
{
    Facts facts = {0};
    if (is_load(value) && !ir_is_vector(value->type)) {
        Address address = survey_address(survey, value);
        const AddressOrigin *origin = address.origin;
        facts.first_byte = address.offset;
        facts.end_byte = address.offset + ir_size(value->type);
        /* A look-up in a small table goes with others by where its index is from. */
        if (is_constant_array(origin->base) && table_of(address, value->type).entries &&
            survey_facts(survey, origin->terms[0].value)->loads[0]) {
            facts.shape = facts.loose_shape = mix(origin->base->id, (uint64_t)address.offset);
            take_operand(&facts, survey_facts(survey, origin->terms[0].value));
            return facts;
        }
        facts.shape = mix(mix(value->op, value->type), origin->base->id);
        facts.loose_shape = facts.shape;
        facts.loads[0] = value;
    } else if (is_lanewise(value)) {
        facts = facts_of_operation(survey, value, value->op, value->operand_count);
        int kept = facts.loads[0] ? survey_skippable(survey, value) : -1;
        if (kept >= 0)
            facts.loose_shape = survey_facts(survey, value->operands[kept])->loose_shape;
    }
    return facts;
}

Facts *survey_revise(Survey *survey, IrValue *value)
{
    Facts facts = survey->facts[value->id];
    if (is_lanewise(value))
        facts = facts_of(survey, value);
    facts.position = survey->facts[value->id].position;
    return *map_slot(survey->arena, &survey->revised, &value->id, sizeof value->id) =
               arena_copy(survey->arena, &facts, sizeof facts);
}

static int by_address(const void *left, const void *right)
{
    const PlacedLoad *x = left, *y = right;
    return x->guard != y->guard ? (x->guard > y->guard) - (x->guard < y->guard)
                                : address_compare(x->address, y->address);
}

/* Loads that always run together vouch for one another's bytes. */
static void join_extents(Survey *survey, PlacedLoads *loads)
{
    if (loads->count)
        qsort(loads->items, loads->count, sizeof *loads->items, by_address);
    for (uint32_t first = 0, end = 0; first < loads->count; first = end) {
        Address start = loads->items[first].address;
        int64_t end_byte = start.offset;
        for (; end < loads->count && loads->items[end].address.origin == start.origin &&
               loads->items[end].guard == loads->items[first].guard &&
               loads->items[end].address.offset <= end_byte + READABLE_GAP;
             end++) {
            int64_t own = survey->facts[loads->items[end].load->id].end_byte;
            end_byte = own > end_byte ? own : end_byte;
        }
        for (uint32_t i = first; i < end; i++) {
            Facts *facts = &survey->facts[loads->items[i].load->id];
            facts->first_byte = start.offset;
            facts->end_byte = end_byte;
        }
    }
    loads->count = 0;
}

Survey *survey_function(Arena *arena, IrFunction *function)
{
    Survey *survey = ARENA_NEW(arena, Survey);
    *survey = (Survey){.arena = arena,
                       .function = function,
                       .addresses = address_analysis(arena, function),
                       .value_count = function->value_count,
                       .uses = ir_count_uses(arena, function),
                       .facts = ARENA_ARRAY(arena, Facts, function->value_count + 1)};
    IrDominators dominators = ir_find_dominators(arena, function);
    PlacedLoads loads = {0};
    uint32_t position = 0;
    survey->block_count = function->block_count;
    survey->spans = ARENA_ARRAY(arena, BlockWrites, function->block_count);
    VEC_FOR (block, &dominators.order) {
        BlockWrites *span = &survey->spans[(*block)->id];
        VEC_FOR (pred, &(*block)->preds)
            VEC_PUSH(arena, &span->preds, *pred);
        span->first = survey->writes.count;
        IR_FOR_VALUES (value, *block) {
            survey->facts[value->id] = facts_of(survey, value);
            survey->facts[value->id].position = ++position;
            if (ir_traits(value) & IR_WRITES)
                VEC_PUSH(arena, &survey->writes, value);
            if ((value->op == IR_LOAD || value->op == IR_LOAD_IF) &&
                survey->facts[value->id].loads[0])
                VEC_PUSH(arena, &loads,
                         (PlacedLoad){survey_address(survey, value), value,
                                      value->op == IR_LOAD_IF ? value->operands[1]->id + 1 : 0});
            if ((value->op == IR_CALL && ir_traits(value)) || !value->next)
                join_extents(survey, &loads);
        }
        span->end = survey->writes.count;
    }
    return survey;
}

bool survey_each_loop(IrFunction *function, bool (*visit)(Survey *, const Loop *, void *),
                      void *context)
{
    Arena *arena = function->module->scratch;
    uint32_t original_blocks = function->block_count;
    bool *tried = ARENA_ARRAY(arena, bool, original_blocks), changed = false;
    for (bool stale = true; stale; changed |= stale) {
        Arena callers = arena_set_aside(arena);
        const Loops *loops = loop_find(arena, function);
        Survey *survey = NULL;
        stale = false;
        for (uint32_t i = loops->all.count; !stale && i-- > 0;) {
            const Loop *loop = loops->all.items[i];
            uint32_t id = loop->header->id;
            if (id >= original_blocks || tried[id] || loop->header->cold || !loop->preheader ||
                !loop->latch)
                continue;
            tried[id] = true;
            survey = survey ? survey : survey_function(arena, function);
            stale = visit(survey, loop, context);
        }
        arena_take_back(arena, callers);
    }
    return changed;
}

/* The first write that stands after `value`. */
static uint32_t write_after(const Survey *survey, const IrValue *value)
{
    uint32_t low = 0, high = survey->writes.count, position = survey_facts(survey, value)->position;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (survey_facts(survey, survey->writes.items[middle])->position > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool is_among(const IrValues *values, const IrValue *value)
{
    for (uint32_t i = 0; values && i < values->count; i++)
        if (values->items[i] == value)
            return true;
    return false;
}

/* Whether the writes from number `first` to before `end` leave the load's bytes alone. Offsets from
 * one origin say nothing once a loop may have moved that origin, so those must be `direct`. */
static bool are_harmless(const Survey *survey, IrValue *load, uint32_t first, uint32_t end,
                         bool direct, const IrValues *moved)
{
    if (end - first > WRITES_CHECKED + (moved ? moved->count : 0))
        return false;
    Address address = survey_address(survey, load);
    for (uint32_t i = first; i < end; i++) {
        IrValue *write = survey->writes.items[i];
        if ((direct ? dependence_may_write(survey->addresses, write, address, ir_size(load->type))
                    : dependence_may_ever_write(survey->addresses, write, address)) &&
            !is_among(moved, write))
            return false;
    }
    return true;
}

/* Whether nothing writes to the load's bytes on any way from it to `place`, in a later block. */
static bool survives_until(const Survey *survey, IrValue *load, const IrValue *place,
                           const IrValues *moved)
{
    const BlockWrites *spans = survey->spans;
    if (load->block->id >= survey->block_count || place->block->id >= survey->block_count ||
        !are_harmless(survey, load, write_after(survey, load), spans[load->block->id].end, true,
                      NULL) ||
        !are_harmless(survey, load, spans[place->block->id].first, write_after(survey, place), true,
                      moved))
        return false;
    /* The place's own block is listed again only if it lies on a loop. */
    const IrBlock *between[BLOCKS_CHECKED] = {place->block};
    for (unsigned next = 0, count = 1; next < count; next++)
        VEC_FOR (pred, &spans[between[next]->id].preds) {
            unsigned at = 1;
            while (at < count && between[at] != *pred)
                at++;
            if (*pred == load->block || at < count)
                continue;
            const BlockWrites *span = &spans[(*pred)->id];
            if (count == BLOCKS_CHECKED ||
                !are_harmless(survey, load, span->first, span->end, true, NULL))
                return false;
            between[count++] = *pred;
        }
    return true;
}

bool survey_is_fresh(const Survey *survey, IrValue *load, const IrValue *place,
                     const IrValues *moved, bool by_paths)
{
    if (load->block == place->block)
        return are_harmless(survey, load, write_after(survey, load), write_after(survey, place),
                            true, moved);
    return are_harmless(survey, load, 0, survey->writes.count, false, NULL) ||
           (by_paths && survives_until(survey, load, place, moved));
}
