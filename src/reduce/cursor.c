/* A count or a pointer that moves on by a constant in the iterations that pass a test. */
#include "reduce/descriptor.h"

enum { LONGEST_MOVE = 1 << 16, DEEPEST = 4 };

static bool read_constant(const IrValue *value, int64_t *amount)
{
    *amount = value->op == IR_CONST ? (int64_t)ir_sign_extend(value->type, value->bits) : 0;
    return *amount > 0 && *amount <= LONGEST_MOVE;
}

/* Whether `value` is the cursor's amount if its test holds, and otherwise 0. */
static bool read_move(IrValue *value, unsigned depth, Cursor *cursor)
{
    IrValue *const *in = value->operands;
    int64_t factor = 0;
    if (value->op == IR_ZEXT && in[0]->type == IR_I1) {
        *cursor = (Cursor){{in[0], true}, 1};
        return true;
    }
    if (value->op == IR_SELECT) {
        cursor->test = (Guard){in[0], ir_is_const(in[2], 0)};
        return ir_is_const(in[1 + cursor->test.when], 0) &&
               read_constant(in[2 - cursor->test.when], &cursor->amount);
    }
    bool extends = value->op == IR_ZEXT || value->op == IR_SEXT;
    if (depth == 0 || !(extends || (value->op == IR_MUL && read_constant(in[1], &factor))) ||
        ir_bits(in[0]->type) < 32 || !read_move(in[0], depth - 1, cursor))
        return false;
    cursor->amount *= extends ? 1 : factor;
    return cursor->amount <= LONGEST_MOVE;
}

/* x, if `value` is the phi plus x; else NULL. */
static IrValue *added(const IrValue *value, const IrValue *phi)
{
    if (value->op != IR_ADD && value->op != IR_PTRADD)
        return NULL;
    IrValue *const *in = value->operands;
    return in[0] == phi ? in[1] : in[1] == phi ? in[0] : NULL;
}

static bool read_cursor(const Reduction *r, Cursor *cursor)
{
    IrValue *move = added(r->result, r->phi), *const *in = r->result->operands;
    if (move)
        return read_move(move, DEEPEST, cursor);
    if (r->result->op != IR_SELECT || (in[1] != r->phi && in[2] != r->phi))
        return false;
    cursor->test = (Guard){in[0], in[2] == r->phi};
    move = added(in[2 - cursor->test.when], r->phi);
    return move && read_constant(move, &cursor->amount);
}

void cursor_match(Recurrences *loop, Reduction *r)
{
    Cursor cursor;
    if (ir_bits(r->type) > 64 || !read_cursor(r, &cursor) ||
        recurrence_sources(loop, cursor.test.condition) & recurrence_bit(r))
        return;
    r->cursor = arena_copy(loop->arena, &cursor, sizeof cursor);
    if (r->type == IR_PTR)
        r->details->descriptor = &pointer_descriptor;
}

static void describe(Arena *arena, Reduction *r)
{
    IrValue *amount = ir_const(r->phi->block->function, IR_I64, (IrBits)r->cursor->amount);
    r->guards.count = r->leaves.count = 0;
    VEC_PUSH(arena, &r->guards, r->cursor->test);
    VEC_PUSH(arena, &r->leaves, (Leaf){.value = amount, .weight = 1});
    reduction_add_field(arena, r, IR_ADD, IR_I64, NULL);
}

static IrValue *finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    IrValue *bytes = folded_field(folded, r, 0), *before = folded->before[r->index];
    return bytes ? ir_binary(b, IR_PTRADD, before, bytes) : before;
}

const Descriptor pointer_descriptor = {"add", .describe = describe, .finish = finish};
