/* LLVM's types, and their layout in memory. */
#include "base/align.h"
#include "base/names.h"
#include "ir/parse/reader.h"
#include "ir/spelling.h"

#include <stdlib.h>

/* Small enough that no sum of sizes overflows. */
#define MAX_TYPE_SIZE (UINT64_C(1) << 40)

typedef struct {
    const LlToken *definition;
    const LlType *type;
    bool being_read;
} NamedType;

typedef VEC(const LlType *) Types;

static IrShape *new_shape(LlReader *r, IrShape shape)
{
    return arena_copy(r->module->arena, &shape, sizeof shape);
}

/* A calling convention treats an 8-byte vector as it does a double. */
static void lay_out_plain(LlReader *r, LlType *type)
{
    IrType ir = type->ir;
    type->align = 1;
    while (type->align < ir_size(ir))
        type->align *= 2;
    type->size = align_up(ir_size(ir), type->align);
    type->field_count = ir != IR_VOID;
    /* LLVM packs such lanes bit by bit. */
    bool bit_lanes = ir_is_vector(ir) && (type->odd_bits || ir_element(ir) == IR_I1);
    type->storable = ir != IR_VOID && !bit_lanes;
    IrType scalar = ir_is_vector(ir) && type->size == 8 ? IR_F64 : ir == IR_I1 ? IR_I8 : ir;
    if (!ir_is_vector(scalar) || (ir_size(ir) == type->size && type->size > 8))
        type->shape = new_shape(r, (IrShape){.kind = IR_SHAPE_SCALAR,
                                             .scalar = scalar,
                                             .size = type->size,
                                             .align = type->align});
    if (ir == IR_I128)
        type->align = r->i128_align;
}

static uint64_t distinct_members(const LlType *type)
{
    return type->kind == LL_ARRAY ? 1 : type->length;
}

static const IrShape *aggregate_shape(LlReader *r, const LlType *type)
{
    IrShape shape = {.kind = type->kind == LL_ARRAY   ? IR_SHAPE_ARRAY
                             : type->kind == LL_UNION ? IR_SHAPE_UNION
                                                      : IR_SHAPE_STRUCT,
                     .length = type->kind == LL_ARRAY ? type->length : 0,
                     .size = type->size,
                     .align = 1};
    for (uint64_t i = 0; i < distinct_members(type); i++) {
        const IrShape *member = type->members[i]->shape;
        if (!member || type->offsets[i] % member->align)
            return NULL;
        shape.align = member->align > shape.align ? member->align : shape.align;
        VEC_PUSH(r->module->arena, &shape.members, member);
    }
    return shape.size % shape.align ? NULL : new_shape(r, shape);
}

static void lay_out_aggregate(LlReader *r, LlType *type, Loc loc)
{
    uint64_t repeats = type->kind == LL_ARRAY ? type->length : 1;
    type->storable = true;
    type->offsets = ARENA_ARRAY(r->arena, uint64_t, distinct_members(type));
    type->align = 1;
    for (uint64_t i = 0; i < distinct_members(type); i++) {
        const LlType *member = type->members[i];
        unsigned align = type->kind == LL_PACKED ? 1 : member->align;
        type->offsets[i] = type->kind == LL_UNION ? 0 : align_up(type->size, align);
        IrBits end = type->offsets[i] + (IrBits)member->size * repeats;
        if (end > MAX_TYPE_SIZE || repeats > MAX_TYPE_SIZE)
            LL_FAIL(r, loc, "this type is too large");
        type->size = end > type->size ? (uint64_t)end : type->size;
        type->align = align > type->align ? align : type->align;
        type->depth = member->depth >= type->depth ? member->depth + 1 : type->depth;
        type->storable &= member->storable;
        type->field_count += member->field_count * repeats;
    }
    if (type->depth > LL_MAX_NESTING)
        LL_FAIL(r, loc, "this type is nested too deeply: the limit is %d", LL_MAX_NESTING);
    if (type->field_count > LL_MAX_FIELDS)
        type->field_count = LL_MAX_FIELDS + 1;
    type->size = align_up(type->size, type->align);
    type->shape = aggregate_shape(r, type);
}

