/* Calls to @llvm.* and @fj.*: finding what a name means, and checking the call against it. */
#include "base/names.h"
#include "ir/parse/reader.h"

typedef struct Intrinsic Intrinsic;

typedef struct {
    const Intrinsic *intrinsic;
    const LlCall *call;
    const LlType *type; /* T: what the intrinsic is overloaded on */
    IrValue **operands;
    LlValue result; /* `emit` returns the first field, and sets any second one */
} Use;

struct Intrinsic {
    const char *name; /* without the types that LLVM appends */
    /* The result, then the arguments:
     *   T  any scalar or vector     I  T, of integers          F  T, of floats
     *   e  one lane of T            m  a mask for T            p  ptr
     *   N  integers, in T's lanes   w  i32, in T's lanes       v  void
     *   n  an integer               c  a constant integer
     *   o  { T, m }                 f  { T, T }                x  { T, w } */
    const char *types;
    IrValue *(*emit)(LlReader *r, const Use *use);
    IrOp op;
    LlExpansion *expand;
};

static const char *const HINTS[] = {
    "llvm.assume",
    "llvm.dbg.assign",
    "llvm.dbg.declare",
    "llvm.dbg.label",
    "llvm.dbg.value",
    "llvm.donothing",
    "llvm.lifetime.start",
    "llvm.lifetime.end",
    "llvm.prefetch",
    "llvm.sideeffect",
    "llvm.experimental.noalias.scope.decl",
};

static IrValue *emit_lanewise(LlReader *r, const Use *use)
{
    return use->intrinsic->expand(r, use->intrinsic->op, use->type, use->operands);
}

static IrValue *emit_with_overflow(LlReader *r, const Use *use)
{
    use->result.fields[1] = emit_lanewise(r, use);
    return ll_operate(r, use->intrinsic->op, use->type, use->operands);
}

/* The verifier checks these. */
static IrValue *emit_as_written(LlReader *r, const Use *use)
{
    return ir_emit(&r->b, use->intrinsic->op, use->call->result->ir, use->call->arguments.count,
                   use->operands);
}

static IrValue *emit_first_operand(LlReader *r, const Use *use)
{
    (void)r;
    return use->operands[0];
}

static IrValue *emit_math(LlReader *r, const Use *use)
{
    return ll_math(r, use->intrinsic->name + strlen("llvm."), use->call->result->ir,
                   use->call->arguments.count, use->operands);
}

static IrValue *emit_rounded_integer(LlReader *r, const Use *use)
{
    IrValue *rounded = ll_operate(r, use->intrinsic->op, use->type, use->operands);
    return ll_convert(r, IR_FPTOSI, use->call->result, use->type, rounded);
}

/* The C function stores the second part through a pointer. */
static IrValue *emit_two_part_math(LlReader *r, const Use *use)
{
    if (use->type->ir != IR_F32 && use->type->ir != IR_F64)
        ll_refuse(r, use->call->name);
    const LlType *second = use->result.type->members[1];
    IrValue *operands[] = {use->operands[0], ir_alloca(&r->b, second->size, second->align)};
    IrValue *first = ll_math(r, use->intrinsic->name + strlen("llvm."), use->type->ir, 2, operands);
    use->result.fields[1] = ir_load(&r->b, second->ir, operands[1]);
    return first;
}

/* LLVM does not say how this one is rounded. A double holds any exponent exactly. */
static IrValue *emit_integer_power(LlReader *r, const Use *use)
{
    IrBuilder *b = &r->b;
    IrType type = use->type->ir, wide = ir_with_element(type, IR_F64);
    IrValue *exponent = ir_cast(b, IR_SITOFP, IR_F64, use->operands[1]);
    IrValue *operands[] = {ir_cast(b, IR_FPEXT, wide, use->operands[0]), exponent};
    return ir_cast(b, IR_FPTRUNC, type, ll_math(r, "pow", wide, 2, operands));
}

static IrValue *emit_abort(LlReader *r, const Use *use)
{
    (void)use;
    return ll_call_library(r, "abort", IR_VOID, 0, NULL);
}

