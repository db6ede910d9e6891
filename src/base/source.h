/* Source text, however it was saved. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/arena.h"

/* The file without a byte-order mark and with '\n' for every line ending. */
const SourceFile *source_normalize(Arena *arena, const SourceFile *file);

#endif
