/* Initialisers, flattened to values at offsets. Within one pair of braces, a path of levels leads
 * from the braces' own object to the part that comes next. */
#include "cfront/parse/parser.h"

#include "cfront/tree/spell.h"

typedef struct {
    const CType *type;
    uint64_t offset;
} Part;

typedef struct {
    Part whole;     /* an array, struct or union */
    uint64_t index; /* of the element or member */
} Level;

typedef VEC(Level) Path;

typedef struct {
    Parser *p;
    const Symbol *object;
    Initializer *out;
    Loc loc;           /* of the element being read */
    uint64_t end;      /* of all that has been set */
    Map union_choices; /* from a union's place and tag to the member last set */
} Filler;

static uint64_t parse_braces(Filler *f, Part part);

static bool is_aggregate(const CType *type)
{
    return type->kind == TYPE_ARRAY || (type_is_record(type) && !type_is_complex(type));
}

static void add_item(Filler *f, Part part, Expr *value)
{
    const Member *field = part.type->field;
    InitItem item = {part.offset, field ? field->span : type_size(part.type), value, field};
    f->out->overlaps |= item.offset < f->end;
    if (item.offset + item.size > f->end)
        f->end = item.offset + item.size;
    VEC_PUSH(f->p->arena, &f->out->items, item);
}

/* What was set in a part is forgotten when the part is initialised as a whole. */
static void forget(Filler *f, Part part)
{
    if (part.offset < f->end)
        add_item(f, part,
                 part.type->field ? expr_constant(site_at(f->p, f->loc), part.type, 0) : NULL);
}

static bool is_used_up(const Level *level)
{
    const CType *type = level->whole.type;
    if (type->kind == TYPE_ARRAY)
        return type->has_length && level->index >= type->length;
    return level->index >= type->tag->members.count;
}

/* An unnamed bit-field takes no initialiser. */
static void skip_padding(Level *level)
{
    const CType *type = level->whole.type;
    for (; type->kind != TYPE_ARRAY && !is_used_up(level); level->index++) {
        const Member *member = &type->tag->members.items[level->index];
        if (member->name || !member->is_bit_field)
            return;
    }
}

static Level first_of(Part whole)
{
    Level level = {whole, 0};
    skip_padding(&level);
    return level;
}

static void advance(Level *level)
{
    const CType *type = level->whole.type;
    level->index = type->kind == TYPE_UNION ? type->tag->members.count : level->index + 1;
    skip_padding(level);
}

static void choose_member(Filler *f, Part whole, const Member *member)
{
    uint64_t key[] = {whole.offset, (uintptr_t)whole.type->tag};
    void **choice = map_slot(f->p->arena, &f->union_choices, key, sizeof key);
    if (*choice && *choice != member)
        forget(f, whole);
    *choice = (void *)member;
}

static Part current_part(Filler *f, const Path *path)
{
    const Level *level = &VEC_LAST(path);
    const CType *type = level->whole.type;
    check_supported(site_at(f->p, f->loc), type);
    if (is_used_up(level))
        FAIL_AT(f->p, f->loc, "too many initialisers for '%s'", spell_type(f->p->arena, type));
    if (type->kind == TYPE_ARRAY)
        return (Part){type->base, level->whole.offset + level->index * type_size(type->base)};
    const Member *member = &type->tag->members.items[level->index];
    if (!type_is_complete(member->type) &&
        (f->object->kind != SYMBOL_GLOBAL || type != f->object->type))
        FAIL_AT(f->p, f->loc, "only a static struct's own flexible array can be initialised");
    if (type->kind == TYPE_UNION)
        choose_member(f, level->whole, member);
    return (Part){type_of_member(f->p->arena, member), level->whole.offset + member->offset};
}

static void descend(Filler *f, Path *path)
{
    VEC_PUSH(f->p->arena, path, first_of(current_part(f, path)));
}

/* Strings */

static bool at_string_for(const Parser *p, const CType *type)
{
    if (type->kind != TYPE_ARRAY || !type_is_integer(type->base) || p->token->kind != TOKEN_STRING)
        return false;
    const Token *after = p->token;
    while (after->kind == TOKEN_STRING)
        after++;
    return token_is(after, ",") || token_is(after, "}") || token_is(after, ";");
}