static IrValue *emit_fill_or_move(LlReader *r, const Use *use)
{
    use->operands[2] = ir_resize(&r->b, IR_I64, use->operands[2], false);
    IrValue *value = ir_emit(&r->b, use->intrinsic->op, IR_VOID, 3, use->operands);
    value->flags = use->operands[3]->bits ? IR_VOLATILE : 0;
    return value;
}

static IrValue *emit_masked_load(LlReader *r, const Use *use)
{
    IrValue **last = use->operands + use->call->arguments.count - 1;
    ll_check_storable(r, use->type, r->b.loc);
    IrValue *loaded =
        ir_emit(&r->b, IR_LOAD_IF, use->type->ir, 2, (IrValue *[]){use->operands[0], last[-1]});
    return ir_is_const(*last, 0) ? loaded : ir_select(&r->b, last[-1], loaded, *last);
}

static IrValue *emit_masked_store(LlReader *r, const Use *use)
{
    IrValue *mask = use->operands[use->call->arguments.count - 1];
    ll_check_storable(r, use->type, r->b.loc);
    return ir_emit(&r->b, IR_STORE_IF, IR_VOID, 3,
                   (IrValue *[]){use->operands[1], use->operands[0], mask});
}

/* -1, 0 or 1. The opcode is IR_SEXT for signed operands. */
static IrValue *emit_three_way(LlReader *r, const Use *use)
{
    IrBuilder *b = &r->b;
    IrValue *x = use->operands[0], *y = use->operands[1];
    IrPredicate sign = use->intrinsic->op == IR_SEXT ? IR_SIGNED : 0;
    x = sign ? ll_signed(r, use->type, x) : x;
    y = sign ? ll_signed(r, use->type, y) : y;
    const LlType *result = use->call->result;
    IrValue *above = ir_resize(b, result->ir, ir_compare(b, sign | IR_GT, x, y), false);
    IrValue *below = ir_resize(b, result->ir, ir_compare(b, sign | IR_LT, x, y), false);
    return ll_wrap(r, result, ir_binary(b, IR_SUB, above, below));
}

/* In the order of the lanes, which is what a float reduction without `reassoc` means. */
static IrValue *fold_lanes(LlReader *r, const Use *use, IrValue *total, IrValue *vector)
{
    const LlType *type = ll_lane_type(r, use->type);
    for (unsigned i = 0; i < ir_lanes(vector->type); i++) {
        IrValue *pair[] = {total, ll_lane(r, vector, i)};
        total = total ? use->intrinsic->expand(r, use->intrinsic->op, type, pair) : pair[1];
    }
    return total;
}

static IrValue *emit_reduce(LlReader *r, const Use *use)
{
    bool has_start = use->call->arguments.count == 2;
    if (use->intrinsic->op == IR_UMIN && ir_is_vector(use->type->ir))
        return ir_emit(&r->b, IR_LEAST, use->call->result->ir, 1, use->operands);
    return fold_lanes(r, use, has_start ? use->operands[0] : NULL, use->operands[has_start]);
}

/* What leaves the total as it is. Where repeats do not count, the start value does. */
static IrValue *neutral_value(LlReader *r, IrOp op, IrValue *start)
{
    if (ir_ops[op].traits & IR_IDEMPOTENT)
        return start;
    if (ir_is_float(start->type))
        return ir_const_float(r->b.function, start->type, op == IR_FMUL ? 1.0 : -0.0);
    return ir_const(r->b.function, start->type, op == IR_MUL);
}

/* start, vector, mask, length */
static IrValue *emit_predicated_reduce(LlReader *r, const Use *use)
{
    IrBuilder *b = &r->b;
    IrValue *start = use->operands[0];
    unsigned lanes = ir_lanes(use->type->ir);
    IrValue *active =
        ir_binary(b, IR_AND, use->operands[2], ll_compare_lanes(r, lanes, IR_LT, use->operands[3]));
    IrValue *neutral = ir_splat(b, neutral_value(r, use->intrinsic->op, start), lanes);
    return fold_lanes(r, use, start, ir_select(b, active, use->operands[1], neutral));
}

