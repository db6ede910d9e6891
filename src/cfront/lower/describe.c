#include "cfront/lower/describe.h"

#include "cfront/tree/expr.h"
#include "cfront/tree/spell.h"

#include <foldjit.h>
#include <string.h>

/* A length with more operators than this counts as unknown. */
enum { MOST_OPERATORS = 32 };

typedef struct {
    const Tag *tag;
    fj_field *members;
} Pending;

typedef struct {
    Arena *arena, *scratch; /* for what is described, and for the rest */
    Map types, members;     /* by the address of a CType, and of a Tag */
    VEC(Pending) pending;   /* a chain of structs may be of any length */
    const Prototype *prototype;
} Describer;

static const char *keep(Describer *d, const char *text)
{
    return text ? arena_string(d->arena, text, strlen(text)) : "";
}

static const fj_length *new_length(Describer *d, char op, const fj_length *left,
                                   const fj_length *right)
{
    if (!left || !right)
        return NULL;
    fj_length *length = ARENA_NEW(d->arena, fj_length);
    length->op = op;
    length->left = left;
    length->right = right;
    return length;
}

static const fj_length *new_leaf(Describer *d, const char *parameter, long long constant)
{
    fj_length *length = ARENA_NEW(d->arena, fj_length);
    length->parameter = parameter ? keep(d, parameter) : NULL;
    length->constant = constant;
    return length;
}

static const fj_length *read_parameter(Describer *d, const Expr *address)
{
    if (address->kind == EXPR_ADDRESS && type_is_integer(address->symbol->type))
        VEC_FOR (param, &d->prototype->params)
            if (*param == address->symbol)
                return new_leaf(d, (*param)->name, 0);
    return NULL;
}

static const fj_length *shift_factor(Describer *d, const Expr *count)
{
    bool is_small = count->kind == EXPR_CONSTANT && count->bits < 63;
    return is_small ? new_leaf(d, NULL, 1LL << count->bits) : NULL;
}

static const fj_length *read_length(Describer *d, const Expr *x, unsigned *operators)
{
    static const struct {
        IrOp op;
        char sign;
        bool shifts;
    } rows[] = {{IR_ADD, '+', false},  {IR_SUB, '-', false},  {IR_MUL, '*', false},
                {IR_SDIV, '/', false}, {IR_UDIV, '/', false}, {IR_SREM, '%', false},
                {IR_UREM, '%', false}, {IR_SHL, '*', true},   {IR_ASHR, '/', true},
                {IR_LSHR, '/', true}};
    if (!type_is_integer(x->type) || ++*operators > 2 * MOST_OPERATORS + 1)
        return NULL;
    if (x->kind == EXPR_CONSTANT)
        return new_leaf(d, NULL, (long long)ir_sign_extend(type_ir(x->type), x->bits));
    if (x->kind == EXPR_OBJECT)
        return read_parameter(d, x->operands[0]);
    if (x->kind != EXPR_OPERATION)
        return NULL;
    if (x->op == IR_SEXT || x->op == IR_ZEXT)
        return read_length(d, x->operands[0], operators);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].op == x->op)
            return new_length(d, rows[i].sign, read_length(d, x->operands[0], operators),
                              rows[i].shifts ? shift_factor(d, x->operands[1])
                                             : read_length(d, x->operands[1], operators));
    return NULL;
}

static const fj_length *length_of(Describer *d, const CType *array)
{
    if (array->has_length)
        return new_leaf(d, NULL, (long long)array->length);
    return array->length_source ? read_length(d, array->length_source, &(unsigned){0}) : NULL;
}

static int precedence(char op)
{
    return !op ? 2 : op == '+' || op == '-' ? 0 : 1;
}

static const char *spell_length(Arena *arena, const fj_length *length, int least)
{
    if (!length->op)
        return length->parameter ? length->parameter
                                 : arena_format(arena, "%lld", length->constant);
    int own = precedence(length->op);
    const char *text = arena_format(arena, "%s %c %s", spell_length(arena, length->left, own),
                                    length->op, spell_length(arena, length->right, own + 1));
    return own < least ? arena_format(arena, "(%s)", text) : text;
}

/* With the lengths that spell_named leaves as `*`. */
static const char *declaration_of(Describer *d, const CType *type, const char *name)
{
    if (type->kind == TYPE_POINTER && !type->alias && type_is_variable(type->base)) {
        name = arena_format(d->scratch, "(*%s)", name);
        type = type->base;
    }
    for (; type->kind == TYPE_ARRAY && !type->alias; type = type->base) {
        const fj_length *length = length_of(d, type);
        name = arena_format(d->scratch, "%s[%s]", name,
                            length                  ? spell_length(d->scratch, length, 0)
                            : type->variable_length ? "*"
                                                    : "");
    }
    return keep(d, spell_named(d->scratch, type, name));
}

