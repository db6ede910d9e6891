/* A row of rules.def once it is parsed. Only this folder and the prover need it. */
#ifndef OPT_RULES_RULE_H
#define OPT_RULES_RULE_H

#include "opt/rules/rules.h"

typedef enum {
    RULE_OPERATION,
    RULE_VARIABLE,
    RULE_CONSTANT, /* a variable that matches only constants */
    RULE_UNDEF,

    /* Literals, whose type comes from where they stand. */
    RULE_INTEGER,
    RULE_FLOAT,
    RULE_LOWEST, /* of the signed integers */
    RULE_HIGHEST,
    RULE_IDENTITY, /* of the operation `like[0]` */

    /* Only in patterns: any spelling of not(x) or of trunc(x), for an x that is bound already. */
    RULE_OPPOSITE,
    RULE_LOW,

    /* Only in results and conditions. */
    RULE_RESIZE, /* a truncation, or the extension `op` */
    RULE_BITS,
    RULE_BOUND,      /* the least or, if `number` is 1, the greatest value */
    RULE_RECIPROCAL, /* of an odd number, modulo two to its width */
    RULE_FITS,       /* the first is an extension of something of the second's type */
    RULE_SAME,       /* two constants have the same bits */
    RULE_SAME_TYPE,
    RULE_IS_INT,
    RULE_ORDERS, /* a comparison tells less from greater */
    RULE_IS_SIGNED,
    RULE_HINT, /* the RuleHint `number` */
} RuleKind;

enum {
    RULE_NSW = 1 << 0,
    RULE_UNSIGNED = 1 << 1, /* clears a predicate's sign; bounds and fits are signed without it */
    RULE_INVERSE = 1 << 2,
};

/* A row's names are numbered. 0 is for none. */
enum { RULE_IT = 1, RULE_T, RULE_NAMES = 16 };

typedef struct RuleExpr RuleExpr;

struct RuleExpr {
    uint8_t kind, op;
    uint8_t predicate; /* 0 for any, or for that of `like[0]` */
    uint8_t modifiers;
    uint8_t name;
    uint8_t like[2]; /* whose type a cast or a literal has, or else whose predicate and flags */
    uint8_t type;    /* IR_VOID unless it is written */
    uint8_t count;
    int32_t number;
    const RuleExpr *operands; /* side by side */
};

typedef struct {
    uint64_t needs; /* a bit for each opcode that must be among the root's operands */
    unsigned sets;
    unsigned line; /* of rules.def */
    const char *text;
    const RuleExpr *pattern, *result;
    const RuleExpr *conditions;
    unsigned condition_count;
} Rule;

typedef VEC(Rule) Rules;

static inline uint64_t rule_op_bit(IrOp op)
{
    return (uint64_t)1 << op % 64;
}

/* A row as it is written. */
typedef struct {
    unsigned sets, line;
    const char *text;
} RuleRow;

typedef struct RuleTable RuleTable;

/* parse.c. Keeps `rows`. */
RuleTable *rules_new_table(Arena *arena, const RuleRow *rows, size_t count);
/* A rule for each alternative of each row that has `op` at its root, in order. They are parsed when
 * they are first asked for, since a compilation meets few opcodes. */
const Rules *rules_for(RuleTable *table, IrOp op);

/* table.c. That of rules.def, which lasts as long as the process. */
RuleTable *rules_table(Arena *arena);

/* match.c. As rules_rewrite, for these rules. */
void *rules_apply(const Rule *rules, size_t count, RuleHost *host, unsigned set, const void *value,
                  IrType narrow);

#endif
