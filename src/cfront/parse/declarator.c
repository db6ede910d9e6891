/* Declarators. Their steps are gathered from the name outwards, then applied in reverse. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

typedef struct {
    TypeKind kind; /* a pointer, an array or a function */
    Loc loc;
    unsigned qualifiers;
    bool is_static;
    Expr *length; /* NULL if none is given */
    const Prototype *prototype;
} Step;

typedef VEC(Step) Steps;

typedef enum { NAME_NEEDED, NAME_OPTIONAL, NAME_ABSENT } Naming;

static Declarator read_declarator(Parser *p, const Specifiers *specifiers, Naming naming);

Symbol *make_param(Parser *p, const Declarator *declarator)
{
    const CType *type = declarator->type;
    Symbol *param = scope_new_symbol(p, SYMBOL_LOCAL, declarator->name, type, declarator->loc);
    if (type->kind == TYPE_VOID)
        FAIL_AT(p, declarator->loc, "a parameter cannot be void");
    if (declarator->attributes.refusal)
        fault_raise(p, declarator->attributes.refusal);
    if (declarator->attributes.align)
        REFUSE_AT(p, declarator->loc, "an aligned parameter is not supported");
    if (type->kind == TYPE_FUNCTION)
        param->type = type_pointer(p->arena, type);
    if (type->kind == TYPE_ARRAY) {
        param->type = type_qualified(p->arena, type_pointer(p->arena, type->base),
                                     declarator->array_qualifiers);
        param->as_array = type;
        param->dereferenceable = declarator->array_static ? type_size(type) : 0;
    }
    if (param->name)
        scope_declare(p, param);
    return param;
}

/* Whether the names of an old-style definition come next, and then its declarations or body. */
static bool at_bare_names(const Parser *p)
{
    const Token *token = p->token;
    while (token_is_identifier(p, token) && !starts_type(p, token)) {
        if (token_is(token + 1, ")"))
            return token_is(token + 2, "{") || starts_type(p, token + 2);
        if (!token_is(token + 1, ","))
            break;
        token += 2;
    }
    return false;
}

/* params: ["void" | param {"," param} ["," "..."] | name {"," name}] ")" */
static const Prototype *parse_params(Parser *p)
{
    Prototype *prototype = ARENA_NEW(p->arena, Prototype);
    prototype->unspecified = cursor_at(p, ")") || at_bare_names(p);
    if (prototype->unspecified) {
        for (; !cursor_accept(p, ")"); cursor_accept(p, ","))
            VEC_PUSH(p->arena, &prototype->names, cursor_next(p));
        return prototype;
    }
    Exprs outer_lengths = p->lengths;
    p->lengths = (Exprs){0};
    scope_open(p);
    do {
        prototype->variadic = cursor_accept(p, "...");
        if (prototype->variadic)
            break;
        Specifiers specifiers = parse_specifiers(p, false);
        if (specifiers.type->kind == TYPE_VOID && !prototype->params.count && cursor_at(p, ")"))
            break;
        Declarator declarator = read_declarator(p, &specifiers, NAME_OPTIONAL);
        VEC_PUSH(p->arena, &prototype->params, make_param(p, &declarator));
    } while (cursor_accept(p, ","));
    cursor_expect(p, ")");
    scope_close(p);
    prototype->lengths = p->lengths;
    p->lengths = outer_lengths;
    return prototype;
}

/* brackets: qualifiers ["static"] qualifiers ["*" | assignment] "]" */
static void parse_brackets(Parser *p, Step *step, Attributes *attributes)
{
    step->qualifiers = parse_qualifiers(p, attributes);
    step->is_static = cursor_accept(p, "static");
    step->qualifiers |= parse_qualifiers(p, attributes);
    Site at = site_at(p, p->token->loc);
    if (cursor_at(p, "*") && token_is(p->token + 1, "]")) {
        cursor_next(p);
        const CType *type = type_basic(TYPE_LONG);
        step->length = expr_symbol(at, scope_new_symbol(p, SYMBOL_LOCAL, NULL, type, at.loc));
    } else if (!cursor_at(p, "]")) {
        step->length = check_integer(at, parse_assignment(p), "the length of an array");
    }
    cursor_expect(p, "]");
}

/* Whether the next parenthesis groups a declarator rather than opens a list of parameters. */
static bool at_group(const Parser *p, Naming naming)
{
    if (!cursor_at(p, "("))
        return false;
    const Token *inside = p->token + 1;
    return naming == NAME_NEEDED || token_is(inside, "__attribute__") ||
           !(token_is(inside, ")") || starts_type(p, inside));
}

/* pointers: {"*" qualifiers} */
static Steps parse_pointers(Parser *p, Attributes *attributes)
{
    Steps pointers = {0};
    while (cursor_at(p, "*")) {
        Step step = {.kind = TYPE_POINTER, .loc = cursor_next(p)->loc};
        Attributes own = *attributes;
        step.qualifiers = parse_qualifiers(p, &own);
        if (own.align != attributes->align || own.packed != attributes->packed)
            REFUSE_AT(p, step.loc, "layout attributes are not supported after a '*'");
        *attributes = own;
        VEC_PUSH(p->arena, &pointers, step);
    }
    return pointers;
}

