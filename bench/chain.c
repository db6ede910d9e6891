#include "chain.h"

#include "ir/build.h"
#include "legalize/legalize.h"

#include <string.h>

enum { BLOCK_BYTES = 16, MOST_OPERANDS = 4 };

/* A letter for each operand: x is the chain, y any other register, h half of one, m a mask, i an
 * immediate, and s the chain as a scalar. Other rows take as many registers as they name. */
static const char *const operand_kinds[ROLE_FUSED + 1] = {
    [IR_ICMP] = "xyi",
    [IR_FCMP] = "xyi",
    [IR_SPLAT] = "s",
    [ROLE_SHL_BY] = "xi",
    [ROLE_LSHR_BY] = "xi",
    [ROLE_ASHR_BY] = "xi",
    [ROLE_ROTATE_BY] = "xi",
    [ROLE_DOT2_ADD] = "xyy",
    [ROLE_DOT4_ADD] = "xyy",
    [ROLE_ROUND] = "xi",
    [ROLE_FMA_ONTO_FACTOR] = "xyy",
    [ROLE_FMA_NEGATED] = "xyy",
    [ROLE_FMA_LESS] = "xyy",
    [IR_MANTISSA] = "xi",
    [ROLE_LEAST_WORD] = "x",
    [ROLE_SIGN_BITS] = "x",
    [ROLE_UNSIGNED_COMPARE] = "xyi",
    [IR_COMPRESS] = "xm",
    [ROLE_MOVE] = "x",
    [ROLE_FROM_SCALAR] = "s",
    [ROLE_BROADCAST] = "x",
    [ROLE_COPY_LANE] = "xi",
    [ROLE_HIGH_HALF] = "xi",
    [ROLE_JOIN] = "xhi",
    [ROLE_SHIFT_BYTES] = "xi",
    [ROLE_SPLICE] = "xyi",
    [ROLE_PICK_WORDS] = "xi",
    [ROLE_PICK_PAIRS] = "xyi",
    [ROLE_PICK_BLOCKS] = "xyi",
    [ROLE_PICK_HALVES] = "xyi",
    [ROLE_PERMUTE2] = "xyy",
    [ROLE_ALIGN] = "xyi",
    [ROLE_LOGIC3] = "xyyi",
    [ROLE_FMA_NEGATED_LESS] = "xyy",
    [ROLE_BLEND] = "xyi",
    [ROLE_PICK_QUADS] = "xi",
    [ROLE_PICK_LOW_SHORTS] = "xi",
};

static const char *operands_of(const Instruction *row)
{
    static const char *const registers[] = {"", "x", "xy", "xyy"};
    if (row->flags & ROW_ON_MASKS)
        return row->op == ROLE_LSHR_BY ? "xi" : "xy";
    if (row->op == IR_SELECT && row->from == IR_I1)
        return "xym";
    if (operand_kinds[row->op])
        return operand_kinds[row->op];
    if (row->text && (strstr(row->text, "#%3") || strstr(row->text, "[%3]")))
        return "xyi";
    if (row->text && strstr(row->text, "[%4]"))
        return "xyyi";
    if (row->text)
        return registers[strstr(row->text, "%3") ? 3 : strstr(row->text, "%2") ? 2 : 1];
    return registers[row->op < IR_OP_COUNT ? ir_ops[row->op].arity : 2];
}

bool chain_is_possible(const Target *target, const Instruction *row)
{
    if (row->op == IR_FCMP)
        return target->mask_registers == (row->type == IR_I1);
    return row->op != ROLE_VIEW && row->op != IR_LOAD_IF && row->op != ROLE_LOAD_UPPER &&
           !instruction_only_loads(row) && !(row->op == IR_SEXT && row->from == IR_I1);
}

bool chain_is_round_trip(const Instruction *row)
{
    return row->flags & ROW_TO_MASK || row->op == ROLE_SIGN_BITS || *operands_of(row) == 's';
}

typedef struct {
    IrBuilder b;
    ChainPlan plan;
    IrType carried, source, result;
    IrValue *other, *mask;
} Chain;

static IrType filling(IrType element, unsigned size)
{
    return ir_vector(element, size / ir_size(element));
}

static void choose_types(Chain *c)
{
    const Instruction *row = c->plan.row;
    unsigned size = c->plan.size;
    IrType to = row->type ? row->type : row->from ? row->from : IR_I32;
    IrType from = row->from && row->from != IR_I1 ? row->from : to;
    if (row->flags & ROW_ON_MASKS) {
        c->carried = c->source = c->result = ir_vector(IR_I1, 64);
        return;
    }
    unsigned lanes = size / ir_size(ir_size(to) > ir_size(from) ? to : from);
    bool keeps_lanes =
        to == IR_I1 || (row->op < IR_OP_COUNT && ir_ops[row->op].form == IR_FORM_CAST);
    c->carried = filling(ir_int_type(ir_bits(from)), size);
    c->source = keeps_lanes ? ir_vector(from, lanes)
                            : filling(from, row->op == ROLE_BROADCAST ? BLOCK_BYTES : size);
    c->result = row->op == ROLE_SIGN_BITS ? IR_I32
                : keeps_lanes             ? ir_vector(to, lanes)
                              : filling(to, row->op == ROLE_HIGH_HALF ? size / 2 : size);
}

