/* Declarations and the translation unit. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

/* static-assert: "_Static_assert" "(" constant ["," string] ")" ";" */
bool parse_static_assert(Parser *p)
{
    Loc loc = p->token->loc;
    if (!cursor_accept(p, "_Static_assert"))
        return false;
    cursor_expect(p, "(");
    bool holds = parse_constant(p, "a static assertion")->bits != 0;
    StringLiteral message = cursor_accept(p, ",") ? parse_string(p) : (StringLiteral){0};
    cursor_expect(p, ")");
    cursor_expect(p, ";");
    if (!holds)
        FAIL_AT(p, loc, "static assertion failed%s%s", message.units.count ? ": " : "",
                string_to_text(p, &message));
    return true;
}

static void declare_typedef(Parser *p, const Declarator *declarator)
{
    const CType *type = declarator->type;
    if (declarator->attributes.packed)
        REFUSE_AT(p, declarator->loc,
                  "'packed' is not supported on a typedef; put it on the struct");
    if (declarator->attributes.refusal)
        type = opaque_type(p, declarator->name, declarator->attributes.refusal->error.text, 0);
    if (declarator->attributes.align) {
        CType *aligned = type_copy(p->arena, type);
        aligned->align = declarator->attributes.align;
        type = aligned;
    }
    const Symbol *old = scope_find_here(p, &p->names, declarator->name);
    if (old && old->kind == SYMBOL_TYPEDEF && type_compatible(old->type, type) &&
        old->type->align == type->align)
        return;
    scope_declare(p, scope_new_symbol(p, SYMBOL_TYPEDEF, declarator->name, type, declarator->loc));
}

static void apply_attributes(Parser *p, Symbol *symbol, const Attributes *attributes)
{
    symbol->always_inline |= attributes->always_inline;
    symbol->never_inline |= attributes->never_inline;
    symbol->never_returns |= attributes->never_returns;
    symbol->is_public |= attributes->has_visibility ? attributes->is_public : p->token->is_public;
    symbol->defined |= attributes->defines;
    if (attributes->refusal)
        VEC_PUSH(p->arena, attributes->runs_unasked ? &p->unit.faults : &symbol->faults,
                 attributes->refusal);
}

static Symbol *declare_linked(Parser *p, const Declarator *declarator, Storage storage)
{
    if (storage == STORAGE_AUTO || (storage == STORAGE_STATIC && p->scope > 0))
        FAIL_AT(p, declarator->loc, "'%s' cannot have this storage class here", declarator->name);
    Symbol *symbol = scope_link(p, declarator->name, declarator->type, declarator->loc, storage);
    const Attributes *attributes = &declarator->attributes;
    scope_declare(p, symbol);
    apply_attributes(p, symbol, attributes);
    if (declarator->link_name)
        symbol->link_name = declarator->link_name;
    if (symbol->kind != SYMBOL_FUNCTION)
        return symbol;
    /* gnu_inline turns round the meanings of `inline` and `extern inline`. */
    bool is_inline = attributes->is_inline && (storage == STORAGE_EXTERN) == attributes->gnu_inline;
    symbol->is_external |= !is_inline && p->scope == 0;
    library_annotate(p, symbol);
    return symbol;
}

static void require_size(Parser *p, const Symbol *object)
{
    if (type_is_variable(object->type))
        FAIL_AT(p, object->loc, "a variable-length array cannot be static or have an initialiser");
    if (!check_complete(site_at(p, object->loc), object->type))
        FAIL_AT(p, object->loc, "an object cannot have the type '%s', which has no size",
                spell_type(p->arena, object->type));
}

static const Expr *first_run_time_value(const Initializer *initializer)
{
    VEC_FOR (item, &initializer->items)
        if (item->value && !expr_is_static(item->value))
            return item->value;
    return NULL;
}

/* A const scalar is known from here on, and a const table need not be built at each call. */
static void use_constancy(Symbol *object)
{
    if (type_qualifiers(object->type) != QUALIFIER_CONST)
        return;
    Expr *first = object->initializer->items.count ? object->initializer->items.items->value : NULL;
    if (type_is_arithmetic(object->type) && first && first->kind == EXPR_CONSTANT)
        object->constant = first;
    if (object->type->kind == TYPE_ARRAY && !first_run_time_value(object->initializer))
        object->kind = SYMBOL_GLOBAL;
}

static Stmt *finish_object(Parser *p, Symbol *object)
{
    const Expr *value = first_run_time_value(object->initializer);
    if (object->kind == SYMBOL_GLOBAL && value)
        FAIL_AT(p, value->loc, "the initialiser of a static object must be a constant");
    object->defined = true;
    use_constancy(object);
    if (object->kind == SYMBOL_GLOBAL)
        return NULL;
    Stmt *stmt = new_statement(p, STMT_INITIALIZE, object->loc, NULL);
    stmt->symbol = object;
    return stmt;
}

