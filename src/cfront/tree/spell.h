/* Types as C text, for diagnostics and for headers. */
#ifndef CFRONT_TREE_SPELL_H
#define CFRONT_TREE_SPELL_H

#include "cfront/tree/tree.h"

typedef struct Speller Speller;
typedef VEC(const char *) Texts;

struct Speller {
    Arena *arena;
    /* The specifier that stands for the whole of `type`, qualifiers aside; NULL to have a pointer,
     * array or function spelled out. */
    const char *(*specifier)(Speller *speller, const CType *type, bool by_name);
    const char *(*identifier)(Speller *speller, const char *name);
};

/* A declaration of `name`, which may be empty. `by_name` says that the type need not be complete.
 */
const char *spell_declaration(Speller *speller, const CType *type, const char *name, bool by_name);
const char *spell_join(Arena *arena, const Texts *texts, const char *separator);
/* For the kinds up to TYPE_LDOUBLE. */
const char *spell_basic(TypeKind kind);
/* As a diagnostic shows it. */
const char *spell_type(Arena *arena, const CType *type);
const char *spell_named(Arena *arena, const CType *type, const char *name);

#endif
