/* What the files of this folder share: a recursive-descent parser that checks as it goes. */
#ifndef CFRONT_PARSE_PARSER_H
#define CFRONT_PARSE_PARSER_H

#include "cfront/parse/parse.h"
#include "cfront/tree/check.h"

typedef enum {
    KEYWORD_OTHER,
    KEYWORD_STORAGE,   /* `value` is a Storage */
    KEYWORD_QUALIFIER, /* `value` is its bit */
    KEYWORD_WORD,      /* part of a basic type's name; `value` is a Word */
    KEYWORD_TAG,
    KEYWORD_TYPEOF,
    KEYWORD_AUTO_TYPE,
    KEYWORD_ATTRIBUTE,
    KEYWORD_FUNCTION, /* `inline` or `_Noreturn` */
    KEYWORD_ATOMIC,
    KEYWORD_COMPLEX,
    KEYWORD_THREAD,
    KEYWORD_REFUSED, /* `text` says what is not supported */
} KeywordRole;

typedef enum {
    STORAGE_NONE,
    STORAGE_TYPEDEF,
    STORAGE_EXTERN,
    STORAGE_STATIC,
    STORAGE_AUTO,
} Storage;

/* These add up to a different sum for each set of words. Only `long` may come twice. */
typedef enum {
    WORD_VOID = 1 << 0,
    WORD_BOOL = 1 << 2,
    WORD_CHAR = 1 << 4,
    WORD_SHORT = 1 << 6,
    WORD_INT = 1 << 8,
    WORD_LONG = 1 << 10,
    WORD_INT128 = 1 << 12,
    WORD_HALF = 1 << 14,
    WORD_FLOAT = 1 << 16,
    WORD_DOUBLE = 1 << 18,
    WORD_SIGNED = 1 << 20,
    WORD_UNSIGNED = 1 << 22,
} Word;

typedef struct {
    const char *spelling;
    KeywordRole role;
    unsigned value;
    const char *text; /* else the usual spelling, if this is another */
} Keyword;

typedef struct {
    unsigned align; /* 0 if none is asked for */
    bool packed, always_inline, never_inline, never_returns, is_inline, gnu_inline;
    bool has_visibility, is_public;
    bool defines;         /* it gives the symbol a definition, as `alias` does */
    bool runs_unasked;    /* as a constructor does */
    unsigned mode;        /* the size in bytes that an integer is to have, or 0 */
    uint64_t vector_size; /* in bytes, or 0 */
    const Fault *refusal; /* for the first that is not supported */
} Attributes;

typedef struct {
    const CType *type; /* NULL for __auto_type */
    Storage storage;
    unsigned qualifiers;
    Attributes attributes;
} Specifiers;

typedef struct {
    const char *name; /* NULL if it is abstract */
    Loc loc;
    const CType *type;
    Attributes attributes;
    const char *link_name;
    /* What the brackets of an array parameter held. */
    unsigned array_qualifiers;
    bool array_static;
} Declarator;

/* What a name means in the innermost scope that declares it. */
typedef struct ScopeBinding {
    void *meaning; /* a Symbol or a Tag; NULL if there is none */
    unsigned scope;
} ScopeBinding;

typedef struct {
    ScopeBinding *binding;
    ScopeBinding before;
    unsigned scope;
} Shadowing;

/* A statement expression, which no jump may enter, or an OpenMP construct, which none may leave
 * either. */
typedef struct Enclosure {
    const struct Enclosure *outer;
    const char *directive; /* NULL for a statement expression */
} Enclosure;

typedef struct {
    Label label;
    bool defined;
    const Enclosure *enclosure;
} NamedLabel;

typedef struct {
    const Token *name;
    const Enclosure *enclosure;
} Jump;

/* Where the jumps of the statement being parsed lead. */
typedef struct {
    Label *on_break, *on_continue;
    Stmt *in_switch;
    const Enclosure *enclosure;
} Targets;

