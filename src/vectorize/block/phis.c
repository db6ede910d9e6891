/* Phis as seeds. Phis whose values are computed alike become the elements of a local array: each
 * predecessor stores them, which is a run like any other, and their block loads them.
 *
 *     s0 = phi(0, t0), s1 = phi(0, t1)         s0 = a[0], s1 = a[1]              s = phi(0, t)
 *     t0 = s0 * c[0] + x[0]               ->   t0 = ..., t1 = ...           ->   t = s * c + x
 *     t1 = s1 * c[1] + x[1]                    a[0] = t0, a[1] = t1
 *
 * Every way into the block passes such stores, and the loads come first in it, so they give what
 * the phis did. Afterwards the array is cut into pieces, and each of those is a variable again.
 *
 * In a loop of several blocks, accumulators are loaded and stored in the one block that updates
 * them. That runs at most once in an iteration, so the array always holds their latest values. */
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
    IrValue *update; /* in a loop of several blocks */
    uint64_t likeness;
    uint32_t position;
    Address loads[KEY_LOADS];
    bool is_loaded; /* some of its values come from memory */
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

static bool has_operand(const IrValue *value, const IrValue *operand)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i] == operand)
            return true;
    return false;
}

/* The operation on `phi` that gives its next value, unless a branch skips it; or NULL. */
static IrValue *update_of(const Loop *loop, const IrValue *phi)
{
    IrValue *next = ir_phi_value(phi, loop->latch);
    if (next->op == IR_PHI && next->operand_count == 2 && has_operand(next, phi) &&
        next->block != loop->header && loop_of(loop->forest, next->block) == loop) {
        const IrBlock *from = next->blocks[next->operands[0] == phi];
        next = next->operands[next->operands[0] == phi];
        if (next->block != from || from->last->op != IR_BR)
            return NULL;
    }
    return next->op != IR_PHI && has_operand(next, phi) && !next->block->cold &&
                   loop_of(loop->forest, next->block) == loop
               ? next
               : NULL;
}

static void note_source(const Survey *survey, Member *member, const IrValue *value,
                        const IrBlock *from, unsigned delay)
{
    const Facts *facts = survey_facts(survey, value);
    if (from->cold || !facts->loads[0])
        return;
    member->likeness += (facts->shape + delay) * (2 * from->id + 1) << 8;
    for (unsigned k = 0; !member->is_loaded && k < KEY_LOADS && facts->loads[k]; k++)
        member->loads[k] = survey_address(survey, facts->loads[k]);
    member->is_loaded = true;
}

/* Of a loop's phi, only the value that goes round counts. No price tells how long an iteration of
 * several blocks waits, so there it must be an accumulator, which waits for no other lane. */
static Member describe(const Survey *survey, IrValue *phi, const Loop *loop)
{
    Member member = {phi, .likeness = phi->type, survey_facts(survey, phi)->position};
    if (loop && loop->blocks.count > 1) {
        member.update = update_of(loop, phi);
        if (member.update)
            note_source(survey, &member, member.update, member.update->block, 0);
        return member;
    }
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        unsigned delay = 0;
        const IrValue *value = delayed_value(phi, i, &delay);
        if (!loop || phi->blocks[i] == phi->block)
            note_source(survey, &member, value, phi->blocks[i], delay);
    }
    return member;
}

