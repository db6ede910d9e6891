/* The top level of the text. Anything may be used before it is defined, so there are three rounds:
 * note where types and attribute groups are; declare the symbols; read initialisers and bodies. */
#include "base/source.h"
#include "ir/parse/reader.h"
#include "ir/spelling.h"
#include "ir/text.h"
#include "ir/verify.h"

typedef struct {
    IrGlobal *global;
    const LlType *type;
    const LlToken *initializer;
} Variable;

typedef struct {
    VEC(Variable) variables;
    VEC(const LlFunction *) functions;
} Definitions;

static void check_data_layout(LlReader *r, const LlToken *layout)
{
    const char *text = layout->text;
    if (text[0] == 'E' || strstr(text, "-p:32") || strstr(text, "-p:16"))
        LL_FAIL(r, layout->loc, "only little-endian layouts with 64-bit pointers are supported");
    /* As for x86-64 before LLVM 18. */
    if (text[0] && !strstr(text, "i128:128"))
        r->i128_align = ir_size(IR_I64);
}

static void check_triple(LlReader *r, const LlToken *triple)
{
    static const char *const KNOWN[] = {"x86_64", "amd64", "aarch64", "arm64"};
    size_t length = strcspn(triple->text, "-");
    bool known = length == 0;
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
        known |= length == strlen(KNOWN[i]) && strncmp(triple->text, KNOWN[i], length) == 0;
    if (!known || strstr(triple->text, "windows"))
        LL_FAIL(r, triple->loc, "the target '%s' is not supported", triple->text);
}

/* After "target": ("datalayout" | "triple") "=" string */
static void read_target(LlReader *r)
{
    bool layout = ll_accept(r, "datalayout");
    if (!layout)
        ll_expect(r, "triple");
    ll_expect(r, "=");
    (layout ? check_data_layout : check_triple)(r, ll_take(r, LL_STRING, "a string"));
}

static void note_attribute_group(LlReader *r)
{
    const LlToken *name = ll_take(r, LL_GROUP, "'#' and a number");
    ll_expect(r, "=");
    if (!ll_is(r->token, "{"))
        ll_fail_expected(r, "'{'");
    *map_slot(r->arena, &r->attribute_groups, name->text, name->length) = (void *)(r->token + 1);
}

static void note_definitions(LlReader *r)
{
    while (r->token->kind != LL_END) {
        const LlToken *first = r->token;
        if (first->kind == LL_LOCAL && ll_is(first + 1, "=") && ll_is(first + 2, "type"))
            ll_declare_type(r, first, first + 3);
        else if (first->kind == LL_METADATA && strcmp(first->text, IR_NEVER_OVERFLOWS) == 0)
            r->never_overflows = true;
        else if (ll_accept(r, "attributes"))
            note_attribute_group(r);
        else if (ll_accept(r, "target"))
            read_target(r);
        r->token = first;
        ll_skip_line(r);
    }
}

static const char *symbol_name(LlReader *r, const LlToken *name)
{
    if (name->length == 0 || strlen(name->text) != name->length)
        LL_FAIL(r, name->loc, "a name cannot be empty or hold a NUL byte");
    if (map_get(&r->symbols, name->text, name->length))
        LL_FAIL(r, name->loc, "'@%s' is defined twice", name->text);
    if (ll_is_intrinsic(name))
        ll_refuse(r, name);
    return arena_string(r->module->arena, name->text, name->length);
}

/* name "=" attributes ("global" | "constant") type constant? trailer */
static void declare_global(LlReader *r, Definitions *definitions)
{
    const LlToken *name = r->token++;
    IrGlobal *global = ir_new_global(r->module, symbol_name(r, name));
    ll_add_symbol(r, global->name, (LlSymbol){.global = global});
    ll_expect(r, "=");
    LlAttributes attributes = {0};
    ll_read_attributes(r, &attributes);
    global->constant = ll_accept(r, "constant");
    if (!global->constant && !ll_accept(r, "global"))
        ll_refuse(r, r->token);
    const LlType *type = ll_read_type(r);
    ll_check_storable(r, type, name->loc);
    global->size = type->size;
    global->align = type->align;
    global->external = attributes.flags & LL_EXTERNAL;
    global->exported = !(attributes.flags & (LL_INTERNAL | LL_EXTERNAL));
    VEC_PUSH(r->arena, &definitions->variables, (Variable){global, type, r->token});
    while (!r->token->starts_line)
        ll_skip(r);
}

static void define_global(LlReader *r, const Variable *variable)
{
    r->token = variable->initializer;
    if (!variable->global->external)
        ll_read_initializer(r, variable->global, variable->type);
    unsigned align = ll_read_trailer(r);
    if (align)
        variable->global->align = align;
    ll_read_function_attributes(r, &(LlAttributes){0});
    if (!r->token->starts_line)
        ll_fail_expected(r, "the end of the line");
}

