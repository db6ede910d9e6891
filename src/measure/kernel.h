/* A function of a C file, and what to call it with: from its signature and its settings. */
#ifndef MEASURE_KERNEL_H
#define MEASURE_KERNEL_H

#include "base/bytes.h"
#include "cfront/tree/tree.h"
#include "measure/element.h"
#include "measure/settings.h"

typedef struct {
    const char *path;
    Bytes text;
    Strings options;
    VEC(const Symbol *) functions; /* the exported ones */
    bool regroups;                 /* a pragma in it lets a float reduction be regrouped */
} KernelFile;

/* The texts are C expressions, in which `n` is the size. */
typedef struct {
    const char *name;
    const CType *type;
    const char *value;      /* of a scalar; NULL for a pointer, which has the rest */
    const char *length;     /* in elements */
    const char *low, *high; /* NULL for the usual range */
    Element element;
    bool is_written;
} Parameter;

typedef struct {
    const char *path, *name, *source;
    Strings options; /* those of its file */
    Strings settings;
    VEC(Parameter) parameters;
    Element result;      /* without fields for void */
    const char *fixed_n; /* the expression for n, if a setting fixes it */
    bool reassoc;
    double scale;    /* how large a term of a regrouped sum gets; 0 if every bit must be right */
    long align;      /* of its arrays; 0 if that is not set */
    long least;      /* the smallest n that it accepts */
    VEC(long) sizes; /* to time; one 0 if no argument depends on n */
} Kernel;

/* Parses `text`, which ends in a 0, with those compile options. */
KernelFile kernel_file_parse(Arena *arena, const char *path, Bytes text, Strings options);

/* NULL if the file exports no such function. */
const Symbol *kernel_file_find(const KernelFile *file, const char *name);

/* The settings are `defaults`, the function's check line and `overrides`, of which the last wins.
 * Fails, with the setting that would help, if an argument cannot be guessed. */
Kernel kernel_describe(Arena *arena, const KernelFile *file, const Symbol *function,
                       const char *defaults, const Strings *overrides);

/* Such as "a[2*n] in 0:9, k = 3". */
const char *kernel_arguments_text(Arena *arena, const Kernel *kernel);

#endif