#define LANEWISE(name, types, op, expand)                                                          \
    {                                                                                              \
        "llvm." name, types, emit_lanewise, op, expand                                             \
    }
#define OTHER(name, types, emit, op)                                                               \
    {                                                                                              \
        "llvm." name, types, emit, op, NULL                                                        \
    }
#define OVERFLOW(name, op, expand)                                                                 \
    {                                                                                              \
        "llvm." name ".with.overflow", "oII", emit_with_overflow, op, expand                       \
    }
#define MATH(name, types) OTHER(name, types, emit_math, IR_CALL)
#define REDUCE(name, start, T, op, expand)                                                         \
    {"llvm.vector.reduce." name, "e" start T, emit_reduce, op, expand},                            \
    {                                                                                              \
        "llvm.vp.reduce." name, "ee" T "mn", emit_predicated_reduce, op, expand                    \
    }

/* Those that are not in ops.def as they stand. A name has a row for each form that it has had. */
static const Intrinsic INTRINSICS[] = {
    LANEWISE("nearbyint", "FF", IR_RINT, ll_operate),
    LANEWISE("fmuladd", "FFFF", IR_FADD, ll_multiply_add),
    LANEWISE("minimum", "FFF", IR_FMIN, ll_extremum),
    LANEWISE("maximum", "FFF", IR_FMAX, ll_extremum),
    LANEWISE("minimumnum", "FFF", IR_FMIN, ll_extremum_number),
    LANEWISE("maximumnum", "FFF", IR_FMAX, ll_extremum_number),
    LANEWISE("is.fpclass", "mFc", IR_OR, ll_classify),
    LANEWISE("fshl", "IIII", IR_SHL, ll_funnel_shift),
    LANEWISE("fshr", "IIII", IR_LSHR, ll_funnel_shift),
    LANEWISE("bitreverse", "II", IR_BSWAP, ll_reverse_bits),
    LANEWISE("sadd.sat", "III", IR_ADD, ll_saturate_signed),
    LANEWISE("ssub.sat", "III", IR_SUB, ll_saturate_signed),
    LANEWISE("uadd.sat", "III", IR_ADD, ll_saturate_unsigned),
    LANEWISE("usub.sat", "III", IR_SUB, ll_saturate_unsigned),
    OVERFLOW("sadd", IR_ADD, ll_overflows_signed),
    OVERFLOW("ssub", IR_SUB, ll_overflows_signed),
    OVERFLOW("smul", IR_MUL, ll_overflows_signed),
    OVERFLOW("uadd", IR_ADD, ll_overflows_unsigned),
    OVERFLOW("usub", IR_SUB, ll_overflows_unsigned),
    OVERFLOW("umul", IR_MUL, ll_overflows_unsigned),
    OTHER("scmp", "NII", emit_three_way, IR_SEXT),
    OTHER("ucmp", "NII", emit_three_way, IR_ZEXT),
    OTHER("expect", "III", emit_first_operand, IR_CALL),
    OTHER("trap", "v", emit_abort, IR_CALL),
    OTHER("memcpy", "vppnc", emit_fill_or_move, IR_MEMMOVE),
    OTHER("memcpy.inline", "vppnc", emit_fill_or_move, IR_MEMMOVE),
    OTHER("memmove", "vppnc", emit_fill_or_move, IR_MEMMOVE),
    OTHER("memset", "vpnnc", emit_fill_or_move, IR_MEMSET),
    OTHER("masked.load", "TpcmT", emit_masked_load, IR_LOAD_IF),
    OTHER("masked.load", "TpmT", emit_masked_load, IR_LOAD_IF),
    OTHER("masked.store", "vTpcm", emit_masked_store, IR_STORE_IF),
    OTHER("masked.store", "vTpm", emit_masked_store, IR_STORE_IF),
    OTHER("modf", "fF", emit_two_part_math, IR_CALL),
    OTHER("frexp", "xF", emit_two_part_math, IR_CALL),
    OTHER("powi", "FFn", emit_integer_power, IR_CALL),
    OTHER("lround", "NF", emit_rounded_integer, IR_ROUND),
    OTHER("llround", "NF", emit_rounded_integer, IR_ROUND),
    MATH("sin", "FF"),
    MATH("cos", "FF"),
    MATH("tan", "FF"),
    MATH("asin", "FF"),
    MATH("acos", "FF"),
    MATH("atan", "FF"),
    MATH("atan2", "FFF"),
    MATH("sinh", "FF"),
    MATH("cosh", "FF"),
    MATH("tanh", "FF"),
    MATH("exp", "FF"),
    MATH("exp2", "FF"),
    MATH("exp10", "FF"),
    MATH("log", "FF"),
    MATH("log2", "FF"),
    MATH("log10", "FF"),
    MATH("pow", "FFF"),
    MATH("ldexp", "FFw"),
    MATH("lrint", "NF"),
    MATH("llrint", "NF"),
    REDUCE("add", "", "I", IR_ADD, ll_operate),
    REDUCE("mul", "", "I", IR_MUL, ll_operate),
    REDUCE("and", "", "I", IR_AND, ll_operate),
    REDUCE("or", "", "I", IR_OR, ll_operate),
    REDUCE("xor", "", "I", IR_XOR, ll_operate),
    REDUCE("smin", "", "I", IR_SMIN, ll_operate),
    REDUCE("smax", "", "I", IR_SMAX, ll_operate),
    REDUCE("umin", "", "I", IR_UMIN, ll_operate),
    REDUCE("umax", "", "I", IR_UMAX, ll_operate),
    REDUCE("fadd", "e", "F", IR_FADD, ll_operate),
    REDUCE("fmul", "e", "F", IR_FMUL, ll_operate),
    REDUCE("fmin", "", "F", IR_FMIN, ll_operate),
    REDUCE("fmax", "", "F", IR_FMAX, ll_operate),
    REDUCE("fminimum", "", "F", IR_FMIN, ll_extremum),
    REDUCE("fmaximum", "", "F", IR_FMAX, ll_extremum),
};