/* declarator: attributes pointers [name | "(" declarator ")"] {"[" brackets | "(" params} */
static void gather_steps(Parser *p, Declarator *declarator, Naming naming, Steps *steps)
{
    cursor_descend(p);
    parse_attributes(p, &declarator->attributes);
    Steps pointers = parse_pointers(p, &declarator->attributes);
    if (at_group(p, naming)) {
        cursor_next(p);
        gather_steps(p, declarator, naming, steps);
        cursor_expect(p, ")");
    } else if (naming == NAME_NEEDED ||
               (naming == NAME_OPTIONAL && token_is_identifier(p, p->token))) {
        declarator->loc = p->token->loc;
        declarator->name = cursor_identifier(p)->text;
    }
    while (cursor_at(p, "[") || cursor_at(p, "(")) {
        Step step = {.kind = cursor_at(p, "[") ? TYPE_ARRAY : TYPE_FUNCTION};
        step.loc = cursor_next(p)->loc;
        if (step.kind == TYPE_ARRAY)
            parse_brackets(p, &step, &declarator->attributes);
        else
            step.prototype = parse_params(p);
        VEC_PUSH(p->arena, steps, step);
    }
    while (pointers.count)
        VEC_PUSH(p->arena, steps, VEC_POP(&pointers));
    cursor_ascend(p);
}

/* The length is kept in a hidden local, as what it was computed from may change. */
static const CType *variable_array(Parser *p, const CType *element, const Step *step)
{
    Site at = site_at(p, step->loc);
    if (p->scope == 0)
        SITE_FAIL(at, "the length of an array outside a function must be a constant");
    CType *array = type_array(p->arena, element);
    array->variable_length = scope_new_symbol(p, SYMBOL_LOCAL, NULL, type_basic(TYPE_LONG), at.loc);
    array->length_source = step->length;
    VEC_PUSH(p->arena, &p->lengths,
             check_assignment(at, NULL, expr_symbol(at, array->variable_length), step->length));
    return array;
}

static const CType *apply_array(Parser *p, const CType *element, const Step *step)
{
    /* With no layout, an array is as opaque as its elements. */
    if (!type_is_complete(element) && element->tag && element->tag->refusal)
        return element;
    if (!type_is_complete(element))
        FAIL_AT(p, step->loc, "an array cannot hold '%s', which has no size",
                spell_type(p->arena, element));
    if (type_size(element) % type_align(element))
        FAIL_AT(p, step->loc, "the elements' size is not a multiple of their alignment");
    if (!step->length)
        return type_array(p->arena, element);
    if (step->length->kind != EXPR_CONSTANT)
        return variable_array(p, element, step);
    IrSigned length = expr_integer_value(step->length);
    if (length < 0)
        FAIL_AT(p, step->loc, "the length of the array is negative");
    return type_sized_array(p->arena, element, length > UINT64_MAX ? UINT64_MAX : (uint64_t)length,
                            step->loc);
}

static const CType *apply_step(Parser *p, const CType *type, const Step *step)
{
    if (type_depth(type) >= NESTING_LIMIT)
        FAIL_AT(p, step->loc, "the type is nested too deeply: the limit is %d levels",
                NESTING_LIMIT);
    if (step->kind == TYPE_POINTER)
        return type_qualified(p->arena, type_pointer(p->arena, type), step->qualifiers);
    if (step->kind == TYPE_ARRAY)
        return apply_array(p, type, step);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        FAIL_AT(p, step->loc, "a function cannot return an array or a function");
    return type_function(p->arena, type_unqualified(p->arena, type), step->prototype);
}

static Declarator read_declarator(Parser *p, const Specifiers *specifiers, Naming naming)
{
    Declarator declarator = {
        .loc = p->token->loc, .type = specifiers->type, .attributes = specifiers->attributes};
    Steps steps = {0};
    gather_steps(p, &declarator, naming, &steps);
    if (naming == NAME_NEEDED && cursor_accept(p, "asm")) {
        cursor_expect(p, "(");
        StringLiteral label = parse_string(p);
        declarator.link_name = string_to_text(p, &label);
        cursor_expect(p, ")");
    }
    parse_attributes(p, &declarator.attributes);
    if (declarator.attributes.mode && steps.count)
        REFUSE_AT(p, declarator.loc, "the attribute 'mode' is not supported here");
    declarator.type = opaque_apply(p, declarator.type, &declarator.attributes, declarator.loc);
    while (steps.count) {
        Step step = VEC_POP(&steps);
        declarator.type = apply_step(p, declarator.type, &step);
        if (step.kind != TYPE_ARRAY || !(step.qualifiers || step.is_static))
            continue;
        if (naming != NAME_OPTIONAL || steps.count)
            FAIL_AT(p, step.loc, "only a parameter's first brackets take 'static' or qualifiers");
        declarator.array_qualifiers = step.qualifiers;
        declarator.array_static = step.is_static;
    }
    return declarator;
}

Declarator parse_declarator(Parser *p, const Specifiers *specifiers)
{
    return read_declarator(p, specifiers, NAME_NEEDED);
}

/* type-name: specifiers declarator, which has no name */
const CType *parse_type_name(Parser *p)
{
    Specifiers specifiers = parse_specifiers(p, false);
    Declarator declarator = read_declarator(p, &specifiers, NAME_ABSENT);
    if (declarator.attributes.refusal)
        fault_raise(p, declarator.attributes.refusal);
    if (declarator.attributes.align || declarator.attributes.packed)
        REFUSE_AT(p, declarator.loc, "layout attributes are not supported here; use a typedef");
    return declarator.type;
}

Expr *after_lengths(Parser *p, uint32_t mark, Expr *x)
{
    while (p->lengths.count > mark)
        x = expr_sequence(site_at(p, x->loc), VEC_POP(&p->lengths), x);
    return x;
}
