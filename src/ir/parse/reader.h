/* What the parts of the IR reader share.
 *
 * LLVM has more than the IR has, and the difference is made up while reading: a struct value is
 * held as its scalars, an integer such as i33 zero-extended in the next wider type, and an
 * intrinsic with no opcode becomes the instructions that compute it. */
#ifndef IR_PARSE_READER_H
#define IR_PARSE_READER_H

#include "ir/build.h"

#include <string.h>

/* docs/llvm-ir.md states these. */
enum {
    LL_MAX_NESTING = 256,
    LL_MAX_LANES = 1024,
    LL_MAX_FIELDS = 64, /* scalars in a struct or array that is used as a value */
};

typedef enum {
    LL_END,
    LL_WORD, /* keywords, numbers and punctuation */
    LL_STRING,
    LL_LOCAL,    /* %name */
    LL_GLOBAL,   /* @name */
    LL_METADATA, /* !name */
    LL_GROUP,    /* #name */
    LL_LABEL,    /* name: */
} LlTokenKind;

typedef struct {
    const char *text; /* without sigil or quotes, and with escapes undone */
    Loc loc;
    uint32_t length;
    uint8_t kind;
    bool starts_line;
} LlToken;

typedef enum { LL_PLAIN, LL_ARRAY, LL_STRUCT, LL_PACKED, LL_UNION } LlTypeKind;

/* Equal types are the same pointer. */
typedef struct LlType {
    LlTypeKind kind;
    IrType ir;         /* IR_VOID unless it is plain */
    unsigned odd_bits; /* of an integer that is narrower than `ir`; else 0 */
    uint64_t length;   /* how many members; those of an array are all members[0] */
    const struct LlType **members;
    uint64_t *offsets;
    uint64_t size;
    unsigned align;
    unsigned depth;
    bool storable;
    uint64_t field_count; /* how many plain values it holds, counted up to just past the limit */
    const IrShape *shape; /* NULL if C would lay it out in another way */
} LlType;

typedef struct {
    const LlType *type;
    uint64_t offset;
} LlField;

/* One IR value for each field of the type. */
typedef struct {
    const LlType *type;
    IrValue **fields;
} LlValue;

typedef VEC(LlValue) LlValues;

typedef struct {
    IrGlobal *global;
    IrFunction *function;
    bool defined; /* the function has a body, which may not have been read yet */
} LlSymbol;

/* One scalar or string of a constant. What no piece covers is zero. */
typedef struct {
    uint64_t offset;
    IrType type;
    IrBits bits;
    const LlSymbol *symbol; /* whose address is added to `bits` */
    const LlToken *string;
    bool undefined;
} LlPiece;

typedef VEC(LlPiece) LlPieces;

/* Flags that the reader uses and the IR does not keep. They follow the IR's own. */
enum {
    LL_NO_NANS = 1 << 8,
    LL_NO_SIGNED_ZEROS = 1 << 9,
    LL_DISJOINT = 1 << 10,
    LL_NOT_NEGATIVE = 1 << 11,
    LL_IN_BOUNDS = 1 << 12,
};

/* What the attributes, linkage and the like of one thing say. */
enum {
    LL_INTERNAL = 1 << 0,
    LL_EXTERNAL = 1 << 1,
    LL_OWN_CONVENTION = 1 << 2,
    LL_SIGN_EXTEND = 1 << 3,
    LL_NO_ALIAS = 1 << 4,
    LL_RESULT = 1 << 5,
    LL_ALWAYS_INLINE = 1 << 6,
    LL_NEVER_INLINE = 1 << 7,
    LL_NO_MEMORY = 1 << 8,
    LL_SPECULATABLE = 1 << 9,
    LL_AS_IN_C = 1 << 10,
};

typedef struct {
    unsigned flags;
    unsigned align;
    uint64_t dereferenceable;
    const LlType *pointee; /* of byval or sret */
} LlAttributes;

typedef struct {
    const LlToken *name; /* NULL if it has none */
    const LlType *type;
} LlParam;

/* A function as the text declares it. */
typedef struct {
    IrFunction *function;
    const LlType *result;
    VEC(LlParam) params;
    const LlToken *body;
} LlFunction;

/* The function whose body is being read. */
typedef struct {
    const LlFunction *source;
    Map locals;
    VEC(struct LlLocal *) mentioned;
    uint64_t next_number; /* for a value or block that is given no name */
    IrValues frozen;
} LlBody;

