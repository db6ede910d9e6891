/* The functions of libc and libm that the compiler knows: those that are one of the IR's
 * operations, and those that are pure. Each may also be called with `__builtin_` before it. */
#include "base/names.h"
#include "cfront/parse/parser.h"
#include "cfront/tree/complex.h"

#include <string.h>

typedef enum {
    EFFECT_OPERATION, /* `op` does its work */
    EFFECT_PART,      /* likewise, on a complex number */
    EFFECT_NONE,
    EFFECT_OTHER,
} Effect;

/* What stands for the operation of a function on complex numbers. */
#define PART_REAL IR_EXTRACT
#define PART_IMAGINARY IR_SHUFFLE
#define PART_CONJUGATE IR_FNEG

typedef struct {
    const char *name;
    /* The result, then the parameters. See type_for_letter. With an `F` in it, the row stands for
     * the function of doubles, the one of floats, whose name ends in `f`, and the one of long
     * doubles, whose name ends in `l`. So too with a `Z`. */
    const char *signature;
    Effect effect;
    IrOp op;
} LibraryFunction;

#define OPERATION(name, signature, op)                                                             \
    {                                                                                              \
        name, signature, EFFECT_OPERATION, op                                                      \
    }
#define PART(name, signature, op)                                                                  \
    {                                                                                              \
        name, signature, EFFECT_PART, op                                                           \
    }
#define PURE(name, signature)                                                                      \
    {                                                                                              \
        name, signature, EFFECT_NONE, IR_CALL                                                      \
    }
#define OTHER(name, signature)                                                                     \
    {                                                                                              \
        name, signature, EFFECT_OTHER, IR_CALL                                                     \
    }

static const LibraryFunction functions[] = {
    OPERATION("fabs", "FF", IR_FABS),
    OPERATION("sqrt", "FF", IR_SQRT),
    OPERATION("floor", "FF", IR_FLOOR),
    OPERATION("ceil", "FF", IR_CEIL),
    OPERATION("trunc", "FF", IR_FTRUNC),
    OPERATION("rint", "FF", IR_RINT),
    OPERATION("nearbyint", "FF", IR_RINT),
    OPERATION("round", "FF", IR_ROUND),
    OPERATION("roundeven", "FF", IR_ROUNDEVEN),
    OPERATION("lround", "lF", IR_ROUND),
    OPERATION("llround", "qF", IR_ROUND),
    OPERATION("copysign", "FFF", IR_COPYSIGN),
    OPERATION("fmin", "FFF", IR_FMIN),
    OPERATION("fmax", "FFF", IR_FMAX),
    OPERATION("fma", "FFFF", IR_FMA),
    OPERATION("abs", "ii", IR_ABS),
    OPERATION("labs", "ll", IR_ABS),
    OPERATION("llabs", "qq", IR_ABS),
    OPERATION("memcpy", "ppcz", IR_MEMMOVE),
    OPERATION("memmove", "ppcz", IR_MEMMOVE),
    OPERATION("memset", "ppiz", IR_MEMSET),
    PART("creal", "FZ", PART_REAL),
    PART("cimag", "FZ", PART_IMAGINARY),
    PART("conj", "ZZ", PART_CONJUGATE),
    PURE("acos", "FF"),
    PURE("asin", "FF"),
    PURE("atan", "FF"),
    PURE("atan2", "FFF"),
    PURE("cos", "FF"),
    PURE("sin", "FF"),
    PURE("tan", "FF"),
    PURE("acosh", "FF"),
    PURE("asinh", "FF"),
    PURE("atanh", "FF"),
    PURE("cosh", "FF"),
    PURE("sinh", "FF"),
    PURE("tanh", "FF"),
    PURE("exp", "FF"),
    PURE("exp2", "FF"),
    PURE("exp10", "FF"),
    PURE("expm1", "FF"),
    PURE("log", "FF"),
    PURE("log2", "FF"),
    PURE("log10", "FF"),
    PURE("log1p", "FF"),
    PURE("logb", "FF"),
    PURE("ilogb", "iF"),
    PURE("ldexp", "FFi"),
    PURE("scalbn", "FFi"),
    PURE("scalbln", "FFl"),
    PURE("cbrt", "FF"),
    PURE("hypot", "FFF"),
    PURE("pow", "FFF"),
    PURE("erf", "FF"),
    PURE("erfc", "FF"),
    PURE("lgamma", "FF"),
    PURE("tgamma", "FF"),
    PURE("lrint", "lF"),
    PURE("llrint", "qF"),
    PURE("fmod", "FFF"),
    PURE("remainder", "FFF"),
    PURE("nextafter", "FFF"),
    PURE("fdim", "FFF"),
    OTHER("frexp", "FFI"),
    OTHER("modf", "FFP"),
    OTHER("remquo", "FFFI"),
    OTHER("memcmp", "iccz"),
    OTHER("memchr", "pciz"),
    OTHER("strlen", "zs"),
    OTHER("strcmp", "iss"),
    OTHER("abort", "v"),
    OTHER("exit", "vi"),
    OTHER("alloca", "pz"),
    OTHER("malloc", "pz"),
    OTHER("calloc", "pzz"),
    OTHER("free", "vp"),
    OTHER("strncmp", "issz"),
    OTHER("strcpy", "SSs"),
    OTHER("strchr", "Ssi"),
    OTHER("printf", "is."),
    OTHER("sprintf", "iSs."),
    OTHER("snprintf", "iSzs."),
};

