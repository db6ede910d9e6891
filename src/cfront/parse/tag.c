/* Struct, union and enum specifiers. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

#include <string.h>

static Tag *new_tag(Parser *p, const char *keyword, const char *name)
{
    Tag *tag = ARENA_NEW(p->arena, Tag);
    TypeKind kind = *keyword == 's' ? TYPE_STRUCT : *keyword == 'u' ? TYPE_UNION : TYPE_UINT;
    tag->keyword = keyword;
    tag->name = name;
    tag->align = 1;
    tag->in_system_header = p->token->in_system_header;
    tag->type = type_copy(p->arena, &(CType){.kind = kind, .tag = tag});
    if (name)
        scope_bind(p, &p->tags, name, tag);
    return tag;
}

/* A body or a lone `struct name;` declares the tag in this scope; any other use looks outwards. */
static Tag *find_tag(Parser *p, const char *keyword, const Token *name)
{
    bool declares = cursor_at(p, "{") || cursor_at(p, ";");
    Tag *tag =
        declares ? scope_find_here(p, &p->tags, name->text) : scope_find(&p->tags, name->text);
    /* As with other names, the C library's tags give way to the program's. */
    if (!tag ||
        (cursor_at(p, "{") && tag->opened && tag->in_system_header && !name->in_system_header))
        return new_tag(p, keyword, name->text);
    if (strcmp(tag->keyword, keyword) != 0)
        FAIL_AT(p, name->loc, "'%s' was declared with '%s'", name->text, tag->keyword);
    if (cursor_at(p, "{") && tag->opened)
        FAIL_AT(p, name->loc, "redefinition of '%s %s'", keyword, name->text);
    return tag;
}

static void add_member(Parser *p, Tag *tag, const Declarator *declarator)
{
    const CType *type = declarator->type;
    if (tag->members.count && !type_is_complete(VEC_LAST(&tag->members).type))
        FAIL_AT(p, VEC_LAST(&tag->members).loc, "a flexible array must be the last member");
    if (type_is_variable(type))
        REFUSE_AT(p, declarator->loc, "variable-length arrays are not supported as members");
    if (declarator->attributes.refusal)
        fault_raise(p, declarator->attributes.refusal);
    if (type->kind != TYPE_ARRAY && !check_complete(site_at(p, declarator->loc), type))
        FAIL_AT(p, declarator->loc, "a member cannot have the type '%s', which has no size",
                spell_type(p->arena, type));
    VEC_PUSH(p->arena, &tag->members,
             (Member){.name = declarator->name,
                      .type = type,
                      .loc = declarator->loc,
                      .asked_align = declarator->attributes.align,
                      .packed = declarator->attributes.packed});
}

/* width: constant attributes, after the colon */
static void parse_bit_field(Parser *p, Tag *tag, Declarator declarator)
{
    Loc loc = p->token->loc;
    IrSigned width = expr_integer_value(parse_constant(p, "the width of a bit-field"));
    parse_attributes(p, &declarator.attributes);
    const CType *type = declarator.type =
        opaque_apply(p, declarator.type, &declarator.attributes, loc);
    check_supported(site_at(p, loc), type);
    if (!type_is_integer(type))
        FAIL_AT(p, declarator.loc, "a bit-field cannot have the type '%s'",
                spell_type(p->arena, type));
    unsigned least = declarator.name != NULL;
    unsigned most = type->kind == TYPE_BOOL ? 1 : ir_bits(type_ir(type));
    if (width < least || width > most)
        FAIL_AT(p, loc, "the width of this bit-field must be from %u to %u", least, most);
    if (width > 120)
        REFUSE_AT(p, loc, "a bit-field of more than 120 bits is not supported");
    add_member(p, tag, &declarator);
    VEC_LAST(&tag->members).is_bit_field = true;
    VEC_LAST(&tag->members).width = (unsigned)width;
}

/* members: static-assert | [specifiers [member {"," member}]] ";"
 * member: declarator | [declarator] ":" width */
static void parse_members(Parser *p, void *argument)
{
    Tag *tag = argument;
    if (parse_static_assert(p) || cursor_accept(p, ";"))
        return;
    Loc loc = p->token->loc;
    Specifiers specifiers = parse_specifiers(p, false);
    const CType *type = specifiers.type;
    if (cursor_accept(p, ";")) {
        if (type_is_record(type) && !type->tag->name && !type->tag->spelling && !type->alias)
            add_member(
                p, tag,
                &(Declarator){.loc = loc, .type = type, .attributes = specifiers.attributes});
        return;
    }
    do {
        Declarator declarator = {
            .loc = p->token->loc, .type = type, .attributes = specifiers.attributes};
        if (!cursor_at(p, ":"))
            declarator = parse_declarator(p, &specifiers);
        if (cursor_accept(p, ":"))
            parse_bit_field(p, tag, declarator);
        else
            add_member(p, tag, &declarator);
    } while (cursor_accept(p, ","));
    if (!cursor_at(p, "}"))
        cursor_expect(p, ";");
}

/* The tag stays incomplete, so it can still be pointed to. */
static void refuse_tag(Parser *p, Tag *tag, const Fault *fault)
{
    if (!fault->is_refusal)
        fault_raise(p, fault);
    Loc loc = fault->error.loc;
    /* Structs that hold one another each add their name, but not without end. */
    enum { LONGEST_TRAIL = 400 };
    if (!tag->refusal && strlen(fault->error.text) > LONGEST_TRAIL)
        tag->refusal = fault->error.text;
    if (!tag->refusal)
        tag->refusal = arena_format(p->arena, "%s, in '%s' at %s:%u", fault->error.text,
                                    spell_type(p->arena, tag->type), loc.file->name, loc.line);
}