Stmt *parse_object_value(Parser *p, Symbol *object)
{
    if (object->type->kind != TYPE_ARRAY || type_is_variable(object->type))
        require_size(p, object);
    bool was_static = p->in_static_object;
    p->in_static_object = object->kind == SYMBOL_GLOBAL;
    parse_initializer(p, object);
    p->in_static_object = was_static;
    return finish_object(p, object);
}

static Symbol *declare_object(Parser *p, const Declarator *declarator, Storage storage)
{
    Symbol *object = NULL;
    if (p->scope == 0 || storage == STORAGE_EXTERN) {
        object = declare_linked(p, declarator, storage);
    } else {
        SymbolKind kind = storage == STORAGE_STATIC ? SYMBOL_GLOBAL : SYMBOL_LOCAL;
        object = scope_new_symbol(p, kind, declarator->name, declarator->type, declarator->loc);
        scope_declare(p, object);
        if (declarator->attributes.refusal)
            fault_raise(p, declarator->attributes.refusal);
        if (declarator->link_name)
            REFUSE_AT(p, declarator->loc, "'asm' is not supported on a local");
    }
    if (declarator->attributes.packed)
        REFUSE_AT(p, declarator->loc,
                  "'packed' is not supported on a variable; put it on the struct");
    if (declarator->attributes.align > object->asked_align)
        object->asked_align = declarator->attributes.align;
    object->defined |= storage != STORAGE_EXTERN;
    return object;
}

static Expr *operate(Site at, Expr *x, const char *sign, Expr *y)
{
    return check_binary(at, check_find_operator(sign, strlen(sign)), x, y);
}

/* libgccjit can take stack space but not give it back. So an array that is declared again, as in a
 * loop, keeps its room if that is enough, and otherwise takes at least twice as much. */
static Stmt *allocate_array(Parser *p, Symbol *array)
{
    enum { STACK_ALIGN = 16 };
    Site at = site_at(p, array->loc);
    const CType *count = type_basic(TYPE_ULONG), *pointer = type_pointer(p->arena, array->type);
    Symbol *room = scope_new_symbol(p, SYMBOL_LOCAL, NULL, count, at.loc);
    room->starts_zero = true;
    Expr *size = expr_share(at, check_sizeof(at, array->type)), *one = expr_constant(at, count, 1);
    Expr *old = expr_symbol(at, room), *twice = operate(at, old, "<<", one);
    Expr *lacks = operate(at, operate(at, size, ">", old), "|", check_unary(at, '!', old));
    Expr *wanted =
        check_choice(at, check_condition(at, operate(at, size, ">", twice)), size, twice);
    Expr *bytes = check_assignment(at, NULL, old, operate(at, wanted, "|", one));

    unsigned align = type_align(array->type);
    align = array->asked_align > align ? array->asked_align : align;
    Expr *slack = expr_constant(at, count, align > STACK_ALIGN ? align - 1 : 0);
    Expr *start = expr_call_runtime(at, IR_STACK_ALLOCATOR, pointer,
                                    (Expr *[]){operate(at, bytes, "+", slack), NULL});
    if (slack->bits)
        start = check_cast(at,
                           operate(at, operate(at, check_cast(at, start, count), "+", slack), "&",
                                   check_unary(at, '~', slack)),
                           pointer);
    array->storage = scope_new_symbol(p, SYMBOL_LOCAL, NULL, pointer, at.loc);
    Stmt *stmt = new_statement(p, STMT_IF, at.loc, check_condition(at, lacks));
    stmt->body = new_statement(p, STMT_EXPRESSION, at.loc,
                               check_assignment(at, NULL, expr_symbol(at, array->storage), start));
    return stmt;
}

static void read_global_value(Parser *p, void *object)
{
    p->owner = object;
    parse_object_value(p, object);
    p->owner = NULL;
}

/* object: ["=" initializer], after its declarator */
static Stmt *parse_object(Parser *p, const Declarator *declarator, Storage storage)
{
    Symbol *object = declare_object(p, declarator, storage);
    if (!cursor_accept(p, "=")) {
        if (object->kind == SYMBOL_LOCAL && type_is_variable(object->type))
            return allocate_array(p, object);
        if (!object->at_file_scope || type_is_variable(object->type))
            require_size(p, object);
        return NULL;
    }
    if (object->initializer)
        FAIL_AT(p, declarator->loc, "redefinition of '%s'", object->name);
    if (storage == STORAGE_EXTERN && p->scope > 0)
        FAIL_AT(p, declarator->loc, "an extern object cannot be initialised in a function");
    if (p->scope > 0)
        return parse_object_value(p, object);
    const Fault *fault = recover_try(p, read_global_value, object);
    if (fault) {
        object->defined = true;
        VEC_PUSH(p->arena, &object->faults, fault);
        recover_skip_to(p, ",;");
    }
    return NULL;
}

