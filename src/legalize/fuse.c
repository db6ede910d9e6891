/* Tidies legal code, so that the cost model prices what will run: equal instructions in a block
 * are shared, dead ones go, and an instruction takes in a mask, a negation, an addition, a load,
 * a broadcast, more logic, or what the target's table of fusions lists. */
#include "legalize/legalizer.h"

#include <string.h>

enum { MAX_OPERANDS = 6 };

typedef struct {
    uint32_t uses;
    uint32_t writes_before; /* in its block */
} Facts;

typedef struct {
    Legalizer *l;
    uint32_t first_id, end_id;
    Facts *facts, outside;
} Fuser;

static Facts *facts_of(Fuser *f, const IrValue *value)
{
    bool known = value->id >= f->first_id && value->id < f->end_id;
    return known ? &f->facts[value->id - f->first_id] : &f->outside;
}

bool legal_is_movable(const IrValue *value)
{
    return !(ir_traits(value) & (IR_WRITES | IR_PINNED | IR_ENDS)) && value->op != IR_CALL;
}

static void share_in_block(Fuser *f, IrBlock *block)
{
    Map seen = {0};
    uint32_t writes = 0;
    IR_FOR_VALUES (value, block) {
        ir_resolve_operands(value);
        facts_of(f, value)->writes_before = writes;
        writes += (ir_traits(value) & IR_WRITES) != 0;
        if (!legal_is_movable(value) || value->operand_count > MAX_OPERANDS)
            continue;
        uintptr_t key[MAX_OPERANDS + 7] = {value->op, value->type, value->predicate, value->flags};
        key[4] = ir_traits(value) & IR_READS ? writes : 0;
        if (value->op == IR_MACHINE) {
            InstructionForm form = instruction_named(f->l->target, value->machine);
            key[5] = (uintptr_t)form.row;
            key[6] = form.masking;
        }
        for (uint32_t i = 0; i < value->operand_count; i++)
            key[7 + i] = (uintptr_t)value->operands[i];
        void **slot = map_slot(f->l->scratch, &seen, key, (7 + value->operand_count) * sizeof *key);
        if (*slot)
            ir_replace(value, *slot);
        else
            *slot = value;
    }
}

static void count_operands(Fuser *f, IrValue *value, uint32_t change)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        facts_of(f, value->operands[i])->uses += change;
}

static void remove_dead(Fuser *f, const IrBlocks *blocks)
{
    for (uint32_t i = blocks->count; i-- > 0;)
        for (IrValue *value = blocks->items[i]->last, *prev; value; value = prev) {
            prev = value->prev;
            if (facts_of(f, value)->uses == 0 && legal_is_movable(value)) {
                count_operands(f, value, (uint32_t)-1);
                ir_remove(value);
            }
        }
}

/* Whether `user` can do the work of `value` in its own place, which leaves `value` dead. */
static bool can_absorb(Fuser *f, const IrValue *user, const IrValue *value)
{
    return value->block == user->block && facts_of(f, value)->uses == 1 &&
           !(value->flags & IR_VOLATILE) &&
           (!(ir_traits(value) & IR_READS) ||
            facts_of(f, value)->writes_before == facts_of(f, user)->writes_before);
}

static void rewrite(Fuser *f, IrValue *value, InstructionForm form, uint32_t count,
                    IrValue *const *operands)
{
    IrFunction *function = value->block->function;
    count_operands(f, value, (uint32_t)-1);
    value->machine = instruction_name(function->module->arena, form);
    value->operands = arena_copy(function->arena, operands, count * sizeof *operands);
    value->operand_count = count;
    count_operands(f, value, 1);
}

static bool is_same_register(Fuser *f, IrValue *x, const IrValue *y)
{
    return (x->op == IR_CONST ? legal_view(f->l, y->type, x) : x) == y;
}

