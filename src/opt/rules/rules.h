/* The table of local rewrites in rules.def, and the one matcher that applies it. The matcher knows
 * values only through a RuleHost, so it serves IR values, lane-graph nodes and the prover alike. */
#ifndef OPT_RULES_RULES_H
#define OPT_RULES_RULES_H

#include "base/vec.h"
#include "ir/ops.h"
#include "ir/type.h"

/* Who applies a row. */
enum {
    RULES_SCALAR = 1 << 0,
    RULES_LANES = 1 << 1,
    RULES_NARROW_SCALAR = 1 << 2,
    RULES_NARROW_LANES = 1 << 3,
    RULES_NARROW_LIMIT = 1 << 4,
};

enum { RULE_OPERANDS = 3 };

/* A value as the matcher sees it. Equal values are the same pointer. */
typedef struct {
    IrOp op; /* IR_PARAM for anything that is opaque */
    IrType type;
    uint8_t predicate;
    uint16_t flags;
    bool is_uniform; /* an IR_CONST that is `bits` in every lane */
    void *operands[RULE_OPERANDS];
    IrBits bits;
} RuleView;

/* Conditions that say whether a row pays. No row may need one in order to be right. */
typedef enum {
    HINT_ONCE,      /* (x): it has one use */
    HINT_EXTENDED,  /* (x): it is a constant or an extension, so truncating it is free */
    HINT_PLAIN,     /* (x): it is no select, phi or constant */
    HINT_UPDATES,   /* (u, v, s): u accumulates into s, by way of its operand v */
    HINT_INVARIANT, /* (x): it is the same in every lane and iteration, and no constant */
} RuleHint;

/* What the types are and the operations do. The prover has integers of a few bits. */
typedef struct {
    unsigned (*bits)(IrType type);
    /* Of the operation in `model`, whose first operand has the type `from`. False if it traps. */
    bool (*fold)(const RuleView *model, IrType from, const IrBits *operands, IrBits *result);
    bool (*identity)(IrOp op, IrType type, IrBits *bits);
} RuleArithmetic;

extern const RuleArithmetic rule_arithmetic;

/* The first member of a struct that holds whatever else these functions need. */
typedef struct RuleHost RuleHost;

struct RuleHost {
    const RuleArithmetic *arithmetic;
    void (*view)(const void *value, RuleView *view);
    /* The least and the greatest that an integer can be, as its bits. */
    void (*bounds)(RuleHost *host, const void *value, bool is_signed, IrBits bounds[2]);
    bool (*hint)(RuleHost *host, RuleHint hint, void *const *values);
    void *(*constant)(RuleHost *host, IrType type, IrBits bits);
    /* An operation, which the host may simplify in turn. A cast may be to its operand's own type.
     */
    void *(*build)(RuleHost *host, const RuleView *model);
};

/* A value equal to `value`, by the first row of `set` that matches; or NULL, with nothing built.
 * `narrow` is the T of the rows that have one. `arena` is only for reporting a failure. */
void *rules_rewrite(Arena *arena, RuleHost *host, unsigned set, const void *value, IrType narrow);

#endif
