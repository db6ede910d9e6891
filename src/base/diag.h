/* Source positions, and the one way a compilation fails. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

typedef struct {
    const char *name;
    const char *text; /* NULL where only the name is known; else text[size] is 0 */
    size_t size;
} SourceFile;

/* Lines and columns count from 1, columns in bytes. A zeroed Loc is no place at all. */
typedef struct {
    const SourceFile *file;
    uint32_t line, column;
} Loc;

#define NO_LOC ((Loc){0})

static inline bool loc_equals(Loc x, Loc y)
{
    return x.file == y.file && x.line == y.line && x.column == y.column;
}

typedef struct {
    jmp_buf *escape;
    char *message;   /* from malloc, after a failure; NULL if even that ran out of memory */
    Loc *caught;     /* under diag_catch: where a failure's place goes */
    bool is_refusal; /* the input that failed is valid, but not supported */
} Diag;

/* A failure that is reported later, or never. */
typedef struct {
    Loc loc;
    const char *text;
} DiagError;

/* The most errors that one compilation reports. */
enum { DIAG_ERROR_LIMIT = 20 };

/* Runs `work`; false if it called diag_fail. The caller then owns diag->message. */
bool diag_try(Diag *diag, void (*work)(void *), void *argument);

/* As diag_try, but the message is the bare text and its place goes to `loc`. A failure that has no
 * place, such as a lack of memory, is not caught. */
bool diag_catch(Diag *diag, void (*work)(void *), void *argument, Loc *loc);

/* Leaves the innermost diag_try with "file:line:col: error: ...", the line and a caret. */
_Noreturn void diag_fail(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* Writes the same to `out`, for a message that gathers several errors. */
void diag_print(FILE *out, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* As diag_fail for each error in turn, up to the limit. */
_Noreturn void diag_fail_all(Diag *diag, const DiagError *errors, size_t count);

/* Leaves the innermost diag_try with the message that `diag` holds, as after an inner one. */
_Noreturn void diag_pass_on(Diag *diag);

#define DIAG_OUT_OF_MEMORY "foldjit: error: out of memory\n"

/* The message of the last failure. Never NULL. */
static inline const char *diag_message(const Diag *diag)
{
    return diag->message ? diag->message : DIAG_OUT_OF_MEMORY;
}

#endif
