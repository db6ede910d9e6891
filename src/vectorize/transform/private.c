/* Private tables. An update waits for the last one to the same entry, so keys that repeat are slow.
 * Two copies of a small table of integer sums take the iterations in turn, and are added to it
 * afterwards:
 *
 *     for (i) count[key[i]]++;        for (i by 2) own[0][key[i]]++, own[1][key[i + 1]]++;
 *                                     for (k) if (total of own[][k]) count[k] += that;
 *
 * The loop itself does the last few iterations, and all of a short run. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "vectorize/lanes/widen.h"
#include "vectorize/loop/keyed.h"

enum {
    COPIES = 2, /* four are faster still on skewed keys, but slower on uniform ones */
    TURN = 4,   /* iterations */
    MOST_UPDATES = 4,
    LARGEST_TABLES = 4096,     /* bytes, of one copy of them all */
    ITERATIONS_PER_ENTRY = 16, /* that repay clearing the copies and adding them up */
    LEAST_ITERATIONS = 1024,
};

typedef struct {
    KeyedSum sum;
    Access whole; /* all that the keys can reach */
    IrValue *copies;
} Update;

typedef struct {
    Update all[MOST_UPDATES];
    unsigned count;
    int64_t bytes, entries;
} Updates;

static bool find_updates(const Transform *t, Updates *found)
{
    VEC_FOR (access, &t->nest->accesses) {
        if (!access->writes)
            continue;
        Update *u = &found->all[found->count];
        if (found->count++ == MOST_UPDATES ||
            !keyed_find_sum(t->nest, t->survey->uses, access, &u->sum) ||
            u->sum.place.unit != access->bytes)
            return false;
        found->entries += u->sum.entries;
        found->bytes += u->sum.entries * access->bytes;
    }
    return found->count && found->bytes <= LARGEST_TABLES;
}

static bool is_update(const Updates *found, const Access *access)
{
    for (const Update *u = found->all; u < found->all + found->count; u++)
        if (access == u->sum.load || access == u->sum.store)
            return true;
    return false;
}

static bool assume_apart(Transform *t, Updates *found)
{
    IrBuilder b = ir_builder_before(t->loop->preheader->last);
    for (Update *u = found->all; u < found->all + found->count; u++) {
        u->whole = *u->sum.store;
        u->whole.pointer =
            keyed_address(&b, &u->sum.place, flow_number(&b, (int64_t)u->sum.place.keys.lo),
                          u->sum.store->address.offset);
        u->whole.address = address_of(t->nest->addresses, u->whole.pointer);
        u->whole.bytes *= u->sum.entries;
        VEC_FOR (input, &t->nest->accesses)
            if (!is_update(found, input) &&
                !dependence_is_apart(t->nest, &u->whole, input, NULL, &t->predicates))
                return false;
        for (const Update *other = found->all; other < u; other++)
            if (!dependence_is_apart(t->nest, &u->whole, &other->whole, NULL, &t->predicates))
                return false;
    }
    return true;
}

/* `number` counts from the least key. */
static IrValue *entry_of(IrBuilder *b, const Update *u, unsigned copy, IrValue *number)
{
    IrValue *first = ir_offset(b, u->copies, copy * u->whole.bytes);
    return ir_binary(b, IR_PTRADD, first,
                     ir_binary_const(b, IR_MUL, number, (IrBits)u->sum.place.unit));
}

typedef struct {
    IrValue *entry, *term;
} Addition;

static Addition addition_in(Frame *frame, const Update *u, unsigned copy)
{
    IrBuilder *b = frame->b;
    IrValue *term = frame_value(frame, u->sum.term),
            *guard = edit_access_guard(u->sum.store->instruction);
    if (guard)
        term = ir_select(b, frame_value(frame, guard), term, ir_const(b->function, term->type, 0));
    IrValue *number = flow_add(b, keyed_key(frame, &u->sum.place), -(int64_t)u->sum.place.keys.lo);
    return (Addition){entry_of(b, u, copy, number), term};
}