typedef struct {
    Arena *arena;
    const Token *token; /* the next one */
    const Token *first;
    Map keywords;
    unsigned depth;
    bool accurate; /* float sums keep their errors */
    bool is_c89;   /* `int` may be left out, and functions need no declaration */
    Unit unit;

    Map names, tags; /* to a ScopeBinding */
    Map linked;      /* to the Symbol, for names with linkage */
    VEC(Shadowing) shadowings;
    unsigned scope; /* 0 for the file */

    Map opaque_types; /* by their spelling */

    /* From a name to the Fault that kept it from being declared. */
    Map lost_globals, lost_locals;
    const Fault *cause; /* while a failure is under way: the fault that it follows from */

    Symbol *owner;    /* the function or object whose definition is being read */
    Symbol *function; /* the one being defined */
    Map labels;       /* to a NamedLabel */
    VEC(Jump) jumps;
    Targets targets;
    Exprs lengths;         /* assignments of variable array lengths, which wait to be placed */
    bool in_static_object; /* in the initialiser of one */

    struct Construct *construct; /* the innermost of OpenMP */
    unsigned constructs;         /* how many are open */
    Region *region;
    Map reducers; /* to a ScopeBinding, for `declare reduction` */
    unsigned reducer_functions;
    unsigned closed_scope; /* in such a declaration, its scope: outer locals are out of reach */
} Parser;

/* Where the parser gives up on a function or a unit. Several may turn out to be one fault. */
enum { FAULT_LIMIT = 4 * DIAG_ERROR_LIMIT };

#define FAIL_AT(p, loc, ...) diag_fail((p)->arena->diag, loc, __VA_ARGS__)
#define REFUSE_AT(p, loc, ...) SITE_REFUSE(site_at(p, loc), __VA_ARGS__)

static inline Site site_at(const Parser *p, Loc loc)
{
    return (Site){p->arena, loc};
}

/* cursor.c */
void cursor_start(Parser *p, Tokens tokens);
bool token_is(const Token *token, const char *text);
const Keyword *token_keyword(const Parser *p, const Token *token); /* NULL if it is none */
bool token_is_identifier(const Parser *p, const Token *token);
bool cursor_at(const Parser *p, const char *text);
const Token *cursor_next(Parser *p);
bool cursor_accept(Parser *p, const char *text);
Loc cursor_expect(Parser *p, const char *text);
const Token *cursor_identifier(Parser *p);
_Noreturn void cursor_fail(const Parser *p, const char *wanted);
/* Passes a parenthesis and all up to its match. */
void cursor_skip_group(Parser *p);
/* Every cycle of the grammar passes between these two. */
void cursor_descend(Parser *p);
void cursor_ascend(Parser *p);

/* scope.c. `space` is p->names, p->tags or p->reducers. */
void scope_open(Parser *p);
void scope_close(Parser *p);
void *scope_find(const Map *space, const char *name);
void *scope_find_here(const Parser *p, const Map *space, const char *name);
void scope_bind(Parser *p, Map *space, const char *name, void *meaning);
Symbol *scope_new_symbol(Parser *p, SymbolKind kind, const char *name, const CType *type, Loc loc);
/* Binds the symbol's name, which must be new in this scope. */
void scope_declare(Parser *p, Symbol *symbol);
/* The one function or object with this name and linkage, made if need be. */
Symbol *scope_link(Parser *p, const char *name, const CType *type, Loc loc, Storage storage);

/* recover.c */
const Fault *fault_new(Parser *p, Loc loc, const char *text, bool is_refusal);
_Noreturn void fault_raise(Parser *p, const Fault *fault);
/* Runs `work`. If that fails, returns why, with the parser back as it was. */
const Fault *recover_try(Parser *p, void (*work)(Parser *, void *), void *argument);
/* Passes tokens up to the next of the `stops` that is outside all brackets. */
void recover_skip_to(Parser *p, const char *stops);
/* Passes a statement, or a declaration in a function or struct, that has a fault. */
void recover_skip_statement(Parser *p, const Fault *fault);
/* Passes a declaration outside functions. Returns whether it may have defined something exported.
 */
bool recover_skip_declaration(Parser *p, const Fault *fault);

/* unknown.c */
/* Fails at the next token, a name without a meaning, with what may have been meant. */
_Noreturn void fail_unknown_name(Parser *p, const char *complaint);
/* Declares the function that the next token names, as C89 does. False if it is not supported. */
bool declare_implicitly(Parser *p);
/* Whether it is the name of a type that only the headers of intrinsics declare. */
bool is_intrinsic_type(const char *name);

