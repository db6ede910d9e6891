#include "cfront/cfront.h"

#include "cfront/header.h"
#include "cfront/lower/lower.h"
#include "cfront/parse/parse.h"
#include "cfront/preprocess.h"
#include "cfront/select.h"

#include <stdlib.h>

typedef struct {
    IrModule *module;
    const SourceFile *source;
    const Options *options;
    StandIns stand_ins;
    Unit unit;
} Reading;

static void read_unit(void *argument)
{
    Reading *r = argument;
    IrModule *module = r->module;
    module->dependencies = (Dependencies){0};
    Tokens tokens = preprocess_with_dependencies(module->arena, r->source, r->options,
                                                 &module->dependencies, &r->stand_ins);
    r->unit = parse_unit(module->scratch, tokens, r->options);
}

/* A source that needs no more of the C library than the built-in headers hold is read with those.
 */
static Unit read_source(IrModule *module, const SourceFile *source, const Options *options)
{
    Diag *diag = module->arena->diag;
    bool is_plain = !options->is_strict && !options->no_system_dirs;
    Reading r = {module, source, options,
                 .stand_ins = is_plain ? STAND_INS_ALLOWED : STAND_INS_FORBIDDEN};
    bool succeeded = diag_try(diag, read_unit, &r);
    if (r.stand_ins == STAND_INS_USED && (!succeeded || r.unit.has_recovered)) {
        if (!succeeded)
            free(diag->message);
        diag->message = NULL;
        r.stand_ins = STAND_INS_FORBIDDEN;
        read_unit(&r);
    } else if (!succeeded) {
        diag_pass_on(diag);
    }
    return r.unit;
}

IrModule *cfront_compile(Arena *arena, Arena *scratch, const SourceFile *source,
                         const Options *options, FILE *header)
{
    IrModule *module = ir_new_module(arena, scratch);
    Unit unit = read_source(module, source, options);
    /* Otherwise a function that an error hid would be reported as missing. */
    if (unit.faults.count && options->functions.count)
        lower_report(scratch, unit.faults);
    select_functions(scratch, &unit, options);
    lower_unit(module, &unit, options->fp);
    if (header)
        header_write(scratch, header, &unit);
    return module;
}