/* select(mask, op(...), otherwise) is op under a write mask. */
static void fuse_select(Fuser *f, IrValue *select, InstructionForm form)
{
    bool merges = form.row->op == IR_SELECT;
    IrValue *mask = select->operands[select->operand_count - 1], *work = select->operands[merges];
    const Instruction *row = legal_row_of(f->l, work);
    if (!is_mask(mask->type) || !row || !(row->flags & ROW_MASKABLE) ||
        ir_bits(row->type) != ir_bits(select->type) || !can_absorb(f, select, work))
        return;
    IrValue *operands[MAX_OPERANDS] = {select->operands[0]};
    uint32_t count = merges;
    if (merges && row->flags & ROW_TIED) {
        if (!is_same_register(f, work->operands[0], select->operands[0]))
            return;
        count = 0;
    }
    memcpy(operands + count, work->operands, work->operand_count * sizeof *operands);
    count += work->operand_count;
    operands[count++] = mask;
    rewrite(f, select,
            (InstructionForm){.row = row, .masking = merges ? MASKING_MERGE : MASKING_ZERO}, count,
            operands);
}

/* mask & compare(...) is the comparison under a write mask. */
static void fuse_conjunction(Fuser *f, IrValue *both)
{
    for (unsigned side = 2; side-- > 0;) {
        IrValue *compare = both->operands[side];
        const Instruction *row = legal_row_of(f->l, compare);
        if (!row || !(row->flags & ROW_TO_MASK) || !can_absorb(f, both, compare) ||
            is_mask(compare->operands[compare->operand_count - 1]->type))
            continue;
        IrValue *operands[MAX_OPERANDS];
        memcpy(operands, compare->operands, compare->operand_count * sizeof *operands);
        operands[compare->operand_count] = both->operands[!side];
        rewrite(f, both, (InstructionForm){.row = row}, compare->operand_count + 1, operands);
        return;
    }
}

/* x & ~y is one instruction. */
static bool fuse_negation(Fuser *f, IrValue *both)
{
    for (unsigned side = 2; side-- > 0;) {
        IrValue *inverse = legal_inverse_of(f->l, both->operands[side]);
        if (!inverse)
            continue;
        const Instruction *row =
            instruction_find(f->l->target, ROLE_AND_NOT, both->type, IR_VOID, ir_size(both->type));
        rewrite(f, both, (InstructionForm){.row = row}, 2,
                (IrValue *[]){inverse, both->operands[!side]});
        return true;
    }
    return false;
}

static bool adds_bytes(const Instruction *row)
{
    return row->op == ROLE_DOT4_ADD || row->op == ROLE_SDOT4_ADD || row->op == ROLE_UDOT4_ADD;
}

/* sum + dot(x, y) is one instruction where dot products accumulate. */
static void fuse_addition(Fuser *f, IrValue *add)
{
    for (unsigned side = 2; side-- > 0 && ir_element(add->type) == IR_I32;) {
        IrValue *dot = add->operands[side];
        const Instruction *row = legal_row_of(f->l, dot);
        if (row && row->op == IR_DOT2)
            row =
                instruction_find(f->l->target, ROLE_DOT2_ADD, IR_I32, IR_VOID, ir_size(dot->type));
        else if (!row || !adds_bytes(row) || !ir_is_const(dot->operands[0], 0))
            continue;
        if (!row || !can_absorb(f, add, dot))
            continue;
        IrValue **factors = dot->operands + dot->operand_count - 2;
        rewrite(f, add, (InstructionForm){.row = row}, 3,
                (IrValue *[]){add->operands[!side], factors[0], factors[1]});
        return;
    }
}

static void fuse_operation(Fuser *f, IrValue *value, InstructionForm form)
{
    if (value->type == IR_VOID)
        return;
    if (form.row->op == IR_SELECT || (form.row->op == ROLE_MOVE && form.masking == MASKING_ZERO))
        fuse_select(f, value, form);
    else if (form.row->op == IR_AND && !fuse_negation(f, value) && is_mask(value->type))
        fuse_conjunction(f, value);
    else if (form.row->op == IR_ADD && form.masking == MASKING_NONE)
        fuse_addition(f, value);
}

