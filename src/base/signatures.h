/* The signatures of a module's functions, and their form as one block of bytes. */
#ifndef BASE_SIGNATURES_H
#define BASE_SIGNATURES_H

#include "base/arena.h"
#include "base/bytes.h"

#include <foldjit.h>

typedef struct {
    fj_signature *items;
    size_t count;
} Signatures;

/* Sorts them by name, and copies them with all that they point to. */
Bytes signatures_pack(Arena *arena, Signatures signatures);

/* `room` takes as many bytes as were packed, and is aligned for any type. The bytes come with code
 * that is about to be run, so they are trusted to be well formed. */
Signatures signatures_unpack(Bytes packed, char *room);

/* Among sorted ones; NULL if there is none. */
const fj_signature *signatures_find(Signatures signatures, const char *name);

#endif
