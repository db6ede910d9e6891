#include "backend/backend.h"

#include "backend/binutils.h"
#include "backend/emitter.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>

static void compile_unit(Emitter *e, IrModule *module, const char *path)
{
    e->context = gcc_jit_context_acquire();
    gcc_jit_context_set_bool_print_errors_to_stderr(e->context, false);
    set_flags(e, module);
    emit_symbols(e, module);
    VEC_FOR (function, &e->unit->functions)
        emit_function(e, *function);
    gcc_jit_context_compile_to_file(e->context, GCC_JIT_OUTPUT_KIND_ASSEMBLER, path);
    const char *error = gcc_jit_context_get_first_error(e->context);
    error = error ? arena_format(e->arena, "%s", error) : NULL;
    gcc_jit_context_release(e->context);
    if (error)
        diag_fail(module->arena->diag, NO_LOC, "libgccjit failed: %s", error);
}

/* Each unit has been written to `path` in turn. False if the whole cannot be. */
static bool join_units(const Emitter *e, const Bytes *texts, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    for (uint32_t i = 0; i < e->units->count; i++)
        write_unit(file, texts[i].data, i);
    VEC_FOR (text, &e->closing_text)
        fputs(*text, file);
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static void write_assembly(IrModule *module, const Target *target, bool may_vectorize,
                           const char *path)
{
    TranslationUnits units = divide_module(module, may_vectorize);
    Emitter e = {.target = target, .units = &units, .arena = module->scratch};
    Bytes *texts = ARENA_ARRAY(e.arena, Bytes, units.count);
    find_travelling_objects(&e, module);
    for (uint32_t i = 0; i < units.count; i++) {
        e.unit = &units.items[i];
        e.types = e.symbols = (Map){0};
        compile_unit(&e, module, path);
        if (units.count == 1 && !e.closing_text.count)
            return;
        binutils_check_assembly(e.arena, path);
        if (!file_read(e.arena, path, &texts[i]))
            diag_fail(module->arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    }
    if (!join_units(&e, texts, path))
        diag_fail(module->arena->diag, NO_LOC, "cannot write '%s': %s", path, strerror(errno));
}

typedef struct {
    IrModule *module;
    const Target *target;
    bool may_vectorize;
    OutputKind kind;
    const char *folder;
    Binutils tools;
    const char *path; /* of the last file written */
} Build;

static void run_build(void *argument)
{
    Build *build = argument;
    build->path = arena_format(build->module->arena, "%s/module.s", build->folder);
    if (build->kind != OUTPUT_ASSEMBLY)
        binutils_start(&build->tools, build->folder, build->path, build->kind == OUTPUT_SHARED);
    write_assembly(build->module, build->target, build->may_vectorize, build->path);
    if (build->kind != OUTPUT_ASSEMBLY)
        build->path = binutils_assemble(&build->tools);
    if (build->kind == OUTPUT_SHARED)
        build->path = binutils_link(&build->tools);
}

const char *backend_compile(IrModule *module, const Target *target, bool may_vectorize,
                            OutputKind kind, const char *folder)
{
    check_limits(module, target);
    Build build = {module, target, may_vectorize, kind, folder, .tools.module = module};
    bool built = diag_try(module->arena->diag, run_build, &build);
    binutils_stop(&build.tools);
    if (!built)
        diag_pass_on(module->arena->diag);
    return build.path;
}