bool ll_is_intrinsic(const LlToken *name)
{
    return name->kind == LL_GLOBAL &&
           (name_starts_with(name->text, "llvm.") || name_starts_with(name->text, "fj."));
}

/* "llvm.smax.v4i32" gives "llvm.smax". */
static const char *base_name(LlReader *r, const LlToken *name)
{
    char *base = arena_string(r->arena, name->text, name->length);
    for (char *dot = strrchr(base, '.'); dot; dot = strrchr(base, '.')) {
        if (!dot[1] || !strchr("vifp", dot[1]) || dot[2] < '0' || dot[2] > '9')
            break;
        *dot = 0;
    }
    return base;
}

bool ll_is_hint(LlReader *r, const LlToken *name)
{
    return names_match(HINTS, COUNT_OF(HINTS), base_name(r, name));
}

static bool has_type(LlReader *r, char letter, const LlType *type, const LlType *overloaded);

static bool is_pair(LlReader *r, const LlType *type, const LlType *overloaded, char second)
{
    return type->kind == LL_STRUCT && type->length == 2 && type->members[0] == overloaded &&
           has_type(r, second, type->members[1], overloaded);
}

static bool has_type(LlReader *r, char letter, const LlType *type, const LlType *overloaded)
{
    const LlType *mask = ll_plain_type(r, ir_with_element(overloaded->ir, IR_I1));
    bool integers = ir_is_int(type->ir),
         same_lanes = ir_lanes(type->ir) == ir_lanes(overloaded->ir);
    switch (letter) {
    case 'T':
        return type == overloaded && type->ir != IR_VOID;
    case 'I':
        return type == overloaded && integers;
    case 'F':
        return type == overloaded && ir_is_float(type->ir);
    case 'e':
        return type == ll_lane_type(r, overloaded);
    case 'm':
        return type == mask;
    case 'N':
        return integers && same_lanes;
    case 'w':
        return ll_lane_type(r, type) == ll_plain_type(r, IR_I32) && same_lanes;
    case 'o':
        return is_pair(r, type, overloaded, 'm');
    case 'f':
        return is_pair(r, type, overloaded, 'T');
    case 'x':
        return is_pair(r, type, overloaded, 'w');
    case 'p':
        return type->ir == IR_PTR;
    case 'v':
        return type == ll_plain_type(r, IR_VOID);
    default:
        return integers && !ir_is_vector(type->ir);
    }
}