/* record-body: {members} "}" attributes */
static void parse_record_body(Parser *p, Tag *tag, Attributes attributes, Loc loc)
{
    while (!cursor_at(p, "}")) {
        const Fault *fault = recover_try(p, parse_members, tag);
        if (fault) {
            refuse_tag(p, tag, fault);
            recover_skip_statement(p, fault);
        }
    }
    tag->packing = cursor_next(p)->packing;
    if (cursor_at(p, "__attribute__"))
        parse_attributes(p, &attributes);
    if (attributes.refusal)
        refuse_tag(p, tag, attributes.refusal);
    if (tag->refusal)
        return;
    tag->asked_align = attributes.align;
    tag->packed = attributes.packed;
    type_lay_out(p->arena, tag, loc);
    if (tag->depth > NESTING_LIMIT)
        FAIL_AT(p, loc, "the type is nested too deeply: the limit is %d levels", NESTING_LIMIT);
}

/* The first of gcc's choices that holds the range; TYPE_VOID if none does. */
static TypeKind kind_for_range(IrSigned low, IrSigned high)
{
    if (low >= 0)
        return high <= UINT32_MAX ? TYPE_UINT : high <= UINT64_MAX ? TYPE_ULONG : TYPE_VOID;
    if (low >= INT32_MIN && high <= INT32_MAX)
        return TYPE_INT;
    return low >= INT64_MIN && high <= INT64_MAX ? TYPE_LONG : TYPE_VOID;
}

static TypeKind packed_kind_for_range(IrSigned low, IrSigned high)
{
    if (low >= 0 && high <= UINT16_MAX)
        return high <= UINT8_MAX ? TYPE_UCHAR : TYPE_USHORT;
    if (low >= INT16_MIN && high <= INT16_MAX)
        return low >= INT8_MIN && high <= INT8_MAX ? TYPE_SCHAR : TYPE_SHORT;
    return kind_for_range(low, high);
}

static void set_enumerator(Parser *p, Symbol *symbol, IrSigned value, const CType *wide_type)
{
    symbol->type = value >= INT32_MIN && value <= INT32_MAX ? type_basic(TYPE_INT) : wide_type;
    symbol->constant = expr_constant(site_at(p, symbol->loc), symbol->type, (IrBits)value);
}

/* enum-body: enumerator {"," enumerator} [","] "}" attributes
 * enumerator: name attributes ["=" constant] */
static void parse_enum_body(Parser *p, Tag *tag, Attributes attributes, Loc loc)
{
    IrSigned value = -1, low = 0, high = 0;
    const CType *wide_type = type_basic(TYPE_LONG);
    do {
        const Token *name = cursor_identifier(p);
        parse_attributes(p, &attributes);
        value++;
        if (cursor_accept(p, "=")) {
            const Expr *given = parse_constant(p, "an enumerator's value");
            value = expr_integer_value(given);
            wide_type = given->type;
        }
        low = value < low ? value : low;
        high = value > high ? value : high;
        Symbol *symbol = scope_new_symbol(p, SYMBOL_ENUMERATOR, name->text, NULL, name->loc);
        set_enumerator(p, symbol, value, wide_type);
        if (kind_for_range(low, high) == TYPE_VOID || expr_integer_value(symbol->constant) != value)
            FAIL_AT(p, name->loc, "the value of '%s' is out of range", name->text);
        scope_declare(p, symbol);
        VEC_PUSH(p->arena, &tag->enumerators, symbol);
    } while (cursor_accept(p, ",") && !cursor_at(p, "}"));
    cursor_expect(p, "}");
    if (cursor_at(p, "__attribute__"))
        parse_attributes(p, &attributes);
    if (attributes.refusal)
        fault_raise(p, attributes.refusal);
    if (attributes.align || attributes.mode)
        REFUSE_AT(p, loc, "an enum with an alignment or a mode is not supported");
    tag->packed = attributes.packed;
    TypeKind kind = tag->packed ? packed_kind_for_range(low, high) : kind_for_range(low, high);
    tag->type = type_copy(p->arena, &(CType){.kind = kind, .tag = tag});
    tag->complete = true;
    VEC_FOR (symbol, &tag->enumerators)
        set_enumerator(p, *symbol, expr_integer_value((*symbol)->constant), tag->type);
}

/* tag-specifier: ("struct" | "union" | "enum") attributes (name | [name] "{" body) */
const CType *parse_tag_specifier(Parser *p)
{
    const Token *keyword = cursor_next(p);
    bool is_enum = token_is(keyword, "enum");
    Attributes attributes = {0};
    parse_attributes(p, &attributes);
    Tag *tag = cursor_at(p, "{") ? new_tag(p, keyword->text, NULL)
                                 : find_tag(p, keyword->text, cursor_identifier(p));
    if (cursor_accept(p, "{")) {
        tag->opened = true;
        cursor_descend(p);
        (is_enum ? parse_enum_body : parse_record_body)(p, tag, attributes, keyword->loc);
        cursor_ascend(p);
    } else if (is_enum && !tag->complete) {
        const Fault *cause = map_get(&p->lost_globals, tag->name, strlen(tag->name));
        if (cause)
            fault_raise(p, cause);
        REFUSE_AT(p, keyword->loc, "'enum %s' is used before its definition", tag->name);
    } else if (attributes.packed || attributes.align) {
        REFUSE_AT(p, keyword->loc, "layout attributes are supported only where the %s is defined",
                  keyword->text);
    }
    return tag->type;
}