/* inferred-object: name "=" assignment, after `__auto_type` */
static Stmt *parse_inferred_object(Parser *p, const Specifiers *specifiers)
{
    const Token *name = cursor_identifier(p);
    Site at = site_at(p, cursor_expect(p, "="));
    Expr *value = check_value(at, parse_assignment(p));
    Declarator declarator = {.name = name->text,
                             .loc = name->loc,
                             .type = type_qualified(p->arena, value->type, specifiers->qualifiers),
                             .attributes = specifiers->attributes};
    Symbol *object = declare_object(p, &declarator, specifiers->storage);
    require_size(p, object);
    value = check_conversion(at, value, object->type, "an initialiser");
    object->initializer = ARENA_NEW(p->arena, Initializer);
    VEC_PUSH(p->arena, &object->initializer->items,
             (InitItem){0, type_size(value->type), value, NULL});
    return finish_object(p, object);
}

static void place_lengths(Parser *p, uint32_t mark, Stmts *out)
{
    for (uint32_t i = mark; i < p->lengths.count; i++) {
        Expr *length = p->lengths.items[i];
        VEC_PUSH(p->arena, out, new_statement(p, STMT_EXPRESSION, length->loc, length));
    }
    p->lengths.count = mark;
}

/* Adds what runs to `out`, and returns true if it was a function's definition. */
static bool parse_one_declarator(Parser *p, const Specifiers *specifiers, Stmts *out)
{
    uint32_t mark = p->lengths.count;
    Stmt *stmt = NULL;
    if (!specifiers->type) {
        stmt = parse_inferred_object(p, specifiers);
    } else {
        Declarator declarator = parse_declarator(p, specifiers);
        if (specifiers->storage == STORAGE_TYPEDEF) {
            declare_typedef(p, &declarator);
        } else if (declarator.type->kind != TYPE_FUNCTION) {
            stmt = parse_object(p, &declarator, specifiers->storage);
        } else {
            Symbol *function = declare_linked(p, &declarator, specifiers->storage);
            if (at_function_body(p, &declarator)) {
                parse_definition(p, function, &declarator);
                return true;
            }
        }
    }
    place_lengths(p, mark, out);
    if (stmt)
        VEC_PUSH(p->arena, out, stmt);
    return false;
}

/* declaration: static-assert | specifiers [declarator body | object {"," object}] ";" */
void parse_declaration(Parser *p, Stmts *out)
{
    if (parse_static_assert(p))
        return;
    uint32_t mark = p->lengths.count;
    Specifiers specifiers = parse_specifiers(p, true);
    place_lengths(p, mark, out);
    if (cursor_at(p, ";") && (specifiers.attributes.packed || specifiers.attributes.align))
        FAIL_AT(p, p->token->loc, "a layout attribute must follow 'struct' or the closing brace");
    if (cursor_accept(p, ";"))
        return;
    do {
        if (parse_one_declarator(p, &specifiers, out))
            return;
    } while (cursor_accept(p, ","));
    cursor_expect(p, ";");
}

static void read_external(Parser *p, void *unused)
{
    (void)unused;
    if (p->token->kind == TOKEN_PRAGMA)
        parse_pragma(p);
    else if (!cursor_accept(p, ";"))
        parse_declaration(p, &(Stmts){0});
}

static void skip_external(Parser *p, const Fault *fault)
{
    bool is_needed = p->token->kind == TOKEN_PRAGMA;
    if (is_needed)
        while (cursor_next(p)->kind != TOKEN_PRAGMA_END && p->token->kind != TOKEN_END)
            continue;
    else
        is_needed = recover_skip_declaration(p, fault);
    if (is_needed || !fault->is_refusal)
        VEC_PUSH(p->arena, &p->unit.faults, fault);
}

static void check_size(Parser *p, void *object)
{
    require_size(p, object);
}

static void finish_symbol(Parser *p, Symbol *symbol)
{
    /* A function that a header defines `inline` is this unit's own copy. */
    if (symbol->kind == SYMBOL_FUNCTION && symbol->defined && !symbol->is_external)
        symbol->exported = false;
    if (symbol->kind != SYMBOL_GLOBAL || !symbol->defined || symbol->faults.count)
        return;
    const Fault *fault = recover_try(p, check_size, symbol);
    if (fault)
        VEC_PUSH(p->arena, &symbol->faults, fault);
}

/* unit: {declaration | pragma | ";"} */
Unit parse_unit(Arena *arena, Tokens tokens, const Options *options)
{
    Parser parser = {.arena = arena,
                     .accurate = options->fp == FP_MODE_ACCURATE,
                     .is_c89 = options->standard && !*options->standard},
           *p = &parser;
    cursor_start(p, tokens);
    opaque_declare_names(p);
    while (p->token->kind != TOKEN_END && p->unit.faults.count <= FAULT_LIMIT) {
        const Fault *fault = recover_try(p, read_external, NULL);
        if (fault)
            skip_external(p, fault);
    }
    VEC_FOR (symbol, &p->unit.symbols)
        finish_symbol(p, *symbol);
    return p->unit;
}
