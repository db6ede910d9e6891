/* Where the members of a struct or union go, by gcc's rules for the System V and AArch64 ABIs. */
#include "cfront/tree/type.h"

#include "base/align.h"

#include <string.h>

#ifdef __aarch64__
static const bool UNNAMED_FIELDS_ALIGN = true;
#else
static const bool UNNAMED_FIELDS_ALIGN = false;
#endif

static unsigned larger(unsigned x, unsigned y)
{
    return x > y ? x : y;
}

static unsigned within_packing(const Tag *tag, unsigned align)
{
    return tag->packing && tag->packing < align ? tag->packing : align;
}

static uint64_t bytes_for(uint64_t bits)
{
    return (bits + 7) / 8;
}

static void inherit_traits(Tag *tag, const Member *member)
{
    const CType *type = member->type;
    tag->depth = larger(tag->depth, type_depth(type) + 1);
    for (; type->kind == TYPE_ARRAY; type = type->base)
        tag->unnatural |= type->align || type->length == 0;
    tag->unnatural |= member->asked_align || member->packed || type->align;
    tag->unnatural |= within_packing(tag, type_align(type)) < type_align(type);
    tag->has_const_member |= type->qualifiers & QUALIFIER_CONST;
    tag->has_bit_field |= member->is_bit_field;
    tag->has_float |= type_is_float(type);
    if (type_is_record(type)) {
        tag->unnatural |= type->tag->unnatural;
        tag->has_const_member |= type->tag->has_const_member;
        tag->has_float |= type->tag->has_float;
    }
}

/* Makes the names in `member`, which is `top` or lies within it, lead to `top`. */
static void index_names(Arena *arena, Tag *tag, Member *top, const Member *member)
{
    if (!member->name) {
        if (!member->is_bit_field)
            VEC_FOR (inner, &member->type->tag->members)
                index_names(arena, tag, top, inner);
        return;
    }
    void **slot = map_slot(arena, &tag->member_by_name, member->name, strlen(member->name));
    if (*slot)
        diag_fail(arena->diag, member->loc, "duplicate member '%s'", member->name);
    *slot = top;
}

/* These two place a member at or after bit `at`, and return the bit after it. */
static uint64_t place_whole(Tag *tag, Member *member, uint64_t at)
{
    unsigned align = tag->packed || member->packed ? 1 : type_align(member->type);
    align = within_packing(tag, larger(align, member->asked_align));
    tag->align = larger(tag->align, align);
    member->offset = align_up(bytes_for(at), align);
    return 8 * (member->offset + type_size(member->type));
}

static uint64_t place_bits(Tag *tag, Member *member, uint64_t at)
{
    unsigned align = type_align(member->type);
    unsigned asked = member->width ? within_packing(tag, member->asked_align) : member->asked_align;
    uint64_t unit = 8 * (uint64_t)align;
    bool is_packed = tag->packed || member->packed;
    /* One that is as wide as an integer, and aligned like it, is placed as that integer. This shows
     * only if its type has an alignment of its own. */
    unsigned width = member->width;
    bool is_whole =
        width >= 8 && !(width & (width - 1)) && at % width == 0 && (width == 8 || !is_packed);
    if (is_whole)
        asked = larger(asked, within_packing(tag, width / 8));
    if (asked)
        at = align_up(at, 8 * (uint64_t)asked);
    /* It may lie in no more units of its type's alignment than a whole object of the type does. */
    bool straddles = (at % unit + width + unit - 1) / unit > type_size(member->type) / align;
    if (width == 0 || (straddles && !is_whole && !is_packed && !tag->packing))
        at = align_up(at, unit);
    if (width)
        align = is_packed && !tag->packing ? 1 : within_packing(tag, align);
    if (member->name || UNNAMED_FIELDS_ALIGN)
        tag->align = larger(tag->align, larger(align, asked));
    member->offset = at / 8;
    member->shift = at % 8;
    member->span = (unsigned)bytes_for(member->shift + width);
    return at + width;
}

static bool continues_run(const Tag *tag, const Member *member)
{
    return member < tag->members.items + tag->members.count && member->is_bit_field &&
           member->width;
}

/* Neighbouring bit-fields are one place in memory, with the padding after them. Each is reached
 * through an aligned object of its type if that lies within the place, or else of its own bytes. */
static void widen_spans(Tag *tag)
{
    Member *end = tag->members.items + tag->members.count;
    for (Member *first = tag->members.items, *after; first < end; first = after) {
        for (after = first; continues_run(tag, after);)
            after++;
        bool is_last = after == end || tag->type->kind == TYPE_UNION;
        uint64_t from = first->offset, to = is_last ? tag->size : after->offset;
        for (Member *member = first; member < after; member++) {
            uint64_t size = type_size(member->type), start = member->offset / size * size;
            if (start < from || start + size > to || member->offset + member->span > start + size)
                continue;
            member->shift += 8 * (unsigned)(member->offset - start);
            member->offset = start;
            member->span = (unsigned)size;
        }
        after += after == first;
    }
}

/* The calling conventions give floats and padding registers by rules that a shape cannot state. */
static bool has_odd_padding(const Tag *tag, uint64_t used)
{
    if (tag->size == 16 && used <= 8)
        return true;
    VEC_FOR (member, &tag->members)
        if (member->is_bit_field && !member->name && tag->has_float && tag->size <= 64)
            return true;
    if (tag->has_bit_field && tag->has_float && tag->size == 16 && tag->align == 16)
        return true;
    return tag->size == 0 || (tag->has_bit_field && tag->has_float && tag->align < sizeof(float));
}

void type_lay_out(Arena *arena, Tag *tag, Loc loc)
{
    tag->align = larger(tag->asked_align, 1);
    tag->unnatural = tag->asked_align || tag->packed;
    uint64_t end = 0;
    VEC_FOR (member, &tag->members) {
        uint64_t at = tag->type->kind == TYPE_UNION ? 0 : end;
        at = member->is_bit_field ? place_bits(tag, member, at) : place_whole(tag, member, at);
        if (at > 8 * SIZE_LIMIT)
            diag_fail(arena->diag, loc, "the %s is too large", tag->keyword);
        end = at > end ? at : end;
        inherit_traits(tag, member);
        index_names(arena, tag, member, member);
    }
    tag->size = align_up(bytes_for(end), tag->align);
    if (tag->has_bit_field)
        widen_spans(tag);
    tag->unnatural |= has_odd_padding(tag, bytes_for(end));
    tag->complete = true;
}

const Member *type_find_member(const Tag *tag, const char *name)
{
    return map_get(&tag->member_by_name, name, strlen(name));
}