/* Returns the length that the string gives to an array without one. */
static uint64_t parse_string_for(Filler *f, Part part)
{
    Site at = site_at(f->p, f->p->token->loc);
    StringLiteral string = parse_string(f->p);
    const CType *element = type_basic(part.type->base->kind);
    if (type_size(string.element) != type_size(element) || element->kind == TYPE_BOOL)
        SITE_FAIL(at, "this string cannot initialise '%s'", spell_type(at.arena, part.type));
    if (part.type->has_length && string.units.count > part.type->length)
        SITE_FAIL(at, "the string is too long for '%s'", spell_type(at.arena, part.type));
    forget(f, part);
    for (uint32_t i = 0; i < string.units.count; i++)
        add_item(f, (Part){element, part.offset + i * type_size(element)},
                 expr_constant(at, element, string.units.items[i]));
    if (!part.type->has_length)
        add_item(f, (Part){element, part.offset + string.units.count * type_size(element)},
                 expr_constant(at, element, 0));
    return (uint64_t)string.units.count + 1;
}

/* Values */

/* The initialiser of a compound literal or const object that `value` is the whole of, or NULL. */
static const Initializer *constant_source(const Expr *value)
{
    if (value->kind != EXPR_OBJECT || value->operands[0]->kind != EXPR_ADDRESS)
        return NULL;
    const Symbol *symbol = value->operands[0]->symbol;
    bool is_fixed = !symbol->name || symbol->type->qualifiers == QUALIFIER_CONST;
    bool is_whole = value->operands[0]->offset == 0 && symbol->type->tag == value->type->tag;
    return is_fixed && is_whole ? symbol->initializer : NULL;
}

static void set_value(Filler *f, Part part, Expr *value, Loc loc)
{
    value = check_conversion(site_at(f->p, loc), value, part.type, "an initialiser");
    if (value->kind == EXPR_COMPLEX && expr_is_static(value->operands[0]) &&
        expr_is_static(value->operands[1])) {
        const CType *real = type_real(value->type);
        add_item(f, (Part){real, part.offset}, value->operands[0]);
        add_item(f, (Part){real, part.offset + type_size(real)}, value->operands[1]);
        return;
    }
    bool needs_items = f->p->in_static_object && type_is_record(part.type);
    const Initializer *source = needs_items ? constant_source(value) : NULL;
    if (!source) {
        add_item(f, part, value);
        return;
    }
    add_item(f, part, NULL);
    f->out->overlaps = true;
    VEC_FOR (item, &source->items)
        if (item->offset < type_size(part.type))
            VEC_PUSH(f->p->arena, &f->out->items,
                     (InitItem){part.offset + item->offset, item->size, item->value, item->field});
}

/* Where braces are left out, a value goes to the first part within that can take it. */
static void parse_element(Filler *f, Path *path)
{
    Parser *p = f->p;
    Loc loc = p->token->loc;
    if (cursor_at(p, "{")) {
        parse_braces(f, current_part(f, path));
        return;
    }
    Expr *value = p->token->kind == TOKEN_STRING ? NULL : parse_assignment(p);
    for (;; descend(f, path)) {
        Part part = current_part(f, path);
        if (!value && at_string_for(p, part.type)) {
            parse_string_for(f, part);
            return;
        }
        if (!is_aggregate(part.type) ||
            (value && type_is_record(part.type) && part.type->tag == value->type->tag)) {
            set_value(f, part, value ? value : parse_assignment(p), loc);
            return;
        }
    }
}

/* Designators */

/* In a designator. The path leads to its last element, which has `more` before it. */
typedef struct {
    uint64_t more, stride;
} Range;

typedef VEC(Range) Ranges;

static IrSigned parse_index(Parser *p, const CType *type, Loc loc)
{
    IrSigned index = expr_integer_value(parse_constant(p, "a designator"));
    if (index < 0 ||
        index >= (type->has_length ? type->length : SIZE_LIMIT / (type_size(type->base) | 1)))
        FAIL_AT(p, loc, "the index is outside '%s'", spell_type(p->arena, type));
    return index;
}

/* Gives the items from `first` on to the other elements of the range too. */
static void repeat_items(Filler *f, uint32_t first, Range range)
{
    enum { MOST_ITEMS = 1 << 22 };
    uint32_t end = f->out->items.count;
    if (end + (IrBits)range.more * (end - first) > MOST_ITEMS)
        FAIL_AT(f->p, f->loc, "the range is too long: the limit is %d values", MOST_ITEMS);
    f->out->overlaps = true;
    for (InitItem *item = f->out->items.items + first; item < f->out->items.items + end; item++)
        if (item->value)
            item->value = expr_share(site_at(f->p, f->loc), item->value);
    for (uint64_t step = 1; step <= range.more; step++)
        for (uint32_t i = first; i < end; i++) {
            InitItem item = f->out->items.items[i];
            item.offset -= step * range.stride;
            VEC_PUSH(f->p->arena, &f->out->items, item);
        }
}

