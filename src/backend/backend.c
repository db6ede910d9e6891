#include "backend/backend.h"

#include "backend/binutils.h"
#include "backend/emitter.h"
#include "backend/workers.h"
#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void compile_unit(Emitter *e, IrModule *module, const char *path)
{
    e->context = gcc_jit_context_acquire();
    gcc_jit_context_set_bool_print_errors_to_stderr(e->context, false);
    set_flags(e, module);
    emit_symbols(e, module);
    VEC_FOR (profile, &e->unit->profiles)
        emit_function(e, profile);
    gcc_jit_context_compile_to_file(e->context, GCC_JIT_OUTPUT_KIND_ASSEMBLER, path);
    const char *error = gcc_jit_context_get_first_error(e->context);
    error = error ? arena_format(e->arena, "%s", error) : NULL;
    gcc_jit_context_release(e->context);
    if (error)
        diag_fail(module->arena->diag, NO_LOC, "libgccjit failed: %s", error);
}

typedef struct {
    IrModule *module;
    Emitter blank;    /* as each unit begins */
    const char *path; /* of the whole */
} Assembly;

static const char *unit_path(const Assembly *assembly, uint32_t number)
{
    if (assembly->blank.units->count == 1)
        return assembly->path;
    return arena_format(assembly->blank.arena, "%s.%u", assembly->path, number);
}

static FILE *open_to_write(Arena *arena, const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        diag_fail(arena->diag, NO_LOC, "cannot write '%s': %s", path, strerror(errno));
    return file;
}

static void close_written(Arena *arena, FILE *file, const char *path)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        diag_fail(arena->diag, NO_LOC, "cannot write '%s': %s", path, strerror(errno));
}

static void write_unit_file(void *argument, uint32_t number)
{
    const Assembly *assembly = argument;
    const char *path = unit_path(assembly, number);
    Emitter e = assembly->blank;
    e.unit = &e.units->items[number];
    compile_unit(&e, assembly->module, path);
    binutils_check_assembly(e.arena, path);
    if (!e.closing_text.count)
        return;
    FILE *file = open_to_write(e.arena, path, "a");
    VEC_FOR (text, &e.closing_text)
        fputs(*text, file);
    close_written(e.arena, file, path);
}

static const char *read_text(Arena *arena, const char *path)
{
    Bytes text;
    if (!file_read(arena, path, &text))
        diag_fail(arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    return text.data;
}

static void join_units(const Assembly *assembly)
{
    Arena *arena = assembly->blank.arena;
    uint32_t count = assembly->blank.units->count;
    const char **texts = ARENA_ARRAY(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        texts[i] = read_text(arena, unit_path(assembly, i));
        unlink(unit_path(assembly, i));
    }
    FILE *file = open_to_write(arena, assembly->path, "w");
    for (uint32_t i = 0; i < count; i++)
        write_unit(file, texts[i], i);
    close_written(arena, file, assembly->path);
}

static void rewrite_whole(const Assembly *assembly, DebugInfo *debug)
{
    const Emitter *e = &assembly->blank;
    const char *text =
        debug_rewrite(e->arena, debug, e->sources, read_text(e->arena, assembly->path),
                      e->target->arch == ARCH_X86_64 ? "#" : "//");
    FILE *file = open_to_write(e->arena, assembly->path, "w");
    fputs(text, file);
    close_written(e->arena, file, assembly->path);
}

static void write_assembly(IrModule *module, const Target *target, bool may_vectorize,
                           const char *path, DebugInfo *debug)
{
    Arena *arena = module->scratch;
    separate_short_paths(module);
    TranslationUnits units = divide_module(module, may_vectorize);
    SourceTable sources = source_table_make(arena, module);
    Assembly assembly = {
        module,
        {.target = target, .units = &units, .arena = arena, .debug = debug, .sources = &sources},
        path};
    find_travelling_objects(&assembly.blank, module);
    workers_run(arena, write_unit_file, &assembly, units.count);
    if (units.count > 1)
        join_units(&assembly);
    rewrite_whole(&assembly, debug);
}

typedef struct {
    IrModule *module;
    const Target *target;
    bool may_vectorize;
    OutputKind kind;
    const char *folder;
    DebugInfo *debug;
    Binutils tools;
    const char *path; /* of the last file written */
} Build;

static void run_build(void *argument)
{
    Build *build = argument;
    build->path = arena_format(build->module->arena, "%s/module.s", build->folder);
    if (build->kind != OUTPUT_ASSEMBLY)
        binutils_start(&build->tools, build->folder, build->path, build->kind == OUTPUT_SHARED);
    write_assembly(build->module, build->target, build->may_vectorize, build->path, build->debug);
    if (build->kind != OUTPUT_ASSEMBLY)
        build->path = binutils_assemble(&build->tools);
    if (build->kind == OUTPUT_SHARED)
        build->path = binutils_link(&build->tools);
}

const char *backend_compile(IrModule *module, const Target *target, bool may_vectorize,
                            OutputKind kind, const char *folder, DebugInfo *debug)
{
    check_limits(module, target);
    Build build = {module,
                   target,
                   may_vectorize,
                   kind,
                   folder,
                   debug ? debug : &(DebugInfo){0},
                   .tools.module = module};
    build.tools.keeps_relocations = build.debug->is_kept && build.debug->wants_listing;
    bool built = diag_try(module->arena->diag, run_build, &build);
    binutils_stop(&build.tools);
    if (!built)
        diag_pass_on(module->arena->diag);
    return build.path;
}
