/* Turns LLVM's `nsw` into the IR's.
 *
 * In LLVM an overflow under `nsw` gives poison, which is harmless until it is used, so LLVM moves
 * such operations out from under their conditions. In the IR the overflow never happens. The two
 * agree only where the poison is sure to reach an address or a branch, which is undefined in LLVM
 * too. Everywhere else the flag is dropped. */
#include "ir/parse/reader.h"

enum { MAX_BLOCKS_AHEAD = 4 };

/* A walk backwards through code that is sure to run. */
typedef struct {
    uint32_t *needed; /* by id: `stretch` if poison in the value would be undefined */
    uint32_t stretch; /* counts the points that execution may not get past */
} Walk;

/* How many of the first operands pass their poison on to the result. */
static uint32_t poisoning_operands(const IrValue *value)
{
    if (value->op == IR_SELECT)
        return 1;
    bool computes = ir_ops[value->op].form != IR_FORM_OWN || value->op == IR_PTRADD;
    return computes && !ir_is_vector(value->type) ? value->operand_count : 0;
}

static bool needs_first_operand(IrOp op)
{
    return op == IR_LOAD || op == IR_STORE || op == IR_CONDBR || op == IR_SWITCH;
}

static bool take_need(Walk *w, const IrValue *value)
{
    bool is_needed = w->needed[value->id] == w->stretch;
    w->needed[value->id] = 0;
    return is_needed;
}

static void walk_block(Walk *w, const IrBlock *block, bool drops_flags)
{
    for (IrValue *value = block->last; value && value->op != IR_PHI; value = value->prev) {
        bool is_needed = take_need(w, value);
        if (drops_flags && !is_needed)
            value->flags &= ~IR_NSW;
        w->stretch += value->op == IR_CALL && ir_traits(value);
        uint32_t count = needs_first_operand(value->op) ? 1
                         : is_needed                    ? poisoning_operands(value)
                                                        : 0;
        for (uint32_t i = 0; i < count; i++)
            w->needed[value->operands[i]->id] = w->stretch;
    }
}

/* All the phis are read before any need is passed on, as one may be an operand of another. */
static void cross_edge(LlReader *r, Walk *w, const IrBlock *from, const IrBlock *to)
{
    IrValues sources = {0};
    IR_FOR_PHIS (phi, to)
        if (take_need(w, phi))
            VEC_PUSH(r->arena, &sources, ir_phi_value(phi, from));
    VEC_FOR (source, &sources)
        if (*source)
            w->needed[(*source)->id] = w->stretch;
}

/* `freeze` turns poison back into a number, but leaves no instruction for the walk to stop at. */
static void thaw(LlReader *r)
{
    IrValues *work = &r->body.frozen;
    bool *seen = ARENA_ARRAY(r->arena, bool, r->b.function->value_count);
    while (work->count) {
        IrValue *value = ir_resolve(VEC_POP(work));
        if (seen[value->id] || ir_ops[value->op].traits & IR_READS)
            continue;
        seen[value->id] = true;
        value->flags &= ~IR_NSW;
        for (uint32_t i = 0; i < value->operand_count; i++)
            VEC_PUSH(r->arena, work, value->operands[i]);
    }
}

/* A block that many others lead to is walked once for each, so a long one is not looked into. */
static bool is_short(const IrBlock *block)
{
    enum { LONGEST = 200 };
    unsigned length = 0;
    for (const IrValue *value = block->first; value && length <= LONGEST; value = value->next)
        length++;
    return length <= LONGEST;
}

void ll_drop_poison(LlReader *r)
{
    thaw(r);
    if (r->never_overflows)
        return;
    Walk w = {.needed = ARENA_ARRAY(r->arena, uint32_t, r->b.function->value_count)};
    IR_FOR_BLOCKS (block, r->b.function) {
        const IrBlock *path[1 + MAX_BLOCKS_AHEAD] = {block};
        unsigned last = 0;
        for (; last < MAX_BLOCKS_AHEAD && path[last]->last->op == IR_BR &&
               is_short(path[last]->last->blocks[0]);
             last++)
            path[last + 1] = path[last]->last->blocks[0];
        w.stretch++;
        for (; last > 0; last--) {
            walk_block(&w, path[last], false);
            cross_edge(r, &w, path[last - 1], path[last]);
        }
        walk_block(&w, block, true);
    }
}
