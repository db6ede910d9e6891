/* A load as wide as a cache line takes two turns unless it is aligned, and of x[i] and x[i + 1]
 * only one can be. Where the unrolled steps of a loop load both the vectors that another lies
 * across, it is cut from those instead:
 *
 *     a = x[i..], b = x[i + 1..], c = x[i + 16..]      becomes      b = shuffle(a, c)
 *
 * That pays while the loads take longer than the other vector operations.
 * No other bytes are read, and the block must not write these. */
#include "vectorize/loop/realign.h"

#include "analysis/dependence.h"
#include "opt/edit.h"
#include "vectorize/lanes/widen.h"

enum { LINE = 64, MOST_WRITES = 32 };

/* In sixths of a cycle: there are two ports for loads, and about three for the rest. */
enum { LOAD_TURN = 3, OPERATION = 2 };

typedef struct {
    Arena *arena;
    Addresses *addresses;
    Map loads;  /* by origin and offset */
    Map lowest; /* by origin: the load with the least offset, which is the one to be aligned */
    Map done;   /* the ids of the loads that precede the one in hand */
    IrValues all, writes;
    int excess; /* of the time for loads over that for the rest */
} Realigner;

static Address address_of_load(const Realigner *r, const IrValue *load)
{
    return address_of(r->addresses, load->operands[0]);
}

static IrValue **load_at(Realigner *r, Address address)
{
    int64_t key[] = {address.origin->id, address.offset};
    return (IrValue **)map_slot(r->arena, &r->loads, key, sizeof key);
}

static IrValue **lowest_of(Realigner *r, Address address)
{
    return (IrValue **)map_slot(r->arena, &r->lowest, &address.origin->id, sizeof(uint32_t));
}

/* A product is mostly fused with a sum. */
static bool is_operation(const IrValue *value)
{
    return ir_is_vector(value->type) && value->op != IR_PHI && value->op != IR_LOAD &&
           value->op != IR_BITCAST && value->op != IR_FMUL;
}

static void find_loads(Realigner *r, const IrBlock *block)
{
    IR_FOR_VALUES (value, block) {
        if (ir_traits(value) & IR_WRITES)
            VEC_PUSH(r->arena, &r->writes, value);
        r->excess -= is_operation(value) ? OPERATION : 0;
        if (value->op != IR_LOAD || value->flags & IR_VOLATILE || ir_size(value->type) != LINE)
            continue;
        Address address = address_of_load(r, value);
        IrValue **own = load_at(r, address), **lowest = lowest_of(r, address);
        *own = *own ? *own : value;
        *lowest = *lowest && address_of_load(r, *lowest).offset <= address.offset ? *lowest : value;
        VEC_PUSH(r->arena, &r->all, value);
    }
}

/* How far the load is past one that may be aligned. */
static int64_t lead_of(Realigner *r, const IrValue *load)
{
    Address address = address_of_load(r, load);
    return (address.offset - address_of_load(r, *lowest_of(r, address)).offset) % LINE;
}

static bool is_written(const Realigner *r, Address address)
{
    VEC_FOR (write, &r->writes)
        if (dependence_may_write(r->addresses, *write, address, (uint64_t)2 * LINE))
            return true;
    return false;
}

/* `load`, which reads `bytes` past `user`, as it can be used there. */
static IrValue *brought_before(Realigner *r, IrValue *load, IrValue *user, int64_t bytes)
{
    IrBuilder b = ir_builder_before(user);
    void **done = map_slot(r->arena, &r->done, &load->id, sizeof load->id);
    if (!*done) {
        load->operands[0] = ir_offset(&b, user->operands[0], bytes);
        edit_move(load, user);
    }
    *done = load;
    return edit_reinterpret(&b, user->type, load);
}

static void realign(Realigner *r, IrValue *load)
{
    Address address = address_of_load(r, load);
    int64_t lead = lead_of(r, load), size = ir_size(ir_element(load->type));
    Address below = {address.origin, address.offset - lead};
    IrValue *low = *load_at(r, below);
    IrValue *high = *load_at(r, (Address){below.origin, below.offset + LINE});
    *map_slot(r->arena, &r->done, &load->id, sizeof load->id) = load;
    if (lead <= 0 || lead % size || !low || !high || is_written(r, below))
        return;
    r->excess -= 2 * LOAD_TURN;
    low = brought_before(r, low, load, -lead);
    high = brought_before(r, high, load, LINE - lead);
    IrBuilder b = ir_builder_before(load);
    ir_replace(load, vector_pick(&b, low, high, ir_lanes(load->type), (int)(lead / size), 1));
}

void realign_loads(IrFunction *function, const Target *target)
{
    if (target->vector_bits < 8 * LINE)
        return;
    Arena *scratch = function->module->scratch;
    Addresses *addresses = address_analysis(scratch, function);
    IR_FOR_BLOCKS (block, function) {
        Realigner r = {.arena = scratch, .addresses = addresses};
        if (edit_branches_to(block, block))
            find_loads(&r, block);
        VEC_FOR (load, &r.all)
            r.excess += (lead_of(&r, *load) ? 2 : 1) * LOAD_TURN;
        for (uint32_t i = 0; i < r.all.count && r.excess > 0 && r.writes.count <= MOST_WRITES; i++)
            realign(&r, r.all.items[i]);
    }
    ir_apply_replacements(function);
}