static const LlType *plain_type(LlReader *r, IrType ir, unsigned odd_bits)
{
    uint32_t key[] = {ir, odd_bits};
    void **slot = map_slot(r->arena, &r->types, key, sizeof key);
    if (!*slot) {
        LlType type = {.ir = ir, .odd_bits = odd_bits};
        lay_out_plain(r, &type);
        *slot = arena_copy(r->arena, &type, sizeof type);
    }
    return *slot;
}

static const LlType *aggregate_type(LlReader *r, LlTypeKind kind, uint64_t length, Types members,
                                    Loc loc)
{
    VEC(uint64_t) key = {0};
    VEC_PUSH(r->arena, &key, kind);
    VEC_PUSH(r->arena, &key, length);
    VEC_FOR (member, &members)
        VEC_PUSH(r->arena, &key, (uintptr_t)*member);
    void **slot = map_slot(r->arena, &r->types, key.items, key.count * sizeof *key.items);
    if (!*slot) {
        LlType type = {.kind = kind, .length = length, .members = members.items};
        lay_out_aggregate(r, &type, loc);
        *slot = arena_copy(r->arena, &type, sizeof type);
    }
    return *slot;
}

const LlType *ll_plain_type(LlReader *r, IrType type)
{
    return plain_type(r, type, 0);
}

const LlType *ll_vector_type(LlReader *r, const LlType *type, unsigned lanes)
{
    return plain_type(r, ir_vector(type->ir, lanes), type->odd_bits);
}

const LlType *ll_lane_type(LlReader *r, const LlType *type)
{
    return ll_vector_type(r, type, 1);
}

static bool is_integer_type(const LlToken *token)
{
    return token->kind == LL_WORD && token->text[0] == 'i' && token->length > 1 &&
           strspn(token->text + 1, "0123456789") == token->length - 1;
}

/* NULL if the word names no type of the IR. */
static const LlType *find_scalar(LlReader *r, const LlToken *token)
{
    unsigned long bits = is_integer_type(token) ? strtoul(token->text + 1, NULL, 10) : 0;
    if (bits > 0 && bits <= ir_bits(IR_I128)) {
        IrType type = ir_int_type((unsigned)bits);
        return plain_type(r, type, ir_bits(type) == bits ? 0 : (unsigned)bits);
    }
    for (IrType type = IR_VOID; type <= IR_LONG_DOUBLE; type++)
        if (ll_is(token, ir_type_spelling(r->arena, type)))
            return ll_plain_type(r, type);
    return NULL;
}

/* struct: "{" (type ("," type)*)? "}" */
static const LlType *read_struct(LlReader *r, LlTypeKind kind)
{
    Loc loc = r->token->loc;
    ll_expect(r, "{");
    Types members = {0};
    while (ll_list_continues(r, members.count, "}"))
        VEC_PUSH(r->arena, &members, ll_read_type(r));
    return aggregate_type(r, kind, members.count, members, loc);
}

/* After "[": count "x" type "]" */
static const LlType *read_array(LlReader *r)
{
    Loc loc = r->token->loc;
    uint64_t length = ll_read_count(r);
    ll_expect(r, "x");
    Types element = {0};
    VEC_PUSH(r->arena, &element, ll_read_type(r));
    ll_expect(r, "]");
    return aggregate_type(r, LL_ARRAY, length, element, loc);
}

/* After "<": count "x" type */
static const LlType *read_vector(LlReader *r)
{
    const LlToken *first = r->token;
    if (ll_is(first, "vscale"))
        ll_refuse(r, first);
    uint64_t lanes = ll_read_count(r);
    if (lanes == 0 || lanes > LL_MAX_LANES)
        LL_FAIL(r, first->loc, "a vector must have from 1 to %d lanes", LL_MAX_LANES);
    ll_expect(r, "x");
    const LlType *lane = ll_read_type(r);
    if (lane->ir == IR_VOID || ir_is_vector(lane->ir) || lane->ir == IR_I128)
        LL_FAIL(r, first->loc, "a vector of %s is not supported", ll_type_name(r, lane));
    return ll_vector_type(r, lane, (unsigned)lanes);
}