/* The registers that some bitwise instructions read, as the inputs of a truth table. */
typedef struct {
    IrValue *inputs[MAX_OPERANDS];
    uint32_t count;
} Logic;

static const uint8_t input_columns[] = {0xf0, 0xcc, 0xaa};

static const Instruction *logic_row(Fuser *f, const IrValue *value)
{
    const Instruction *row = is_mask(value->type) ? NULL : legal_row_of(f->l, value);
    bool is_logic = row && (row->op == IR_AND || row->op == IR_OR || row->op == IR_XOR ||
                            row->op == ROLE_AND_NOT || row->op == ROLE_LOGIC3);
    return is_logic ? row : NULL;
}

/* The truth table of `x`, which is an input unless it is `outer` or `inner`. */
static unsigned truth_table(Fuser *f, Logic *logic, IrValue *x, const IrValue *outer,
                            const IrValue *inner)
{
    if (ir_is_const(x, ~(IrBits)0))
        return UINT8_MAX;
    if (x != outer && x != inner) {
        uint32_t i = 0;
        while (i < logic->count && logic->inputs[i] != x)
            i++;
        logic->inputs[i] = x;
        logic->count += i == logic->count;
        return i < COUNT_OF(input_columns) ? input_columns[i] : 0;
    }
    unsigned op = logic_row(f, x)->op, tables[3] = {0}, table = 0;
    for (unsigned i = 0; i < (op == ROLE_LOGIC3 ? 3U : 2U); i++)
        tables[i] = truth_table(f, logic, x->operands[i], outer, inner);
    unsigned own = op == ROLE_LOGIC3 ? (unsigned)x->operands[3]->bits
                   : op == IR_AND    ? input_columns[0] & input_columns[1]
                   : op == IR_OR     ? input_columns[0] | input_columns[1]
                   : op == IR_XOR    ? input_columns[0] ^ input_columns[1]
                                     : ~(unsigned)input_columns[0] & input_columns[1];
    for (unsigned bit = 0; bit < 8; bit++) {
        unsigned place = (tables[0] >> bit & 1) << 2 | (tables[1] >> bit & 1) << 1;
        table |= (own >> (place | (tables[2] >> bit & 1)) & 1) << bit;
    }
    return table;
}

/* The result overwrites the first input, and the last may be in memory. */
static unsigned place_wanted(Fuser *f, const IrValue *input)
{
    if (input->op == IR_CONST || input->op == IR_LOAD)
        return 2 + (input->op == IR_LOAD);
    return input->op != IR_PHI && facts_of(f, input)->uses > 1;
}

/* Two bitwise instructions with three inputs between them are one. */
static void fuse_logic(Fuser *f, IrValue *outer, InstructionForm form)
{
    form.row = instruction_find(f->l->target, ROLE_LOGIC3, outer->type, IR_VOID, BLOCK_BYTES);
    for (uint32_t side = 0; side < outer->operand_count && logic_row(f, outer); side++) {
        IrValue *inner = outer->operands[side];
        Logic found = {0}, ordered = {0};
        if (!logic_row(f, inner) || !can_absorb(f, outer, inner))
            continue;
        truth_table(f, &found, outer, outer, inner);
        if (found.count != COUNT_OF(input_columns))
            continue;
        for (unsigned place = 0; ordered.count < found.count; place++)
            for (uint32_t i = 0; i < found.count; i++)
                if (place_wanted(f, found.inputs[i]) == place)
                    ordered.inputs[ordered.count++] = found.inputs[i];
        ordered.inputs[3] = legal_immediate(f->l, truth_table(f, &ordered, outer, outer, inner));
        rewrite(f, outer, form, 4, ordered.inputs);
    }
}

