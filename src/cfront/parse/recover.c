/* Going on after an error, so that what nothing needs can be passed over and the rest can be
 * reported together.
 *
 * The construct that failed is skipped by its brackets alone. The names in it are remembered, and a
 * later failure to find one of them counts as the same fault. */
#include "cfront/parse/parser.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Parser *p;
    void (*work)(Parser *, void *);
    void *argument;
} Attempt;

const Fault *fault_new(Parser *p, Loc loc, const char *text, bool is_refusal)
{
    Fault fault = {{loc, text}, (size_t)(p->token - p->first), is_refusal};
    return arena_copy(p->arena, &fault, sizeof fault);
}

void fault_raise(Parser *p, const Fault *fault)
{
    p->cause = fault;
    FAIL_AT(p, fault->error.loc, "%s", fault->error.text);
}

static void run_attempt(void *argument)
{
    const Attempt *attempt = argument;
    attempt->work(attempt->p, attempt->argument);
}

static const Fault *take_fault(Parser *p, Loc loc)
{
    Diag *diag = p->arena->diag;
    char *message = diag->message;
    const Fault *fault = p->cause;
    if (!fault)
        fault = fault_new(p, loc, arena_format(p->arena, "%s", message), diag->is_refusal);
    free(message);
    diag->message = NULL;
    diag->is_refusal = false;
    p->cause = NULL;
    p->unit.has_recovered = true;
    return fault;
}

const Fault *recover_try(Parser *p, void (*work)(Parser *, void *), void *argument)
{
    Parser before = *p;
    Loc loc;
    if (diag_catch(p->arena->diag, run_attempt, &(Attempt){p, work, argument}, &loc))
        return NULL;
    const Fault *fault = take_fault(p, loc);
    while (p->scope > before.scope)
        scope_close(p);
    if (p->constructs > before.constructs)
        VEC_FOR (symbol, &p->unit.symbols)
            (*symbol)->in_reduction = false;
    p->token = before.token;
    p->depth = before.depth;
    p->owner = before.owner;
    p->function = before.function;
    p->targets = before.targets;
    p->lengths = before.lengths;
    p->in_static_object = before.in_static_object;
    p->construct = before.construct;
    p->constructs = before.constructs;
    p->region = before.region;
    p->closed_scope = before.closed_scope;
    return fault;
}

static bool is_one_of(const Token *token, const char *signs)
{
    return token->kind == TOKEN_PUNCTUATOR && !token->text[1] && strchr(signs, *token->text);
}

/* Passes one token, or a bracket and all up to its match. Braces outrank the other brackets, so
 * that a missing parenthesis does not take the rest of the file with it. */
static void skip_one(Parser *p)
{
    bool is_block = cursor_at(p, "{");
    size_t braces = 0, others = 0;
    do {
        braces += cursor_at(p, "{");
        if (cursor_at(p, "}") && braces-- == 0)
            return;
        others += is_one_of(p->token, "([");
        others -= others && is_one_of(p->token, ")]");
        cursor_next(p);
    } while ((braces || (others && !is_block)) && p->token->kind != TOKEN_END);
}

void recover_skip_to(Parser *p, const char *stops)
{
    while (p->token->kind != TOKEN_END && !is_one_of(p->token, stops) && !cursor_at(p, "}"))
        skip_one(p);
}

static void lose(Parser *p, Map *lost, const Token *name, const Fault *fault)
{
    if (token_is_identifier(p, name))
        *map_slot(p->arena, lost, name->text, strlen(name->text)) = (void *)fault;
}

/* Whether the brace that comes next opens a body, rather than members or an initialiser. */
static bool opens_body(const Parser *p, const Token *start)
{
    if (p->token == start)
        return true;
    const Token *before = p->token - 1;
    if (!token_is(before, ")"))
        return token_is(before, "else") || is_one_of(before, ":") ||
               before->kind == TOKEN_PRAGMA_END;
    for (size_t open = 1; open && before > start;) {
        before--;
        open += token_is(before, ")");
        open -= token_is(before, "(");
    }
    return before == start || !(token_is(before - 1, "__attribute__") || token_is(before - 1, "="));
}

/* Returns whether it ended in a body. */
static bool skip_construct(Parser *p)
{
    const Token *start = p->token;
    for (;;) {
        recover_skip_to(p, ";{");
        if (!cursor_at(p, "{")) {
            cursor_accept(p, ";");
            return false;
        }
        bool is_body = opens_body(p, start);
        skip_one(p);
        if (is_body)
            return true;
    }
}

void recover_skip_statement(Parser *p, const Fault *fault)
{
    const Token *start = p->token;
    bool is_do = cursor_at(p, "do");
    do
        skip_construct(p);
    while (cursor_at(p, "else") || (is_do && cursor_at(p, "while")));
    for (const Token *token = start; p->function && token < p->token; token++)
        lose(p, &p->lost_locals, token, fault);
}

/* For a name that a skipped declaration may have declared. */
static void lose_global(Parser *p, const Token *name, const Fault *fault)
{
    lose(p, &p->lost_globals, name, fault);
    Symbol *symbol = map_get(&p->linked, name->text, strlen(name->text));
    if (symbol && name->kind == TOKEN_NAME)
        VEC_PUSH(p->arena, &symbol->faults, fault);
}

bool recover_skip_declaration(Parser *p, const Fault *fault)
{
    const Token *start = p->token;
    bool defines = skip_construct(p), is_static = false, in_enum = false, in_value = false;
    if (p->token == start)
        cursor_next(p);
    /* A tentative definition ends in its name or its length. */
    defines |= p->token > start + 2 && !token_is(start, "typedef") && !token_is(start, "extern") &&
               (token_is_identifier(p, p->token - 2) || token_is(p->token - 2, "]"));
    size_t open = 0;
    for (const Token *token = start; token < p->token; token++) {
        bool is_grouped =
            open == 1 && token > start + 1 && token_is(token - 1, "*") && token_is(token - 2, "(");
        bool is_enumerator = in_enum && open == 1 && is_one_of(token - 1, "{,");
        if (!in_value && (open == 0 || is_grouped || is_enumerator))
            lose_global(p, token, fault);
        if (open == 0) {
            is_static |= token_is(token, "static");
            in_enum |= token_is(token, "enum");
            in_value = token_is(token, "=") || (in_value && !token_is(token, ","));
            defines |= in_value;
        }
        open += is_one_of(token, "([{");
        open -= open && is_one_of(token, ")]}");
    }
    return defines && !is_static;
}