/* A function that touches no memory may still trap or never return. One that is only declared is
 * taken to be like `sin`. */
static void apply_attributes(LlReader *r, IrFunction *function, unsigned flags, bool defined)
{
    if (flags & LL_OWN_CONVENTION && !(defined && flags & LL_INTERNAL))
        LL_FAIL(r, function->loc, "only an internal function may be 'fastcc' or 'coldcc'");
    function->exported = defined && !(flags & LL_INTERNAL);
    function->always_inline = flags & LL_ALWAYS_INLINE;
    function->never_inline = flags & LL_NEVER_INLINE;
    function->pure = flags & LL_NO_MEMORY && (!defined || flags & LL_SPECULATABLE);
    /* The arguments and results that the reader itself put in memory. */
    VEC_FOR (param, &function->signature.params)
        function->pure &= !param->shape;
}

/* After "define" or "declare": attributes type name "(" parameters ")" attributes */
static LlFunction *read_heading(LlReader *r, bool defined)
{
    LlFunction *source = ARENA_NEW(r->arena, LlFunction);
    LlAttributes attributes = {0};
    while (r->token->kind == LL_METADATA)
        r->token++;
    ll_read_attributes(r, &attributes);
    source->result = ll_read_type(r);
    const LlToken *name = ll_take(r, LL_GLOBAL, "a function's name");
    r->b.loc = name->loc;
    IrSignature signature = ll_new_signature(r, source->result, &attributes);
    ll_expect(r, "(");
    while (ll_params_continue(r, &signature, source->params.count)) {
        LlParam param = {.type = ll_read_param(r, &signature)};
        if (r->token->kind == LL_LOCAL)
            param.name = r->token++;
        else if (r->token->kind == LL_WORD && r->token->length > 1)
            ll_refuse(r, r->token);
        VEC_PUSH(r->arena, &source->params, param);
    }
    ll_read_function_attributes(r, &attributes);
    /* A definition cannot read the further arguments, so it need not know of them. */
    signature.is_variadic &= !defined;

    IrFunction *function = ir_new_function(r->module, symbol_name(r, name), signature);
    function->loc = name->loc;
    apply_attributes(r, function, attributes.flags, defined);
    ll_add_symbol(r, function->name, (LlSymbol){.function = function, .defined = defined});
    source->function = function;
    return source;
}

static void declare_defined_function(LlReader *r, Definitions *definitions)
{
    LlFunction *source = read_heading(r, true);
    source->body = r->token;
    if (!ll_is(r->token, "{"))
        ll_fail_expected(r, "'{'");
    ll_skip(r);
    VEC_PUSH(r->arena, &definitions->functions, source);
}

/* An intrinsic is known by its name, and checked where it is called. */
static bool declares_intrinsic(const LlToken *token)
{
    if (!ll_is(token, "declare"))
        return false;
    while (token->kind != LL_GLOBAL && token->kind != LL_END)
        token++;
    return ll_is_intrinsic(token);
}

static bool declares_no_symbol(const LlToken *token)
{
    if (token->kind == LL_LOCAL)
        return ll_is(token + 1, "=") && ll_is(token + 2, "type");
    return token->kind == LL_METADATA || ll_is(token, "attributes") || ll_is(token, "target") ||
           ll_is(token, "source_filename") || declares_intrinsic(token);
}

static void declare_symbols(LlReader *r, Definitions *definitions)
{
    while (r->token->kind != LL_END) {
        if (declares_no_symbol(r->token))
            ll_skip_line(r);
        else if (r->token->kind == LL_GLOBAL)
            declare_global(r, definitions);
        else if (ll_accept(r, "define"))
            declare_defined_function(r, definitions);
        else if (ll_accept(r, "declare"))
            read_heading(r, false);
        else if (ll_is(r->token, "module"))
            LL_FAIL(r, r->token->loc, "'module asm' is not supported");
        else if (r->token->text[0] == '$')
            LL_FAIL(r, r->token->loc, "'comdat' is not supported");
        else
            ll_fail_expected(r, "a function or a global");
    }
}

IrModule *ir_parse(Arena *arena, Arena *scratch, const SourceFile *source)
{
    const LlToken *tokens = ll_tokenize(scratch, source_normalize(arena, source));
    LlReader r = {.module = ir_new_module(arena, scratch),
                  .arena = scratch,
                  .token = tokens,
                  .i128_align = ir_size(IR_I128)};
    note_definitions(&r);
    r.token = tokens;
    Definitions definitions = {0};
    declare_symbols(&r, &definitions);
    VEC_FOR (variable, &definitions.variables)
        define_global(&r, variable);
    VEC_FOR (function, &definitions.functions)
        ll_read_body(&r, *function);
    ir_verify(r.module, NULL);
    return r.module;
}
