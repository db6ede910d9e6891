/* Phis as seeds. Phis whose values are computed alike become the elements of a local array: each
 * predecessor stores them, which is a run like any other, and their block loads them.
 *
 *     s0 = phi(0, t0), s1 = phi(0, t1)         s0 = a[0], s1 = a[1]              s = phi(0, t)
 *     t0 = s0 * c[0] + x[0]               ->   t0 = ..., t1 = ...           ->   t = s * c + x
 *     t1 = s1 * c[1] + x[1]                    a[0] = t0, a[1] = t1
 *
 * Every way into the block passes such stores, and the loads come first in it, so they give what
 * the phis did. Afterwards the array is cut into pieces, and each of those is a variable again. */
#include "vectorize/block/phis.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "vectorize/lanes/widen.h"

#include <stdlib.h>

enum {
    LEAST_FLOATS = 2,
    LEAST_INTEGERS = 4,
    LONGEST_DELAY = 4,
    MOST_SOURCES = 4,
    MOST_GROUPS = 16
};

typedef struct {
    IrValue *phi;
    uint64_t likeness;
    uint32_t position;
    Address loads[KEY_LOADS];
} Member;

typedef VEC(Member) Members;

/* What a phi takes from its source `index`, past the other phis of a delay line. */
static const IrValue *delayed_value(const IrValue *phi, uint32_t index, unsigned *delay)
{
    const IrValue *value = phi->operands[index];
    for (*delay = 0; *delay < LONGEST_DELAY && value->op == IR_PHI && value->block == phi->block;
         ++*delay)
        value = ir_phi_value(value, phi->blocks[index]);
    return value;
}

/* Of a loop's phi, only the value that goes round counts. False if none comes from memory. */
static bool describe(const Survey *survey, IrValue *phi, bool in_loop, Member *member)
{
    *member = (Member){phi, phi->type, survey_facts(survey, phi)->position, {{0}}};
    bool from_memory = false;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        unsigned delay = 0;
        const IrValue *value = delayed_value(phi, i, &delay);
        const Facts *facts = survey_facts(survey, value);
        if ((in_loop && phi->blocks[i] != phi->block) || phi->blocks[i]->cold || !facts->loads[0])
            continue;
        member->likeness += (facts->shape + delay) * (2 * phi->blocks[i]->id + 1) << 8;
        for (unsigned k = 0; !from_memory && k < KEY_LOADS && facts->loads[k]; k++)
            member->loads[k] = survey_address(survey, facts->loads[k]);
        from_memory = true;
    }
    return from_memory;
}

static int by_lane(const void *left, const void *right)
{
    const Member *x = left, *y = right;
    if (x->likeness != y->likeness)
        return x->likeness < y->likeness ? -1 : 1;
    for (unsigned k = 0; k < KEY_LOADS && x->loads[k].origin && y->loads[k].origin; k++)
        if (address_compare(x->loads[k], y->loads[k]))
            return address_compare(x->loads[k], y->loads[k]);
    return (x->position > y->position) - (x->position < y->position);
}

static bool may_be_lane(const IrValue *phi)
{
    IrType type = phi->type;
    return type == IR_F32 || type == IR_F64 ||
           (ir_is_int(type) && !ir_is_vector(type) && ir_bits(type) >= 8 && ir_bits(type) <= 64);
}

/* The phis of one block that are to be the lanes of one vector. */
typedef struct {
    Members members;
    const Loop *loop; /* whose header that is */
} Found;

typedef VEC(Found) Founds;

static void find_in_block(const Survey *survey, IrBlock *block, const Loop *loop, Founds *found)
{
    Members all = {0};
    Member member;
    for (IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next)
        if (may_be_lane(phi) && describe(survey, phi, loop != NULL, &member))
            VEC_PUSH(survey->arena, &all, member);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_lane);
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].likeness == all.items[first].likeness)
            end++;
        uint32_t count = end - first;
        if (count >= (ir_is_float(all.items[first].phi->type) ? LEAST_FLOATS : LEAST_INTEGERS) &&
            count <= MAX_LANES && found->count < MOST_GROUPS)
            VEC_PUSH(survey->arena, found, (Found){{all.items + first, count, count}, loop});
    }
}

static bool has_enough_phis(const IrBlock *block)
{
    unsigned floats = 0, all = 0;
    for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        floats += may_be_lane(phi) && ir_is_float(phi->type);
        all += may_be_lane(phi);
    }
    return !block->cold && (floats >= LEAST_FLOATS || all >= LEAST_INTEGERS) &&
           block->first->operand_count <= MOST_SOURCES;
}