/* An entry that no key has named may not exist. */
static void add_up(IrBuilder *b, const Update *u, float share)
{
    IrType type = u->sum.term->type;
    Join again = join_new(b, 1);
    IrValue *number = *join_fall(b, &again, (IrValue *[]){flow_number(b, 0)});
    IrValue *total = ir_load(b, type, entry_of(b, u, 0, number));
    for (unsigned copy = 1; copy < COPIES; copy++)
        total = ir_binary(b, IR_ADD, total, ir_load(b, type, entry_of(b, u, copy, number)));
    IrValue *changes = ir_compare(b, IR_NE, total, ir_const(b->function, type, 0));
    IrValue *at = ir_binary(b, IR_PTRADD, u->whole.pointer,
                            ir_binary_const(b, IR_MUL, number, (IrBits)u->sum.place.unit));
    IrValue *old = ir_emit(b, IR_LOAD_IF, type, 2, (IrValue *[]){at, changes});
    vector_store(b, at, ir_binary(b, IR_ADD, old, total), changes);
    number = flow_add(b, number, 1);
    flow_repeat_if(b, flow_less(b, number, flow_number(b, u->sum.entries)), &again, &number)
        ->loop.share = share;
}

/* Returns how many iterations it has done. */
static IrValue *run_in_copies(Transform *t, Updates *found)
{
    IrBuilder *b = &t->b;
    Update *end = found->all + found->count;
    for (Update *u = found->all; u < end; u++) {
        u->copies = ir_alloca(b, (uint64_t)(COPIES * u->whole.bytes), MAX_LANES);
        ir_emit(b, IR_MEMSET, IR_VOID, 3,
                (IrValue *[]){u->copies, ir_const(b->function, IR_I8, 0),
                              flow_number(b, COPIES * u->whole.bytes)});
    }
    IrValue *count =
        ir_binary_const(b, IR_AND, flow_add(b, t->checks.counts[0], -1), -(IrBits)TURN);
    Join again = join_new(b, 1);
    IrValue *done = *join_fall(b, &again, (IrValue *[]){flow_number(b, 0)});
    /* The inputs are loaded first, so that none waits for the address of a store. */
    Addition additions[TURN * MOST_UPDATES], *next = additions;
    for (unsigned i = 0; i < TURN; i++) {
        Frame frame = frame_at(&t->checks.origin, b, done, i);
        for (const Update *u = found->all; u < end; u++)
            *next++ = addition_in(&frame, u, i % COPIES);
    }
    for (const Addition *own = additions; own < next; own++)
        ir_store(b, own->entry,
                 ir_binary(b, IR_ADD, ir_load(b, own->term->type, own->entry), own->term));
    done = flow_add(b, done, TURN);
    IrValue *branch = flow_repeat_if(b, flow_less(b, done, count), &again, &done);
    branch->loop.stays_scalar = true;
    branch->loop.share = 1.0F / ORDINARY_ITERATIONS;
    for (const Update *u = found->all; u < end; u++)
        add_up(b, u, branch->loop.share);
    return count;
}

bool transform_private_tables(Transform *t)
{
    Updates found = {0};
    IrBlock *header = t->loop->header;
    if (t->loop->blocks.count > 1 || t->nest->opaque || t->root->may_break ||
        !find_updates(t, &found) || transform_recurrences(t, t->root)->all.count)
        return false;
    int64_t least = LEAST_ITERATIONS + ITERATIONS_PER_ENTRY * found.entries;
    /* Frames move the inputs on by their steps, once they know them. */
    VEC_FOR (access, &t->nest->accesses)
        nest_steps(t->nest, t->root, access->pointer);
    if ((t->root->count && t->root->count < least) || !assume_apart(t, &found) ||
        !predicates_count(&t->predicates, t->nest, t->root, least, ALL_ITERATIONS) ||
        !predicates_no_wrap(&t->predicates, t->nest))
        return false;
    IrBuilder *b = &t->b;
    *b = (IrBuilder){header->function, t->loop->preheader, NULL, header->last->loc};
    ir_remove(b->block->last);
    t->fallback = join_new(b, 0);
    t->checks = (Checks){t->nest, b, .fallback = &t->fallback};
    checks_emit(&t->checks, t->predicates);
    IrValue *done = run_in_copies(t, &found);
    Frame frame = frame_at(&t->checks.origin, b, done, 0);
    IR_FOR_PHIS (phi, header)
        ir_phi_add(phi, frame_value(&frame, phi), b->block);
    ir_br(b, header);
    join_enter(b, &t->fallback);
    ir_br(b, header);
    ir_move_phi_source(header, t->loop->preheader, b->block);
    return true;
}
