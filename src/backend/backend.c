#include "backend/backend.h"

#include "backend/binutils.h"
#include "backend/emitter.h"

static const char *write_assembly(IrModule *module, const Target *target, const char *folder)
{
    const char *path = arena_format(module->arena, "%s/module.s", folder);
    Emitter e = {.context = gcc_jit_context_acquire(), .target = target, .arena = module->scratch};
    gcc_jit_context_set_bool_print_errors_to_stderr(e.context, false);
    set_flags(&e, module);
    emit_symbols(&e, module);
    VEC_FOR (function, &module->functions)
        if ((*function)->first)
            emit_function(&e, *function);
    gcc_jit_context_compile_to_file(e.context, GCC_JIT_OUTPUT_KIND_ASSEMBLER, path);
    const char *error = gcc_jit_context_get_first_error(e.context);
    error = error ? arena_format(e.arena, "%s", error) : NULL;
    gcc_jit_context_release(e.context);
    if (error)
        diag_fail(module->arena->diag, NO_LOC, "libgccjit failed: %s", error);
    return path;
}

const char *backend_compile(IrModule *module, const Target *target, OutputKind kind,
                            const char *folder)
{
    check_limits(module, target);
    const char *assembly = write_assembly(module, target, folder);
    if (kind == OUTPUT_ASSEMBLY)
        return assembly;
    const char *object = binutils_assemble(module, folder, assembly);
    return kind == OUTPUT_OBJECT ? object : binutils_link(module, folder, object);
}
