/* Function definitions. What is wrong in one is kept with its symbol, and the parser goes on. */
#include "cfront/parse/parser.h"

typedef struct {
    Symbol *function;
    const Declarator *declarator;
} Definition;

/* The names of an old-style definition, which have no types yet. */
static bool has_bare_names(const Prototype *prototype)
{
    return prototype->names.count > 0;
}

bool at_function_body(const Parser *p, const Declarator *declarator)
{
    return cursor_at(p, "{") ||
           (has_bare_names(declarator->type->prototype) && starts_type(p, p->token));
}

/* old-params: {specifiers declarator {"," declarator} ";"} */
static void parse_old_params(Parser *p)
{
    while (!cursor_at(p, "{")) {
        Specifiers specifiers = parse_specifiers(p, false);
        do {
            Declarator declarator = parse_declarator(p, &specifiers);
            make_param(p, &declarator);
        } while (cursor_accept(p, ","));
        cursor_expect(p, ";");
    }
}

/* An old-style parameter arrives as an earlier prototype says, or else promoted. Returns the real
 * prototype, and adds the conversions to what it does on entry. */
static const Prototype *read_old_prototype(Parser *p, const Prototype *bare, const Prototype *known)
{
    Prototype *prototype = ARENA_NEW(p->arena, Prototype);
    parse_old_params(p);
    prototype->lengths = p->lengths;
    p->lengths = (Exprs){0};
    prototype->unspecified = known->unspecified;
    if (!known->unspecified && known->params.count != bare->names.count)
        FAIL_AT(p, p->token->loc, "the number of parameters is not that of the prototype");
    for (uint32_t i = 0; i < bare->names.count; i++) {
        const Token *name = bare->names.items[i];
        Symbol *param = scope_find_here(p, &p->names, name->text);
        if (!param)
            param = make_param(
                p,
                &(Declarator){.name = name->text, .loc = name->loc, .type = type_basic(TYPE_INT)});
        const CType *passed = known->unspecified ? check_promoted_argument(param->type)
                                                 : known->params.items[i]->type;
        if (!type_compatible_unqualified(passed, param->type)) {
            Site at = site_at(p, param->loc);
            Symbol *given = scope_new_symbol(p, SYMBOL_LOCAL, param->name, passed, param->loc);
            Expr *value = check_conversion(at, expr_symbol(at, given), param->type, "a parameter");
            Expr *address = expr_address(at, expr_symbol(at, param));
            VEC_PUSH(p->arena, &prototype->lengths,
                     expr_new(at, EXPR_ASSIGN, value->type, address, value));
            param = given;
        }
        VEC_PUSH(p->arena, &prototype->params, param);
    }
    return prototype;
}

static void read_definition(Parser *p, void *argument)
{
    const Definition *definition = argument;
    Symbol *function = p->owner = definition->function;
    const CType *type = definition->declarator->type;
    scope_open(p);
    if (has_bare_names(type->prototype))
        type = type_function(p->arena, type->base,
                             read_old_prototype(p, type->prototype, function->type->prototype));
    else
        VEC_FOR (param, &type->prototype->params)
            if ((*param)->name)
                scope_declare(p, *param);
    function->type = type;
    check_passable(site_at(p, function->loc), type->base);
    VEC_FOR (param, &type->prototype->params)
        check_passable(site_at(p, (*param)->loc), (*param)->type);
    parse_function_body(p, function);
    scope_close(p);
    p->owner = NULL;
}

/* A body that never ends is an error even in an unused function, as it hides all that follows. */
static void skip_definition(Parser *p)
{
    recover_skip_to(p, "{");
    Loc start = cursor_next(p)->loc;
    recover_skip_to(p, "");
    if (!cursor_accept(p, "}"))
        VEC_PUSH(p->arena, &p->unit.faults,
                 fault_new(p, start, "this '{' has no matching '}'", false));
}

void parse_definition(Parser *p, Symbol *function, const Declarator *declarator)
{
    if (p->function)
        REFUSE_AT(p, declarator->loc, "nested functions are not supported");
    /* The C library has the real one. */
    if (declarator->attributes.gnu_inline && function->exported && p->token->in_system_header) {
        skip_definition(p);
        return;
    }
    if (function->defined)
        FAIL_AT(p, declarator->loc, "redefinition of '%s'", function->name);
    if (declarator->type->alias)
        FAIL_AT(p, declarator->loc, "a function's definition must list its parameters");
    function->defined = true;
    function->loc = declarator->loc;
    function->is_external |= !p->token->in_header;
    const Fault *fault = recover_try(p, read_definition, &(Definition){function, declarator});
    if (fault) {
        VEC_PUSH(p->arena, &function->faults, fault);
        skip_definition(p);
    }
}
