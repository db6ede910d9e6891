#include "backend/backend.h"

#include "backend/binutils.h"
#include "backend/emitter.h"

static const char *const gcc_flags[] = {
    /* The IR's meaning: memory has no types, and floats are rounded as written. */
    "-fno-strict-aliasing",
    "-fno-delete-null-pointer-checks",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    /* What has been decided already. */
    "-fno-tree-vectorize",
    "-fno-inline",
    "-fno-ipa-icf",
    /* Layout. */
    "-falign-functions=64",
    "-falign-loops=64",
    "-fno-reorder-blocks-and-partition",
    "-fno-semantic-interposition",
    "-fno-plt",
    "-fno-stack-protector",
};

/* GCC turns loops into calls of these, even inside them. */
static bool defines_string_function(const IrModule *module)
{
    static const char *const names[] = {"memset", "memcpy", "memmove", "strlen"};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        const IrFunction *function = ir_find_function(module, names[i]);
        if (function && function->first)
            return true;
    }
    return false;
}

static void set_options(gcc_jit_context *context, const IrModule *module, const Target *target)
{
    gcc_jit_context_set_bool_print_errors_to_stderr(context, false);
    gcc_jit_context_set_int_option(context, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, 2);
    for (unsigned i = 0; i < COUNT_OF(gcc_flags); i++)
        gcc_jit_context_add_command_line_option(context, gcc_flags[i]);
    VEC_FOR (flag, &target->gcc_flags)
        gcc_jit_context_add_command_line_option(context, *flag);
    if (defines_string_function(module))
        gcc_jit_context_add_command_line_option(context, "-fno-tree-loop-distribute-patterns");
}

static const char *write_assembly(IrModule *module, const Target *target, const char *folder)
{
    const char *path = arena_format(module->arena, "%s/module.s", folder);
    Emitter e = {.context = gcc_jit_context_acquire(), .target = target, .arena = module->scratch};
    set_options(e.context, module, target);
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
