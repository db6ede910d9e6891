/* What the parts of the preprocessor share.
 *
 *   lexer -> directive (macro, condition, include, pragma) -> expand (substitute) -> the parser
 */
#ifndef CFRONT_PREPROCESS_INTERNAL_H
#define CFRONT_PREPROCESS_INTERNAL_H

#include "base/map.h"
#include "cfront/preprocess.h"
#include "cfront/preprocess/lexer.h"

/* docs/preprocessor.md states these. */
enum {
    PP_MAX_SOURCE_MIB = 64, /* all files, each as often as it is included */
    PP_MAX_INCLUDES = 1 << 16,
    PP_MAX_INCLUDE_DEPTH = 200,
    PP_MAX_TOKENS = 1 << 22,         /* in the result, and in the expansions under way */
    PP_MAX_EXPANSION_WORK = 1 << 25, /* tokens copied, and bytes pasted or quoted */
    PP_MAX_NESTING = 1024,           /* of macro calls in arguments, and of #if expressions */
};

typedef enum {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_FILE,
    MACRO_LINE,
    MACRO_COUNTER,
    MACRO_OPERATOR, /* counts as defined, but is not replaced: __has_include and the like */
} MacroKind;

typedef enum {
    PART_TOKEN,
    PART_PARAMETER,
    PART_OPTIONAL, /* __VA_OPT__, whose content is the parts that follow */
} PartKind;

/* One operand in a macro's body. The operators # and ## are flags on their operands. */
typedef struct {
    PartKind kind;
    PpToken token;
    uint32_t parameter; /* PART_PARAMETER */
    uint32_t length;    /* PART_OPTIONAL: how many parts it holds */
    bool quoted, pasted_to_previous, pasted_to_next;
} MacroPart;

typedef struct {
    MacroKind kind;
    const char *name;
    uint32_t parameter_count; /* the variadic one included */
    bool variadic;
    bool expanding;
    bool from_system;     /* it was defined in one of the system's headers or a built-in one */
    bool only_for_system; /* it is undefined outside the system's headers */
    VEC(MacroPart) body;
} Macro;

typedef struct {
    PpTokens written, expanded;
    bool is_expanded;
} MacroArgument;

typedef VEC(MacroArgument) MacroArguments;

typedef struct {
    const Macro *macro;
    PpToken name;
    MacroArguments arguments;
    bool variadic_omitted;
} MacroCall;

/* A macro whose replacement lies on the pending stack from `base` up. */
typedef struct {
    Macro *macro;
    uint32_t base;
} Expansion;

typedef struct {
    Loc loc;
    bool active;  /* the present branch is being read */
    bool settled; /* no later branch can be */
    bool seen_else;
} Conditional;

typedef struct {
    SourceFile source;
    const char *identity; /* the same for every path to one file */
    const char *guard;    /* the macro that leaves it empty, once that is known */
} Header;

/* A place where headers are sought. */
typedef struct {
    const char *path; /* NULL for the built-in headers */
    bool is_system;
    bool is_last_resort; /* of the built-in headers, it has those of the C library too */
} Folder;

/* A header, and how it was found. */
typedef struct {
    Header *header;       /* NULL if it was not */
    uint32_t next_folder; /* where `#include_next` in it starts */
    bool is_system;
} Found;

typedef struct {
    Lexer lexer;
    Found found;
    bool is_header; /* a line marker may change this, and `found.is_system` */
    uint32_t marker_depth;
    VEC(Conditional) conditionals;
    const char *guard; /* the macro of an #ifndef that is around all that was read so far */
    bool has_content;
} OpenFile;

typedef struct {
    const char *name; /* NULL if it has none */
    uint8_t packing;
} SavedPacking;

typedef struct {
    Arena *arena;
    const Options *options;

    VEC(Folder) folders;
    uint32_t first_angled; /* the folders before it are only for quoted names */
    VEC(OpenFile *) files;
    Map headers;       /* path -> Header */
    Map included_once; /* identity -> not NULL */
    Map file_numbers;  /* for dependencies_number_file */
    Dependencies *dependencies;
    StandIns *stand_ins;
    size_t source_bytes, include_count;

    Map macros;       /* name -> Macro */
    Map saved_macros; /* name -> what push_macro saved */
    unsigned counter;

    uint8_t packing;
    VEC(SavedPacking) saved_packings;
    uint64_t public_pushes; /* a bit for each visibility that is pushed, the latest lowest */

    PpTokens pending; /* read before the file is; the next token is the last */
    VEC(Expansion) expansions;
    VEC(PpTokens) spare_buffers;
    VEC(MacroArguments) spare_arguments;
    bool space_owed; /* a macro that followed a space expanded to nothing */
    unsigned nesting;
    size_t work;
    size_t buffered; /* room for tokens in all the buffers */
} Preprocessor;

