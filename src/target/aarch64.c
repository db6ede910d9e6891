/* The NEON instructions. Each works on whole registers, and is named for its mnemonic and the
 * lanes of its result. In a row's text, %0 is the result and the operands count from %1. */
#include "target/instruction.h"

enum { ANY = IR_VOID, B = IR_I8, H = IR_I16, S = IR_I32, D = IR_I64 };
enum { FH = IR_F16, FS = IR_F32, FD = IR_F64 };
enum { SWAP = ROW_COMMUTES, TIED = ROW_TIED, FUSED = ROLE_FUSED };

/* clang-format off */
#define EXTENSION(feature, op, type, from, name, flags, cost, text) \
    {op, type, from, name, FEATURE_##feature, 16, (flags) | ROW_NO_MEMORY, CLASS_##cost, text}
#define ROW(op, type, from, name, lanes, flags, cost, operands) \
    EXTENSION(NEON, op, type, from, name "_" lanes, flags, cost, name "\t" operands)

/* The shapes of operands. */
#define ONE(v) "%0." v ", %1." v
#define TWO(v) ONE(v) ", %2." v
#define ONTO(v) "%0." v ", %2." v ", %3." v
#define COUNT(v) ONE(v) ", #%2"
#define COUNT_ONTO(v) "%0." v ", %2." v ", #%3"

#define SAME(op, type, name, lanes, shape, flags, cost) \
    ROW(op, type, ANY, name, lanes, flags, cost, shape(lanes))
#define SMALL_INTS(op, name, shape, flags, cost) \
    SAME(op, B, name, "16b", shape, flags, cost), SAME(op, H, name, "8h", shape, flags, cost), \
    SAME(op, S, name, "4s", shape, flags, cost)
#define INTS(op, name, shape, flags, cost) \
    SMALL_INTS(op, name, shape, flags, cost), SAME(op, D, name, "2d", shape, flags, cost)
#define FLOATS(op, name, shape, flags, cost) \
    SAME(op, FS, name, "4s", shape, flags, cost), SAME(op, FD, name, "2d", shape, flags, cost)
#define FROM_FLOATS(op, name, shape, flags, cost) \
    ROW(op, S, FS, name, "4s", flags, cost, shape("4s")), \
    ROW(op, D, FD, name, "2d", flags, cost, shape("2d"))
#define TO_FLOATS(op, name) \
    ROW(op, FS, S, name, "4s", 0, CONVERT, ONE("4s")), ROW(op, FD, D, name, "2d", 0, CONVERT, ONE("2d"))
#define ACROSS(op, name) \
    ROW(op, B, ANY, name, "16b", 0, ACROSS, "%b0, %1.16b"), \
    ROW(op, H, ANY, name, "8h", 0, ACROSS, "%h0, %1.8h"), \
    ROW(op, S, ANY, name, "4s", 0, ACROSS, "%s0, %1.4s")

/* Applies `rows` to each width: the wide element and the narrow one, the wide lanes, and the narrow
 * lanes of half a register and of a whole one. */
#define WIDTHS(rows, ...) \
    rows(H, B, "8h", "8b", "16b", __VA_ARGS__), rows(S, H, "4s", "4h", "8h", __VA_ARGS__), \
    rows(D, S, "2d", "2s", "4s", __VA_ARGS__)
#define LONG_ONE(w, n) "%0." w ", %1." n
#define LONG_TWO(w, n) LONG_ONE(w, n) ", %2." n
#define LONG_ONTO(w, n) "%0." w ", %2." n ", %3." n
#define WIDE(w, n) ONE(w) ", %2." n
/* The form with a 2 reads the upper halves. */
#define LONG(type, from, w, half, whole, op, name, shape, flags, cost) \
    ROW(op, type, from, name, w, flags, cost, shape(w, half)), \
    ROW(FUSED, type, from, name "2", w, flags, cost, shape(w, whole))
#define PAIRS(type, from, w, half, whole, op, name) \
    ROW(op, type, from, name, w, 0, SIMPLE, LONG_ONE(w, whole))
#define NARROW(type, from, w, half, whole, op, name, cost) \
    ROW(op, from, type, name, half, 0, cost, LONG_ONE(half, w))
#define WIDENING(sign, extend, multiply, add_pairs) \
    WIDTHS(LONG, extend, sign "xtl", LONG_ONE, 0, SHIFT), \
    WIDTHS(LONG, multiply, sign "mull", LONG_TWO, SWAP, MULTIPLY), \
    WIDTHS(LONG, FUSED, sign "mlal", LONG_ONTO, TIED, MULTIPLY), \
    WIDTHS(LONG, FUSED, sign "mlsl", LONG_ONTO, TIED, MULTIPLY), \
    WIDTHS(LONG, FUSED, sign "subw", WIDE, 0, SIMPLE), \
    WIDTHS(LONG, FUSED, sign "addl", LONG_TWO, SWAP, SIMPLE), \
    WIDTHS(LONG, FUSED, sign "subl", LONG_TWO, 0, SIMPLE), \
    WIDTHS(LONG, FUSED, sign "addw", WIDE, 0, SIMPLE), \
    WIDTHS(PAIRS, add_pairs, sign "addlp"), \
    ROW(FUSED, S, H, sign "adalp", "4s", TIED, ACCUMULATE, "%0.4s, %2.8h"), \
    ROW(FUSED, D, S, sign "adalp", "2d", TIED, ACCUMULATE, "%0.2d, %2.4s"), \
    SMALL_INTS(FUSED, sign "abd", TWO, SWAP, SIMPLE), \
    SMALL_INTS(FUSED, sign "aba", ONTO, TIED, ACCUMULATE)
#define DOT(feature, op, name) \
    EXTENSION(feature, op, S, ANY, name "_4s", TIED, DOT, name "\t" LONG_ONTO("4s", "16b"))
/* The last factor is one lane of a register. */
#define BY_LANE(type, name, v, lane, first, factor, index, flags, cost) \
    EXTENSION(NEON, FUSED, type, ANY, name "_lane_" v, flags, cost, \
              name "\t%0." v ", %" first "." v ", %" factor "." lane "[%" index "]")
#define PRODUCTS_BY_LANE(type, f, v, lane, cost) \
    BY_LANE(type, f "mul", v, lane, "1", "2", "3", 0, cost), \
    BY_LANE(type, f "mla", v, lane, "2", "3", "4", TIED, cost), \
    BY_LANE(type, f "mls", v, lane, "2", "3", "4", TIED, cost)
#define COPIES(type, lanes, lane, general) \
    EXTENSION(NEON, IR_SPLAT, type, ANY, "splat_" lanes, 0, TRANSFER, "dup\t%0." lanes ", %" general "1"), \
    ROW(ROLE_COPY_LANE, type, ANY, "dup", lanes, 0, SHUFFLE, "%0." lanes ", %1." lane "[%2]")

static const Instruction rows[] = {
    INTS(IR_ADD, "add", TWO, SWAP, SIMPLE),
    INTS(IR_SUB, "sub", TWO, 0, SIMPLE),
    INTS(IR_ABS, "abs", ONE, 0, SIMPLE),
    SMALL_INTS(IR_MUL, "mul", TWO, SWAP, WIDE_MULTIPLY),
    SMALL_INTS(FUSED, "mla", ONTO, TIED | SWAP, WIDE_MULTIPLY),
    SMALL_INTS(FUSED, "mls", ONTO, TIED | SWAP, WIDE_MULTIPLY),
    SMALL_INTS(IR_SMIN, "smin", TWO, SWAP, SIMPLE),
    SMALL_INTS(IR_SMAX, "smax", TWO, SWAP, SIMPLE),
    SMALL_INTS(IR_UMIN, "umin", TWO, SWAP, SIMPLE),
    SMALL_INTS(IR_UMAX, "umax", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_SIGNED_HALF_SUM, "shadd", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_UNSIGNED_HALF_SUM, "uhadd", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_SIGNED_AVERAGE, "srhadd", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_UNSIGNED_AVERAGE, "urhadd", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_ADD_SIGNED_SATURATED, "sqadd", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_ADD_UNSIGNED_SATURATED, "uqadd", TWO, SWAP, SIMPLE),
    SMALL_INTS(ROLE_SUB_SIGNED_SATURATED, "sqsub", TWO, 0, SIMPLE),
    SMALL_INTS(ROLE_SUB_UNSIGNED_SATURATED, "uqsub", TWO, 0, SIMPLE),
    SMALL_INTS(IR_CTLZ, "clz", ONE, 0, SIMPLE),
    SAME(IR_CTPOP, B, "cnt", "16b", ONE, 0, SIMPLE),
    SAME(IR_AND, ANY, "and", "16b", TWO, SWAP, SIMPLE),
    SAME(IR_OR, ANY, "orr", "16b", TWO, SWAP, SIMPLE),
    SAME(IR_XOR, ANY, "eor", "16b", TWO, SWAP, SIMPLE),
    ROW(ROLE_AND_NOT, ANY, ANY, "bic", "16b", 0, SIMPLE, "%0.16b, %2.16b, %1.16b"),
    INTS(ROLE_SHL_BY, "shl", COUNT, 0, SHIFT),
    INTS(ROLE_LSHR_BY, "ushr", COUNT, 0, SHIFT),
    INTS(ROLE_ASHR_BY, "sshr", COUNT, 0, SHIFT),
    INTS(FUSED, "usra", COUNT_ONTO, TIED, ACCUMULATE),
    INTS(FUSED, "ssra", COUNT_ONTO, TIED, ACCUMULATE),
    INTS(IR_SHL, "ushl", TWO, 0, SHIFT),
    INTS(ROLE_LSHR_NEGATED, "ushl", TWO, 0, SHIFT),
    INTS(ROLE_ASHR_NEGATED, "sshl", TWO, 0, SHIFT),

    WIDENING("s", IR_SEXT, ROLE_MUL_SIGNED_LONG, ROLE_ADD_SIGNED_PAIRS),
    WIDENING("u", IR_ZEXT, ROLE_MUL_UNSIGNED_LONG, ROLE_ADD_UNSIGNED_PAIRS),
    WIDTHS(NARROW, IR_TRUNC, "xtn", SHUFFLE),
    WIDTHS(NARROW, ROLE_NARROW_SIGNED, "sqxtn", SHIFT),
    WIDTHS(NARROW, ROLE_NARROW_UNSIGNED, "sqxtun", SHIFT),
    DOT(DOTPROD, ROLE_SDOT4_ADD, "sdot"),
    DOT(DOTPROD, ROLE_UDOT4_ADD, "udot"),
    DOT(I8MM, ROLE_DOT4_ADD, "usdot"),
    INTS(FUSED, "addp", TWO, 0, SIMPLE),
    ACROSS(ROLE_ADD_ACROSS, "addv"),
    EXTENSION(NEON, ROLE_ADD_ACROSS, D, ANY, "addv_2d", 0, SIMPLE, "addp\t%d0, %1.2d"),
    ACROSS(ROLE_SMIN_ACROSS, "sminv"),
    ACROSS(ROLE_SMAX_ACROSS, "smaxv"),
    ACROSS(ROLE_UMIN_ACROSS, "uminv"),
    ACROSS(ROLE_UMAX_ACROSS, "umaxv"),

    /* fmin and fmax treat NaNs and zeros otherwise than LESSER and GREATER, which have no row. */
    FLOATS(IR_FADD, "fadd", TWO, SWAP, FLOAT_ADD),
    FLOATS(IR_FSUB, "fsub", TWO, 0, FLOAT_ADD),
    FLOATS(FUSED, "fabd", TWO, 0, FLOAT_ADD),
    FLOATS(FUSED, "faddp", TWO, 0, FLOAT_ADD),
    EXTENSION(NEON, ROLE_FADD_ACROSS, FD, ANY, "faddv_2d", 0, FLOAT_ADD, "faddp\t%d0, %1.2d"),
    FLOATS(IR_FMUL, "fmul", TWO, SWAP, FLOAT_MULTIPLY),
    FLOATS(IR_FMA, "fmla", ONTO, TIED | SWAP, FLOAT_MULTIPLY), /* the addend first */
    FLOATS(FUSED, "fmls", ONTO, TIED | SWAP, FLOAT_MULTIPLY),
    PRODUCTS_BY_LANE(FS, "f", "4s", "s", FLOAT_MULTIPLY),
    PRODUCTS_BY_LANE(FD, "f", "2d", "d", FLOAT_MULTIPLY),
    PRODUCTS_BY_LANE(S, "", "4s", "s", WIDE_MULTIPLY),
    FLOATS(IR_FDIV, "fdiv", TWO, 0, DIVIDE),
    FLOATS(IR_SQRT, "fsqrt", ONE, 0, DIVIDE),
    FLOATS(IR_FNEG, "fneg", ONE, 0, SIMPLE),
    FLOATS(IR_FABS, "fabs", ONE, 0, SIMPLE),
    FLOATS(IR_FMIN, "fminnm", TWO, SWAP, FLOAT_PICK),
    FLOATS(IR_FMAX, "fmaxnm", TWO, SWAP, FLOAT_PICK),
    FLOATS(IR_FLOOR, "frintm", ONE, 0, CONVERT),
    FLOATS(IR_CEIL, "frintp", ONE, 0, CONVERT),
    FLOATS(IR_FTRUNC, "frintz", ONE, 0, CONVERT),
    FLOATS(IR_RINT, "frinti", ONE, 0, CONVERT),
    FLOATS(IR_ROUND, "frinta", ONE, 0, CONVERT),
    FLOATS(IR_ROUNDEVEN, "frintn", ONE, 0, CONVERT),

    TO_FLOATS(IR_SITOFP, "scvtf"),
    TO_FLOATS(IR_UITOFP, "ucvtf"),
    FROM_FLOATS(IR_FPTOSI, "fcvtzs", ONE, 0, CONVERT),
    FROM_FLOATS(IR_FPTOUI, "fcvtzu", ONE, 0, CONVERT),
    LONG(FS, FH, "4s", "4h", "8h", IR_FPEXT, "fcvtl", LONG_ONE, 0, CONVERT),
    LONG(FD, FS, "2d", "2s", "4s", IR_FPEXT, "fcvtl", LONG_ONE, 0, CONVERT),
    ROW(IR_FPTRUNC, FH, FS, "fcvtn", "4h", 0, CONVERT, LONG_ONE("4h", "4s")),
    ROW(IR_FPTRUNC, FS, FD, "fcvtn", "2s", 0, CONVERT, LONG_ONE("2s", "2d")),

    INTS(ROLE_EQUAL, "cmeq", TWO, SWAP, SIMPLE),
    INTS(ROLE_GREATER, "cmgt", TWO, 0, SIMPLE),
    INTS(ROLE_AT_LEAST, "cmge", TWO, 0, SIMPLE),
    INTS(ROLE_ABOVE, "cmhi", TWO, 0, SIMPLE),
    INTS(ROLE_NOT_BELOW, "cmhs", TWO, 0, SIMPLE),
    INTS(ROLE_TEST_ANY, "cmtst", TWO, SWAP, SIMPLE),
    FROM_FLOATS(ROLE_FLOAT_EQUAL, "fcmeq", TWO, SWAP, FLOAT_PICK),
    FROM_FLOATS(ROLE_FLOAT_GREATER, "fcmgt", TWO, 0, FLOAT_PICK),
    FROM_FLOATS(ROLE_FLOAT_AT_LEAST, "fcmge", TWO, 0, FLOAT_PICK),
    SAME(IR_SELECT, ANY, "bit", "16b", ONTO, TIED, SIMPLE), /* otherwise, then, condition */

    COPIES(B, "16b", "b", "w"), COPIES(H, "8h", "h", "w"),
    COPIES(S, "4s", "s", "w"), COPIES(D, "2d", "d", "x"),
    EXTENSION(NEON, ROLE_UPPER_HALF, ANY, ANY, "upper", 0, SHUFFLE, "dup\t%0.2d, %1.d[1]"),
    ROW(ROLE_SPLICE, ANY, ANY, "ext", "16b", 0, SHUFFLE, TWO("16b") ", #%3"),
    SAME(ROLE_REVERSE_WORDS, B, "rev32", "16b", ONE, 0, SHUFFLE),
    SAME(ROLE_REVERSE_WORDS, H, "rev32", "8h", ONE, 0, SHUFFLE),
    SMALL_INTS(ROLE_REVERSE_QUADS, "rev64", ONE, 0, SHUFFLE),
    INTS(ROLE_ZIP_LOW, "zip1", TWO, 0, SHUFFLE),
    INTS(ROLE_ZIP_HIGH, "zip2", TWO, 0, SHUFFLE),
    SMALL_INTS(ROLE_EVENS, "uzp1", TWO, 0, SHUFFLE),
    SMALL_INTS(ROLE_ODDS, "uzp2", TWO, 0, SHUFFLE),
    SMALL_INTS(ROLE_ZIP_EVENS, "trn1", TWO, 0, SHUFFLE),
    SMALL_INTS(ROLE_ZIP_ODDS, "trn2", TWO, 0, SHUFFLE),
    SAME(ROLE_PACK, B, "uzp1", "16b", TWO, 0, SHUFFLE),
    ROW(ROLE_LOOKUP, ANY, ANY, "tbl", "16b", 0, SHUFFLE, "%0.16b, {%1.16b}, %2.16b"),
};

#define OF_UPPER(name, w, second) {name "2_" w, name "_" w, {"upper", second}, false}
#define OF_HALF(w, half, sign) \
    {sign "addl" half "_" w, "add_" w, {sign "xtl" half "_" w, sign "xtl" half "_" w}, false}, \
    {sign "subl" half "_" w, "sub_" w, {sign "xtl" half "_" w, sign "xtl" half "_" w}, false}, \
    {sign "mlsl" half "_" w, "sub_" w, {NULL, sign "mull" half "_" w}, false}, \
    {sign "subw" half "_" w, "sub_" w, {NULL, sign "xtl" half "_" w}, false}, \
    {sign "mlal" half "_" w, "add_" w, {NULL, sign "mull" half "_" w}, false}
#define OF_LONG(type, from, w, half, whole, sign) \
    OF_UPPER(sign "xtl", w, NULL), OF_UPPER(sign "mull", w, "upper"), \
    OF_HALF(w, "", sign), OF_HALF(w, "2", sign), \
    {sign "addw_" w, "add_" w, {NULL, sign "xtl_" w}, false}, \
    {sign "addw2_" w, "add_" w, {NULL, sign "xtl2_" w}, false}, \
    {sign "aba_" whole, "add_" whole, {NULL, sign "abd_" whole}, false}, \
    {sign "abd_" whole, "sub_" whole, {sign "max_" whole, sign "min_" whole}, true}
#define OF_PAIRS(w, sign) {sign "adalp_" w, "add_" w, {NULL, sign "addlp_" w}, false}
#define OF_SMALL(type, from, w, half, whole, unused) \
    {"mla_" whole, "add_" whole, {NULL, "mul_" whole}, false}, \
    {"mls_" whole, "sub_" whole, {NULL, "mul_" whole}, false}, \
    {"addp_" whole, "add_" whole, {"uzp1_" whole, "uzp2_" whole}, true}, \
    {"uzp1_" whole, "zip1_2d", {"xtn_" half, "xtn_" half}, false}
#define OF_FLOATS(v, evens, odds) \
    {"fabd_" v, "fabs_" v, {"fsub_" v}, false}, \
    {"fmls_" v, "fmla_" v, {NULL, "fneg_" v}, false}, \
    {"faddp_" v, "fadd_" v, {evens "_" v, odds "_" v}, true}
#define OF_SHIFTS(v) \
    {"usra_" v, "add_" v, {NULL, "ushr_" v}, false}, {"ssra_" v, "add_" v, {NULL, "sshr_" v}, false}
#define OF_LANES(f, v) \
    {f "mul_lane_" v, f "mul_" v, {NULL, "dup_" v}, false}, \
    {f "mla_lane_" v, f "mla_" v, {NULL, NULL, "dup_" v}, false}, \
    {f "mls_lane_" v, f "mls_" v, {NULL, NULL, "dup_" v}, false}

static const Fusion fusions[] = {
    WIDTHS(OF_SMALL, 0),
    OF_PAIRS("4s", "s"), OF_PAIRS("2d", "s"), OF_PAIRS("4s", "u"), OF_PAIRS("2d", "u"),
    WIDTHS(OF_LONG, "s"),
    WIDTHS(OF_LONG, "u"),
    {"addp_2d", "add_2d", {"zip1_2d", "zip2_2d"}, true},
    OF_FLOATS("4s", "uzp1", "uzp2"),
    OF_FLOATS("2d", "zip1", "zip2"),
    OF_UPPER("fcvtl", "4s", NULL),
    OF_UPPER("fcvtl", "2d", NULL),
    OF_SHIFTS("16b"), OF_SHIFTS("8h"), OF_SHIFTS("4s"), OF_SHIFTS("2d"),
    OF_LANES("f", "4s"), OF_LANES("f", "2d"), OF_LANES("", "4s"),
    {"mla_lane_4s", "add_4s", {NULL, "mul_lane_4s"}, false},
    {"mls_lane_4s", "sub_4s", {NULL, "mul_lane_4s"}, false},
};
/* clang-format on */

const InstructionSet aarch64_instructions = {rows, COUNT_OF(rows), fusions, COUNT_OF(fusions)};
