/* The x86-64 instructions. The first row that fits is taken, so better ones come first. Names
 * lack the `v` of their VEX and EVEX forms, and rows with one name have the same flags,
 * but for ROW_TO_MASK: a target has a name either in that form or in the other. */
#include "target/instruction.h"

enum { X = 16, Y = 32, Z = 64, ALL = X | Y | Z };
enum { ANY = IR_VOID, K = IR_I1, B = IR_I8, W = IR_I16, D = IR_I32, Q = IR_I64 };
enum { PH = IR_F16, PS = IR_F32, PD = IR_F64 };
enum {
    SWAP = ROW_COMMUTES,
    TIED = ROW_TIED,
    IN_PLACE = ROW_IN_PLACE | ROW_NO_MEMORY,
    REGS = ROW_NO_MEMORY,
    WIDENS = ROW_WIDENS,
    MASK = ROW_MASKABLE,
    ONE = ROW_BROADCASTS,
    VEX = ROW_VEX_ONLY,
    ON_MASKS = ROW_ON_MASKS | ROW_NO_MEMORY,
};

/* clang-format off */
#define ROW(op, type, from, name, feature, sizes, flags, cost) \
    {op, type, from, name, FEATURE_##feature, sizes, flags, CLASS_##cost, NULL}
#define LANES(op, type, name, feature, flags, cost) \
    ROW(op, type, ANY, name, feature, ALL, (flags) | MASK, cost)
#define INTS(op, name, feature, flags, cost) \
    LANES(op, B, name "b", feature, flags, cost), LANES(op, W, name "w", feature, flags, cost), \
    LANES(op, D, name "d", feature, flags, cost), LANES(op, Q, name "q", feature, flags, cost)
#define FLOATS(op, name, feature, flags, cost) \
    LANES(op, PS, name "ps", feature, (flags) | ONE, cost), \
    LANES(op, PD, name "pd", feature, (flags) | ONE, cost)
#define SMALL_INTS(op, name, flags, cost) \
    LANES(op, B, name "b", SSE2, flags, cost), LANES(op, W, name "w", SSE2, flags, cost)
#define EXTREMES(op, name, for_bytes, for_words) \
    LANES(op, B, name "b", for_bytes, SWAP, SIMPLE), LANES(op, W, name "w", for_words, SWAP, SIMPLE), \
    LANES(op, D, name "d", SSE41, SWAP | ONE, SIMPLE), \
    LANES(op, Q, name "q", AVX512F, SWAP | ONE, SIMPLE)
#define LOGIC(op, name, mask_name, flags) \
    ROW(op, K, ANY, mask_name, AVX512BW, ALL, ON_MASKS, MASK), \
    ROW(op, ANY, ANY, name "d", AVX512F, ALL, flags, SIMPLE), \
    ROW(op, ANY, ANY, name, SSE2, X | Y, flags, SIMPLE)
#define SHIFTS(by_lane, by_one, name, for_quads, for_quad_lanes) \
    LANES(by_one, W, name "w", SSE2, IN_PLACE, SHIFT), LANES(by_one, D, name "d", SSE2, IN_PLACE, SHIFT), \
    LANES(by_one, Q, name "q", for_quads, IN_PLACE, SHIFT), \
    LANES(by_lane, W, name "vw", AVX512BW, 0, SHIFT), LANES(by_lane, D, name "vd", AVX2, 0, SHIFT), \
    LANES(by_lane, Q, name "vq", for_quad_lanes, 0, SHIFT)
#define COMPARE(op, from, name, feature, flags) \
    ROW(op, K, from, name, feature, ALL, (flags) | ROW_TO_MASK, TO_MASK)
#define TO_MASK(op, name, flags) \
    COMPARE(op, B, name "b", AVX512BW, flags), COMPARE(op, W, name "w", AVX512BW, flags), \
    COMPARE(op, D, name "d", AVX512F, flags), COMPARE(op, Q, name "q", AVX512F, flags)
#define CAST(op, type, from, name, feature, flags, cost) \
    ROW(op, type, from, name, feature, ALL, (flags) | MASK, cost)
#define RESIZE(narrow, wide, letters, reversed) \
    CAST(IR_ZEXT, wide, narrow, "pmovzx" letters, SSE41, WIDENS, PERMUTE), \
    CAST(IR_SEXT, wide, narrow, "pmovsx" letters, SSE41, WIDENS, PERMUTE), \
    CAST(IR_TRUNC, narrow, wide, "pmov" reversed, AVX512BW, REGS, PERMUTE)
#define ZIPS(op, name) \
    LANES(op, B, name "bw", SSE2, 0, SHUFFLE), LANES(op, W, name "wd", SSE2, 0, SHUFFLE), \
    LANES(op, D, name "dq", SSE2, 0, SHUFFLE), LANES(op, Q, name "qdq", SSE2, 0, SHUFFLE)

static const Instruction rows[] = {
    INTS(IR_ADD, "padd", SSE2, SWAP | ONE, SIMPLE),
    INTS(IR_SUB, "psub", SSE2, ONE, SIMPLE),
    LANES(IR_MUL, W, "pmullw", SSE2, SWAP, MULTIPLY),
    LANES(IR_MUL, D, "pmulld", SSE41, SWAP | ONE, WIDE_MULTIPLY),
    LANES(IR_MUL, Q, "pmullq", AVX512DQ, SWAP | ONE, WIDE_MULTIPLY),
    LANES(ROLE_MUL_SIGNED_LOW, Q, "pmuldq", SSE41, SWAP | ONE, MULTIPLY),
    LANES(ROLE_MUL_UNSIGNED_LOW, Q, "pmuludq", SSE2, SWAP | ONE, MULTIPLY),
    LANES(ROLE_MUL_SIGNED_HIGH, W, "pmulhw", SSE2, SWAP, MULTIPLY),
    LANES(ROLE_MUL_UNSIGNED_HIGH, W, "pmulhuw", SSE2, SWAP, MULTIPLY),
    LANES(ROLE_MUL_ROUNDED, W, "pmulhrsw", SSSE3, SWAP, MULTIPLY),
    SMALL_INTS(ROLE_UNSIGNED_AVERAGE, "pavg", SWAP, SIMPLE),
    SMALL_INTS(ROLE_ADD_SIGNED_SATURATED, "padds", SWAP, SHIFT),
    SMALL_INTS(ROLE_ADD_UNSIGNED_SATURATED, "paddus", SWAP, SHIFT),
    SMALL_INTS(ROLE_SUB_SIGNED_SATURATED, "psubs", 0, SHIFT),
    SMALL_INTS(ROLE_SUB_UNSIGNED_SATURATED, "psubus", 0, SHIFT),
    ROW(ROLE_APPLY_SIGN, B, ANY, "psignb", SSSE3, X | Y, VEX, SHIFT),
    ROW(ROLE_APPLY_SIGN, W, ANY, "psignw", SSSE3, X | Y, VEX, SHIFT),
    ROW(ROLE_APPLY_SIGN, D, ANY, "psignd", SSSE3, X | Y, VEX, SHIFT),
    EXTREMES(IR_SMIN, "pmins", SSE41, SSE2),
    EXTREMES(IR_SMAX, "pmaxs", SSE41, SSE2),
    EXTREMES(IR_UMIN, "pminu", SSE2, SSE41),
    EXTREMES(IR_UMAX, "pmaxu", SSE2, SSE41),
    LANES(IR_ABS, B, "pabsb", SSSE3, 0, SIMPLE),
    LANES(IR_ABS, W, "pabsw", SSSE3, 0, SIMPLE),
    LANES(IR_ABS, D, "pabsd", SSSE3, 0, SIMPLE),
    LANES(IR_ABS, Q, "pabsq", AVX512F, 0, SIMPLE),
    LANES(IR_CTPOP, B, "popcntb", BITALG, 0, SHIFT),
    LANES(IR_CTPOP, W, "popcntw", BITALG, 0, SHIFT),
    LANES(IR_CTPOP, D, "popcntd", VPOPCNTDQ, 0, SHIFT),
    LANES(IR_CTPOP, Q, "popcntq", VPOPCNTDQ, 0, SHIFT),
    LANES(IR_CTLZ, D, "plzcntd", AVX512CD, 0, MULTIPLY),
    LANES(IR_CTLZ, Q, "plzcntq", AVX512CD, 0, MULTIPLY),
    LOGIC(IR_AND, "pand", "kandq", SWAP),
    LOGIC(IR_OR, "por", "korq", SWAP),
    LOGIC(IR_XOR, "pxor", "kxorq", SWAP),
    LOGIC(ROLE_AND_NOT, "pandn", "kandnq", 0),
    ROW(ROLE_LOGIC3, ANY, ANY, "pternlogd", AVX512F, ALL, TIED, SIMPLE),
    SHIFTS(IR_SHL, ROLE_SHL_BY, "psll", SSE2, AVX2),
    SHIFTS(IR_LSHR, ROLE_LSHR_BY, "psrl", SSE2, AVX2),
    SHIFTS(IR_ASHR, ROLE_ASHR_BY, "psra", AVX512F, AVX512F),
    LANES(ROLE_ROTATE_BY, D, "prold", AVX512F, 0, SHIFT),
    LANES(ROLE_ROTATE_BY, Q, "prolq", AVX512F, 0, SHIFT),
    ROW(ROLE_LSHR_BY, K, ANY, "kshiftrq", AVX512BW, ALL, ON_MASKS, MASK),

    ROW(IR_SAD, Q, ANY, "psadbw", SSE2, ALL, SWAP, MULTIPLY),
    LANES(IR_DOT2, D, "pmaddwd", SSE2, SWAP, MULTIPLY),
    LANES(IR_DOT2_BYTES, W, "pmaddubsw", SSSE3, 0, MULTIPLY),
    LANES(ROLE_DOT2_ADD, D, "pdpwssd", VNNI, TIED | SWAP | ONE, MULTIPLY),
    LANES(ROLE_DOT4_ADD, D, "pdpbusd", VNNI, TIED | ONE, MULTIPLY),
    LANES(ROLE_DOT2_ADD, D, "pdpwssd", AVXVNNI, TIED | SWAP | ONE, MULTIPLY),
    LANES(ROLE_DOT4_ADD, D, "pdpbusd", AVXVNNI, TIED | ONE, MULTIPLY),
    ROW(ROLE_LEAST_WORD, W, ANY, "phminposuw", SSE41, X, VEX, MULTIPLY),

    FLOATS(IR_FADD, "add", SSE2, SWAP, FLOAT_ADD),
    FLOATS(IR_FSUB, "sub", SSE2, 0, FLOAT_ADD),
    FLOATS(IR_FMUL, "mul", SSE2, SWAP, FLOAT_MULTIPLY),
    FLOATS(IR_FDIV, "div", SSE2, 0, DIVIDE),
    FLOATS(IR_SQRT, "sqrt", SSE2, 0, DIVIDE),
    FLOATS(IR_FMA, "fmadd231", FMA, TIED | SWAP, FLOAT_MULTIPLY), /* the addend first */
    FLOATS(ROLE_FMA_ONTO_FACTOR, "fmadd213", FMA, TIED, FLOAT_MULTIPLY),
    FLOATS(ROLE_FMA_NEGATED, "fnmadd231", FMA, TIED | SWAP, FLOAT_MULTIPLY),
    FLOATS(ROLE_FMA_LESS, "fmsub231", FMA, TIED | SWAP, FLOAT_MULTIPLY),
    FLOATS(ROLE_FMA_NEGATED_LESS, "fnmsub231", FMA, TIED | SWAP, FLOAT_MULTIPLY),
    FLOATS(IR_LESSER, "min", SSE2, 0, FLOAT_PICK),
    FLOATS(IR_GREATER, "max", SSE2, 0, FLOAT_PICK),
    FLOATS(IR_SCALE, "scalef", AVX512F, 0, FLOAT_MULTIPLY),
    FLOATS(IR_ROOT_ESTIMATE, "rsqrt14", AVX512F, 0, WIDE_MULTIPLY),
    FLOATS(IR_LOGB, "getexp", AVX512F, 0, CONVERT),
    FLOATS(IR_MANTISSA, "getmant", AVX512F, 0, CONVERT),
    FLOATS(ROLE_ROUND, "rndscale", AVX512F, 0, CONVERT),
    FLOATS(ROLE_ROUND, "round", SSE41, 0, CONVERT),

    RESIZE(B, W, "bw", "wb"), RESIZE(B, D, "bd", "db"), RESIZE(B, Q, "bq", "qb"),
    RESIZE(W, D, "wd", "dw"), RESIZE(W, Q, "wq", "qw"), RESIZE(D, Q, "dq", "qd"),
    CAST(IR_SITOFP, PS, D, "cvtdq2ps", SSE2, 0, CONVERT),
    CAST(IR_SITOFP, PD, D, "cvtdq2pd", SSE2, WIDENS, CONVERT),
    CAST(IR_SITOFP, PS, Q, "cvtqq2ps", AVX512DQ, REGS, CONVERT),
    CAST(IR_SITOFP, PD, Q, "cvtqq2pd", AVX512DQ, 0, CONVERT),
    CAST(IR_UITOFP, PS, D, "cvtudq2ps", AVX512F, 0, CONVERT),
    CAST(IR_UITOFP, PD, D, "cvtudq2pd", AVX512F, WIDENS, CONVERT),
    CAST(IR_UITOFP, PS, Q, "cvtuqq2ps", AVX512DQ, REGS, CONVERT),
    CAST(IR_UITOFP, PD, Q, "cvtuqq2pd", AVX512DQ, 0, CONVERT),
    CAST(IR_FPTOSI, D, PS, "cvttps2dq", SSE2, 0, CONVERT),
    CAST(IR_FPTOSI, D, PD, "cvttpd2dq", SSE2, REGS, CONVERT),
    CAST(IR_FPTOSI, Q, PS, "cvttps2qq", AVX512DQ, WIDENS, CONVERT),
    CAST(IR_FPTOSI, Q, PD, "cvttpd2qq", AVX512DQ, 0, CONVERT),
    CAST(IR_FPTOUI, D, PS, "cvttps2udq", AVX512F, 0, CONVERT),
    CAST(IR_FPTOUI, D, PD, "cvttpd2udq", AVX512F, REGS, CONVERT),
    CAST(IR_FPTOUI, Q, PS, "cvttps2uqq", AVX512DQ, WIDENS, CONVERT),
    CAST(IR_FPTOUI, Q, PD, "cvttpd2uqq", AVX512DQ, 0, CONVERT),
    CAST(IR_FPEXT, PD, PS, "cvtps2pd", SSE2, WIDENS, CONVERT),
    CAST(IR_FPEXT, PS, PH, "cvtph2ps", F16C, WIDENS, CONVERT),
    CAST(IR_FPTRUNC, PS, PD, "cvtpd2ps", SSE2, REGS, CONVERT),

    TO_MASK(IR_ICMP, "pcmp", 0),
    TO_MASK(ROLE_UNSIGNED_COMPARE, "pcmpu", 0),
    TO_MASK(ROLE_TEST_ANY, "ptestm", SWAP),
    TO_MASK(ROLE_TEST_NONE, "ptestnm", SWAP),
    COMPARE(IR_FCMP, PS, "cmpps", AVX512F, 0),
    COMPARE(IR_FCMP, PD, "cmppd", AVX512F, 0),
    ROW(IR_FCMP, D, PS, "cmpps", SSE2, X | Y, 0, FLOAT_PICK),
    ROW(IR_FCMP, Q, PD, "cmppd", SSE2, X | Y, 0, FLOAT_PICK),
    ROW(ROLE_EQUAL, B, ANY, "pcmpeqb", SSE2, X | Y, SWAP | VEX, SIMPLE),
    ROW(ROLE_EQUAL, W, ANY, "pcmpeqw", SSE2, X | Y, SWAP | VEX, SIMPLE),
    ROW(ROLE_EQUAL, D, ANY, "pcmpeqd", SSE2, X | Y, SWAP | VEX, SIMPLE),
    ROW(ROLE_EQUAL, Q, ANY, "pcmpeqq", SSE41, X | Y, SWAP | VEX, SIMPLE),
    ROW(ROLE_GREATER, B, ANY, "pcmpgtb", SSE2, X | Y, VEX, SIMPLE),
    ROW(ROLE_GREATER, W, ANY, "pcmpgtw", SSE2, X | Y, VEX, SIMPLE),
    ROW(ROLE_GREATER, D, ANY, "pcmpgtd", SSE2, X | Y, VEX, SIMPLE),
    ROW(ROLE_GREATER, Q, ANY, "pcmpgtq", SSE42, X | Y, VEX, SHIFT),
    ROW(ROLE_SIGN_BITS, D, B, "pmovmskb", SSE2, X | Y, REGS | VEX, TRANSFER),
    ROW(ROLE_SIGN_BITS, D, D, "movmskps", SSE2, X | Y, REGS | VEX, TRANSFER),
    ROW(ROLE_SIGN_BITS, D, Q, "movmskpd", SSE2, X | Y, REGS | VEX, TRANSFER),
    ROW(IR_SEXT, B, K, "pmovm2b", AVX512BW, ALL, REGS, SIMPLE),
    ROW(IR_SEXT, W, K, "pmovm2w", AVX512BW, ALL, REGS, SIMPLE),
    ROW(IR_SEXT, D, K, "pmovm2d", AVX512DQ, ALL, REGS, SIMPLE),
    ROW(IR_SEXT, Q, K, "pmovm2q", AVX512DQ, ALL, REGS, SIMPLE),
    /* Keyed by the integer that holds the joined mask; the high half comes first. */
    ROW(ROLE_JOIN, K, W, "kunpckbw", AVX512F, ALL, ON_MASKS, MASK),
    ROW(ROLE_JOIN, K, D, "kunpckwd", AVX512BW, ALL, ON_MASKS, MASK),
    ROW(ROLE_JOIN, K, Q, "kunpckdq", AVX512BW, ALL, ON_MASKS, MASK),

    /* otherwise, then, condition */
    ROW(IR_SELECT, B, K, "pblendmb", AVX512BW, ALL, 0, SIMPLE),
    ROW(IR_SELECT, W, K, "pblendmw", AVX512BW, ALL, 0, SIMPLE),
    ROW(IR_SELECT, D, K, "pblendmd", AVX512F, ALL, 0, SIMPLE),
    ROW(IR_SELECT, Q, K, "pblendmq", AVX512F, ALL, 0, SIMPLE),
    ROW(IR_SELECT, ANY, ANY, "pblendvb", AVX2, X | Y, REGS | VEX, SHIFT),
    LANES(ROLE_MOVE, B, "movdqu8", AVX512BW, 0, SIMPLE),
    LANES(ROLE_MOVE, W, "movdqu16", AVX512BW, 0, SIMPLE),
    LANES(ROLE_MOVE, D, "movdqu32", AVX512F, 0, SIMPLE),
    LANES(ROLE_MOVE, Q, "movdqu64", AVX512F, 0, SIMPLE),
    /* mask, pointer; or for a store: pointer, mask, value */
    ROW(IR_LOAD_IF, D, ANY, "pmaskmovd", AVX2, X | Y, REGS | VEX, SHIFT),
    ROW(IR_LOAD_IF, Q, ANY, "pmaskmovq", AVX2, X | Y, REGS | VEX, SHIFT),

    ROW(ROLE_FROM_SCALAR, ANY, D, "movd", SSE2, X, WIDENS, TRANSFER),
    ROW(ROLE_FROM_SCALAR, ANY, Q, "movq", SSE2, X, WIDENS, TRANSFER),
    INTS(IR_SPLAT, "pbroadcast", AVX512BW, WIDENS, TRANSFER),
    INTS(ROLE_BROADCAST, "pbroadcast", AVX2, WIDENS, PERMUTE),
    ROW(ROLE_HIGH_HALF, ANY, ANY, "extracti64x4", AVX512F, Z, REGS, PERMUTE),
    ROW(ROLE_HIGH_HALF, ANY, ANY, "extracti32x4", AVX512VL, Y, REGS, PERMUTE),
    ROW(ROLE_HIGH_HALF, ANY, ANY, "extracti128", AVX2, Y, REGS, PERMUTE),
    ROW(ROLE_JOIN, ANY, ANY, "inserti64x4", AVX512F, Z, 0, PERMUTE),
    ROW(ROLE_JOIN, ANY, ANY, "inserti32x4", AVX512VL, Y, 0, PERMUTE),
    ROW(ROLE_JOIN, ANY, ANY, "inserti128", AVX2, Y, 0, PERMUTE),
    ROW(ROLE_SHIFT_BYTES, ANY, ANY, "psrldq", SSE2, ALL, IN_PLACE, SHUFFLE),
    ZIPS(ROLE_ZIP_LOW, "punpckl"),
    ZIPS(ROLE_ZIP_HIGH, "punpckh"),
    ROW(ROLE_PACK, B, W, "packsswb", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PACK_SIGNED, B, ANY, "packsswb", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PACK_SIGNED, W, ANY, "packssdw", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PACK_UNSIGNED, B, ANY, "packuswb", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PACK_UNSIGNED, W, ANY, "packusdw", SSE41, ALL, 0, SHUFFLE),
    ROW(ROLE_LOAD_UPPER, ANY, ANY, "movhps", SSE2, X, 0, SHUFFLE),
    ROW(ROLE_LOAD_BLOCKS, ANY, ANY, "broadcasti32x4", AVX512VL, Y | Z, 0, SIMPLE),
    ROW(ROLE_LOAD_BLOCKS, ANY, ANY, "broadcasti128", AVX2, Y, VEX, SIMPLE),
    ROW(ROLE_LOAD_HALVES, ANY, ANY, "broadcasti64x4", AVX512F, Z, 0, SIMPLE),
    ROW(ROLE_PICK_WORDS, ANY, ANY, "pshufd", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PICK_LOW_SHORTS, ANY, ANY, "pshuflw", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PICK_QUADS, ANY, ANY, "permq", AVX2, Y | Z, 0, PERMUTE),
    ROW(ROLE_ALIGN, B, ANY, "palignr", SSSE3, ALL, 0, SHUFFLE),
    ROW(ROLE_ALIGN, D, ANY, "alignd", AVX512F, Y | Z, 0, PERMUTE),
    ROW(ROLE_BLEND, D, ANY, "pblendd", AVX2, X | Y, VEX, SIMPLE),
    ROW(ROLE_BLEND, D, ANY, "blendps", SSE41, X, VEX, SIMPLE),
    ROW(ROLE_BLEND, W, ANY, "pblendw", SSE41, X | Y, VEX, SHUFFLE),
    ROW(ROLE_PICK_PAIRS, ANY, ANY, "shufps", SSE2, ALL, 0, SHUFFLE),
    ROW(ROLE_PICK_BLOCKS, ANY, ANY, "shufi32x4", AVX512F, Z, 0, PERMUTE),
    ROW(ROLE_PICK_HALVES, ANY, ANY, "perm2i128", AVX2, Y, VEX, PERMUTE),
    ROW(ROLE_LOOKUP, ANY, ANY, "pshufb", SSSE3, ALL, 0, SHUFFLE),
    ROW(ROLE_PERMUTE, D, ANY, "permd", AVX2, Y | Z, 0, PERMUTE),
    ROW(ROLE_PERMUTE, Q, ANY, "permpd", AVX512F, Z, 0, PERMUTE),
    ROW(ROLE_PERMUTE, W, ANY, "permw", AVX512BW, ALL, 0, PERMUTE),
    ROW(ROLE_PERMUTE, B, ANY, "permb", VBMI, ALL, 0, PERMUTE),
    ROW(ROLE_PERMUTE2, D, ANY, "permt2d", AVX512F, ALL, TIED, PERMUTE),
    ROW(ROLE_PERMUTE2, W, ANY, "permt2w", AVX512BW, ALL, TIED, PERMUTE),
    ROW(ROLE_PERMUTE2, B, ANY, "permt2b", VBMI, ALL, TIED, PERMUTE),
    /* Always under a write mask, which here picks among the source's lanes. */
    ROW(IR_COMPRESS, B, ANY, "pcompressb", VBMI2, ALL, REGS, PERMUTE),
    ROW(IR_COMPRESS, W, ANY, "pcompressw", VBMI2, ALL, REGS, PERMUTE),
    ROW(IR_COMPRESS, D, ANY, "pcompressd", AVX512F, ALL, REGS, PERMUTE),
    ROW(IR_COMPRESS, Q, ANY, "pcompressq", AVX512F, ALL, REGS, PERMUTE),
};
/* clang-format on */

const InstructionSet x86_instructions = {rows, COUNT_OF(rows), NULL, 0};
