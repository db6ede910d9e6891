/* Remembers what each address was last seen to hold. A fact is checked only when it is needed,
 * against the writes since it was noted, so a store costs nothing for the facts it leaves alone. */
#include "analysis/dependence.h"
#include "opt/edit.h"
#include "opt/opt.h"

/* Beyond these a fact counts as lost, which keeps the pass linear. */
enum { MAX_CHECKED_ACCESSES = 256, MAX_EDGES_TO_JOIN = 256, MAX_SELECT_DEPTH = 3 };

/* The writes on the way to some point, latest first. One without an instruction may be any. */
typedef struct History {
    IrValue *access;
    const struct History *earlier;
} History;

typedef struct Fact {
    IrValue *value;
    IrValue *mask; /* that of the LOAD_IF that gave `value`, or NULL */
    const IrBlock *block;
    const History *since;
    struct Fact *hidden; /* the fact for the same place in a block above */
} Fact;

typedef struct {
    Address address;
    IrType type;
} Place;

typedef struct {
    IrValues writers;
    const History *at_start, *at_end;
    IrValues first_loads; /* those that nothing in the block precedes that could change them */
    const IrBlock *visited_for;
} BlockState;

typedef struct {
    Arena *scratch;
    IrDominators tree;
    Addresses *addresses;
    BlockState *blocks;
    Map facts;
    IrBlock *block; /* the walk's position, with `history` */
    const History *history;
    bool changed;
} Forwarder;

typedef bool Interferes(Addresses *addresses, IrValue *access, Address address, uint64_t size);

static void record(Forwarder *f, IrValue *access)
{
    f->history = arena_copy(f->scratch, &(History){access, f->history}, sizeof(History));
}

static bool undisturbed(Forwarder *f, Interferes *interferes, const History *since, Place place)
{
    unsigned budget = MAX_CHECKED_ACCESSES;
    for (const History *at = f->history; at != since; at = at->earlier)
        if (!at->access || budget-- == 0 ||
            interferes(f->addresses, at->access, place.address, ir_size(place.type)))
            return false;
    return true;
}

static Place place_of(Forwarder *f, const IrValue *access)
{
    return (Place){address_of(f->addresses, access->operands[0]), edit_accessed_type(access)};
}

/* The latest fact that reaches the current block is at the head of the list. */
static Fact **facts_for(Forwarder *f, Place place)
{
    /* A long double does not hold all the bytes that it was loaded from. */
    unsigned size = ir_size(place.type) - (place.type == IR_LONG_DOUBLE);
    uint64_t key[] = {(uint64_t)place.address.origin->id << 32 | size,
                      (uint64_t)place.address.offset};
    Fact **facts = (Fact **)map_slot(f->scratch, &f->facts, key, sizeof key);
    while (*facts && !ir_dominates(&f->tree, (*facts)->block, f->block))
        *facts = (*facts)->hidden;
    return facts;
}

static void note(Forwarder *f, Place place, IrValue *value, IrValue *mask)
{
    Fact **facts = facts_for(f, place);
    if (!*facts || (*facts)->block != f->block)
        *facts = arena_copy(f->scratch, &(Fact){.hidden = *facts}, sizeof(Fact));
    **facts = (Fact){value, mask, f->block, f->history, (*facts)->hidden};
}

static IrValue *known_value(Forwarder *f, Place place, const IrValue *mask)
{
    const Fact *fact = *facts_for(f, place);
    if (!fact || (fact->mask && fact->mask != mask) ||
        !undisturbed(f, dependence_may_write, fact->since, place))
        return NULL;
    return ir_resolve(fact->value);
}

/* What `place` holds, also where its index is a choice between places that are known, as in
 * `a[best]`. Without a builder, the result tells only whether there is one. */
static IrValue *find_value(Forwarder *f, IrBuilder *b, Place place, unsigned depth)
{
    if (!place.address.origin)
        return NULL;
    IrValue *known = known_value(f, place, NULL);
    if (known)
        return b ? edit_reinterpret(b, place.type, known) : known;
    for (uint32_t i = 0; depth > 0 && i <= place.address.origin->term_count; i++) {
        IrValue *index = address_part(place.address.origin, i);
        bool selects = index->op == IR_SELECT;
        if ((!selects && index->type != IR_I1) || ir_is_vector(place.type))
            continue;
        Place arms[] = {place, place};
        for (unsigned arm = 0; arm < 2; arm++)
            arms[arm].address = address_with(f->addresses, place.address, index,
                                             selects ? index->operands[1 + arm]
                                                     : ir_const(f->block->function, IR_I1, !arm));
        if (!find_value(f, NULL, arms[0], depth - 1) || !find_value(f, NULL, arms[1], depth - 1))
            continue;
        if (!b)
            return index;
        IrValue *then = find_value(f, b, arms[0], depth - 1);
        return ir_select(b, selects ? index->operands[0] : index, then,
                         find_value(f, b, arms[1], depth - 1));
    }
    return NULL;
}

