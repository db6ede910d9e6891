#include "reduce/descriptor.h"

#include "analysis/range.h"

/* The kinds that are matched link by link. */
static const Descriptor *const chains[] = {&saturating_descriptor, &wide_descriptor,
                                           &end_around_descriptor};

Reduction reduction_new(Arena *arena, IrValue *result, IrValue *start)
{
    Details *details = ARENA_NEW(arena, Details);
    *details = (Details){.type = result->type, .bits = ir_bits(result->type)};
    return (Reduction){.type = result->type, .start = start, .result = result, .details = details};
}

Field *reduction_add_field(Arena *arena, Reduction *r, IrOp op, IrType type, LeafMap *map)
{
    Field *field = &r->fields[r->field_count++];
    *field = (Field){.kind = kind_of(op), .type = type, .owner = r};
    VEC_FOR (leaf, &r->leaves) {
        VEC_PUSH(arena, &field->leaves, *leaf);
        VEC_LAST(&field->leaves).map = map;
    }
    return field;
}

void reduction_describe(Arena *arena, Reduction *r, unsigned *field_count)
{
    const Details *own = r->details;
    r->name = own->descriptor && own->descriptor->name ? own->descriptor->name
              : own->kind                              ? own->kind->name
                                                       : NULL;
    if (own->descriptor)
        own->descriptor->describe(arena, r);
    for (Field *field = r->fields; field < r->fields + r->field_count; field++) {
        field->index = (*field_count)++;
        VEC_FOR (leaf, &field->leaves)
            leaf->field = (uint8_t)field->index;
    }
}

typedef struct {
    const Descriptor *descriptor;
    const Recurrences *loop; /* NULL in a tree */
    const Reduction *r;
} Chain;

static bool is_link(const Chain *chain, IrValue *value, unsigned side, Link *link)
{
    *link = (Link){.greatest = (IrSigned)UINT64_MAX};
    return value->block == chain->r->result->block && value->type == chain->r->result->type &&
           chain->descriptor->link(value, side, link) &&
           !(chain->loop && recurrence_sources(chain->loop, link->leaf));
}

/* Of two ways to read a link, the one that leads to another link. */
static bool find_link(const Chain *chain, IrValue *value, Link *link)
{
    Link other, inner;
    bool has_first = is_link(chain, value, 0, link);
    if (!is_link(chain, value, 1, &other))
        return has_first;
    if (!has_first || is_link(chain, other.previous, 0, &inner) ||
        is_link(chain, other.previous, 1, &inner))
        *link = other;
    return true;
}

/* From a start within bounds, a link's result is at most the limit, if there is one. */
static bool may_follow(const Link *link, const IrValue *previous, bool is_start)
{
    if (ir_bits(previous->type) > 64)
        return true;
    IrSigned greatest = is_start || !link->limit
                            ? range_as(range_of(previous), previous->type, false).hi
                            : (IrSigned)link->limit->bits;
    return greatest <= link->greatest;
}

/* `if (guard) s = link(s, x)` */
static IrValue *unguarded(const Chain *chain, IrValue *value, Guard *guard)
{
    const IrValue *phi = chain->r->phi;
    if (!phi || value->op != IR_SELECT || recurrence_sources(chain->loop, value->operands[0]) ||
        (value->operands[1] != phi && value->operands[2] != phi))
        return value;
    *guard = (Guard){value->operands[0], value->operands[2] == phi};
    return value->operands[2 - guard->when];
}