/* Sets `real` to the type that `F` stands for. */
static const LibraryFunction *find_function(const char *name, TypeKind *real)
{
    for (const LibraryFunction *row = functions; row < functions + COUNT_OF(functions); row++) {
        size_t length = *row->name == *name ? strlen(row->name) : 0;
        if (!length || strncmp(row->name, name, length) != 0)
            continue;
        char suffix = name[length];
        *real = suffix == 'f' ? TYPE_FLOAT : suffix == 'l' ? TYPE_LDOUBLE : TYPE_DOUBLE;
        if (!suffix || (*real != TYPE_DOUBLE && !name[length + 1] && strpbrk(row->signature, "FZ")))
            return row;
    }
    return NULL;
}

static const CType *type_for_letter(Arena *arena, char letter, TypeKind real)
{
    const struct {
        char letter;
        bool is_pointer;
        TypeKind kind;
        unsigned qualifiers;
    } meanings[] = {
        {'F', false, real, 0},
        {'i', false, TYPE_INT, 0},
        {'l', false, TYPE_LONG, 0},
        {'q', false, TYPE_LLONG, 0},
        {'z', false, TYPE_ULONG, 0},
        {'P', true, real, 0},
        {'I', true, TYPE_INT, 0},
        {'p', true, TYPE_VOID, 0},
        {'c', true, TYPE_VOID, QUALIFIER_CONST},
        {'s', true, TYPE_CHAR, QUALIFIER_CONST},
        {'S', true, TYPE_CHAR, 0},
    };
    if (letter == 'Z')
        return type_complex(real);
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (meanings[i].letter != letter)
            continue;
        const CType *type =
            type_qualified(arena, type_basic(meanings[i].kind), meanings[i].qualifiers);
        return meanings[i].is_pointer ? type_pointer(arena, type) : type;
    }
    return type_basic(TYPE_VOID);
}

static const CType *type_of_row(Parser *p, const LibraryFunction *row, TypeKind real)
{
    Prototype *prototype = ARENA_NEW(p->arena, Prototype);
    prototype->variadic = strchr(row->signature, '.');
    for (const char *letter = row->signature + 1; *letter && *letter != '.'; letter++)
        VEC_PUSH(p->arena, &prototype->params,
                 scope_new_symbol(p, SYMBOL_LOCAL, NULL, type_for_letter(p->arena, *letter, real),
                                  NO_LOC));
    return type_function(p->arena, type_for_letter(p->arena, *row->signature, real), prototype);
}

/* IR_CONST if the function must be called. */
static IrOp operation_of(const LibraryFunction *row, TypeKind real)
{
    if (row->effect == EFFECT_OPERATION && real == TYPE_LDOUBLE)
        return row->op == IR_FABS || row->op == IR_SQRT ? row->op : IR_CONST;
    return row->effect == EFFECT_OPERATION || row->effect == EFFECT_PART ? row->op : IR_CONST;
}

/* A function that may return twice would need its caller's variables kept in memory. */
static void refuse_by_name(Parser *p, Symbol *function)
{
    static const char *const names[] = {"setjmp",      "_setjmp", "sigsetjmp",
                                        "__sigsetjmp", "vfork",   "getcontext"};
    if (function->exported && names_match(names, COUNT_OF(names), function->name)) {
        const char *text = arena_format(p->arena, "'%s' is not supported", function->name);
        VEC_PUSH(p->arena, &function->faults, fault_new(p, function->loc, text, true));
    }
}

