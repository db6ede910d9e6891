/* Declarations, function definitions and the translation unit. */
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
        FAIL_AT(p, declarator->loc, "'packed' is not supported on a typedef; put it on the struct");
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

static Symbol *declare_linked(Parser *p, const Declarator *declarator, Storage storage)
{
    if (storage == STORAGE_AUTO || (storage == STORAGE_STATIC && p->scope > 0))
        FAIL_AT(p, declarator->loc, "'%s' cannot have this storage class here", declarator->name);
    Symbol *symbol = scope_link(p, declarator->name, declarator->type, declarator->loc, storage);
    const Symbol *here = scope_find_here(p, &p->names, symbol->name);
    if (here && here != symbol)
        FAIL_AT(p, declarator->loc, "redefinition of '%s'", symbol->name);
    scope_bind(p, &p->names, symbol->name, symbol);
    symbol->always_inline |= declarator->attributes.always_inline;
    symbol->never_inline |= declarator->attributes.never_inline;
    if (symbol->kind == SYMBOL_FUNCTION)
        library_annotate(p, symbol);
    return symbol;
}

static void define_function(Parser *p, Symbol *function, const Declarator *declarator)
{
    const Prototype *prototype = declarator->type->prototype;
    if (p->function)
        FAIL_AT(p, declarator->loc, "nested functions are not supported");
    if (function->defined)
        FAIL_AT(p, declarator->loc, "redefinition of '%s'", function->name);
    if (prototype->variadic)
        FAIL_AT(p, declarator->loc, "varargs are not supported, so '%s' cannot be defined",
                function->name);
    if (declarator->type->alias)
        FAIL_AT(p, declarator->loc, "a function's definition must list its parameters");
    function->defined = true;
    function->type = declarator->type;
    function->loc = declarator->loc;
    check_passable(site_at(p, function->loc), function->type->base);
    scope_open(p);
    VEC_FOR (param, &prototype->params) {
        check_passable(site_at(p, (*param)->loc), (*param)->type);
        if ((*param)->name)
            scope_declare(p, *param);
    }
    parse_function_body(p, function);
    scope_close(p);
}

static void require_size(Parser *p, const Symbol *object)
{
    if (type_is_variable(object->type))
        FAIL_AT(p, object->loc, "variable-length arrays are not supported, except as parameters");
    if (!type_is_complete(object->type))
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
    }
    if (declarator->attributes.packed)
        FAIL_AT(p, declarator->loc,
                "'packed' is not supported on a variable; put it on the struct");
    if (declarator->attributes.align > object->asked_align)
        object->asked_align = declarator->attributes.align;
    object->defined |= storage != STORAGE_EXTERN;
    return object;
}

/* object: ["=" initializer], after its declarator */
static Stmt *parse_object(Parser *p, const Declarator *declarator, Storage storage)
{
    Symbol *object = declare_object(p, declarator, storage);
    if (!cursor_accept(p, "=")) {
        if (!object->at_file_scope || type_is_variable(object->type))
            require_size(p, object);
        return NULL;
    }
    if (object->initializer)
        FAIL_AT(p, declarator->loc, "redefinition of '%s'", object->name);
    if (storage == STORAGE_EXTERN && p->scope > 0)
        FAIL_AT(p, declarator->loc, "an extern object cannot be initialised in a function");
    return parse_object_value(p, object);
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
    VEC_PUSH(p->arena, &object->initializer->items, (InitItem){0, type_size(value->type), value});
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
            if (cursor_at(p, "{")) {
                define_function(p, function, &declarator);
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

/* unit: {declaration | pragma | ";"} */
Unit parse_unit(Arena *arena, Tokens tokens, bool accurate)
{
    Parser parser = {.arena = arena, .accurate = accurate}, *p = &parser;
    cursor_start(p, tokens);
    while (p->token->kind != TOKEN_END) {
        if (p->token->kind == TOKEN_PRAGMA)
            parse_pragma(p);
        else if (!cursor_accept(p, ";"))
            parse_declaration(p, &(Stmts){0});
    }
    VEC_FOR (symbol, &p->unit.symbols)
        if ((*symbol)->kind == SYMBOL_GLOBAL && (*symbol)->defined)
            require_size(p, *symbol);
    return p->unit;
}
