/* Running values that are moved and then held within bounds:
 *
 *     s += x; if (s < 0) s = 0;        level = fmax(level * decay, x);
 *
 * Moving a bounded value moves its bounds, so two such maps compose to another. */
#include "reduce/descriptor.h"

enum { DEEPEST = 12 };

typedef struct {
    const Recurrences *loop;
    const Reduction *r;
    ScanForm *scan;
    bool is_held; /* by a bound that follows a move */
    bool is_forbidden;
} Reader;

static bool uses_self(const Reader *reader, const IrValue *value)
{
    return recurrence_sources(reader->loop, value) & recurrence_bit(reader->r);
}

static const Formula *taking(const Reader *reader, IrOp op, const Formula *x, const Formula *y)
{
    return x ? scan_apply(reader->loop, op, x, y) : y;
}

/* What moves an integer is later checked to be small. That tells nothing of its parts, which may
 * wrap, so no bound may stand between them. A factor is checked for its sign, likewise. */
static bool take_move(Reader *reader, const IrValue *value, IrValue *amount)
{
    ScanForm *scan = reader->scan;
    bool subtracts = value->op == IR_SUB || value->op == IR_FSUB;
    const Kind *kind = kind_of_step(value);
    const Formula *by = scan_leaf(reader->loop, amount);
    if ((scan->kind && scan->kind != kind) || reader->is_held)
        return false;
    if (subtracts)
        by = scan_negative(reader->loop, by, value->type);
    reader->is_forbidden |=
        ir_is_float(value->type) && !(value->flags & IR_FUSE && value->flags & IR_REASSOC);
    scan->kind = kind;
    scan->term = taking(reader, kind->op, scan->term, by);
    for (unsigned i = 0; i < COUNT_OF(scan->bounds) && scan->bounds[i]; i++)
        scan->bounds[i] = scan_apply(reader->loop, kind->op, scan->bounds[i], by);
    return true;
}

static void take_bound(Reader *reader, IrOp op, IrValue *value)
{
    ScanForm *scan = reader->scan;
    const Formula *bound = scan_leaf(reader->loop, value);
    reader->is_held = scan->kind != NULL;
    scan->holds[0] = scan->bounds[0] ? scan->holds[0] : op;
    if (op == scan->holds[0])
        scan->bounds[0] = taking(reader, op, scan->bounds[0], bound);
    else
        scan->holds[1] = op;
    if (op != scan->holds[0] || scan->bounds[1])
        scan->bounds[1] = taking(reader, op, scan->bounds[1], bound);
}

static bool read_value(Reader *reader, IrValue *value, unsigned depth)
{
    IrValue *in[2];
    if (value == reader->r->phi || depth == 0 || value->type != reader->r->phi->type)
        return value == reader->r->phi;
    bool chooses = choice_operands(value, in),
         subtracts = value->op == IR_SUB || value->op == IR_FSUB;
    if (!chooses && !subtracts && value->op != IR_ADD && value->op != IR_FADD &&
        value->op != IR_FMUL)
        return false;
    for (unsigned i = 0; !chooses && i < COUNT_OF(in); i++)
        in[i] = value->operands[i];
    unsigned side = uses_self(reader, in[1]);
    if (uses_self(reader, in[!side]) || (side && subtracts) ||
        !read_value(reader, in[side], depth - 1))
        return false;
    if (!chooses)
        return take_move(reader, value, in[!side]);
    const Kind *kind = choice_of_value(value, in[!side], in[side]).kind;
    if (!kind || !(ir_is_float(value->type) || kind->traits & KIND_SIGNED))
        return false;
    take_bound(reader, kind->lane_op, in[!side]);
    return true;
}

bool bounded_read(const Recurrences *loop, const Reduction *r, ScanForm *scan, bool *is_forbidden)
{
    Reader reader = {loop, r, .scan = scan};
    *scan = (ScanForm){.type = r->phi->type};
    bool reads = ir_bits(scan->type) >= 32 && read_value(&reader, r->result, DEEPEST);
    *is_forbidden = reader.is_forbidden;
    return reads && scan->kind && scan->bounds[0];
}
