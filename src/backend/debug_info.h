/* Source lines and names in the output: for -g, and for the assembly that the library shows. */
#ifndef BACKEND_DEBUG_INFO_H
#define BACKEND_DEBUG_INFO_H

#include "ir/ir.h"

typedef struct {
    bool is_kept;       /* the output has debug information */
    bool wants_listing; /* for code that the library will load */
    /* A debugger is sent to `source_path` for the file called `source_name`. The path may be NULL.
     */
    const char *source_name, *source_path;
    const char *listing; /* the result: assembly with comments that quote the source */
} DebugInfo;

/* The files that a module's code comes from. GCC knows each by its index only, as it would write a
 * name into the assembly unescaped. */
typedef struct {
    VEC(const SourceFile *) files;
    Map by_name; /* an index, plus 1 */
} SourceTable;

SourceTable source_table_make(Arena *arena, const IrModule *module);
/* -1 if `loc` has no file in the table. */
int source_table_find(const SourceTable *table, Loc loc);

/* Turns the joined text of GCC's units into the text to assemble, and makes the listing. */
const char *debug_rewrite(Arena *arena, DebugInfo *debug, const SourceTable *table,
                          const char *assembly, const char *comment);

#endif