/* A loop is taken only if it is one block, whose price tells how long an iteration waits. */
static Founds find_groups(Arena *arena, IrFunction *function, const Map *ignored)
{
    Founds found = {0};
    const Loops *loops = NULL;
    const Survey *survey = NULL;
    IR_FOR_BLOCKS (block, function) {
        if (!has_enough_phis(block) || map_get(ignored, &block->id, sizeof block->id))
            continue;
        loops = loops ? loops : loop_find(arena, function);
        survey = survey ? survey : survey_function(arena, function);
        const Loop *loop = loop_of(loops, block);
        if (!loop || loop->header != block)
            find_in_block(survey, block, NULL, &found);
        else if (loop->blocks.count == 1 && loop->latch && block->last->op == IR_CONDBR &&
                 block->last->blocks[0] != block->last->blocks[1])
            find_in_block(survey, block, loop, &found);
    }
    return found;
}

static IrValue *element_of(IrBuilder *b, const PhiGroup *group, unsigned index)
{
    return ir_offset(b, group->array, (int64_t)index * ir_size(group->element));
}

/* What a loop's last iteration has stored is loaded after it, so that no scalar is needed for that.
 * `exit` is the only way out of the loop, and so comes before any use outside. */
static void load_after_loop(Map *finals, const PhiGroup *group, const Members *members,
                            IrBlock *exit)
{
    IrBuilder b = ir_builder_before(exit->last);
    for (unsigned i = 0; i < group->count; i++) {
        const IrValue *last = ir_phi_value(members->items[i].phi, group->loop);
        if (last->block == group->loop && last->op != IR_PHI)
            *map_slot(b.function->module->scratch, finals, &last->id, sizeof last->id) =
                ir_load(&b, group->element, element_of(&b, group, i));
    }
}

static void use_finals(IrFunction *function, const Map *finals)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const IrValue *x = value->operands[i];
                IrValue *final = x->block != block ? map_get(finals, &x->id, sizeof x->id) : NULL;
                value->operands[i] = final ? final : value->operands[i];
            }
}

static void move_to_array(const PhiGroup *group, const Members *members)
{
    IrBuilder head = ir_builder_before(edit_body(members->items->phi->block));
    for (unsigned i = 0; i < group->count; i++) {
        IrValue *phi = members->items[i].phi;
        for (uint32_t k = 0; k < phi->operand_count; k++) {
            IrBuilder b = ir_builder_before(phi->blocks[k]->last);
            ir_store(&b, element_of(&b, group, i), phi->operands[k]);
        }
        ir_replace(phi, ir_load(&head, group->element, element_of(&head, group, i)));
    }
}

PhiGroups phis_to_arrays(Arena *arena, IrFunction *function, const Map *ignored)
{
    Founds found = find_groups(function->module->scratch, function, ignored);
    PhiGroups groups = {0};
    Map finals = {0};
    IrBlock *exit = NULL;
    VEC_FOR (own, &found) {
        IrValue *first = own->members.items->phi;
        IrBuilder b = ir_builder_before(first);
        unsigned size = ir_size(first->type), count = own->members.count;
        VEC_PUSH(arena, &groups,
                 (PhiGroup){ir_alloca(&b, (uint64_t)size * count, size), first->type, count,
                            own->loop ? own->loop->header : NULL});
        if (own->loop && (own == found.items || own[-1].loop != own->loop))
            exit = loop_edit_split_exit(own->loop);
        if (own->loop)
            load_after_loop(&finals, &VEC_LAST(&groups), &own->members, exit);
    }
    if (finals.count)
        use_finals(function, &finals);
    for (uint32_t i = 0; i < found.count; i++)
        move_to_array(&groups.items[i], &found.items[i].members);
    if (found.count)
        ir_apply_replacements(function);
    return groups;
}

static const IrValue *base_of(const IrValue *pointer, int64_t *offset)
{
    for (*offset = 0; pointer->op == IR_PTRADD && pointer->operands[1]->op == IR_CONST;
         pointer = pointer->operands[0])
        *offset += (int64_t)pointer->operands[1]->bits;
    return pointer;
}

const PhiGroup *phi_group_at(const PhiGroups *groups, const IrValue *pointer)
{
    const IrValue *base = groups && groups->count ? base_of(pointer, &(int64_t){0}) : NULL;
    for (uint32_t i = 0; base && i < groups->count; i++)
        if (groups->items[i].array == base)
            return &groups->items[i];
    return NULL;
}

/* An array in pieces of `lanes`, each a variable. */
typedef struct {
    IrValues accesses;
    unsigned lanes, count;
    IrType type;
    IrValue *pieces[MAX_LANES];
} Cut;