static bool match_chain(Arena *arena, const Chain *chain, Reduction *r)
{
    Guard guard = {0};
    VEC(Link) links = {0};
    IrValues inner = {0};
    IrValue *value = unguarded(chain, r->result, &guard);
    for (Link link; (!r->phi || value != r->phi) && find_link(chain, value, &link);
         value = link.previous) {
        const Link *outer = links.count ? &VEC_LAST(&links) : &link;
        if (link.limit != outer->limit || link.is_signed != outer->is_signed ||
            (link.guard.condition && (!r->phi || links.count || guard.condition)) ||
            (links.count && (outer->guard.condition || !may_follow(outer, value, false))))
            break;
        VEC_PUSH(arena, &links, link);
        VEC_PUSH(arena, &inner, value);
    }
    /* A tree begins where its ranges show the value to be within bounds. A link keeps it so, but
     * need not bring it there. */
    while (!r->phi && links.count && !may_follow(&VEC_LAST(&links), value, true)) {
        links.count--;
        value = VEC_POP(&inner);
    }
    if (!links.count || (r->phi && value != r->phi))
        return false;
    Link first = VEC_LAST(&links);
    IrValue *start = r->phi ? r->start : value;
    /* An iteration that is left out does not bring the start within the limit either. */
    if (guard.condition && first.limit && first.greatest > (IrSigned)first.limit->bits)
        first.greatest = (IrSigned)first.limit->bits;
    if (r->phi && !(may_follow(&first, start, true) && may_follow(&first, r->result, false)))
        return false;
    guard = guard.condition ? guard : first.guard;
    if (guard.condition)
        VEC_PUSH(arena, &r->guards, guard);
    while (links.count)
        VEC_PUSH(arena, &r->leaves, (Leaf){.value = VEC_POP(&links).leaf, .weight = 1});
    r->start = start;
    r->inner = inner;
    r->details->descriptor = chain->descriptor;
    r->details->limit = first.limit;
    r->details->is_signed = first.is_signed;
    return true;
}

bool reduction_match_chain(Arena *arena, const Recurrences *loop, Reduction *r)
{
    for (unsigned i = 0; r->result->block && i < COUNT_OF(chains); i++)
        if (match_chain(arena, &(Chain){chains[i], loop, r}, r))
            return true;
    return false;
}

bool reduction_ends_step(IrValue *value)
{
    Link link;
    for (unsigned i = 0; i < COUNT_OF(chains); i++)
        if (find_link(&(Chain){chains[i], NULL, &(Reduction){.result = value}}, value, &link))
            return true;
    return false;
}

static bool match_operators(Arena *arena, const uint32_t *uses, Reduction *r)
{
    IrValue *value = r->result;
    if (!kind_of_step(value))
        return false;
    unsigned bits = tree_mask_bits(value);
    IrValue *masked = value->operands[0];
    Tree tree =
        bits && masked->op == IR_ADD && masked->block == value->block && uses[masked->id] == 1
            ? tree_flatten(arena, uses, masked, bits)
            : tree_flatten(arena, uses, value, ir_bits(value->type));
    r->result = tree.root;
    r->leaves = tree.leaves;
    r->inner = tree.inner;
    r->serial = tree.ordered;
    r->details->kind = tree.kind;
    r->details->descriptor = tree.ordered                          ? &serial_descriptor
                             : tree.kind->op != tree.kind->lane_op ? &extreme_descriptor
                                                                   : &fold_descriptor;
    return true;
}

Reduction *reduction_at(Arena *arena, const uint32_t *uses, IrValue *value)
{
    if (value->type == IR_VOID || ir_is_vector(value->type) || value->op == IR_PHI)
        return NULL;
    Details details = {.type = value->type, .bits = ir_bits(value->type), .cannot_search = true};
    Reduction blank = {.type = value->type, .result = value, .details = &details}, r = blank;
    /* One link may as well be the root of a tree of its own operator. */
    if (!reduction_match_chain(arena, NULL, &r) || r.leaves.count < 2) {
        r = blank;
        if (!selects_match_extreme(arena, &r) && !selects_match_numbers(arena, &r) &&
            !match_operators(arena, uses, &r))
            return NULL;
    }
    r.details = arena_copy(arena, &details, sizeof details);
    Reduction *found = arena_copy(arena, &r, sizeof r);
    reduction_describe(arena, found, &(unsigned){0});
    return found;
}

IrValue *reduction_finish(IrBuilder *b, const Reduction *r, const Folded *folded)
{
    const Descriptor *descriptor = r->details->descriptor;
    return descriptor && descriptor->finish ? descriptor->finish(b, r, folded)
                                            : folded->before[r->index];
}

IrValue *reduction_doubt(IrBuilder *b, const Reduction *r, const Folded *folded, IrValue *value)
{
    return r->traits & NEEDS_REDO ? r->details->descriptor->doubt(b, r, folded, value) : NULL;
}

IrValue *reduction_identity(IrFunction *function, const Reduction *r)
{
    const Kind *kind = r->details->kind;
    return kind ? kind_neutral(kind, function, r->result->type)
                : ir_const(function, r->result->type, 0);
}

IrValue *reduction_merge(IrBuilder *b, const Reduction *r, Summary earlier, Summary later)
{
    return r->details->descriptor->merge(b, r, earlier, later);
}
