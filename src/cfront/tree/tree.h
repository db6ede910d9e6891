/* A translation unit after type checking. Nothing in it is implicit: conversions, scaling and
 * compound assignments are spelled out in the IR's operations, and constants are folded. */
#ifndef CFRONT_TREE_TREE_H
#define CFRONT_TREE_TREE_H

#include "cfront/regions.h"
#include "cfront/tree/type.h"
#include "ir/ir.h"

typedef struct Stmt Stmt;
typedef VEC(Stmt *) Stmts;

typedef enum {
    EXPR_CONSTANT,   /* bits */
    EXPR_ADDRESS,    /* of `symbol`, plus `offset` bytes */
    EXPR_OBJECT,     /* what operand 0 points to; a variable is the object at its address */
    EXPR_LOCATE,     /* the address of operand 0, a struct or union that is no object */
    EXPR_OPERATION,  /* `op` on the operands */
    EXPR_AND,        /* of two flags; the second is evaluated only if need be */
    EXPR_OR,         /* likewise */
    EXPR_CHOICE,     /* operand 1 if the flag in operand 0 is set, else operand 2 */
    EXPR_SEQUENCE,   /* operand 0 for its effects, then operand 1 if there is one */
    EXPR_ASSIGN,     /* stores operand 1 where operand 0 points, and gives operand 1 */
    EXPR_CALL,       /* of operand 0, with `arguments` */
    EXPR_SHARED,     /* operand 0, evaluated at the first of its uses, which dominates the rest */
    EXPR_STATEMENTS, /* `body`, then operand 0 if there is one */
    EXPR_COMPLEX,    /* the number whose parts are the two operands */
    EXPR_MENDED,     /* the complex operand 0, or operand 2 if the rare flag in operand 1 is set */
    EXPR_UNREACHABLE,
} ExprKind;

struct Expr {
    ExprKind kind;
    IrOp op;
    uint8_t flags; /* the IR's */
    uint8_t predicate;
    bool is_lvalue;
    bool has_excess; /* a _Float16 that C still holds as operand 0, a float */
    const CType *type;
    Loc loc;
    Expr *operands[3]; /* NULL after the last */
    union {
        IrBits bits;
        struct {
            Symbol *symbol;
            int64_t offset;
        };
        struct {
            Exprs arguments;
            Expr *expansion; /* stands for a library call, unless the unit defines the function */
        };
        Stmt *body;
        IrValue **shared; /* kept apart, so that copies of the node still share it */
    };
};

/* Where a goto, break, continue or switch leads. */
typedef struct {
    IrBlock *block; /* made during lowering */
} Label;

typedef struct {
    IrBits value, span; /* it holds `span` more values after `value` */
    Label *label;
    Loc loc;
} Case;

typedef VEC(Case) Cases;

/* Code that OpenMP runs on other threads. */
typedef struct {
    const char *name;
    Symbol *params[REGION_PARAMS];
    Exprs operands; /* of the fork, from its launcher on */
} Region;

typedef enum {
    STMT_BLOCK,      /* `items`, in order */
    STMT_EXPRESSION, /* `value` */
    STMT_INITIALIZE, /* the local `symbol` */
    STMT_IF,         /* `body` if the flag in `value` is set, else `otherwise` if there is one */
    STMT_LOOP,
    STMT_SWITCH,
    STMT_LABEL, /* `label` is here */
    STMT_GOTO,  /* to `label` */
    STMT_RETURN,
    STMT_REGION, /* `body`, as `region` */
} StmtKind;

struct Stmt {
    StmtKind kind;
    Loc loc;
    Expr *value; /* NULL for a loop without a test and for a bare return */
    Stmt *body;
    Label *exit; /* where `break` leads */
    union {
        Stmts items;
        Symbol *symbol;
        Stmt *otherwise;
        Label *label;
        Region *region;
        struct {
            Label *again; /* where `continue` leads */
            Expr *step;
            bool tests_last;
        };
        struct {
            Cases cases, ranges; /* single values as written; ranges by rising bits */
            Label *fallback;
        };
    };
};

/* Sets `size` bytes to `value`, or to zero if that is NULL; or else the bits of `field` in them. */
typedef struct {
    uint64_t offset, size;
    Expr *value;
    const Member *field;
} InitItem;

/* Later items override earlier ones, and what no item covers is zero. */
typedef struct {
    VEC(InitItem) items;
    bool overlaps; /* false if the items rise and are apart */
} Initializer;

/* An error that the parser went on from. */
typedef struct {
    DiagError error;
    size_t order; /* in the source */
    bool is_refusal;
} Fault;

typedef VEC(const Fault *) Faults;

typedef enum {
    SYMBOL_LOCAL,
    SYMBOL_GLOBAL, /* any object of static duration */
    SYMBOL_FUNCTION,
    SYMBOL_TYPEDEF,
    SYMBOL_ENUMERATOR,
} SymbolKind;

struct Symbol {
    SymbolKind kind;
    const char *name; /* NULL for a literal or an unnamed parameter */
    const CType *type;
    Loc loc;
    unsigned asked_align;
    bool at_file_scope, exported, defined;
    bool is_public, is_hidden; /* as it is declared; and in the end, from other shared objects */
    bool read_only;            /* whatever its type says, as a string literal is */
    bool pure, always_inline, never_inline, never_returns;
    bool in_system_header, is_used;
    bool is_external;                 /* some declaration of the function is not just `inline` */
    const char *link_name;            /* from an `asm` label; else NULL */
    Faults faults;                    /* these are errors if anything exported needs the symbol */
    VEC(Symbol *) uses;               /* what its definition names, of the symbols with linkage */
    IrOp operation;                   /* what does the work of a library function; else IR_CONST */
    bool in_reduction;                /* while the parser is in a loop whose clause names it */
    Region *region;                   /* the innermost one around its declaration, or NULL */
    unsigned scope_depth, constructs; /* how many scopes and OpenMP constructs are around it */
    uint64_t dereferenceable;         /* bytes, from a parameter's `[static N]` */
    const CType *as_array;            /* a parameter's type before it became a pointer, or NULL */
    Expr *constant; /* of an enumerator, or of a const scalar that was given one */
    Initializer *initializer;
    Symbol *storage;  /* of a variable-length array: a hidden local that points to it */
    bool starts_zero; /* a hidden local that is 0 on entry to its function */
    Stmt *body;
    Loc end; /* of the body */
    union {  /* made during lowering */
        IrValue *slot;
        IrGlobal *global;
        IrFunction *function;
    };
};

typedef struct {
    VEC(Symbol *) symbols; /* functions and objects with linkage, as first declared */
    Faults faults;         /* errors, whatever is exported */
    bool has_recovered;    /* from any fault, also one that may not count */
} Unit;

#endif
