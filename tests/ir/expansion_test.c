/* What the reader expands, run in the interpreter against plain C. */
#include "ir/interpret.h"
#include "ir/spelling.h"
#include "ir/text.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

typedef struct {
    unsigned bits;
    IrBits x, y; /* zero-extended */
    IrSigned signed_x, signed_y;
} Operands;

static IrBits ones(unsigned bits)
{
    return ((IrBits)1 << bits) - 1;
}

static IrSigned clamped(IrSigned value, IrSigned least, IrSigned greatest)
{
    return value < least ? least : value > greatest ? greatest : value;
}

static IrBits signed_saturated(Operands in, IrSigned value)
{
    return (IrBits)clamped(value, -(IrSigned)ones(in.bits - 1) - 1, (IrSigned)ones(in.bits - 1));
}

static bool exceeds(Operands in, IrSigned value)
{
    return signed_saturated(in, value) != (IrBits)value;
}

static IrBits reversed(Operands in)
{
    IrBits result = 0;
    for (unsigned i = 0; i < in.bits; i++)
        result = result << 1 | (in.x >> i & 1);
    return result;
}

static IrBits trailing_zeros(unsigned bits, IrBits x)
{
    return x ? (unsigned)__builtin_ctzll((uint64_t)x) : bits;
}

#define BINARY(op) "%r = " op " T %x, %y"
#define CALL(name, arguments) "%r = call T @llvm." name "(" arguments ")"
#define OVERFLOW(name)                                                                             \
    "%p = call { T, i1 } @llvm." name ".with.overflow(T %x, T %y)\n"                               \
    "%o = extractvalue { T, i1 } %p, 1\n%r = zext i1 %o to T"

#define OVERFLOW_IN_LANES(name)                                                                    \
    "%a = insertelement <2 x T> zeroinitializer, T %x, i32 1\n"                                    \
    "%b = insertelement <2 x T> zeroinitializer, T %y, i32 1\n"                                    \
    "%p = call { <2 x T>, <2 x i1> } @llvm." name ".with.overflow(<2 x T> %a, <2 x T> %b)\n"       \
    "%m = extractvalue { <2 x T>, <2 x i1> } %p, 1\n"                                              \
    "%o = extractelement <2 x i1> %m, i32 1\n%r = zext i1 %o to T"

/* Runs code that makes %r from %x and %y, all of the type that T stands for. */
static IrBits run(Workspace *workspace, const char *type, const char *code, IrBits x, IrBits y)
{
    Arena *arena = &workspace->arena;
    const char *pattern =
        arena_format(arena, "define T @f(T %%x, T %%y) {\n%s\nret T %%r\n}", code);
    char *text = ARENA_ARRAY(arena, char, strlen(pattern) * strlen(type) + 1), *out = text;
    for (; *pattern; pattern++)
        out = *pattern == 'T' ? stpcpy(out, type) : mempcpy(out, pattern, 1);
    IrModule *module =
        ir_parse(arena, &workspace->scratch, workspace_source(workspace, "k.ll", text));
    IrBits result =
        ir_interpret(ir_new_interpreter(module), module->functions.items[0], (IrBits[]){x, y});
    arena_release(arena);
    arena_release(&workspace->scratch);
    return result;
}

static void check_integers(Workspace *workspace, Operands in)
{
    IrBits x = in.x, y = in.y, both = x << in.bits | y;
    IrSigned a = in.signed_x, b = in.signed_y;
    const struct {
        const char *code;
        IrBits expected;
    } cases[] = {
        {BINARY("mul"), x * y},
        {BINARY("sub"), x - y},
        {"%r = ashr T %x, 2", a >> 2},
        {"%r = sdiv T %x, -3", a / -3},
        {"%c = icmp slt T %x, %y\n%r = sext i1 %c to T", -(a < b)},
        {"%w = sext T %x to i65\n%h = lshr i65 %w, 1\n%r = trunc i65 %h to T", a >> 1},
        {CALL("smax", "T %x, T %y"), a > b ? x : y},
        {CALL("ctlz", "T %x, i1 false"), trailing_zeros(in.bits, reversed(in))},
        {CALL("cttz", "T %x, i1 false"), trailing_zeros(in.bits, x)},
        {CALL("bitreverse", "T %x"), reversed(in)},
        {CALL("fshl", "T %x, T %y, T %y"), both << y % in.bits >> in.bits},
        {CALL("fshr", "T %x, T %y, T %y"), both >> y % in.bits},
        {CALL("scmp", "T %x, T %y"), (a > b) - (a < b)},
        {CALL("ucmp", "T %x, T %y"), (x > y) - (x < y)},
        {CALL("sadd.sat", "T %x, T %y"), signed_saturated(in, a + b)},
        {CALL("ssub.sat", "T %x, T %y"), signed_saturated(in, a - b)},
        {CALL("uadd.sat", "T %x, T %y"), clamped(x + y, 0, ones(in.bits))},
        {CALL("usub.sat", "T %x, T %y"), x > y ? x - y : 0},
        {OVERFLOW("sadd"), exceeds(in, a + b)},
        {OVERFLOW("ssub"), exceeds(in, a - b)},
        {OVERFLOW("smul"), exceeds(in, a * b)},
        {OVERFLOW("uadd"), x + y > ones(in.bits)},
        {OVERFLOW("usub"), x < y},
        {OVERFLOW("umul"), x * y > ones(in.bits)},
        {OVERFLOW_IN_LANES("smul"), exceeds(in, a * b)},
        {OVERFLOW_IN_LANES("umul"), x * y > ones(in.bits)},
    };
    const char *type = text_format("i%u", in.bits);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (run(workspace, type, cases[i].code, x, y) != (cases[i].expected & ones(in.bits)))
            cr_assert_fail("%s on %s %ld, %ld", cases[i].code, type, (long)a, (long)b);
}