static void replace(Forwarder *f, IrValue *load, IrValue *value)
{
    ir_replace(load, value);
    f->changed = true;
}

static bool any_call_or_write(Addresses *addresses, IrValue *access, Address address, uint64_t size)
{
    return access->op == IR_CALL || dependence_may_write(addresses, access, address, size);
}

static void note_load(Forwarder *f, Place place, IrValue *load, IrValue *mask)
{
    BlockState *state = &f->blocks[f->block->id];
    if (load->block && f->block->first->op == IR_PHI &&
        undisturbed(f, any_call_or_write, state->at_start, place))
        VEC_PUSH(f->scratch, &state->first_loads, load);
    note(f, place, load, mask);
}

static void visit_load(Forwarder *f, IrValue *load)
{
    Place place = place_of(f, load);
    IrBuilder b = ir_builder_before(load);
    IrValue *value = find_value(f, &b, place, MAX_SELECT_DEPTH);
    if (value)
        replace(f, load, value);
    note_load(f, place, load, NULL);
}

/* A place that the block loads under a condition and then under its opposite is loaded in any case.
 */
static void join_opposites(Forwarder *f, Place place, const IrValue *mask)
{
    const Fact *fact = *facts_for(f, place);
    IrValue *earlier = fact && fact->mask ? fact->value : NULL;
    if (!earlier || earlier->block != f->block || mask->type != IR_I1 ||
        (edit_without(mask, IR_XOR, 1) != fact->mask &&
         edit_without(fact->mask, IR_XOR, 1) != mask) ||
        !undisturbed(f, any_call_or_write, fact->since, place))
        return;
    IrBuilder b = ir_builder_before(earlier);
    IrValue *load = ir_load(&b, earlier->type, edit_emit_address(&b, place.address));
    replace(f, earlier, ir_select(&b, fact->mask, load, ir_const(b.function, load->type, 0)));
    note(f, place, load, NULL);
}

static void visit_guarded_load(Forwarder *f, IrValue *load)
{
    Place place = place_of(f, load);
    join_opposites(f, place, load->operands[1]);
    IrValue *mask = load->operands[1], *known = known_value(f, place, mask);
    if (!known) {
        note_load(f, place, load, mask);
        return;
    }
    IrBuilder b = ir_builder_before(load);
    replace(f, load,
            ir_select(&b, mask, edit_reinterpret(&b, load->type, known),
                      ir_const(b.function, load->type, 0)));
}

static void visit_store(Forwarder *f, IrValue *store)
{
    Place place = place_of(f, store);
    record(f, store);
    note(f, place, store->operands[1], NULL);
}

/* A place whose index is a phi of the block, and that otherwise does not change with the block. */
static IrValue *only_varying_part(const IrBlock *header, const AddressOrigin *origin)
{
    IrValue *varying = NULL;
    for (uint32_t i = 0; i <= origin->term_count; i++) {
        IrValue *part = ir_resolve(address_part(origin, i));
        if (part->block != header)
            continue;
        if (varying || part != address_part(origin, i) || part->op != IR_PHI)
            return NULL;
        varying = part;
    }
    return varying;
}

/* A guarded `a[best]` is there in every iteration if the first one's was accessed before the loop,
 * since each later one is the same or a place that is known. */
static bool is_always_there(Forwarder *f, const IrValue *load, Place own, Place first)
{
    const Fact *fact = *facts_for(f, first);
    return known_value(f, first, NULL) && !ir_dominates(&f->tree, load->block, fact->block) &&
           undisturbed(f, any_call_or_write, f->blocks[load->block->id].at_start, own);
}

/* At the end of a latch: if the next iteration's `a[best]` is known here, a phi carries it. */
static void carry_load(Forwarder *f, IrValue *load, IrBlock *preheader)
{
    Place own = place_of(f, load), next = own, first = own;
    IrValue *index = only_varying_part(load->block, own.address.origin);
    IrValue *next_index = index ? ir_resolve(ir_phi_value(index, f->block)) : NULL;
    IrValue *mask = load->op == IR_LOAD_IF ? ir_resolve(load->operands[1]) : NULL;
    if (!next_index || next_index->op != IR_SELECT)
        return;
    next.address = address_with(f->addresses, own.address, index, next_index);
    first.address = address_with(f->addresses, own.address, index, ir_phi_value(index, preheader));
    if (!first.address.origin || (mask && !is_always_there(f, load, own, first)))
        return;
    if (mask)
        note(f, own, load, NULL);
    if (!find_value(f, NULL, next, MAX_SELECT_DEPTH)) {
        if (mask)
            note(f, own, load, mask);
        return;
    }
    IrValue *phi = ir_phi(load->block, load->type, load->loc);
    if (mask)
        note(f, own, phi, NULL);
    IrBuilder b = {preheader->function, preheader, preheader->last, load->loc};
    ir_phi_add(phi, ir_load(&b, load->type, edit_emit_address(&b, first.address)), preheader);
    b = (IrBuilder){b.function, f->block, f->block->last, load->loc};
    ir_phi_add(phi, find_value(f, &b, next, MAX_SELECT_DEPTH), f->block);
    b = ir_builder_before(load);
    replace(f, load, mask ? ir_select(&b, mask, phi, ir_const(b.function, load->type, 0)) : phi);
}