#define PP_FAIL(pp, loc, ...) diag_fail((pp)->arena->diag, loc, __VA_ARGS__)

/* buffer.c */

/* An empty list. Giving it back keeps memory in step with the largest expansion, not their sum. */
PpTokens pp_buffer_take(Preprocessor *pp);
void pp_buffer_return(Preprocessor *pp, PpTokens buffer);
/* These two fail when a limit on expansion is passed. */
void pp_append(Preprocessor *pp, PpTokens *buffer, PpToken token);
void pp_charge(Preprocessor *pp, Loc loc, size_t work);
/* The rest of the line, then TOKEN_END, in a buffer to give back. */
PpTokens pp_read_line(Preprocessor *pp, Lexer *lexer);
/* The tokens as written, with one space for any white space. With `quoted`, as a string literal. */
const char *pp_spell(Preprocessor *pp, const PpToken *tokens, uint32_t count, bool quoted);
/* The content of a string literal, with \" and \\ undone. */
const char *pp_unquote(Preprocessor *pp, const char *literal);

/* macro.c */

Macro *pp_macro_find(const Preprocessor *pp, const char *name);
/* For a conditional, which goes by whether it is NULL. */
const Macro *pp_macro_test(Preprocessor *pp, const char *name, Loc loc);
/* NULL undefines the name. */
void pp_macro_set(Preprocessor *pp, const char *name, Macro *macro);
/* `line` is what follows `#define`, and ends in TOKEN_END. */
void pp_macro_define(Preprocessor *pp, const PpToken *line);
const char *pp_macro_name(Preprocessor *pp, PpToken token);

/* expand.c */

PpToken pp_next_unexpanded(Preprocessor *pp);
PpToken pp_next(Preprocessor *pp);
/* Makes these the next tokens to be read. */
void pp_push(Preprocessor *pp, const PpToken *tokens, uint32_t count);
/* Expands the tokens as if nothing followed them. The result is a buffer to give back. */
PpTokens pp_expand_alone(Preprocessor *pp, const PpToken *tokens, uint32_t count);
/* Fails unless `token` is `text`. */
void pp_expect(Preprocessor *pp, PpToken token, const char *text, const char *after);

/* substitute.c */

/* The macro's body with the arguments put in. The result is a buffer to give back. */
PpTokens pp_substitute(Preprocessor *pp, MacroCall *call);

/* directive.c */

/* The next token of the open files, with the directives before it carried out. */
PpToken pp_next_from_source(Preprocessor *pp);

/* condition.c */

/* Reads the expression of an #if, and the TOKEN_END after it. */
bool pp_condition(Preprocessor *pp);

/* include.c */

typedef struct {
    const char *text;
    Loc loc;
    bool angled;
    bool is_next; /* as for `#include_next` */
} HeaderName;

void pp_list_folders(Preprocessor *pp);

/* Reading goes on in this text, then returns to where it is now. */
void pp_open_text(Preprocessor *pp, const SourceFile *source);
HeaderName pp_read_header_name(Preprocessor *pp);
/* NULL if there is no such header. */
const SourceFile *pp_builtin_header(Preprocessor *pp, const char *name);
Found pp_find_header(Preprocessor *pp, HeaderName name);
void pp_include(Preprocessor *pp, HeaderName name);
/* For what the source does that could show which of the C library's headers were read. */
void pp_need_real_headers(Preprocessor *pp, Loc loc);
void pp_include_only_once(Preprocessor *pp);

/* pragma.c */

/* `line` is what follows `#pragma`, and ends in TOKEN_END. */
void pp_pragma(Preprocessor *pp, Loc loc, const PpToken *line);
/* Reads what follows `_Pragma`. */
void pp_pragma_operator(Preprocessor *pp, Loc loc);

/* predefined.c */

/* Opens the definitions that come before the source: the compiler's own, those of -D and -U,
 * then the files of -include. */
void pp_predefine(Preprocessor *pp);

#endif