static fj_kind kind_of(const CType *type)
{
    if (type_is_record(type) && type->tag->is_complex)
        return FJ_KIND_COMPLEX;
    if (type_is_record(type) && (type->tag->spelling || type->tag->has_bit_field))
        return FJ_KIND_OTHER;
    switch (type->kind) {
    case TYPE_VOID:
        return FJ_KIND_VOID;
    case TYPE_BOOL:
        return FJ_KIND_BOOL;
    case TYPE_CHAR:
        return FJ_KIND_CHAR;
    case TYPE_POINTER:
        return FJ_KIND_POINTER;
    case TYPE_ARRAY:
        return FJ_KIND_ARRAY;
    case TYPE_STRUCT:
        return FJ_KIND_STRUCT;
    case TYPE_UNION:
        return FJ_KIND_UNION;
    case TYPE_FUNCTION:
        return FJ_KIND_FUNCTION;
    default:
        if (type_is_integer(type))
            return type_is_signed(type) ? FJ_KIND_SIGNED : FJ_KIND_UNSIGNED;
        return type_is_float(type) ? FJ_KIND_FLOAT : FJ_KIND_OTHER;
    }
}

static const fj_field *members_of(Describer *d, const Tag *tag)
{
    void **slot = map_slot(d->scratch, &d->members, &tag, sizeof tag);
    if (!*slot) {
        *slot = ARENA_ARRAY(d->arena, fj_field, tag->members.count);
        VEC_PUSH(d->scratch, &d->pending, (Pending){tag, *slot});
    }
    return *slot;
}

static const fj_ctype *describe_type(Describer *d, const CType *type)
{
    fj_ctype *described = map_get(&d->types, &type, sizeof type);
    if (described)
        return described;
    described = *map_slot(d->scratch, &d->types, &type, sizeof type) =
        ARENA_NEW(d->arena, fj_ctype);
    described->kind = kind_of(type);
    described->is_const = type_qualifiers(type) & QUALIFIER_CONST;
    described->spelling = declaration_of(d, type, "");
    bool is_complete = type_is_complete(type);
    described->size = is_complete && !type_is_variable(type) ? type_size(type) : 0;
    described->align = is_complete ? type_align(type) : 1;
    if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        described->element = describe_type(d, type->base);
    if (type->kind == TYPE_ARRAY)
        described->length = length_of(d, type);
    if (type_is_record(type) && is_complete && described->kind != FJ_KIND_OTHER) {
        described->member_count = type->tag->members.count;
        described->members = members_of(d, type->tag);
    }
    return described;
}

static fj_field describe_field(Describer *d, const char *name, const CType *type)
{
    return (fj_field){.name = keep(d, name),
                      .declaration = declaration_of(d, type, name ? name : ""),
                      .type = describe_type(d, type)};
}

static const fj_field *describe_parameter(Describer *d, const Symbol *param)
{
    fj_field field = describe_field(d, param->name, param->type);
    if (param->as_array) {
        fj_ctype *pointer = arena_copy(d->arena, field.type, sizeof *field.type);
        pointer->length = length_of(d, param->as_array);
        field.type = pointer;
        field.declaration = declaration_of(d, param->as_array, field.name);
    }
    return arena_copy(d->arena, &field, sizeof field);
}

static void describe_function(Describer *d, const CType *type, IrSignature *signature)
{
    d->prototype = type->prototype;
    uint32_t i = signature->params.count && signature->params.items[0].is_result;
    fj_field result = describe_field(d, NULL, type->base);
    (i ? signature->params.items : &signature->result)->declared =
        arena_copy(d->arena, &result, sizeof result);
    VEC_FOR (param, &d->prototype->params)
        signature->params.items[i++].declared = describe_parameter(d, *param);
    while (d->pending.count) {
        Pending next = VEC_POP(&d->pending);
        VEC_FOR (member, &next.tag->members) {
            *next.members = describe_field(d, member->name, member->type);
            next.members++->offset = member->offset;
        }
    }
}

void describe_functions(IrModule *module, const Unit *unit)
{
    Describer d = {.arena = module->arena, .scratch = module->scratch};
    VEC_FOR (item, &unit->symbols) {
        const Symbol *symbol = *item;
        if (symbol->kind == SYMBOL_FUNCTION && symbol->defined && symbol->function)
            describe_function(&d, symbol->type, &symbol->function->signature);
    }
}