/* The instruction `name` that makes the register `x`, or NULL. One that costs more than an
 * addition must die with the fusion, or its work would be done twice. */
static const IrValue *made_by(Fuser *f, const IrValue *user, const IrValue *x, const char *name)
{
    const Instruction *row = legal_row_of(f->l, x);
    bool dies = can_absorb(f, user, x);
    if (row && row->op == ROLE_VIEW) {
        x = x->operands[0];
        row = legal_row_of(f->l, x);
        dies &= can_absorb(f, user, x);
    }
    if (!row || strcmp(row->name, name) != 0)
        return NULL;
    bool is_cheap = f->l->target->costs->legalize.repeats_cheaply >> row->cost & 1;
    return dies || is_cheap ? x : NULL;
}

static bool have_same_operands(Fuser *f, const IrValue *x, const IrValue *y)
{
    bool swaps = legal_row_of(f->l, y)->flags & ROW_COMMUTES && x->operands[0] != y->operands[0];
    return x->operands[0] == y->operands[swaps] && x->operands[1] == y->operands[!swaps];
}

static bool try_fusion(Fuser *f, IrValue *value, const Fusion *fusion, bool swapped)
{
    IrValue *operands[MAX_OPERANDS];
    const IrValue *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        /* The operands that commute are the last two. */
        bool swaps = swapped && i + 2 >= value->operand_count;
        IrValue *x = value->operands[swaps ? 2 * value->operand_count - 3 - i : i];
        if (i >= COUNT_OF(fusion->inner) || !fusion->inner[i]) {
            operands[count++] = x;
            continue;
        }
        const IrValue *inner = made_by(f, value, x, fusion->inner[i]);
        bool is_shared = fusion->shares && first;
        if (!inner || (is_shared && !have_same_operands(f, first, inner)))
            return false;
        for (uint32_t j = 0; j < inner->operand_count && !is_shared; j++)
            operands[count++] = inner->operands[j];
        first = inner;
    }
    rewrite(f, value, instruction_named(f->l->target, fusion->result), count, operands);
    return true;
}

static void fuse_by_table(Fuser *f, IrValue *value, InstructionForm form)
{
    Fusions fusions = instruction_fusions(f->l->target, form.row);
    bool commutes = form.row->flags & ROW_COMMUTES;
    VEC_FOR (fusion, &fusions)
        if (try_fusion(f, value, *fusion, false) ||
            (commutes && try_fusion(f, value, *fusion, true))) {
            fuse_by_table(f, value, instruction_named(f->l->target, value->machine));
            return;
        }
}

/* The load whose address can stand for operand `x`, or NULL. */
static IrValue *foldable_load(Fuser *f, const IrValue *user, const Instruction *row, IrValue *x)
{
    const Instruction *view = legal_row_of(f->l, x);
    bool broadcasts = row->op == ROLE_BROADCAST || row->op == IR_SPLAT; /* these share names */
    if (broadcasts && view && view->op == ROLE_VIEW && can_absorb(f, user, x))
        x = x->operands[0];
    bool reads_just_that = ir_size(x->type) >= BLOCK_BYTES ||
                           (row->flags & ROW_WIDENS && ir_size(user->type) >= BLOCK_BYTES);
    if (broadcasts && ir_size(x->type) < ir_size(row->type))
        return NULL;
    return x->op == IR_LOAD && reads_just_that && can_absorb(f, user, x) ? x : NULL;
}

/* Two rows of 8 bytes in a block: the second is loaded into place. */
static bool fuse_upper_load(Fuser *f, IrValue *zip, InstructionForm form)
{
    if (form.row->op != ROLE_ZIP_LOW || form.row->type != IR_I64 || form.masking != MASKING_NONE)
        return false;
    IrValue *load = zip->operands[1];
    form.row =
        instruction_find(f->l->target, ROLE_LOAD_UPPER, zip->type, IR_VOID, ir_size(zip->type));
    if (!form.row || load->op != IR_LOAD || ir_size(load->type) != 8 || !can_absorb(f, zip, load))
        return false;
    rewrite(f, zip, form, 2, (IrValue *[]){zip->operands[0], load->operands[0]});
    return true;
}

