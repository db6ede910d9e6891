#include "cfront/cfront.h"

#include "cfront/header.h"
#include "cfront/lower/lower.h"
#include "cfront/parse/parse.h"
#include "cfront/preprocess.h"
#include "cfront/select.h"

IrModule *cfront_compile(Arena *arena, Arena *scratch, const SourceFile *source,
                         const Options *options, FILE *header)
{
    IrModule *module = ir_new_module(arena, scratch);
    Tokens tokens = preprocess_with_dependencies(arena, source, options, &module->dependencies);
    Unit unit = parse_unit(scratch, tokens, options->fp == FP_MODE_ACCURATE);
    /* Otherwise a function that an error hid would be reported as missing. */
    if (unit.faults.count && options->functions.count)
        lower_report(scratch, unit.faults);
    select_functions(scratch, &unit, options);
    lower_unit(module, &unit, options->fp);
    if (header)
        header_write(scratch, header, &unit);
    return module;
}
