/* Expressions over lanes: the one form that leaves of trees and iterations of loops share.
 *
 * A node has a value for each element. With `period` members to an iteration, element e is member
 * e % period of iteration e / period. A tree is one iteration with many members; most loops have
 * one member. Equal nodes are the same pointer. */
#ifndef VECTORIZE_LANES_GRAPH_H
#define VECTORIZE_LANES_GRAPH_H

#include "analysis/range.h"
#include "opt/rules/rules.h"
#include "reduce/recurrence.h"
#include "vectorize/lanes/survey.h"
#include "vectorize/plan.h"

/* Shuffles are cheapest within a block of bytes. */
enum { MAX_LANES = 64, LANE_BLOCK = 16 };
enum { PAGE_BYTES = 4096 };
/* Lanes for each value, from which the values are computed once and then spread. */
enum { LEAST_REPEATS = 4 };

typedef enum {
    NODE_OPERATION,
    NODE_SCALARS, /* values that are there before the vector code */
    NODE_LOAD,    /* with a step; in[0] is its condition, if it has one */
    NODE_GATHER,  /* a load with no step, done lane by lane */
    NODE_INDEXED, /* the same under the guard in[1], at in[0] bytes from a fixed place */
    NODE_TABLE,   /* entry in[0] of a table in registers; the member is a load of one */
    NODE_BITMAP,  /* bit i of an array, from the top of a byte with `predicate`; the member loads it
                   */
    NODE_INDUCTION, /* with no member, the number of the iteration */
    NODE_DISTANCE,  /* iterations from the earliest in the vector */
    NODE_PREVIOUS,  /* in[0] of the iteration before; the member is the phi */
    NODE_SCAN, /* its members' phi after each term in[0], with the factor in[1] if there is one */
    NODE_SCAN_BEFORE, /* the scan in[0] as each iteration begins */
    NODE_STATE,       /* is in no graph: stands for something else that a loop's steps hand on */
    NODE_BATCH,       /* each element is a tree of its own */
    NODE_INNER,       /* is carried round an inner loop, or comes out of one */
    NODE_PERMUTE,     /* its members are lanes of layers */
    NODE_SPREAD,      /* its members are numbers, of elements of `source` or of parts of those */
} NodeKind;

/* What a node, or any that it is computed from, is. */
enum {
    NODE_VARIES = 1 << 0,    /* from one iteration to the next */
    NODE_DIFFERS = 1 << 1,   /* from one member to the next */
    NODE_UNKNOWN = 1 << 2,   /* no constant */
    NODE_IN_TURN = 1 << 3,   /* needs whole iterations, in order, one to a lane */
    NODE_UNMASKED = 1 << 4,  /* is slow with lanes switched off at run time */
    NODE_GUARDED = 1 << 5,   /* must not be computed for an iteration that does not run */
    NODE_SCATTERED = 1 << 6, /* loads whose elements are not neighbours in memory */
    NODE_FROM_ZERO = 1 << 7, /* is fastest in vectors that start at a multiple of 8 iterations */
    NODE_BATCHES = 1 << 8,   /* folds a tree in each lane */
    NODE_SCANS = 1 << 9,     /* no frame can give it, as it takes all the earlier iterations */
};

typedef struct Node Node;
typedef struct Assembled Assembled;
typedef struct RowPointer RowPointer;

/* Like leaves, of one tree or of each tree of a batch. */
typedef struct {
    unsigned size; /* for each tree */
    unsigned row;  /* leaves from one row of memory, if all rows are as long; else `size` */
    Leaf *leaves;  /* tree after tree */
    Node *node;    /* the leaves times their weights */
} Group;

typedef VEC(Group) Groups;

struct Node {
    NodeKind kind;
    IrOp op;
    IrType type; /* of one element */
    uint8_t predicate;
    uint16_t flags;
    bool from_zero; /* each tree of a batch also has +0 as a leaf */
    IrValue **members;
    Node *in[3];

    Step step;
    IrValue *table; /* its entries; or the i of a bitmap, unless that starts from 0 */
    const Kind *batch_kind;

    Groups groups;

