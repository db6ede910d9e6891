#include "backend/backend.h"

#include "backend/binutils.h"
#include "backend/emitter.h"

#include <errno.h>
#include <string.h>

static void write_assembly(IrModule *module, const Target *target, const char *path)
{
    Emitter e = {.context = gcc_jit_context_acquire(), .target = target, .arena = module->scratch};
    gcc_jit_context_set_bool_print_errors_to_stderr(e.context, false);
    set_flags(&e, module);
    emit_symbols(&e, module);
    find_travelling_objects(&e, module);
    VEC_FOR (function, &module->functions)
        if ((*function)->first)
            emit_function(&e, *function);
    gcc_jit_context_compile_to_file(e.context, GCC_JIT_OUTPUT_KIND_ASSEMBLER, path);
    const char *error = gcc_jit_context_get_first_error(e.context);
    error = error ? arena_format(e.arena, "%s", error) : NULL;
    gcc_jit_context_release(e.context);
    if (error)
        diag_fail(module->arena->diag, NO_LOC, "libgccjit failed: %s", error);
    if (!append_exports(&e, path))
        diag_fail(module->arena->diag, NO_LOC, "cannot write '%s': %s", path, strerror(errno));
}

typedef struct {
    IrModule *module;
    const Target *target;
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
    write_assembly(build->module, build->target, build->path);
    if (build->kind != OUTPUT_ASSEMBLY)
        build->path = binutils_assemble(&build->tools);
    if (build->kind == OUTPUT_SHARED)
        build->path = binutils_link(&build->tools);
}

const char *backend_compile(IrModule *module, const Target *target, OutputKind kind,
                            const char *folder)
{
    check_limits(module, target);
    Build build = {module, target, kind, folder, .tools.module = module};
    bool built = diag_try(module->arena->diag, run_build, &build);
    binutils_stop(&build.tools);
    if (!built)
        diag_pass_on(module->arena->diag);
    return build.path;
}