static void check_width(Workspace *workspace, void *argument)
{
    unsigned bits = *(unsigned *)argument;
    IrSigned half = (IrSigned)1 << (bits - 1);
    IrSigned edges[] = {0, 1, -1, 2, -6, half / 2, half - 1, -half};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        for (size_t j = 0; j < COUNT_OF(edges); j++)
            check_integers(workspace, (Operands){bits, edges[i] & ones(bits), edges[j] & ones(bits),
                                                 edges[i], edges[j]});
}

Test(ir_expansion, computes_integers_of_any_width)
{
    unsigned widths[] = {5, 8, 33, 64};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        workspace_run(workspace_new(), check_width, &widths[i]);
}

static void check_floats(Workspace *workspace, void *type)
{
    IrType ir = *(IrType *)type;
    static const struct {
        const char *code;
        double x, y, expected;
    } cases[] = {
        {CALL("minimum", "T %x, T %y"), 0.0, -0.0, -0.0},
        {CALL("minimum", "T %x, T %y"), -0.0, 0.0, -0.0},
        {CALL("minimum", "T %x, T %y"), 1, NAN, NAN},
        {CALL("maximum", "T %x, T %y"), -0.0, 0.0, 0.0},
        {CALL("maximum", "T %x, T %y"), -2, -3, -2},
        {CALL("maximumnum", "T %x, T %y"), NAN, -3, -3},
        {CALL("roundeven", "T %x"), 2.5, 0, 2},
        {CALL("round", "T %x"), 2.5, 0, 3},
        {CALL("pow", "T %x, T %y"), 2, 5, 32},
        {CALL("powi", "T %x, i32 -3"), -2, 0, -0.125},
        {CALL("fmuladd", "T %x, T %y, T %x"), 3, 5, 18},
        {BINARY("frem"), -7.5, 2, -1.5},
        {BINARY("fdiv"), 1, -0.0, -INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        IrBits result = run(workspace, ir_type_spelling(&workspace->arena, ir), cases[i].code,
                            ir_float_bits(ir, cases[i].x), ir_float_bits(ir, cases[i].y));
        cr_assert(result == ir_float_bits(ir, cases[i].expected), "case %zu of type %u", i, ir);
    }
}

/* Each sample is in one class, whose bit in the mask is the sample's index. */
static void check_classes(Workspace *workspace, void *type)
{
    IrType ir = *(IrType *)type;
    IrBits infinity = ir_float_bits(ir, INFINITY), normal = infinity & -infinity,
           sign = ir_sign_bit(ir);
    IrBits samples[] = {sign | (infinity + 1),
                        ir_float_bits(ir, NAN),
                        sign | infinity,
                        sign | normal,
                        sign | 1,
                        sign,
                        0,
                        normal - 1,
                        infinity - 1,
                        infinity};
    for (unsigned mask = 1; mask < 1U << COUNT_OF(samples); mask += 37) {
        const char *code = text_format(
            "%%c = call i1 @llvm.is.fpclass(T %%x, i32 %u)\n%%r = uitofp i1 %%c to T", mask);
        for (unsigned i = 0; i < COUNT_OF(samples); i++)
            cr_assert_eq(
                run(workspace, ir_type_spelling(&workspace->arena, ir), code, samples[i], 0) != 0,
                mask >> i & 1, "mask %u, sample %u of type %u", mask, i, ir);
    }
}

Test(ir_expansion, computes_and_classifies_floats_of_each_width)
{
    for (IrType type = IR_F16; type <= IR_F64; type++) {
        workspace_run(workspace_new(), check_floats, &type);
        workspace_run(workspace_new(), check_classes, &type);
    }
}