static void carry_loads_to(Forwarder *f, const IrBlock *header)
{
    if (header->preds.count != 2 || !ir_dominates(&f->tree, header, f->block))
        return;
    IrBlock *preheader = header->preds.items[header->preds.items[0] == f->block];
    if (preheader->last->op != IR_BR)
        return;
    VEC_FOR (load, &f->blocks[header->id].first_loads)
        if ((*load)->block)
            carry_load(f, *load, preheader);
}

/* Adds the writes on every path from the block's immediate dominator to the block. */
static void enter_block(Forwarder *f, IrBlock *block)
{
    const IrBlock *above = f->tree.nodes[block->id].parent;
    f->block = block;
    f->history = above ? f->blocks[above->id].at_end : NULL;
    const IrBlock *work[MAX_EDGES_TO_JOIN + 1] = {block};
    uint32_t pending = 1, edges = 0, writers = 0;
    while (pending > 0) {
        const IrBlocks *preds = &work[--pending]->preds;
        VEC_FOR (pred, preds) {
            BlockState *state = &f->blocks[(*pred)->id];
            if (*pred == above || state->visited_for == block)
                continue;
            writers += state->writers.count;
            if (++edges > MAX_EDGES_TO_JOIN || writers > MAX_CHECKED_ACCESSES) {
                record(f, NULL);
                return;
            }
            state->visited_for = block;
            work[pending++] = *pred;
            VEC_FOR (writer, &state->writers)
                record(f, *writer);
        }
    }
}

static void forward_in(Forwarder *f, IrBlock *block)
{
    enter_block(f, block);
    f->blocks[block->id].at_start = f->history;
    IR_FOR_VALUES (value, block) {
        ir_resolve_operands(value);
        if (edit_is_plain_access(value) && value->op == IR_LOAD)
            visit_load(f, value);
        else if (edit_is_plain_access(value))
            visit_store(f, value);
        else if (value->op == IR_LOAD_IF)
            visit_guarded_load(f, value);
        else if (ir_traits(value) & IR_WRITES)
            record(f, value);
    }
    f->blocks[block->id].at_end = f->history;
    for (uint32_t i = 0; i < block->last->block_count; i++)
        carry_loads_to(f, block->last->blocks[i]);
}

/* The same walk backwards: the history holds reads, and a fact is a store that comes later. */
static void drop_overwritten_stores(Forwarder *f, IrBlock *block)
{
    f->block = block;
    f->history = NULL;
    for (IrValue *value = block->last; value; value = value->prev) {
        if (ir_traits(value) & IR_READS)
            record(f, value);
        if ((value->op != IR_STORE && value->op != IR_STORE_IF) || value->flags & IR_VOLATILE)
            continue;
        Place place = place_of(f, value);
        const Fact *later = *facts_for(f, place);
        bool dead = later && later->block == block &&
                    undisturbed(f, dependence_may_read, later->since, place);
        if (dead || value->op == IR_STORE)
            note(f, place, value, NULL);
        if (dead)
            ir_remove(value);
        f->changed |= dead;
    }
}

bool opt_forward(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Forwarder f = {.scratch = scratch,
                   .tree = ir_find_dominators(scratch, function),
                   .addresses = address_analysis(scratch, function),
                   .blocks = ARENA_ARRAY(scratch, BlockState, function->block_count)};
    IrBlocks preorder = edit_preorder(scratch, &f.tree);
    VEC_FOR (block, &preorder)
        IR_FOR_VALUES (value, *block)
            if (ir_traits(value) & IR_WRITES)
                VEC_PUSH(scratch, &f.blocks[(*block)->id].writers, value);
    VEC_FOR (block, &preorder)
        forward_in(&f, *block);
    ir_apply_replacements(function);

    f.facts = (Map){0};
    VEC_FOR (block, &preorder)
        if (f.blocks[(*block)->id].writers.count > 1)
            drop_overwritten_stores(&f, *block);
    return f.changed;
}
