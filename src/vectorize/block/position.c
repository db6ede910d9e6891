/* Which leaf: the first or last set bit of a mask. For the least or greatest leaf, the mask is of
 * the leaves that equal the fold. */
#include "vectorize/block/pack.h"

#include <string.h>

static bool takes_tie(const Reduction *tree)
{
    return tree->search->wins & IR_EQ;
}

/* A start that is computed like the keys fills a vector with them: 1 + 15 keys are 16. */
static bool start_is_key(const Graph *graph, const Reduction *tree)
{
    const Facts *first = survey_facts(graph->survey, tree->leaves.items[0].value);
    return tree->search->best && tree->search->takes_last == takes_tie(tree) &&
           survey_facts(graph->survey, tree->start)->shape == first->shape;
}

Group position_group(Graph *graph, const Reduction *tree)
{
    unsigned extra = start_is_key(graph, tree), size = tree->leaves.count + extra;
    Leaf *leaves = ARENA_ARRAY(graph->survey->arena, Leaf, size);
    leaves[0] = (Leaf){.value = tree->start, .weight = 1};
    memcpy(leaves + extra, tree->leaves.items, tree->leaves.count * sizeof *leaves);
    Node *node = graph_bundle_leaves(graph, leaves, size, leaves[0].value->type);
    return (Group){size, size, leaves, node && node->kind != NODE_SCALARS ? node : NULL};
}

/* Word w has a bit for each element from 64 w on. */
static IrValue **mask_words(Graph *graph, IrBuilder *b, const Group *group, Node *test)
{
    IrValue **words = ARENA_ARRAY(graph->survey->arena, IrValue *, group->size / MAX_LANES + 1);
    Chunks chunks =
        layout_chunks(graph, b, group->size, group->size, node_lanes(graph->plan, group->node));
    VEC_FOR (chunk, &chunks) {
        IrValue *bits = mask_bits(b, widen(chunk, test));
        int first_on = chunk->elements[__builtin_ctzll(chunk->on)], word = first_on / MAX_LANES;
        int shift = chunk->elements[0] - word * MAX_LANES;
        if (chunk->on != low_lanes(chunk->lanes) && !chunk_may_repeat(chunk, test))
            bits = ir_binary_const(b, IR_AND, bits, chunk->on);
        if (shift)
            bits = ir_binary_const(b, shift > 0 ? IR_SHL : IR_LSHR, bits,
                                   (IrBits)(shift > 0 ? shift : -shift));
        words[word] = words[word] ? ir_binary(b, IR_OR, words[word], bits) : bits;
    }
    return words;
}

static IrValue *number_in(IrBuilder *b, const Reduction *tree, IrValue *word, IrBits first_leaf)
{
    IrValue *number =
        ir_resize(b, tree->result->type, mask_position(b, word, tree->search->takes_last), false);
    if ((tree->search->stride & ir_ones(number->type)) != 1)
        number = ir_binary_const(b, IR_MUL, number, tree->search->stride);
    IrBits first =
        (tree->search->first + first_leaf * tree->search->stride) & ir_ones(number->type);
    return first ? ir_binary_const(b, IR_ADD, number, first) : number;
}

IrValue *position_emit(Graph *graph, IrBuilder *b, const Reduction *tree, const Group *group,
                       IrValue *best)
{
    Node *test = tree->search->when ? group->node : NULL;
    if (best)
        test = graph_equals(graph, group->node, best);
    IrValue **words = mask_words(
        graph, b, group, graph_narrow(graph, test ? test : graph_not(graph, group->node), IR_I1));
    unsigned extra = group->size - tree->leaves.count, count = (group->size - 1) / MAX_LANES + 1;
    if (extra && takes_tie(tree))
        words[0] = ir_binary_const(b, IR_AND, words[0], ~(IrBits)1);
    /* A key that beats the start is certain to be found. */
    bool certain = best && !takes_tie(tree);
    IrValue *result = certain ? NULL : tree->search->otherwise;
    for (unsigned i = 0; i < count; i++) {
        unsigned word = tree->search->takes_last ? i : count - 1 - i;
        IrValue *number = number_in(b, tree, words[word], (IrBits)word * MAX_LANES - extra);
        IrValue *any =
            result ? ir_compare(b, IR_NE, words[word], ir_const(b->function, IR_I64, 0)) : NULL;
        result = any ? ir_select(b, any, number, result) : number;
    }
    if (!best)
        return result;
    /* An integer start that is among the keys need not be computed again, as a scalar. */
    bool is_known = extra && ir_is_int(best->type);
    if (is_known && takes_tie(tree))
        return result;
    IrValue *wins = is_known ? ir_compare(b, IR_EQ, ir_binary_const(b, IR_AND, words[0], 1),
                                          ir_const(b->function, IR_I64, 0))
                             : ir_compare(b, tree->search->wins, best, tree->start);
    return ir_select(b, wins, result, tree->search->otherwise);
}
