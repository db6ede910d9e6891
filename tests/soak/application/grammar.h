/* A weighted grammar for C text. A file has rules, each followed by its productions:
 *
 *     name(value, &text):
 *       WEIGHT ?set ?!unset text,
 *         which may go on in further lines
 *
 * A production is eligible if each `?name` has a value that is not empty, and no `?!name` has.
 * A `*` after the weight marks a plain one, which some kernels prefer throughout. In its text:
 *
 *     @name, @name(x, y)   expands a rule or a command of expand.c. The last argument may have
 * commas $name, ${name}       is the value from the nearest expansion, of those under way, that has
 * one. If none has, the rule of that name is expanded once for the whole kernel
 *
 * An argument for `&text` is expanded at each use, and so sees the values there. A rule whose name
 * starts with `with_` gives its values to its caller. */
#ifndef SOAK_APPLICATION_GRAMMAR_H
#define SOAK_APPLICATION_GRAMMAR_H

#include "differential/kernel.h"

typedef VEC(const char *) Words;

typedef struct {
    unsigned weight;
    bool is_plain;
    Words guards;
    const char *text;
} Production;

typedef struct {
    const char *name;
    Words parameters;
    VEC(Production) productions;
} GrammarRule;

typedef VEC(GrammarRule) Grammar;

/* grammar.c. A mistake in a grammar ends the process. */
_Noreturn void grammar_fail(const char *problem, const char *subject);
void grammar_read(Arena *arena, Grammar *grammar, const char *path);
const GrammarRule *grammar_rule(const Grammar *grammar, const char *name);
/* The text without the spaces at its ends. */
const char *grammar_trim(Arena *arena, const char *text, size_t length);
/* Cuts at the separators that are in no brackets, into no more than `most` trimmed pieces. */
Words grammar_split(Arena *arena, const char *text, char separator, size_t most);

/* expand.c: expands the rule `with_kernel` into one line, and gives the kernel its parameters. */
const char *grammar_expand(Arena *arena, const Grammar *grammar, uint64_t seed, bool small_reals,
                           Kernel *kernel);

#endif
