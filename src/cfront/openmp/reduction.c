/* The variables and array sections of a `reduction` clause, and their private copies. */
#include "cfront/openmp/construct.h"

#include "cfront/tree/spell.h"

enum { MOST_ON_STACK = 1 << 16, HEAP_ALIGNMENT = 64 };

static Expr *parse_bound(Parser *p, const Code *c)
{
    Site at = site_at(p, p->token->loc);
    Expr *bound =
        code_keep(c, code_long_type(), check_integer(at, parse_expression(p), "a section's bound"));
    if (bound->kind == EXPR_CONSTANT && expr_integer_value(bound) < 0 && !cursor_at(p, ":"))
        SITE_FAIL(at, "a section's length cannot be negative");
    return bound;
}

static Expr *length_of(const Code *c, const CType *array)
{
    return array->variable_length ? expr_symbol(c->at, array->variable_length)
                                  : code_long(c, (int64_t)array->length);
}

static bool is_constant(const Expr *x, IrBits bits)
{
    return x->kind == EXPR_CONSTANT && x->bits == bits;
}

/* Refuses what constants show to be wrong. The rest is the program's promise. */
static void check_section(Site at, const Item *item, Expr *first, Expr *length)
{
    const CType *array = item->element;
    if (array->kind != TYPE_ARRAY || array->variable_length || !array->has_length ||
        first->kind != EXPR_CONSTANT || length->kind != EXPR_CONSTANT)
        return;
    if (first->bits + length->bits > array->length)
        SITE_FAIL(at, "the section goes outside the array");
    if (item->count->kind == EXPR_CONSTANT && !is_constant(item->count, 1) &&
        length->bits != array->length)
        SITE_FAIL(at, "the section's elements must be next to each other");
}

/* section: "[" (expression | [expression] ":" [expression]) "]" */
static void parse_section(Parser *p, const Code *c, Item *item)
{
    Site at = site_at(p, cursor_next(p)->loc);
    const CType *type = item->element;
    if ((type->kind != TYPE_ARRAY && (type->kind != TYPE_POINTER || item->is_section)) ||
        !type_is_complete(type->base))
        SITE_FAIL(at, "'%s' has no section of neighbouring elements", spell_type(p->arena, type));
    Expr *first = cursor_at(p, ":") ? code_long(c, 0) : parse_bound(p, c);
    Expr *length = code_long(c, 1);
    if (cursor_accept(p, ":")) {
        if (cursor_at(p, "]") && (type->kind != TYPE_ARRAY || !type_is_complete(type)))
            SITE_FAIL(at, "the section needs a length");
        length =
            cursor_at(p, "]") ? code_binary(c, length_of(c, type), "-", first) : parse_bound(p, c);
    }
    cursor_expect(p, "]");
    check_section(at, item, first, length);
    Expr *skipped = code_binary(c, first, "*", expr_size(at, type->base));
    item->offset = code_binary(c, item->offset, "+", skipped);
    item->count = code_binary(c, item->count, "*", length);
    item->element = type->base;
    item->is_section = true;
}

/* reduced: name {section} */
static Item *parse_reduced(Parser *p, Construct *construct)
{
    const Code *c = &construct->before;
    Loc loc = p->token->loc;
    Item *item = omp_add_item(construct, omp_parse_variable(p), loc, SHARING_REDUCTION);
    item->element = item->symbol->type;
    item->offset = code_long(c, 0);
    item->count = code_long(c, 1);
    while (cursor_at(p, "["))
        parse_section(p, c, item);
    for (; item->element->kind == TYPE_ARRAY; item->element = item->element->base) {
        item->count = code_binary(c, item->count, "*", length_of(c, item->element));
        item->is_section = true;
    }
    if (item->element->qualifiers & QUALIFIER_CONST)
        FAIL_AT(p, loc, "'%s' is const, so it cannot be reduced into", item->symbol->name);
    item->offset = code_keep(c, code_long_type(), item->offset);
    item->count = code_keep(c, code_long_type(), item->count);
    return item;
}

/* reduction: identifier ":" reduced {"," reduced} */
void omp_parse_reduction(Parser *p, Construct *construct)
{
    const Token *name = omp_parse_reducer_name(p);
    cursor_expect(p, ":");
    do {
        Item *item = parse_reduced(p, construct);
        item->reducer = omp_find_reducer(p, name, item->element, item->loc);
        construct->needs_copies |= !item->reducer.built_in;
    } while (cursor_accept(p, ","));
}

Expr *omp_reduction_size(const Code *c, const Item *item)
{
    return code_binary(c, item->count, "*", expr_size(c->at, item->element));
}

