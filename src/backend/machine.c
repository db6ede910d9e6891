/* Machine instructions, each as one asm statement. None is volatile, so GCC allocates the
 * registers, folds the addresses and drops what is unused. */
#include "backend/emitter.h"
#include "target/instruction.h"

enum { MAX_OPERANDS = 8 };

/* libgccjit needs the operands to exist before the statement, so they are gathered first. */
typedef struct {
    JitPlace *output; /* operand 0 */
    const char *output_constraint;
    JitValue *inputs[MAX_OPERANDS];
    const char *constraints[MAX_OPERANDS];
    unsigned input_count;
    bool is_tied; /* an input shares the output's register */
} Statement;

static void set_output(Statement *s, const char *constraint, JitPlace *output)
{
    s->output = output;
    s->output_constraint = constraint;
}

/* Returns the operand's number. */
static unsigned add_input(Statement *s, const char *constraint, JitValue *input)
{
    s->inputs[s->input_count] = input;
    s->constraints[s->input_count] = constraint;
    return ++s->input_count;
}

static JitValue *finish(Emitter *e, const Statement *s, const char *text)
{
    gcc_jit_extended_asm *statement = gcc_jit_block_add_extended_asm(e->block, e->location, text);
    gcc_jit_extended_asm_add_output_operand(statement, NULL, s->output_constraint, s->output);
    for (unsigned i = 0; i < s->input_count; i++)
        gcc_jit_extended_asm_add_input_operand(statement, NULL, s->constraints[i], s->inputs[i]);
    return gcc_jit_lvalue_as_rvalue(s->output);
}

static JitValue *pass_through(Emitter *e, const char *constraint, JitValue *x)
{
    Statement s = {0};
    set_output(&s, constraint, jit_local(e, gcc_jit_rvalue_get_type(x)));
    add_input(&s, "0", x);
    return finish(e, &s, "");
}

JitValue *jit_opaque(Emitter *e, JitValue *x)
{
    return pass_through(e, "=r", x);
}

static bool has_avx(const Emitter *e)
{
    return target_has(e->target, FEATURE_AVX);
}

static const char *vector_class(const Emitter *e)
{
    return e->target->arch == ARCH_AARCH64 ? "w" : "v";
}

JitValue *jit_in_register(Emitter *e, JitValue *vector)
{
    return pass_through(e, arena_format(e->arena, "=%s", vector_class(e)), vector);
}

static const char *register_class(const Emitter *e, IrType type, const Instruction *row)
{
    if (ir_is_mask(type))
        return "k";
    if (!ir_is_vector(type) && ir_is_int(type))
        return "r";
    return row->flags & ROW_VEX_ONLY ? "x" : vector_class(e);
}

/* Operand `number`, as the register that holds a `type`. */
static const char *register_text(Emitter *e, IrType type, unsigned number)
{
    const char *size = ir_size(type) > 32 ? "g" : ir_size(type) > 16 ? "t" : "x";
    if (!ir_is_vector(type) && ir_is_int(type))
        size = ir_size(type) > 4 ? "q" : "k";
    return arena_format(e->arena, "%%%s%u", ir_is_mask(type) ? "" : size, number);
}

static bool is_view(const Emitter *e, const IrValue *x)
{
    if (x->op == IR_BITCAST)
        return in_vector_register(x->type) && in_vector_register(x->operands[0]->type);
    return x->op == IR_MACHINE && instruction_named(e->target, x->machine).row->op == ROLE_VIEW;
}

/* The value whose register `x` is, at whatever size. */
static const IrValue *without_views(const Emitter *e, const IrValue *x)
{
    while (is_view(e, x))
        x = x->operands[0];
    return x;
}

bool is_alias(const Emitter *e, const IrValue *value)
{
    IrType whole = without_views(e, value)->type;
    return is_view(e, value) && in_vector_register(value->type) && in_vector_register(whole) &&
           register_bytes(value->type) <= register_bytes(whole);
}

JitValue *jit_alias(Emitter *e, const IrValue *value)
{
    const IrValue *source = without_views(e, value);
    JitValue *x = jit_value(e, source);
    if (register_bytes(source->type) == register_bytes(value->type))
        return x;
    JitPlace *copy = jit_local(e, jit_type(e, source->type));
    jit_assign(e, copy, x);
    return jit_read(e, jit_type(e, value->type), jit_address(e, copy), 0);
}

/* Of a mask, or of a vector or a float as a wider vector. */
static JitValue *view(Emitter *e, const IrValue *value)
{
    JitType *type = jit_type(e, value->type);
    JitValue *x = jit_value(e, without_views(e, value));
    if (ir_is_mask(value->type))
        return jit_cast(e, type, x);
    Statement s = {0};
    set_output(&s, arena_format(e->arena, "=%s", vector_class(e)), jit_local(e, type));
    add_input(&s, "0", x);
    return finish(e, &s, "");
}

