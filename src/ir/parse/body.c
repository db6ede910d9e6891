/* A function's body: its blocks, and the names of its values. */
#include "base/names.h"
#include "ir/parse/reader.h"
#include "ir/spelling.h"

#include <inttypes.h>
#include <stdlib.h>

/* A value or a block. A value that is used before its definition has stand-ins for fields. */
typedef struct LlLocal {
    const char *name;
    Loc first_use;
    LlValue value;
    IrBlock *block;
    bool defined;
} LlLocal;

static LlLocal *find_local(LlReader *r, const char *name, Loc loc)
{
    void **slot = map_slot(r->arena, &r->body.locals, name, strlen(name));
    if (!*slot) {
        *slot = arena_copy(r->arena, &(LlLocal){.name = name, .first_use = loc}, sizeof(LlLocal));
        VEC_PUSH(r->arena, &r->body.mentioned, *slot);
    }
    return *slot;
}

/* What has no name takes the next number. */
static LlLocal *define_local(LlReader *r, const LlToken *name)
{
    const char *text = name ? name->text : arena_format(r->arena, "%" PRIu64, r->body.next_number);
    if (text[strspn(text, "0123456789")] == 0)
        r->body.next_number = strtoull(text, NULL, 10) + 1;
    Loc loc = name ? name->loc : r->b.loc;
    LlLocal *local = find_local(r, text, loc);
    if (local->defined)
        LL_FAIL(r, loc, "'%%%s' is defined twice", text);
    local->defined = true;
    return local;
}

static void check_type(LlReader *r, const LlLocal *local, const LlType *type, Loc loc)
{
    if (local->block || (local->value.type && local->value.type != type))
        LL_FAIL(r, loc, "'%%%s' is %s here, but %s elsewhere", local->name, ll_type_name(r, type),
                local->block ? "a label" : ll_type_name(r, local->value.type));
}

LlValue ll_new_value(LlReader *r, const LlType *type)
{
    return (LlValue){type, ARENA_ARRAY(r->arena, IrValue *, type->field_count)};
}

LlValue ll_single(LlReader *r, const LlType *type, IrValue *value)
{
    return (LlValue){type, arena_copy(r->arena, &value, sizeof value)};
}

static void define_value(LlReader *r, const LlToken *name, LlValue value)
{
    LlLocal *local = define_local(r, name);
    check_type(r, local, value.type, r->b.loc);
    for (uint64_t i = 0; local->value.type && i < value.type->field_count; i++) {
        if (ir_resolve(value.fields[i]) == local->value.fields[i])
            LL_FAIL(r, r->b.loc, "'%%%s' is defined by itself", local->name);
        ir_replace(local->value.fields[i], value.fields[i]);
    }
    local->value = value;
}

LlValue ll_read_value(LlReader *r, const LlType *type)
{
    if (type == ll_plain_type(r, IR_VOID))
        LL_FAIL(r, r->token->loc, "a value cannot be void");
    if (r->token->kind != LL_LOCAL)
        return ll_read_constant_value(r, type);
    const LlToken *name = r->token++;
    LlLocal *local = find_local(r, name->text, name->loc);
    check_type(r, local, type, name->loc);
    if (!local->value.type) {
        const LlField *fields = ll_fields(r, type);
        local->value = ll_new_value(r, type);
        for (uint64_t i = 0; i < type->field_count; i++)
            local->value.fields[i] = ir_new_value(r->b.function, IR_PARAM, fields[i].type->ir, 0);
    }
    return local->value;
}

LlValue ll_read_typed(LlReader *r)
{
    return ll_read_value(r, ll_read_type(r));
}

IrValue *ll_read_plain(LlReader *r, const LlType *type)
{
    if (type->kind != LL_PLAIN)
        LL_FAIL(r, r->token->loc, "%s cannot be used here", ll_type_name(r, type));
    return ll_read_value(r, type).fields[0];
}

IrValue *ll_read_typed_plain(LlReader *r, const LlType **type)
{
    const LlType *written = ll_read_type(r);
    if (type)
        *type = written;
    return ll_read_plain(r, written);
}