/* opaque.c: types that can be declared but not used */
/* Declares the types that gcc has names for. */
void opaque_declare_names(Parser *p);
const CType *opaque_type(Parser *p, const char *spelling, const char *refusal, uint64_t size);
const CType *opaque_atomic(Parser *p, const CType *type);
/* `type` as the attributes `mode` and `vector_size` change it. */
const CType *opaque_apply(Parser *p, const CType *type, Attributes *attributes, Loc loc);

/* attribute.c: any number of `__attribute__` and `_Alignas` */
void parse_attributes(Parser *p, Attributes *attributes);

/* specifier.c */
bool starts_type(const Parser *p, const Token *token);
Specifiers parse_specifiers(Parser *p, bool allow_storage);
unsigned parse_qualifiers(Parser *p, Attributes *attributes);

/* tag.c */
const CType *parse_tag_specifier(Parser *p);

/* declarator.c */
Declarator parse_declarator(Parser *p, const Specifiers *specifiers);
const CType *parse_type_name(Parser *p);
/* Declares a parameter, if it has a name. */
Symbol *make_param(Parser *p, const Declarator *declarator);
/* `x`, after the variable lengths that were met since there were `mark` of them. */
Expr *after_lengths(Parser *p, uint32_t mark, Expr *x);

/* function.c: the rest of a definition, after its declarator */
bool at_function_body(const Parser *p, const Declarator *declarator);
void parse_definition(Parser *p, Symbol *function, const Declarator *declarator);

/* declaration.c */
void parse_declaration(Parser *p, Stmts *out);
bool parse_static_assert(Parser *p);
/* Parses the object's initialiser, and returns the statement that runs it, if it needs one. */
Stmt *parse_object_value(Parser *p, Symbol *object);

/* initializer.c: sets the symbol's initialiser, and the length of an array that had none */
void parse_initializer(Parser *p, Symbol *object);

/* literal.c */
typedef struct {
    const CType *element;
    VEC(uint32_t) units; /* without the final zero */
} StringLiteral;

Expr *parse_number(Parser *p);
Expr *parse_character(Parser *p);
StringLiteral parse_string(Parser *p);
StringLiteral string_from_text(Parser *p, const char *text);
const char *string_to_text(Parser *p, const StringLiteral *string);
Expr *string_object(Parser *p, const StringLiteral *string, Loc loc);

/* expression.c */
Expr *parse_expression(Parser *p);
Expr *parse_assignment(Parser *p);
/* The right operand of `op`. */
Expr *parse_operand(Parser *p, const Operator *op);
Exprs parse_arguments(Parser *p);
/* An integer constant expression. `what` names its role for the error. */
Expr *parse_constant(Parser *p, const char *what);

/* builtin.c: NULL, with nothing consumed, unless the next token names one */
Expr *parse_builtin(Parser *p);

/* library.c */
/* The library function called `name`, declared if need be; NULL if it is not a known one. */
Symbol *library_declare(Parser *p, const char *name, Loc loc);
/* Whether an included header offers the function without a prototype. */
bool library_is_implied(const Parser *p, const char *name);
/* Like check_call, and knows what the library's functions do. */
Expr *library_call(Parser *p, Loc loc, Expr *callee, Exprs arguments);
/* The header that declares a known function, or NULL. */
const char *library_header(const char *name);
/* Marks the function as pure if the library's is, or as not supported. */
void library_annotate(Parser *p, Symbol *function);

/* statement.c */
Stmt *new_statement(Parser *p, StmtKind kind, Loc loc, Expr *value);
Stmt *label_statement(Parser *p, StmtKind kind, Loc loc, Label *label);
Stmt *parse_statement(Parser *p);
void parse_function_body(Parser *p, Symbol *function);
Expr *parse_statement_expression(Parser *p);

/* ../openmp */
Stmt *parse_pragma(Parser *p);
/* The object that a variable's name means here, which may be a private copy. */
Expr *openmp_variable(Parser *p, Site at, Symbol *symbol);
/* The variable that an object is part of or is reached through; NULL if there is no such. */
Symbol *openmp_updated_symbol(const Expr *target);
/* Lets the float operations of an assignment be regrouped, if it updates a reduction variable. */
void openmp_note_assignment(Parser *p, const Expr *target, Expr *assignment);

#endif