/* Covers all that any instruction touches, so that GCC orders other accesses around it. */
static JitPlace *memory_at(Emitter *e, const IrValue *pointer)
{
    JitType *bytes = jit_array_type(e, jit_type(e, IR_I8), LARGEST_REGISTER);
    return jit_at(e, bytes, jit_value(e, pointer), 0);
}

static bool is_immediate(const IrValue *x)
{
    return x->op == IR_CONST && !ir_is_vector(x->type) && ir_is_int(x->type);
}

/* Whether `value` is the next value of the accumulator `x`. */
static bool updates(const Emitter *e, const IrValue *value, const IrValue *x)
{
    if (x->op != IR_PHI || !in_vector_register(x->type) || ir_size(x->type) != ir_size(value->type))
        return false;
    for (uint32_t i = 0; i < x->operand_count; i++)
        if (without_views(e, x->operands[i]) == value)
            return true;
    return false;
}

/* An accumulator is tied to its result, or GCC may choose another register and copy it back. */
static unsigned add_register(Emitter *e, Statement *s, const Instruction *row, const IrValue *value,
                             const IrValue *x)
{
    const IrValue *source = without_views(e, x);
    bool ties = !s->is_tied && updates(e, value, source);
    s->is_tied |= ties;
    return add_input(s, ties ? "0" : register_class(e, x->type, row), jit_value(e, source));
}

/* Whether `x` is a constant that the instruction can read from memory. GCC then gives it a register
 * only if others use it too. Loops are left out, where it should have one in any case. */
static bool may_stay_in_memory(const Emitter *e, const Instruction *row, const IrValue *value,
                               const IrValue *x)
{
    return e->unit->treatment == TREAT_LIGHTLY && !(e->unit->found & HAS_VECTOR_LOOP) &&
           has_avx(e) && !(row->flags & ROW_NO_MEMORY) && value->operand_count == 2 &&
           x != value->operands[0] && ir_is_vector(value->operands[0]->type) && x->op == IR_CONST &&
           !ir_is_const(x, 0) && !ir_is_mask(x->type) && ir_size(x->type) >= SMALLEST_REGISTER &&
           ir_size(x->type) == ir_size(value->type);
}

static const char *add_source(Emitter *e, Statement *s, const Instruction *row,
                              const IrValue *value, const IrValue *x)
{
    if (is_immediate(x))
        return arena_format(e->arena, "$%u", (unsigned)x->bits);
    if (may_stay_in_memory(e, row, value, x)) {
        const char *either = arena_format(e->arena, "%sm", register_class(e, x->type, row));
        return register_text(e, x->type, add_input(s, either, jit_value(e, x)));
    }
    if (x->type != IR_PTR)
        return register_text(e, x->type, add_register(e, s, row, value, x));
    unsigned number = add_input(s, "m", gcc_jit_lvalue_as_rvalue(memory_at(e, x)));
    if (!instruction_named(e->target, value->machine).broadcasts)
        return arena_format(e->arena, "%%%u", number);
    unsigned bytes = ir_size(value->type) < 16 ? 16 : ir_size(value->type);
    return arena_format(e->arena, "%%%u%%{1to%u%%}", number, bytes / ir_size(row->type));
}

/* The text of the result, or of the memory that is written. */
static const char *add_destination(Emitter *e, Statement *s, const Instruction *row,
                                   const IrValue *value)
{
    if (value->type == IR_VOID) {
        set_output(s, "+m", memory_at(e, value->operands[0]));
        return "%0";
    }
    set_output(s, arena_format(e->arena, "=%s", register_class(e, value->type, row)),
               jit_local(e, jit_type(e, value->type)));
    return register_text(e, value->type, 0);
}

/* Whether the result takes the place of the first operand. */
static bool overwrites_first(const Emitter *e, InstructionForm form, const IrValue *value)
{
    if (form.masking == MASKING_MERGE || form.row->flags & ROW_TIED)
        return true;
    bool is_binary = value->operand_count > 1 && !is_immediate(value->operands[1]);
    return !has_avx(e) && (is_binary || form.row->flags & ROW_IN_PLACE);
}

static bool has_write_mask(const Instruction *row, const IrValue *value)
{
    uint32_t count = value->operand_count;
    return count > 1 && !(row->flags & ROW_ON_MASKS) &&
           ir_is_mask(value->operands[count - 1]->type);
}

/* Writes the text from the operands, in AT&T's order and in the encoding that the target has. */
static JitValue *emit_x86(Emitter *e, InstructionForm form, const IrValue *value)
{
    const Instruction *row = form.row;
    Statement s = {0};
    const char *text = add_destination(e, &s, row, value);
    uint32_t first = value->type == IR_VOID, end = value->operand_count;
    if (has_write_mask(row, value)) {
        unsigned mask = add_input(&s, "Yk", jit_value(e, without_views(e, value->operands[--end])));
        text = arena_format(e->arena, "%s%%{%%%u%%}%s", text, mask,
                            form.masking == MASKING_ZERO ? "%{z%}" : "");
    }
    s.is_tied = overwrites_first(e, form, value);
    if (s.is_tied) {
        bool may_swap = !has_avx(e) && row->flags & ROW_COMMUTES;
        add_input(&s, may_swap ? "%0" : "0", jit_value(e, value->operands[first++]));
    }
    for (uint32_t i = first; i < end; i++)
        text = arena_format(e->arena, "%s, %s", add_source(e, &s, row, value, value->operands[i]),
                            text);
    const char *prefix = has_avx(e) && !(row->flags & ROW_ON_MASKS) ? "v" : "";
    if (row->features == FEATURE_AVXVNNI) /* the assembler prefers AVX-512's form of it */
        prefix = "%{vex%} v";
    JitValue *result = finish(e, &s, arena_format(e->arena, "%s%s\t%s", prefix, row->name, text));
    return value->type == IR_VOID ? NULL : result;
}