    Node *source;
    unsigned source_count; /* its period */

    Range range;
    unsigned count; /* of members: 1 or the period */
    unsigned traits;
    unsigned source_bits; /* of its widest integer source: computing in fewer gains nothing */
    unsigned least_bits;  /* of its narrowest load; 0 if it has none */
    unsigned height;      /* of the longest chain of operands below it */
    unsigned nesting;     /* of batches within batches */
    unsigned repeats;     /* elements are equal within each run of this many, a power of two */
    Node *narrowed[IR_I64 + 1];
};

typedef struct {
    Survey *survey;
    const Plan *plan;
    Attempt *attempt;
    const IrValue *place;           /* that the vector code will stand before */
    const IrValues *moved;          /* stores that are put off until after it */
    const Recurrences *recurrences; /* in a loop; else NULL */
    Map nodes, bundles;
    Map freshness;              /* of loads, by id */
    Map addresses;              /* as the vector code of a pack has computed them */
    RowPointer *rows;           /* the latest origin among those */
    Node **layers;              /* for each of the survey's, once it is made */
    Map laid;                   /* the layers as that code has computed them */
    const Assembled *assembled; /* the latest vector that it has made of several rows */
    VEC(Node *) inner;          /* the NODE_INNERs */
    const Loop *within; /* the inner loop whose iteration it computes; NULL for the loop's own */
    bool reads_sum;     /* some node needs the whole of a sum as the loop begins */
    /* Spent of the budgets in bundle.c. */
    unsigned depth, nesting, single_loads;
    uint64_t members;
    Refusal refusal;
} Graph;

static inline unsigned graph_setting(const Graph *graph, Knob knob)
{
    graph->attempt->consulted |= 1U << knob;
    return graph->plan->settings[knob];
}

static inline const Loop *graph_loop(const Graph *graph)
{
    return graph->recurrences ? graph->recurrences->inductions->loop : NULL;
}

/* Whether `value` is computed within the loop, if there is one. */
static inline bool graph_varies(const Graph *graph, const IrValue *value)
{
    return graph->recurrences && !loop_is_invariant(graph_loop(graph), value);
}

/* The node of the layer that `value` is a member of; NULL if there is none yet. */
static inline Node *graph_layer_of(const Graph *graph, const IrValue *value)
{
    uint32_t layer = graph->layers ? survey_facts(graph->survey, value)->layer : 0;
    return layer ? graph->layers[layer - 1] : NULL;
}

/* graph.c */
/* Whether `load` would give the same value in the place of the vector code. */
bool graph_is_fresh(Graph *graph, IrValue *load);
/* The node equal to `model`, of which all but `range` and what follows `count` is set. */
Node *graph_node(Graph *graph, Node model);
Node *graph_scalars(Graph *graph, IrValue *const *values, unsigned count);
Node *graph_const(Graph *graph, IrType type, IrBits bits);
/* What the first matching rule of `set` makes of the operation `model`, or NULL. In the sets that
 * narrow, a truncation in a rule's result stands for graph_narrow. */
Node *graph_rewrite(Graph *graph, unsigned set, const Node *model, IrType narrow);
/* These fold constants and apply the rules for lanes. */
Node *graph_operation(Graph *graph, Node model);
Node *graph_unary(Graph *graph, IrOp op, IrType type, Node *x);
Node *graph_binary(Graph *graph, IrOp op, Node *x, Node *y);
Node *graph_compare(Graph *graph, IrPredicate predicate, Node *x, Node *y);
Node *graph_select(Graph *graph, Node *condition, Node *then, Node *otherwise);
Node *graph_not(Graph *graph, Node *condition);
/* Either may be NULL, which stands for true. */
Node *graph_both(Graph *graph, Node *x, Node *y);
/* Truncates or extends an integer. */
Node *graph_resize(Graph *graph, Node *x, IrType type, bool is_signed);

/* Vectors of i1 have their logic and nothing else: this is what `op` amounts to on them. */
IrOp graph_logic(IrOp op);

/* The constant that every element of `node` is, or NULL. */
const IrValue *node_const(const Node *node);