static IrValue *machine(Chain *c, const char *name, IrType type, uint32_t count,
                        IrValue *const *operands)
{
    IrValue *value = ir_emit(&c->b, IR_MACHINE, type, count, operands);
    value->machine = name;
    return value;
}

static IrValue *view(Chain *c, IrType type, IrValue *x)
{
    return x->type == type ? x : machine(c, "view", type, 1, &x);
}

static IrValue *operand(Chain *c, char kind, IrValue *x)
{
    switch (kind) {
    case 'x':
        return view(c, c->source, x);
    case 'y':
        return view(c, c->source, c->other);
    case 'h':
        return view(c, ir_vector(c->source, ir_lanes(c->source) / 2), c->other);
    case 'm':
        return c->mask;
    case 's':
        return ir_extract(&c->b, x, 0);
    default:
        return ir_const(c->b.function, IR_I32, 1);
    }
}

static IrValue *add_link(Chain *c, IrValue *x)
{
    IrValue *operands[MOST_OPERANDS];
    uint32_t count = 0;
    for (const char *kind = operands_of(c->plan.row); *kind; kind++)
        operands[count++] = operand(c, *kind, x);
    x = machine(c, c->plan.row->name, c->result, count, operands);
    if (c->plan.row->flags & ROW_TO_MASK)
        return ir_cast(&c->b, IR_SEXT, c->carried, x);
    if (!ir_is_vector(x->type))
        x = ir_insert_lane(&c->b, ir_undef(c->b.function, filling(IR_I32, BLOCK_BYTES)), x, 0);
    return view(c, c->carried, x);
}

/* Masks cannot be in memory. */
static IrType stored_type(const Chain *c)
{
    return ir_element(c->carried) == IR_I1 ? IR_I64 : c->carried;
}

static IrValue *cell(Chain *c, unsigned number)
{
    return ir_offset(&c->b, c->b.function->params[0], (int64_t)number * CHAIN_OPERAND_BYTES);
}

static IrValue *load_cell(Chain *c, unsigned number)
{
    return ir_cast(&c->b, IR_BITCAST, c->carried, ir_load(&c->b, stored_type(c), cell(c, number)));
}

static IrFunction *new_loop(IrModule *module, const char *name)
{
    IrSignature signature = {0};
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_PTR});
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_I64});
    IrFunction *function = ir_new_function(module, name, signature);
    function->exported = true;
    return function;
}

static IrValue *carry(IrBlock *loop, IrBlock *entry, IrValue *start)
{
    IrValue *phi = ir_phi(loop, start->type, NO_LOC);
    ir_phi_add(phi, start, entry);
    return phi;
}

void chain_add_loop(IrModule *module, const Target *target, const char *name, ChainPlan plan)
{
    IrFunction *function = new_loop(module, name);
    IrBlock *entry = ir_new_block(function, NULL), *loop = ir_new_block(function, entry);
    IrBlock *done = ir_new_block(function, loop);
    Chain c = {.b = {.function = function, .block = entry}, .plan = plan};
    choose_types(&c);
    c.other = load_cell(&c, 0);
    c.mask = ir_compare(&c.b, IR_NE, c.other, ir_const(function, c.carried, 0));
    IrValue *phis[MOST_CHAINS] = {0}, *ends[MOST_CHAINS] = {0};
    for (unsigned i = 0; i < plan.chains; i++)
        ends[i] = phis[i] = carry(loop, entry, load_cell(&c, i + 1));
    IrValue *turns = carry(loop, entry, function->params[1]);
    ir_br(&c.b, loop);

    c.b.block = loop;
    for (unsigned link = 0; link < plan.length; link++)
        for (unsigned i = 0; i < plan.chains; i++)
            ends[i] = add_link(&c, ends[i]);
    IrValue *left = ir_binary_const(&c.b, IR_SUB, turns, 1);
    ir_phi_add(turns, left, loop);
    ir_condbr(&c.b, ir_compare(&c.b, IR_NE, left, ir_const(function, IR_I64, 0)), loop, done);

    c.b.block = done;
    for (unsigned i = 0; i < plan.chains; i++) {
        ir_phi_add(phis[i], ends[i], loop);
        ir_store(&c.b, cell(&c, i + 1), ir_cast(&c.b, IR_BITCAST, stored_type(&c), ends[i]));
    }
    ir_ret(&c.b, NULL);
    legalize_function(function, target);
}