/* Likeness is a hash, so it does not prove that they share a block. */
static bool are_alike(const Member *x, const Member *y)
{
    return x->likeness == y->likeness && (!x->update || x->update->block == y->update->block);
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

/* Whether `phi` joins an accumulator of a group with its update. */
static bool is_taken(const Founds *found, const IrValue *phi)
{
    VEC_FOR (group, found)
        VEC_FOR (member, &group->members)
            if (member->update && ir_phi_value(member->phi, group->loop->latch) == phi)
                return true;
    return false;
}

static void find_in_block(const Survey *survey, IrBlock *block, const Loop *loop, Founds *found)
{
    Members all = {0};
    for (IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        Member member = may_be_lane(phi) ? describe(survey, phi, loop) : (Member){0};
        if (member.is_loaded && !is_taken(found, phi))
            VEC_PUSH(survey->arena, &all, member);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_lane);
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && are_alike(&all.items[end], &all.items[first]))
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

static bool may_seed(const IrBlock *block, const Map *ignored)
{
    return has_enough_phis(block) && !map_get(ignored, &block->id, sizeof block->id);
}

/* A loop's header comes before the joins within it. */
static Founds find_groups(Arena *arena, IrFunction *function, const Map *ignored)
{
    Founds found = {0};
    bool has_seeds = false;
    IR_FOR_BLOCKS (block, function)
        has_seeds |= may_seed(block, ignored);
    if (!has_seeds)
        return found;
    const Loops *loops = loop_find(arena, function);
    const Survey *survey = survey_function(arena, function);
    bool may_repeat = loops_are_irreducible(loops); /* a block, within one iteration of its loop */
    VEC_FOR (it, &loops->dominators.order) {
        IrBlock *block = *it;
        if (!may_seed(block, ignored))
            continue;
        const Loop *loop = loop_of(loops, block);
        if (!loop || loop->header != block)
            find_in_block(survey, block, NULL, &found);
        else if (loop->latch && loop_is_exit_test(loop, loop->latch) &&
                 (loop->blocks.count == 1 || !may_repeat))
            find_in_block(survey, block, loop, &found);
    }
    return found;
}

static IrValue *element_of(IrBuilder *b, const PhiGroup *group, unsigned index)
{
    return ir_offset(b, group->array, (int64_t)index * ir_size(group->element));
}

/* What a loop's last iteration has stored is loaded after it, so that no scalar is needed for that.
 * `exit` is the way out of the latch, and so comes before any use of its values outside. */
static void load_after_loop(Map *finals, const PhiGroup *group, const Found *own, IrBlock *exit)
{
    IrBuilder b = ir_builder_before(exit->last);
    for (unsigned i = 0; i < group->count; i++) {
        const Member *member = &own->members.items[i];
        const IrValue *last = ir_phi_value(member->phi, own->loop->latch);
        if (last->block == own->loop->latch && (last->op != IR_PHI || member->update))
            *map_slot(b.function->module->scratch, finals, &last->id, sizeof last->id) =
                ir_load(&b, group->element, element_of(&b, group, i));
    }
}

static void use_finals(IrFunction *function, const Loops *loops, const Map *finals)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const IrValue *x = value->operands[i];
                IrValue *final = map_get(finals, &x->id, sizeof x->id);
                if (final && !loop_contains(loop_of(loops, x->block), block))
                    value->operands[i] = final;
            }
}

static IrValue *load_first_in(IrBlock *block, const PhiGroup *group, unsigned index)
{
    IrBuilder b = ir_builder_before(edit_body(block));
    return ir_load(&b, group->element, element_of(&b, group, index));
}

static void store_last_in(IrBlock *block, const PhiGroup *group, unsigned index, IrValue *value)
{
    IrBuilder b = ir_builder_before(block->last);
    ir_store(&b, element_of(&b, group, index), value);
}

/* `next` is the accumulator's update, or the phi that joins that with a path that skips it. */
static void update_in_array(const PhiGroup *group, unsigned index, const Member *member,
                            IrValue *next)
{
    IrValue *update = member->update, *before = load_first_in(update->block, group, index);
    for (uint32_t i = 0; i < update->operand_count; i++)
        update->operands[i] = update->operands[i] == member->phi ? before : update->operands[i];
    store_last_in(update->block, group, index, update);
    if (next != update)
        ir_replace(next, load_first_in(next->block, group, index));
}

static void move_to_array(const PhiGroup *group, const Found *own)
{
    IrBuilder head = ir_builder_before(edit_body(own->members.items->phi->block));
    for (unsigned i = 0; i < group->count; i++) {
        const Member *member = &own->members.items[i];
        IrValue *phi = member->phi;
        for (uint32_t k = 0; k < phi->operand_count; k++)
            if (member->update && phi->blocks[k] == own->loop->latch)
                update_in_array(group, i, member, phi->operands[k]);
            else
                store_last_in(phi->blocks[k], group, i, phi->operands[k]);
        ir_replace(phi, ir_load(&head, group->element, element_of(&head, group, i)));
    }
}

PhiGroups phis_to_arrays(Arena *arena, IrFunction *function, const Map *ignored)
{
    Founds found = find_groups(function->module->scratch, function, ignored);
    PhiGroups groups = {0};
    Map finals = {0};
    const Loops *loops = NULL;
    IrBlock *exit = NULL;
    VEC_FOR (own, &found) {
        IrValue *first = own->members.items->phi;
        IrBuilder b = ir_builder_before(first);
        unsigned size = ir_size(first->type), count = own->members.count;
        PhiGroup group = {ir_alloca(&b, (uint64_t)size * count, size), first->type, .count = count};
        if (own->loop) {
            const IrValue *update = own->members.items->update;
            group.loop = update ? update->block : own->loop->header;
            group.loc = own->loop->latch->last->loc;
            loops = own->loop->forest;
            if (own == found.items || own[-1].loop != own->loop)
                exit = loop_edit_split_exit(own->loop);
            load_after_loop(&finals, &group, own, exit);
        }
        VEC_PUSH(arena, &groups, group);
    }
    if (loops)
        use_finals(function, loops, &finals);
    for (uint32_t i = 0; i < found.count; i++)
        move_to_array(&groups.items[i], &found.items[i]);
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