/* libgomp ends the program with a message if there is no memory, as it does for its own. */
static Expr *allocate(const Code *c, Item *item)
{
    unsigned align = type_align(item->element);
    Expr *size = omp_reduction_size(c, item);
    item->on_heap = size->kind != EXPR_CONSTANT || size->bits > MOST_ON_STACK;
    if (!item->on_heap) {
        uint64_t length = item->count->bits ? (uint64_t)item->count->bits : 1;
        return check_value(
            c->at, code_local(c, type_sized_array(c->at.arena, item->element, length, item->loc)));
    }
    Expr *alignment = code_long(c, align > HEAP_ALIGNMENT ? align : HEAP_ALIGNMENT);
    return code_keep(
        c, type_pointer(c->at.arena, item->element),
        CODE_CALL(c, code_bytes_type(c), "GOMP_alloc", alignment, size, code_long(c, 0)));
}

/* Only the section has a copy. The name leads to where the whole would start. */
void omp_place_reduction(const Code *c, const Item *item, Expr *place)
{
    code_set(c, item->from, place);
    Expr *back = code_binary(c, code_long(c, 0), "-", item->offset);
    code_set(c, expr_symbol(c->at, item->updated), code_offset(c, item->from, back, item->element));
}

static void make_indirect_copy(const Code *c, Item *item)
{
    const CType *type = item->symbol->type, *pointer = type_pointer(c->at.arena, item->element);
    bool is_pointer = item->is_section && type->kind == TYPE_POINTER;
    Expr *start = item->is_section ? item->original : expr_address(c->at, item->original);
    item->to = code_keep(c, pointer, code_offset(c, start, item->offset, item->element));
    item->memory = allocate(c, item);
    item->from = code_local(c, pointer);
    item->updated = code_symbol(c, is_pointer ? type : type_pointer(c->at.arena, type));
    omp_place_reduction(c, item, item->memory);
    Expr *whole = expr_symbol(c->at, item->updated);
    item->copy = is_pointer ? whole : check_unary(c->at, '*', whole);
}

void omp_make_reduction_copy(const Code *c, Item *item)
{
    if (item->is_section || item->reducer.cannot_move) {
        make_indirect_copy(c, item);
    } else {
        item->updated = code_symbol(c, item->element);
        item->copy = expr_symbol(c->at, item->updated);
        item->from = expr_address(c->at, item->copy);
        item->to = expr_address(c->at, item->original);
    }
    item->updated->in_reduction = omp_may_regroup(item->reducer);
}

void omp_free_reduction(const Code *c, const Item *item)
{
    if (item->on_heap)
        CODE_DO(c, "GOMP_free", code_as(c, item->memory, code_bytes_type(c)), code_long(c, 0));
}

static Expr *aligned_up(const Code *c, Expr *size, unsigned align)
{
    Expr *beyond = code_binary(c, size, "+", code_long(c, align - 1));
    return code_keep(c, code_long_type(),
                     code_binary(c, beyond, "&", code_long(c, -(int64_t)align)));
}

Expr *omp_lay_out_slot(const Code *c, const Construct *construct)
{
    Expr *size = code_long(c, 0);
    unsigned most_aligned = 1;
    VEC_FOR (it, &construct->items) {
        Item *item = *it;
        if (item->sharing != SHARING_REDUCTION || !omp_order_matters(item->reducer, item->element))
            continue;
        unsigned align = type_align(item->element);
        most_aligned = align > most_aligned ? align : most_aligned;
        item->slot_offset = size = aligned_up(c, size, align);
        item->keeps_errors = c->p->accurate && omp_is_sum(item->reducer);
        Expr *own =
            code_binary(c, omp_reduction_size(c, item), "<<", code_long(c, item->keeps_errors));
        size = code_keep(c, code_long_type(), code_binary(c, size, "+", own));
    }
    return aligned_up(c, size, most_aligned);
}

static void for_each_pair(const Code *c, const Item *item, Expr *first, Expr *second,
                          void (*apply)(const Code *c, Reducer reducer, Expr *x, Expr *y))
{
    Expr *index = code_long(c, 0);
    Code each = item->is_section ? code_count(c, item->count, &index) : *c;
    apply(&each, item->reducer, check_index(c->at, first, index),
          check_index(c->at, second, index));
}

void omp_start_reduction(const Code *c, const Item *item)
{
    for_each_pair(c, item, item->from, item->to, omp_initialize);
}

void omp_merge_reduction(const Code *c, const Item *item, Expr *out, Expr *in)
{
    for_each_pair(c, item, out, in, omp_combine);
}