void library_annotate(Parser *p, Symbol *function)
{
    /* glibc's ctype.h calls these for each character. */
    static const char *const tables[] = {"__ctype_b_loc", "__ctype_tolower_loc",
                                         "__ctype_toupper_loc"};
    function->pure |= function->exported && names_match(tables, COUNT_OF(tables), function->name);
    refuse_by_name(p, function);
    TypeKind real = TYPE_DOUBLE;
    const LibraryFunction *row = function->exported ? find_function(function->name, &real) : NULL;
    if (!row || function->link_name || function->type->prototype->unspecified ||
        !type_compatible(function->type, type_of_row(p, row, real)))
        return;
    function->operation = operation_of(row, real);
    function->pure = row->effect != EFFECT_OTHER && row->effect != EFFECT_PART &&
                     !(row->effect == EFFECT_OPERATION && ir_ops[row->op].traits & IR_WRITES);
}

Symbol *library_declare(Parser *p, const char *name, Loc loc)
{
    TypeKind real = TYPE_DOUBLE;
    const LibraryFunction *row = find_function(name, &real);
    if (!row)
        return NULL;
    const CType *type = type_of_row(p, row, real);
    if (operation_of(row, real) == IR_CONST) {
        Symbol *function = scope_link(p, name, type, loc, STORAGE_EXTERN);
        library_annotate(p, function);
        return function;
    }
    /* It is never called, so it stands apart from what the unit itself means by the name. */
    Symbol *function = scope_new_symbol(p, SYMBOL_FUNCTION, name, type, loc);
    function->operation = row->op;
    return function;
}

bool library_is_implied(const Parser *p, const char *name)
{
    static const char *const extensions[] = {"exp10", "exp10f", "roundeven", "roundevenf"};
    return names_match(extensions, COUNT_OF(extensions), name) &&
           scope_find(&p->names, "nextafterf");
}

const char *library_header(const char *name)
{
    TypeKind real = TYPE_DOUBLE;
    const LibraryFunction *row = find_function(name, &real);
    if (!row)
        return NULL;
    if (strpbrk(row->signature, "FZ"))
        return row->effect == EFFECT_PART ? "complex.h" : "math.h";
    if (strchr(row->signature, '.'))
        return "stdio.h";
    if (strcmp(name, "alloca") == 0)
        return "alloca.h";
    return name_starts_with(name, "mem") || name_starts_with(name, "str") ? "string.h" : "stdlib.h";
}

static Expr *expand(Site at, IrOp op, const CType *result, const Exprs *arguments)
{
    Expr *first = arguments->items[0];
    if (type_is_complex(first->type))
        return op == PART_CONJUGATE ? complex_unary(at, '~', first)
                                    : complex_part(at, first, op == PART_IMAGINARY);
    Expr *operands[3] = {0};
    for (uint32_t i = 0; i < arguments->count; i++)
        operands[i] = arguments->items[i];
    if (!(ir_ops[op].traits & IR_WRITES))
        return expr_convert(at,
                            expr_operation(at, op, arguments->items[0]->type, operands[0],
                                           operands[1], operands[2]),
                            result);
    Expr *target = expr_share(at, operands[0]), *source = operands[1];
    if (op == IR_MEMSET)
        source = expr_convert(at, source, type_basic(TYPE_UCHAR));
    return expr_sequence(
        at, expr_operation(at, op, type_basic(TYPE_VOID), target, source, operands[2]), target);
}

Expr *library_call(Parser *p, Loc loc, Expr *callee, Exprs arguments)
{
    Site at = site_at(p, loc);
    Expr *call = check_call(at, callee, arguments);
    callee = call->operands[0];
    const Symbol *function = callee->kind == EXPR_ADDRESS ? callee->symbol : NULL;
    if (function && function->never_returns && call->type->kind == TYPE_VOID)
        return expr_sequence(at, call, expr_new(at, EXPR_UNREACHABLE, call->type, NULL, NULL));
    if (!function || function->operation == IR_CONST || function->defined ||
        callee->type->base->prototype->unspecified ||
        !type_compatible(function->type, callee->type->base))
        return call;
    call->expansion = expand(at, function->operation, call->type, &call->arguments);
    return p->in_static_object || !function->exported ? call->expansion : call;
}