static void designate_index(Filler *f, Level *level, Ranges *ranges)
{
    Parser *p = f->p;
    Loc loc = cursor_next(p)->loc;
    const CType *type = level->whole.type;
    if (type->kind != TYPE_ARRAY)
        FAIL_AT(p, loc, "'%s' is not an array", spell_type(p->arena, type));
    IrSigned index = parse_index(p, type, loc);
    if (cursor_accept(p, "...")) {
        IrSigned last = parse_index(p, type, loc);
        if (last < index)
            FAIL_AT(p, loc, "this range is empty");
        VEC_PUSH(p->arena, ranges, (Range){(uint64_t)(last - index), type_size(type->base)});
        index = last;
    }
    cursor_expect(p, "]");
    level->index = (uint64_t)index;
}

static void designate_member(Filler *f, Path *path)
{
    cursor_accept(f->p, ".");
    const Token *name = cursor_identifier(f->p);
    for (;; descend(f, path)) {
        const CType *type = VEC_LAST(path).whole.type;
        const Member *member =
            type_is_record(type) ? type_find_member(type->tag, name->text) : NULL;
        if (!member)
            FAIL_AT(f->p, name->loc, "'%s' has no member '%s'", spell_type(f->p->arena, type),
                    name->text);
        VEC_LAST(path).index = (uint64_t)(member - type->tag->members.items);
        if (member->name)
            return;
    }
}

static bool at_designator(const Parser *p)
{
    return cursor_at(p, "[") || cursor_at(p, ".");
}

/* designation: ("[" constant ["..." constant] "]" | "." name)+ "=" | name ":" */
static void parse_designation(Filler *f, Path *path, Ranges *ranges)
{
    bool is_old = !at_designator(f->p);
    for (path->count = 1;; descend(f, path)) {
        if (cursor_at(f->p, "["))
            designate_index(f, &VEC_LAST(path), ranges);
        else
            designate_member(f, path);
        if (!at_designator(f->p))
            break;
    }
    cursor_expect(f->p, is_old ? ":" : "=");
}

/* list: [[designation] element {"," [designation] element}]. Returns how many elements it spans. */
static uint64_t parse_list(Filler *f, Part whole)
{
    Path path = {0};
    VEC_PUSH(f->p->arena, &path, first_of(whole));
    uint64_t length = 0;
    while (!cursor_at(f->p, "}")) {
        f->loc = f->p->token->loc;
        Ranges ranges = {0};
        if (at_designator(f->p) ||
            (f->p->token->kind == TOKEN_NAME && token_is(f->p->token + 1, ":")))
            parse_designation(f, &path, &ranges);
        uint32_t first = f->out->items.count;
        /* So that each element of a range forgets what it held. */
        if (ranges.count && f->end)
            f->end = SIZE_LIMIT;
        parse_element(f, &path);
        while (ranges.count && f->out->items.count > first)
            repeat_items(f, first, VEC_POP(&ranges));
        if (path.items[0].index >= length)
            length = path.items[0].index + 1;
        advance(&VEC_LAST(&path));
        while (path.count > 1 && is_used_up(&VEC_LAST(&path))) {
            path.count--;
            advance(&VEC_LAST(&path));
        }
        if (!cursor_at(f->p, "}"))
            cursor_expect(f->p, ",");
    }
    return length;
}

/* initializer: braces | string | assignment. Returns the length for an array without one. */
static uint64_t parse_whole(Filler *f, Part part)
{
    Parser *p = f->p;
    Loc loc = p->token->loc;
    if (cursor_at(p, "{"))
        return parse_braces(f, part);
    if (at_string_for(p, part.type))
        return parse_string_for(f, part);
    if (part.type->kind == TYPE_ARRAY)
        FAIL_AT(p, loc, "an array's initialiser must be in braces");
    set_value(f, part, parse_assignment(p), loc);
    return 0;
}

/* braces: "{" (list | [initializer [","]]) "}" */
static uint64_t parse_braces(Filler *f, Part part)
{
    Parser *p = f->p;
    uint64_t length = 0;
    cursor_expect(p, "{");
    cursor_descend(p);
    forget(f, part);
    /* Even empty braces make an element of a flexible array exist. */
    if (part.offset >= f->end && part.offset + type_size(part.type) > type_size(f->object->type) &&
        type_is_record(f->object->type))
        add_item(f, part, NULL);
    if (is_aggregate(part.type) && !at_string_for(p, part.type)) {
        length = parse_list(f, part);
    } else if (!cursor_at(p, "}")) {
        length = parse_whole(f, part);
        cursor_accept(p, ",");
    }
    cursor_ascend(p);
    cursor_expect(p, "}");
    return length;
}

void parse_initializer(Parser *p, Symbol *object)
{
    Filler filler = {.p = p, .object = object, .out = ARENA_NEW(p->arena, Initializer)};
    uint64_t length = parse_whole(&filler, (Part){object->type, 0});
    object->initializer = filler.out;
    if (!type_is_complete(object->type))
        object->type = type_sized_array(p->arena, object->type->base, length, object->loc);
}