void ll_declare_type(LlReader *r, const LlToken *name, const LlToken *definition)
{
    void **slot = map_slot(r->arena, &r->named_types, name->text, name->length);
    if (*slot)
        LL_FAIL(r, name->loc, "'%%%s' is defined twice", name->text);
    *slot = arena_copy(r->arena, &(NamedType){.definition = definition}, sizeof(NamedType));
}

/* A definition is read when it is first used, so one that is never used may hold anything. */
static const LlType *read_named(LlReader *r)
{
    const LlToken *name = r->token;
    NamedType *named = map_get(&r->named_types, name->text, name->length);
    if (!named)
        ll_fail_expected(r, "a type");
    if (named->being_read)
        LL_FAIL(r, name->loc, "'%%%s' contains itself", name->text);
    if (!named->type) {
        bool is_union = name_starts_with(name->text, IR_UNION_PREFIX);
        named->being_read = true;
        r->token = named->definition;
        named->type = is_union ? read_struct(r, LL_UNION) : ll_read_type(r);
        named->being_read = false;
    }
    r->token = name + 1;
    return named->type;
}

static const LlType *read_bare_type(LlReader *r)
{
    if (r->token->kind == LL_LOCAL)
        return read_named(r);
    if (ll_is(r->token, "{"))
        return read_struct(r, LL_STRUCT);
    if (ll_accept(r, "["))
        return read_array(r);
    if (ll_accept(r, "<")) {
        const LlType *type = ll_is(r->token, "{") ? read_struct(r, LL_PACKED) : read_vector(r);
        ll_expect(r, ">");
        return type;
    }
    const LlType *type = find_scalar(r, r->token);
    if (!type && r->token->kind == LL_WORD && r->token->length > 1)
        ll_refuse(r, r->token);
    if (!type)
        ll_fail_expected(r, "a type");
    r->token++;
    return type;
}

const LlType *ll_read_type(LlReader *r)
{
    ll_descend(r);
    const LlType *type = read_bare_type(r);
    r->depth--;
    if (ll_is(r->token, "*"))
        LL_FAIL(r, r->token->loc,
                "typed pointers are not supported: write 'ptr' (clang 14 does so with "
                "-mllvm -opaque-pointers)");
    if (ll_is(r->token, "addrspace"))
        ll_refuse(r, r->token);
    return type;
}

void ll_expect_type(LlReader *r, const LlType *type)
{
    const LlToken *first = r->token;
    if (ll_read_type(r) != type) {
        r->token = first;
        ll_fail_expected(r, ll_type_name(r, type));
    }
}

LlField ll_member(const LlType *type, uint64_t index)
{
    if (type->kind == LL_ARRAY)
        return (LlField){type->members[0], index * type->members[0]->size};
    return (LlField){type->members[index], type->offsets[index]};
}

static LlField *list_fields(const LlType *type, uint64_t offset, LlField *out)
{
    if (type->kind == LL_PLAIN && type->field_count)
        *out++ = (LlField){type, offset};
    for (uint64_t i = 0; i < type->length && type->field_count; i++) {
        LlField member = ll_member(type, i);
        out = list_fields(member.type, offset + member.offset, out);
    }
    return out;
}

const LlField *ll_fields(LlReader *r, const LlType *type)
{
    if (type->field_count > LL_MAX_FIELDS)
        LL_FAIL(r, r->b.loc,
                "a struct or array that is used as a value may hold %d scalars at most",
                LL_MAX_FIELDS);
    LlField *fields = ARENA_ARRAY(r->arena, LlField, type->field_count);
    list_fields(type, 0, fields);
    return fields;
}

void ll_check_storable(LlReader *r, const LlType *type, Loc loc)
{
    if (!type->storable)
        LL_FAIL(r, loc, "%s cannot be kept in memory", ll_type_name(r, type));
}

const char *ll_type_name(LlReader *r, const LlType *type)
{
    if (type->kind != LL_PLAIN)
        return type->kind == LL_ARRAY ? "an array" : "a struct";
    if (!type->odd_bits)
        return ir_type_spelling(r->arena, type->ir);
    if (ir_is_vector(type->ir))
        return arena_format(r->arena, "<%u x i%u>", ir_lanes(type->ir), type->odd_bits);
    return arena_format(r->arena, "i%u", type->odd_bits);
}