/* Sets use->type, if the call has the types that the intrinsic asks for. */
static bool fits(LlReader *r, Use *use)
{
    const char *letters = use->intrinsic->types;
    const LlValues *arguments = &use->call->arguments;
    if (strlen(letters) != 1 + arguments->count)
        return false;
    size_t overloaded = strcspn(letters + 1, "TIF");
    use->type =
        overloaded < arguments->count ? arguments->items[overloaded].type : use->call->result;
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!has_type(r, letters[1 + i], arguments->items[i].type, use->type) ||
            (letters[1 + i] == 'c' && use->operands[i]->op != IR_CONST))
            return false;
    return has_type(r, letters[0], use->call->result, use->type);
}

/* The row that an opcode would have. Its name is NULL if no opcode has that spelling. */
static Intrinsic opcode_intrinsic(LlReader *r, const char *name)
{
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        const IrOpInfo *info = &ir_ops[op];
        if (strcmp(name, info->spelling) != 0 || op == IR_MACHINE)
            continue;
        if (info->form != IR_FORM_INT && info->form != IR_FORM_FLOAT)
            return (Intrinsic){name, NULL, emit_as_written, op, NULL};
        const char *types = arena_format(r->arena, "%.*s%s", 1 + info->arity,
                                         info->form == IR_FORM_INT ? "IIII" : "FFFF",
                                         info->traits & IR_POISON_FLAG ? "c" : "");
        return (Intrinsic){name, types, emit_lanewise, op, ll_operate};
    }
    return (Intrinsic){0};
}

static LlValue emit(LlReader *r, Use *use)
{
    use->result = ll_new_value(r, use->call->result);
    IrValue *value = use->intrinsic->emit(r, use);
    if (use->result.type->field_count == 0)
        return ll_single(r, use->result.type, value);
    use->result.fields[0] = value;
    return use->result;
}

static _Noreturn void fail_types(LlReader *r, const LlCall *call)
{
    LL_FAIL(r, call->name->loc, "'@%s' does not have these types", call->name->text);
}

static LlValue emit_opcode(LlReader *r, Use use, const char *name)
{
    const LlCall *call = use.call;
    const char *prefix = arena_format(r->arena, "%s.", ir_ops[IR_MACHINE].spelling);
    bool machine = name_starts_with(call->name->text, prefix);
    Intrinsic row = machine ? (Intrinsic){name, NULL, emit_as_written, IR_MACHINE, NULL}
                            : opcode_intrinsic(r, name);
    if (!row.name)
        ll_refuse(r, call->name);
    use.intrinsic = &row;
    if (row.types ? !fits(r, &use) : call->result->kind != LL_PLAIN || call->result->odd_bits)
        fail_types(r, call);
    LlValue result = emit(r, &use);
    if (machine)
        result.fields[0]->machine =
            arena_format(r->module->arena, "%s", call->name->text + strlen(prefix));
    return result;
}

LlValue ll_emit_intrinsic(LlReader *r, const LlCall *call)
{
    Use use = {.call = call, .operands = ARENA_ARRAY(r->arena, IrValue *, call->arguments.count)};
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        if (call->arguments.items[i].type->kind != LL_PLAIN)
            fail_types(r, call);
        use.operands[i] = call->arguments.items[i].fields[0];
    }
    r->flags &= ~(unsigned)IR_NSW;
    const char *name = base_name(r, call->name);
    for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++) {
        if (strcmp(name, INTRINSICS[i].name) != 0)
            continue;
        use.intrinsic = &INTRINSICS[i];
        if (fits(r, &use))
            return emit(r, &use);
    }
    if (use.intrinsic)
        fail_types(r, call);
    return emit_opcode(r, use, name);
}