static IrBlock *block_of(LlReader *r, LlLocal *local, Loc loc)
{
    if (local->value.type)
        LL_FAIL(r, loc, "'%%%s' is a label here, but a value elsewhere", local->name);
    if (!local->block)
        local->block = ir_new_block(r->b.function, NULL);
    return local->block;
}

IrBlock *ll_read_block(LlReader *r)
{
    const LlToken *name = ll_take(r, LL_LOCAL, "a label");
    return block_of(r, find_local(r, name->text, name->loc), name->loc);
}

/* A block is made when it is first named, and takes its place in the order when it is defined. */
static void begin_block(LlReader *r)
{
    r->b.loc = r->token->loc;
    LlLocal *local = define_local(r, r->token->kind == LL_LABEL ? r->token++ : NULL);
    r->b.block = block_of(r, local, r->b.loc);
    ir_move_block_to_end(r->b.block);
    const char *suffix = strrchr(local->name, '.');
    r->b.block->cold = suffix && strcmp(suffix, IR_COLD_SUFFIX) == 0;
}

/* statement: (name "=")? instruction trailer | "#dbg_..." "(" ... ")" */
static void read_statement(LlReader *r)
{
    if (r->token->kind == LL_GROUP && name_starts_with(r->token->text, "dbg_")) {
        ll_skip_line(r);
        return;
    }
    r->b.loc = r->token->loc;
    const LlToken *name = r->token->kind == LL_LOCAL ? r->token++ : NULL;
    if (name)
        ll_expect(r, "=");
    LlValue result = ll_read_instruction(r);
    ll_read_trailer(r);
    if (result.type && result.type != ll_plain_type(r, IR_VOID))
        define_value(r, name, result);
    else if (name)
        LL_FAIL(r, name->loc, "this instruction gives no value to name");
}

static void read_statements(LlReader *r)
{
    const IrBlock *block = r->b.block;
    while (!block->last || !(ir_ops[block->last->op].traits & IR_ENDS)) {
        if (r->token->kind == LL_LABEL || ll_is(r->token, "}"))
            ll_fail_expected(r, "a 'br' or 'ret' to end the block");
        read_statement(r);
    }
}

/* The parameters are numbered before the entry block, but what unpacks them goes into it. */
static void begin_function(LlReader *r, const LlFunction *source)
{
    uint32_t count = source->params.count;
    LlLocal **locals = ARENA_ARRAY(r->arena, LlLocal *, count);
    for (uint32_t i = 0; i < count; i++) {
        locals[i] = define_local(r, source->params.items[i].name);
        locals[i]->value.type = source->params.items[i].type;
    }
    begin_block(r);
    IrValue **params = source->function->params + (source->result->kind != LL_PLAIN);
    for (uint32_t i = 0; i < count; i++) {
        const LlType *type = locals[i]->value.type;
        const LlToken *name = source->params.items[i].name;
        IrParam *passed = &source->function->signature.params.items[params[i]->index];
        passed->name = name ? arena_string(r->module->arena, name->text, name->length) : NULL;
        locals[i]->value = type->kind == LL_PLAIN ? ll_single(r, type, ll_wrap(r, type, params[i]))
                                                  : ll_load(r, type, params[i]);
    }
}

/* body: "{" (label? statement+)+ "}" */
void ll_read_body(LlReader *r, const LlFunction *source)
{
    r->body = (LlBody){.source = source};
    r->b = (IrBuilder){.function = source->function, .loc = source->function->loc};
    r->flags = 0;
    r->token = source->body + 1;
    begin_function(r, source);
    read_statements(r);
    while (!ll_accept(r, "}")) {
        begin_block(r);
        read_statements(r);
    }
    VEC_FOR (local, &r->body.mentioned)
        if (!(*local)->defined)
            LL_FAIL(r, (*local)->first_use, "'%%%s' is not defined", (*local)->name);
    ir_apply_replacements(source->function);
    ll_drop_poison(r);
}