static JitValue *emit_as_written(Emitter *e, const Instruction *row, const IrValue *value)
{
    Statement s = {.is_tied = row->flags & ROW_TIED};
    add_destination(e, &s, row, value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *x = value->operands[i];
        if (i == 0 && s.is_tied)
            add_input(&s, "0", jit_value(e, without_views(e, x)));
        else if (i > 0 && is_immediate(x))
            add_input(&s, "i", jit_value(e, x));
        else
            add_register(e, &s, row, value, x);
    }
    return finish(e, &s, row->text);
}

JitValue *emit_machine(Emitter *e, const IrValue *value)
{
    InstructionForm form = instruction_named(e->target, value->machine);
    if (form.row->op == ROLE_VIEW)
        return view(e, value);
    return form.row->text ? emit_as_written(e, form.row, value) : emit_x86(e, form, value);
}

JitValue *emit_start_value(Emitter *e, const IrValue *value)
{
    if (ir_size(value->type) < LARGEST_REGISTER || !ir_is_const(value, ~(IrBits)0))
        return jit_value(e, value);
    Statement s = {0};
    set_output(&s, "=v", jit_local(e, jit_type(e, value->type)));
    return finish(e, &s, "vpxord\t%x0, %x0, %x0\n\tvpternlogd\t$255, %0, %0, %0");
}

/* minss and maxss give their second operand unless the first wins, as LESSER and GREATER do. */
static JitValue *scalar_pick(Emitter *e, IrOp op, JitValue *x, JitValue *y)
{
    JitType *type = gcc_jit_rvalue_get_type(x);
    Statement s = {0};
    set_output(&s, "=v", jit_local(e, type));
    add_input(&s, has_avx(e) ? "v" : "0", x);
    add_input(&s, "vm", y);
    const char *name = op == IR_LESSER ? "min" : "max";
    const char *suffix = type == jit_type(e, IR_F32) ? "ss" : "sd";
    return finish(e, &s,
                  has_avx(e) ? arena_format(e->arena, "v%s%s\t%%2, %%1, %%0", name, suffix)
                             : arena_format(e->arena, "%s%s\t%%2, %%0", name, suffix));
}

/* The half travels in the low bits of a float. */
static JitValue *convert_half(Emitter *e, IrOp op, JitValue *x)
{
    JitType *single = jit_type(e, IR_F32);
    Statement s = {0};
    bool is_x86 = e->target->arch == ARCH_X86_64;
    set_output(&s, arena_format(e->arena, "=%s", vector_class(e)), jit_local(e, single));
    if (op == IR_FPEXT) {
        add_input(&s, vector_class(e), jit_bitcast(e, single, jit_resize(e, IR_I32, x)));
        return finish(e, &s, is_x86 ? "vcvtph2ps\t%1, %0" : "fcvt\t%s0, %h1");
    }
    add_input(&s, vector_class(e), x);
    JitValue *halves = finish(e, &s, is_x86 ? "vcvtps2ph\t$4, %1, %0" : "fcvt\t%h0, %s1");
    return jit_resize(e, IR_F16, jit_bitcast(e, jit_type(e, IR_I32), halves));
}

/* At -Og, GCC would keep the test for zero that these instructions do not need. */
static JitValue *count_zeros(Emitter *e, IrOp op, JitValue *x)
{
    if (e->unit->treatment != TREAT_LIGHTLY ||
        !target_has(e->target, op == IR_CTLZ ? FEATURE_LZCNT : FEATURE_BMI1))
        return NULL;
    Statement s = {0};
    set_output(&s, "=r", jit_local(e, gcc_jit_rvalue_get_type(x)));
    add_input(&s, "0", x); /* some processors wait for the destination's old value */
    return finish(e, &s, op == IR_CTLZ ? "lzcnt\t%0, %0" : "tzcnt\t%0, %0");
}

JitValue *emit_scalar_instruction(Emitter *e, IrOp op, JitValue *x, JitValue *y)
{
    if (op == IR_CTLZ || op == IR_CTTZ)
        return count_zeros(e, op, x);
    if (op == IR_LESSER || op == IR_GREATER)
        return target_has(e->target, FEATURE_SSE2) ? scalar_pick(e, op, x, y) : NULL;
    return e->target->features & (FEATURE_F16C | FEATURE_NEON) ? convert_half(e, op, x) : NULL;
}
