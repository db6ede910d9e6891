/* The command's output files, which appear whole and together or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/arena.h"
#include "base/bytes.h"

typedef struct {
    const char *path; /* "-" for standard output */
    Bytes content;
    unsigned mode;
    const char *file, *draft; /* for output_write's own use */
} Output;

/* Fails rather than overwrite `input`, or one output with another. */
void output_write(Arena *arena, Output *outputs, size_t count, const char *input);

#endif