typedef struct {
    IrModule *module;
    Arena *arena; /* for what is not needed after reading */
    const LlToken *token;
    unsigned depth;
    unsigned i128_align;
    bool never_overflows; /* the text says that its `nsw` is the IR's */
    Map types;            /* structure -> LlType */
    Map named_types;      /* name -> its definition */
    Map attribute_groups; /* number -> its first attribute */
    Map symbols;          /* name -> LlSymbol */
    LlPieces pieces;      /* of the constant being read */
    LlBody body;
    IrBuilder b;
    unsigned flags; /* of the instruction being read */
} LlReader;

#define LL_FAIL(r, loc, ...) diag_fail((r)->arena->diag, loc, __VA_ARGS__)

/* poison.c: keeps `nsw` in the body just read only where it rules overflow out. */
void ll_drop_poison(LlReader *r);

/* tokens.c */

/* They end in LL_END. */
const LlToken *ll_tokenize(Arena *arena, const SourceFile *source);
bool ll_is(const LlToken *token, const char *word);
bool ll_accept(LlReader *r, const char *word);
void ll_expect(LlReader *r, const char *word);
const LlToken *ll_take(LlReader *r, LlTokenKind kind, const char *what);
uint64_t ll_read_count(LlReader *r);
/* For a list that ends in `closing`: whether item number `index` follows. Reads the comma. */
bool ll_list_continues(LlReader *r, uint64_t index, const char *closing);
/* Skips one token or, if it opens a bracket, everything up to the one that closes it. */
void ll_skip(LlReader *r);
void ll_skip_line(LlReader *r);
/* Counts one more level of nesting. The caller takes it off `depth` again. */
void ll_descend(LlReader *r);
_Noreturn void ll_fail_expected(LlReader *r, const char *what);
_Noreturn void ll_refuse(LlReader *r, const LlToken *token);

/* types.c */

void ll_declare_type(LlReader *r, const LlToken *name, const LlToken *definition);
const LlType *ll_read_type(LlReader *r);
void ll_expect_type(LlReader *r, const LlType *type);
const LlType *ll_plain_type(LlReader *r, IrType type);
/* These two give a type with the lanes of `type`: so many, or one. */
const LlType *ll_vector_type(LlReader *r, const LlType *type, unsigned lanes);
const LlType *ll_lane_type(LlReader *r, const LlType *type);
LlField ll_member(const LlType *type, uint64_t index);
/* The plain values in `type`, in order. Fails if there are too many. */
const LlField *ll_fields(LlReader *r, const LlType *type);
/* Fails unless a value of `type` can be kept in memory. */
void ll_check_storable(LlReader *r, const LlType *type, Loc loc);
const char *ll_type_name(LlReader *r, const LlType *type);

static inline unsigned ll_bits(const LlType *type)
{
    return type->odd_bits ? type->odd_bits : ir_bits(type->ir);
}

/* attributes.c */

/* Adds the attributes that come next, if any. */
void ll_read_attributes(LlReader *r, LlAttributes *attributes);
/* Those that end a function's heading or a call, with their groups. */
void ll_read_function_attributes(LlReader *r, LlAttributes *attributes);
/* What ends an instruction or a global: `, align 4, !tbaa !5`. Gives the alignment, or 0. */
unsigned ll_read_trailer(LlReader *r);
/* Reads a comma, unless it begins a trailer. */
bool ll_accept_operand_comma(LlReader *r);
/* Sets `flags` from words such as `nsw` and `fast`. */
void ll_read_flags(LlReader *r);

/* constants.c */

void ll_add_symbol(LlReader *r, const char *name, LlSymbol symbol);
/* Adds the pieces of a constant that lies at `offset`. */
void ll_read_constant(LlReader *r, const LlType *type, uint64_t offset, LlPieces *pieces);
LlValue ll_read_constant_value(LlReader *r, const LlType *type);
void ll_read_initializer(LlReader *r, IrGlobal *global, const LlType *type);

/* body.c */