static inline bool node_is(const Node *node, IrOp op)
{
    return node->kind == NODE_OPERATION && node->op == op;
}

static inline bool node_is_const(const Node *node, IrBits bits)
{
    return node_const(node) && ir_is_const(node_const(node), bits);
}

/* bundle.c: the node whose members are `values`. In a loop, NULL if there is none. */
Node *graph_bundle(Graph *graph, IrValue *const *values, unsigned count);
/* The same for leaves, as `type`, times their weights. */
Node *graph_bundle_leaves(Graph *graph, const Leaf *leaves, unsigned count, IrType type);
/* Whether `value` may be computed from what an inner loop carries, which no frame can give. */
bool graph_follows_inner(const Graph *graph, IrValue *value);
/* All that one iteration gives to `field`, as one element. */
Node *graph_bundle_field(Graph *graph, const Field *field);

/* scan.c: the node for `values` if they are running values of a recurrence; else NULL. */
Node *graph_scan(Graph *graph, IrValue *const *values, unsigned count);

/* map.c: what a field of `type` takes in for the leaves `x`. */
Node *graph_map(Graph *graph, LeafMap *map, Node *x, IrType type);

/* Makes the nodes of the survey's layers, unless they are there. False if one is a batch of so few
 * trees that they are better off in a pack of their own, where they share loads and a fold. */
bool graph_bundle_layers(Graph *graph);

/* permute.c: the node for `values` as `type`, if they are all members of layers; else NULL. */
Node *graph_permute(Graph *graph, IrValue *const *values, unsigned count, IrType type);

/* spread.c */
/* Its member i is part `places[i]` of the `source_count` elements of `source`, cut into `type`. */
Node *graph_spread(Graph *graph, Node *source, unsigned source_count, IrType type,
                   const unsigned *places, unsigned count);
/* The node for `values` if they are a few values repeated, or bit fields of a few; else NULL. */
Node *graph_bundle_spread(Graph *graph, IrValue *const *values, unsigned count);

/* table.c: the node for loads of one small table, if the target has a way; else NULL. */
Node *graph_table(Graph *graph, IrValue *const *loads, unsigned count);
/* Of a NODE_LOAD of bytes, which may all be from one constant array. */
Range graph_range_of_bytes(const Graph *graph, const Node *load);

/* bitmap.c: the node for `value` if it is bit i of an array, or a test of that; else NULL. */
Node *graph_bitmap(Graph *graph, const IrValue *value);

/* group.c: sorts leaves into groups, in the order of their addresses. These have no nodes yet. */
Groups graph_group(Graph *graph, const Leaves *leaves);
/* Takes a leaf of +0 out of a float sum's groups, and says whether there was one. */
bool graph_take_zero(const Kind *kind, Groups *groups);
/* Whether `root` is that of a tree that is worth regrouping. */
bool graph_is_tree(Graph *graph, IrValue *root);
/* Whether the first two trees of a batch's group begin with loads of neighbouring elements. */
bool group_has_columns(const Survey *survey, const Group *group);
/* Whether some such load has no neighbour within its own tree, as in a column of a matrix. */
bool group_lies_across(const Survey *survey, const Group *group);
/* The node of `count` trees side by side; NULL if they are not all alike, or are small. */
Node *graph_batch(Graph *graph, IrValue *const *roots, unsigned count);

/* narrow.c */
/* Whether `node` equals `value`, which is known to be one of its values. */
Node *graph_equals(Graph *graph, Node *node, IrValue *value);
/* The same low bits as `node`, in `type`, computed in the narrowest lanes that pay. */
Node *graph_narrow(Graph *graph, Node *node, IrType type);

/* The node of one value, narrowed; NULL if it has none. */
static inline Node *graph_bundle_one(Graph *graph, IrValue *value)
{
    Node *node = graph_bundle(graph, &value, 1);
    return node ? graph_narrow(graph, node, node->type) : NULL;
}

/* indexed.c: the node for a load with no step, if that is better than a gather; else NULL. */
Node *graph_indexed(Graph *graph, IrValue *load);

#endif
