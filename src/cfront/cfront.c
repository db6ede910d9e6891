#include "cfront/cfront.h"

#include "cfront/header.h"
#include "cfront/lower/lower.h"
#include "cfront/parse/parse.h"
#include "cfront/preprocess.h"

IrModule *cfront_compile(Arena *arena, Arena *scratch, const SourceFile *source,
                         const Options *options, FILE *header)
{
    Unit unit = parse_unit(scratch, preprocess(arena, source, options));
    IrModule *module = ir_new_module(arena, scratch);
    lower_unit(module, &unit, options->fp);
    if (header)
        header_write(scratch, header, &unit);
    return module;
}