/* The lanes of `access` lie from element `first` on, and may reach beyond the array. */
static IrValue *load_pieces(IrBuilder *b, const Cut *cut, const IrValue *access, int first)
{
    int lanes = (int)ir_lanes(access->type), each = (int)cut->lanes, picks[MAX_LANES];
    if (!ir_is_vector(access->type)) {
        IrValue *piece = ir_load(b, cut->type, cut->pieces[first / each]);
        return each > 1 ? ir_extract(b, piece, (unsigned)(first % each)) : piece;
    }
    IrValue *pieces[MAX_LANES], *all = ir_const(b->function, access->type, 0);
    for (unsigned i = 0; i < cut->count; i++)
        pieces[i] = ir_load(b, cut->type, cut->pieces[i]);
    for (int i = 0; i < lanes; i++) {
        picks[i] = first + i >= 0 && first + i < (int)cut->count * each ? first + i : -1;
        if (each == 1 && picks[i] >= 0)
            all = ir_insert_lane(b, all, pieces[picks[i]], (unsigned)i);
    }
    picks_fill(access->type, picks, (unsigned)lanes);
    if (each > 1)
        all = ir_shuffle(b, vector_join(b, pieces, cut->count), NULL, (unsigned)lanes, picks);
    return access->op == IR_LOAD_IF
               ? ir_select(b, access->operands[1], all, ir_const(b->function, all->type, 0))
               : all;
}

/* A pack's stores have constant masks. The lanes of a piece that are beyond the array stay zero. */
static void store_pieces(IrBuilder *b, const Cut *cut, const IrValue *access, int first)
{
    IrValue *value = access->operands[1];
    const IrValue *mask = edit_access_guard(access);
    int lanes = (int)ir_lanes(value->type), each = (int)cut->lanes;
    for (int at = first / each; at * each < first + lanes && at < (int)cut->count; at++) {
        int picks[MAX_LANES];
        uint64_t stored = 0;
        for (int i = 0; i < each; i++) {
            int lane = at * each + i - first;
            bool is_on = lane >= 0 && lane < lanes && (!mask || mask->lanes[lane]);
            picks[i] = is_on ? lane : -1;
            stored |= (uint64_t)is_on << i;
        }
        IrValue *piece = ir_load(b, cut->type, cut->pieces[at]), *moved = value;
        if (ir_is_vector(value->type))
            moved = ir_shuffle(b, value, NULL, cut->lanes, picks);
        else if (each > 1)
            moved = ir_insert_lane(b, piece, value, (unsigned)(first % each));
        if (ir_is_vector(value->type) && stored != low_lanes(cut->lanes))
            moved = ir_select(b, mask_const(b->function, cut->lanes, stored), moved, piece);
        ir_store(b, cut->pieces[at], moved);
    }
}

/* The lanes of the widest store: of those in the loop, if any there is a vector. */
static unsigned piece_lanes(const PhiGroup *group, const IrValues *accesses)
{
    unsigned anywhere = 1, within = 1;
    VEC_FOR (access, accesses) {
        unsigned lanes = is_store(*access) ? ir_lanes(accessed_type(*access)) : 1;
        anywhere = lanes > anywhere ? lanes : anywhere;
        within = (*access)->block == group->loop && lanes > within ? lanes : within;
    }
    return within > 1 ? within : anywhere;
}

static void cut_array(IrFunction *function, const PhiGroup *group, Cut *cut, IrValues *variables)
{
    cut->lanes = piece_lanes(group, &cut->accesses);
    cut->type = ir_vector(group->element, cut->lanes);
    cut->count = (group->count + cut->lanes - 1) / cut->lanes;
    for (unsigned i = 0; i < cut->count; i++) {
        IrBuilder b = ir_builder_before(edit_after_slots(function));
        cut->pieces[i] = ir_alloca(&b, ir_size(cut->type), 1);
        ir_store(&b, cut->pieces[i], ir_const(function, cut->type, 0));
        VEC_PUSH(function->module->scratch, variables, cut->pieces[i]);
    }
    VEC_FOR (it, &cut->accesses) {
        IrBuilder b = ir_builder_before(*it);
        int64_t offset = 0;
        base_of((*it)->operands[0], &offset);
        int first = (int)(offset / (int64_t)ir_size(group->element));
        if (is_store(*it)) {
            store_pieces(&b, cut, *it, first);
            ir_remove(*it);
        } else {
            ir_replace(*it, load_pieces(&b, cut, *it, first));
        }
    }
}

void phis_from_arrays(IrFunction *function, PhiGroups groups)
{
    Arena *scratch = function->module->scratch;
    Cut *cuts = ARENA_ARRAY(scratch, Cut, groups.count);
    IrValues variables = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            const PhiGroup *group = is_load(value) || is_store(value)
                                        ? phi_group_at(&groups, value->operands[0])
                                        : NULL;
            if (group)
                VEC_PUSH(scratch, &cuts[group - groups.items].accesses, value);
        }
    for (uint32_t i = 0; i < groups.count; i++)
        cut_array(function, &groups.items[i], &cuts[i], &variables);
    ir_apply_replacements(function);
    variables_to_ssa(function, variables);
}