/* The broadcast from memory whose address can stand for operand `x`, or NULL. */
static IrValue *foldable_broadcast(Fuser *f, const IrValue *user, const Instruction *row,
                                   IrValue *x)
{
    const Instruction *own = legal_row_of(f->l, x);
    return own && (own->op == ROLE_BROADCAST || own->op == IR_SPLAT) &&
                   x->operands[0]->type == IR_PTR && row->flags & ROW_BROADCASTS &&
                   f->l->target->mask_registers && ir_size(row->type) >= WORD_BYTES &&
                   ir_size(own->type) == ir_size(row->type) && can_absorb(f, user, x)
               ? x
               : NULL;
}

static IrValue *foldable(Fuser *f, const IrValue *user, const Instruction *row, IrValue *x)
{
    IrValue *load = foldable_load(f, user, row, x);
    return load ? load : foldable_broadcast(f, user, row, x);
}

static void fuse_load(Fuser *f, IrValue *value, InstructionForm form)
{
    if (fuse_upper_load(f, value, form))
        return;
    /* SSE forms fault on memory that is not aligned. */
    if (form.row->flags & ROW_NO_MEMORY || ir_traits(value) & (IR_READS | IR_WRITES) ||
        !(target_has(f->l->target, FEATURE_AVX) || form.row->flags & ROW_WIDENS))
        return;
    IrValue *operands[MAX_OPERANDS];
    memcpy(operands, value->operands, value->operand_count * sizeof *operands);
    uint32_t last = value->operand_count - 1;
    while (last > 0 && (is_mask(operands[last]->type) || !ir_is_vector(operands[last]->type)) &&
           (is_mask(operands[last]->type) || operands[last]->op == IR_CONST))
        last--;
    IrValue *load = foldable(f, value, form.row, operands[last]);
    if (!load && form.row->flags & ROW_COMMUTES) {
        load = foldable(f, value, form.row, operands[last - 1]);
        operands[last - 1] = operands[last];
    }
    operands[last] = load ? load->operands[0] : NULL;
    if (!load)
        return;
    form.broadcasts = load->op == IR_MACHINE;
    rewrite(f, value, form, value->operand_count, operands);
    value->loc = load->loc; /* where a fault would be */
}

static void fuse_all(Fuser *f, const IrBlocks *blocks,
                     void (*fuse)(Fuser *, IrValue *, InstructionForm))
{
    VEC_FOR (block, blocks)
        IR_FOR_VALUES (value, *block) {
            InstructionForm form = value->op == IR_MACHINE
                                       ? instruction_named(f->l->target, value->machine)
                                       : (InstructionForm){0};
            if (form.row)
                fuse(f, value, form);
        }
    remove_dead(f, blocks);
}

void legal_fuse(Legalizer *l, const IrBlocks *blocks, uint32_t first_id)
{
    uint32_t end_id = l->b.function->value_count;
    Fuser f = {l, first_id, end_id, ARENA_ARRAY(l->scratch, Facts, end_id - first_id), {0}};
    VEC_FOR (block, blocks)
        share_in_block(&f, *block);
    VEC_FOR (block, blocks)
        IR_FOR_VALUES (value, *block) {
            ir_resolve_operands(value);
            count_operands(&f, value, 1);
        }
    remove_dead(&f, blocks);
    fuse_all(&f, blocks, fuse_operation);
    if (l->target->fusions_by_outer.count)
        fuse_all(&f, blocks, fuse_by_table);
    if (legal_has(l, ROLE_LOGIC3, sized(IR_I8, BLOCK_BYTES)))
        fuse_all(&f, blocks, fuse_logic);
    fuse_all(&f, blocks, fuse_load);
}
