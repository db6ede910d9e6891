/* C's types, laid out as gcc does for LP64. A type is never changed once it is made; only the tag
 * that it shares with its qualified copies is completed later. */
#ifndef CFRONT_TREE_TYPE_H
#define CFRONT_TREE_TYPE_H

#include "base/map.h"
#include "base/vec.h"
#include "cfront/token.h"
#include "ir/type.h"

typedef struct CType CType;
typedef struct Symbol Symbol;
typedef struct Expr Expr;
typedef VEC(Expr *) Exprs;

/* How deep constructs and types may nest, which bounds the compiler's stack. */
enum { NESTING_LIMIT = 1024 };

/* The largest object, in bytes. Sums of a few sizes cannot overflow. */
#define SIZE_LIMIT ((uint64_t)1 << 47)

/* Arithmetic types are in the order of the usual conversions. */
typedef enum {
    TYPE_VOID,
    TYPE_FLAG, /* the one-bit outcome of a test, which C sees only once it is widened */
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SCHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_LLONG,
    TYPE_ULLONG,
    TYPE_INT128,
    TYPE_UINT128,
    TYPE_HALF,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_LDOUBLE,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_STRUCT,
    TYPE_UNION,
} TypeKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 };

typedef struct {
    const char *name; /* NULL for an anonymous struct or union, or an unnamed bit-field */
    const CType *type;
    Loc loc;
    unsigned asked_align; /* 0 if none was */
    bool packed;
    uint64_t offset;
    /* A bit-field has `width` bits, from bit `shift` of the `span` bytes at `offset`. Those bytes
     * hold no part of a member that is not a bit-field. */
    bool is_bit_field;
    unsigned width, shift, span;
} Member;

/* What a struct, union or enum specifier declares. */
typedef struct {
    const char *keyword;
    const char *name; /* NULL if it has none */
    const CType *type;
    bool opened, complete, in_system_header;
    VEC(Member) members;
    Map member_by_name; /* for a name within an anonymous member, that member */
    VEC(Symbol *) enumerators;
    unsigned asked_align;
    bool packed;
    unsigned packing; /* from `#pragma pack` */
    uint64_t size;
    unsigned align, depth;
    bool has_const_member, has_bit_field, has_float;
    bool unnatural;       /* an attribute or a flexible array shaped it, or one of its members */
    const char *spelling; /* if C sees no struct here: it is complex, or from type_opaque */
    bool is_complex;      /* its members are the real and imaginary parts */
    /* Why its values cannot be used, or NULL. Unless it is complete, neither can its layout. */
    const char *refusal;
} Tag;

typedef struct {
    VEC(Symbol *) params;
    bool variadic;
    bool unspecified;         /* written as `()`, or as a list of names */
    VEC(const Token *) names; /* that list */
    Exprs lengths; /* run on entry: these set the variable lengths that the parameters' types use */
} Prototype;

struct CType {
    TypeKind kind;
    unsigned qualifiers; /* an array has none: its elements do */
    unsigned align;      /* if a typedef asked for one */
    unsigned depth;
    const CType *base; /* what is pointed to, the element, or the result */
    Tag *tag;
    unsigned width;      /* of an integer that came from a bit-field, if less than its kind's */
    const Member *field; /* the bit-field that an lvalue of this type is */
    const Symbol *alias; /* the typedef that named it */
    const Prototype *prototype;
    bool has_length;
    uint64_t length;
    Symbol *variable_length;   /* a hidden local that holds it, in place of `length` */
    const Expr *length_source; /* what that local is set to */
};

/* For the kinds up to TYPE_LDOUBLE. */
const CType *type_basic(TypeKind kind);
/* For TYPE_FLOAT to TYPE_LDOUBLE. */
const CType *type_complex(TypeKind part);
CType *type_copy(Arena *arena, const CType *type);
const CType *type_pointer(Arena *arena, const CType *base);
/* Its length is unknown until the caller sets it. */
CType *type_array(Arena *arena, const CType *element);
const CType *type_sized_array(Arena *arena, const CType *element, uint64_t length, Loc loc);
const CType *type_function(Arena *arena, const CType *result, const Prototype *prototype);
/* Stands for a type that is not supported, and can be declared and pointed to. `size` is 0 if the
 * layout is unknown too. */
const CType *type_opaque(Arena *arena, const char *spelling, const char *refusal, uint64_t size,
                         unsigned align);
/* Of a member, as an lvalue. */
const CType *type_of_member(Arena *arena, const Member *member);
const CType *type_qualified(Arena *arena, const CType *type, unsigned qualifiers);
const CType *type_unqualified(Arena *arena, const CType *type);
/* Those of the elements, for an array. */
unsigned type_qualifiers(const CType *type);

static inline bool type_is_integer(const CType *type)
{
    return type->kind >= TYPE_FLAG && type->kind <= TYPE_UINT128;
}

static inline bool type_is_float(const CType *type)
{
    return type->kind >= TYPE_HALF && type->kind <= TYPE_LDOUBLE;
}

static inline bool type_is_arithmetic(const CType *type)
{
    return type_is_integer(type) || type_is_float(type);
}

static inline bool type_is_scalar(const CType *type)
{
    return type_is_arithmetic(type) || type->kind == TYPE_POINTER;
}

static inline bool type_is_record(const CType *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline bool type_is_complex(const CType *type)
{
    return type->kind == TYPE_STRUCT && type->tag->is_complex;
}

/* The type of a complex type's parts. Any other type is its own. */
static inline const CType *type_real(const CType *type)
{
    return type_is_complex(type) ? type->tag->members.items->type : type;
}

bool type_is_signed(const CType *type);
bool type_is_complete(const CType *type);
/* Whether its size is known only at run time. */
bool type_is_variable(const CType *type);
uint64_t type_size(const CType *type);
unsigned type_align(const CType *type);
unsigned type_depth(const CType *type);
/* What is not a scalar is handled through its address. */
IrType type_ir(const CType *type);

const CType *type_promoted(const CType *type);
/* The usual arithmetic conversions. */
const CType *type_common(const CType *x, const CType *y);

bool type_compatible(const CType *x, const CType *y);
/* The same, whatever qualifiers the two have at the top. */
bool type_compatible_unqualified(const CType *x, const CType *y);

/* layout.c. Places the tag's members and makes it complete. */
void type_lay_out(Arena *arena, Tag *tag, Loc loc);
/* The member called `name`, or the anonymous one that holds it. NULL if there is neither. */
const Member *type_find_member(const Tag *tag, const char *name);

#endif
