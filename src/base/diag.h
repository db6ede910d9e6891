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
    char *message; /* from malloc, after a failure; NULL if even that ran out of memory */
} Diag;

/* Runs `work`; false if it called diag_fail. The caller then owns diag->message. */
bool diag_try(Diag *diag, void (*work)(void *), void *argument);

/* Leaves the innermost diag_try with "file:line:col: error: ...", the line and a caret. */
_Noreturn void diag_fail(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* Writes the same to `out`, for a message that gathers several errors. */
void diag_print(FILE *out, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* Leaves the innermost diag_try with the message that `diag` holds, as after an inner one. */
_Noreturn void diag_pass_on(Diag *diag);

#define DIAG_OUT_OF_MEMORY "foldjit: error: out of memory\n"

/* The message of the last failure. Never NULL. */
static inline const char *diag_message(const Diag *diag)
{
    return diag->message ? diag->message : DIAG_OUT_OF_MEMORY;
}

#endif