void ll_read_body(LlReader *r, const LlFunction *source);
/* With room for its fields. */
LlValue ll_new_value(LlReader *r, const LlType *type);
LlValue ll_single(LlReader *r, const LlType *type, IrValue *value);
LlValue ll_read_value(LlReader *r, const LlType *type);
LlValue ll_read_typed(LlReader *r);
/* These two refuse a struct or an array. The second sets `*type`, unless that is NULL. */
IrValue *ll_read_plain(LlReader *r, const LlType *type);
IrValue *ll_read_typed_plain(LlReader *r, const LlType **type);
IrBlock *ll_read_block(LlReader *r);

/* instructions.c. Here and below, what reads an instruction starts after its keyword and flags. */

/* The result's type is NULL if there is no result. */
LlValue ll_read_instruction(LlReader *r);

/* memory.c */

LlValue ll_read_alloca(LlReader *r);
LlValue ll_read_load(LlReader *r);
LlValue ll_read_store(LlReader *r);
LlValue ll_read_getelementptr(LlReader *r);
LlValue ll_load(LlReader *r, const LlType *type, IrValue *pointer);
void ll_store(LlReader *r, IrValue *pointer, LlValue value);
/* What one index of a getelementptr leads to, and how far on that is. */
LlField ll_index(LlReader *r, const LlType *type, bool first, int64_t index);

/* calls.c */

/* A struct or an array goes by `sret` or `byval`, which the back end passes as C does. */
IrSignature ll_new_signature(LlReader *r, const LlType *result, const LlAttributes *attributes);
/* As ll_list_continues, for parameters that may end in "...". */
bool ll_params_continue(LlReader *r, IrSignature *signature, uint32_t count);
/* Reads a parameter's type and attributes, and adds it. */
const LlType *ll_read_param(LlReader *r, IrSignature *signature);
LlValue ll_read_call(LlReader *r);
/* Calls a function of the C library, declaring it if need be. */
IrValue *ll_call_library(LlReader *r, const char *name, IrType result, uint32_t count,
                         IrValue *const *arguments);

/* intrinsics.c */

typedef struct {
    const LlToken *name;
    const LlType *result;
    LlValues arguments;
} LlCall;

bool ll_is_intrinsic(const LlToken *name);
/* Whether it is a mere hint, whose arguments need not be read. */
bool ll_is_hint(LlReader *r, const LlToken *name);
LlValue ll_emit_intrinsic(LlReader *r, const LlCall *call);

/* arithmetic.c: operations on any width of integer and float */

/* Clears what lies above the width of `type`. */
IrValue *ll_wrap(LlReader *r, const LlType *type, IrValue *x);
/* Fills what lies above the width of `type` with the sign. */
IrValue *ll_signed(LlReader *r, const LlType *type, IrValue *x);
/* An opcode of the form INT or FLOAT, with the present flags. */
IrValue *ll_operate(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands);
IrValue *ll_convert(LlReader *r, IrOp op, const LlType *to, const LlType *from, IrValue *x);
/* Calls the libm function of that name, with the type's suffix, on each lane. */
IrValue *ll_math(LlReader *r, const char *name, IrType result, uint32_t count,
                 IrValue *const *operands);

/* vectors.c */

LlValue ll_read_extractelement(LlReader *r);
LlValue ll_read_insertelement(LlReader *r);
LlValue ll_read_shufflevector(LlReader *r);
/* The mask of the lanes whose own number stands in that relation to `number`. */
IrValue *ll_compare_lanes(LlReader *r, unsigned lanes, IrPredicate predicate, IrValue *number);
/* These two take a scalar as a vector of one lane. */
IrValue *ll_lane(LlReader *r, IrValue *vector, unsigned lane);
IrValue *ll_with_lane(LlReader *r, IrValue *vector, unsigned lane, IrValue *scalar);

/* expansions.c: intrinsics that have no opcode. `op` picks one of a family. */

typedef IrValue *LlExpansion(LlReader *r, IrOp op, const LlType *type, IrValue *const *operands);

LlExpansion ll_multiply_add, ll_funnel_shift, ll_reverse_bits, ll_classify;
/* IR_FMIN or IR_FMAX with -0 below +0. The first also gives NaN if either operand is one. */
LlExpansion ll_extremum, ll_extremum_number;
LlExpansion ll_saturate_signed, ll_saturate_unsigned;
/* Whether IR_ADD, IR_SUB or IR_MUL overflows. */
LlExpansion ll_overflows_signed, ll_overflows_unsigned;

#endif
