#include "backend/binutils.h"

#include "base/file.h"
#include "base/names.h"
#include "ir/libm.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <string.h>

static bool is_named(const IrValue *leaf, const char *name)
{
    return (leaf->op == IR_FUNCTION && strcmp(leaf->function->name, name) == 0) ||
           (leaf->op == IR_GLOBAL && strcmp(leaf->global->name, name) == 0);
}

static Loc first_use(const IrModule *module, const char *name)
{
    VEC_FOR (function, &module->functions)
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                for (uint32_t i = 0; i < value->operand_count; i++)
                    if (is_named(value->operands[i], name))
                        return value->loc;
    const IrFunction *declared = ir_find_function(module, name);
    return declared ? declared->loc : NO_LOC;
}

/* The complaint is in English, as the library starts the compiler with LC_ALL=C. */
static _Noreturn void fail_to_link(const IrModule *module, const char *complaint)
{
    static const char undefined[] = "undefined reference to `";
    const char *name = strstr(complaint, undefined);
    if (!name)
        diag_fail(module->arena->diag, NO_LOC, "the linker failed: %s", complaint);
    name += strlen(undefined);
    name = arena_string(module->arena, name, strcspn(name, "'"));
    diag_fail(module->arena->diag, first_use(module, name),
              "'%s' is not defined here or in the C library", name);
}

static bool calls_out(const IrModule *module)
{
    VEC_FOR (function, &module->functions)
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                if (value->op == IR_CALL && value->operands[0]->op == IR_FUNCTION &&
                    !value->operands[0]->function->first)
                    return true;
    return false;
}

static bool declares(const IrModule *module, const char *prefix)
{
    VEC_FOR (function, &module->functions)
        if (!(*function)->first && name_starts_with((*function)->name, prefix))
            return true;
    return false;
}

/* A linker from another toolchain, such as conda's, does not search the system's folders. */
static const char *folder_of_libc(Arena *arena)
{
    Dl_info libc;
    const char *slash = dladdr(gnu_get_libc_version(), &libc) ? strrchr(libc.dli_fname, '/') : NULL;
    return slash ? arena_string(arena, libc.dli_fname, (size_t)(slash - libc.dli_fname)) : "/lib";
}

/* -Bsymbolic keeps the host's symbols from standing in for the module's own. The loader would run
 * functions named _init and _fini, so that role goes to a name that no symbol can have. */
static Tool start_linker(const Binutils *tools, bool with_libraries, bool early)
{
    static const char *const always[] = {"-shared",        "-Bsymbolic",    "-zdefs",
                                         "-znow",          "-zrelro",       "-znoexecstack",
                                         "--eh-frame-hdr", "-init=no.init", "-fini=no.fini"};
    static const char *const libraries[] = {"--as-needed", "-l:libm.so.6", "-l:libgcc_s.so.1",
                                            "-l:libc.so.6"};
    const IrModule *module = tools->module;
    Arena *arena = module->arena;
    VEC(const char *) arguments = {0};
    /* `ld` may be lld, gold or mold, which lack some of these options. */
    VEC_PUSH(arena, &arguments, tool_exists(arena, "ld.bfd") ? "ld.bfd" : "ld");
    VEC_PUSH(arena, &arguments, arena_format(arena, "-L%s", folder_of_libc(arena)));
    for (size_t i = 0; i < COUNT_OF(always); i++)
        VEC_PUSH(arena, &arguments, always[i]);
    if (tools->keeps_relocations)
        VEC_PUSH(arena, &arguments, "--emit-relocs");
    VEC_FOR (name, &module->imports)
        VEC_PUSH(arena, &arguments, arena_format(arena, "--ignore-unresolved-symbol=%s", *name));
    VEC_PUSH(arena, &arguments, arena_format(arena, "--output=%s", tools->shared));
    VEC_PUSH(arena, &arguments, tools->object);
    for (size_t i = 0; with_libraries && i < COUNT_OF(libraries); i++)
        VEC_PUSH(arena, &arguments, libraries[i]);
    if (with_libraries && (declares(module, "GOMP_") || declares(module, "omp_")))
        VEC_PUSH(arena, &arguments, "-l:libgomp.so.1");
    if (with_libraries && declares(module, IR_VECTOR_ABI_PREFIX))
        VEC_PUSH(arena, &arguments, "-l:libmvec.so.1");
    /* It waits by reading a script that changes nothing. */
    VEC_PUSH(arena, &arguments, early ? "--script=/dev/stdin" : NULL);
    VEC_PUSH(arena, &arguments, NULL);
    return tool_start(arena, arguments.items, "SECTIONS {} INSERT AFTER .text;\n");
}

void binutils_start(Binutils *tools, const char *folder, const char *assembly, bool will_link)
{
    Arena *arena = tools->module->arena;
    tools->assembly = assembly;
    tools->object = arena_format(arena, "%s/module.o", folder);
    tools->shared = arena_format(arena, "%s/module.so", folder);
    /* "-" is its standard input, which it reads before it opens the file. */
    tools->assembler =
        tool_start(arena, (const char *[]){"as", "-o", tools->object, "-", assembly, NULL}, "");
    /* Reading the libraries takes most of the linker's time, and few kernels need them. */
    if (will_link)
        tools->linker = start_linker(tools, calls_out(tools->module), true);
}

void binutils_check_assembly(Arena *arena, const char *path)
{
    static const char last_section[] = ".note.GNU-stack";
    Bytes text;
    if (!file_read(arena, path, &text))
        diag_fail(arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    if (!strstr(text.data, last_section))
        diag_fail(arena->diag, NO_LOC, "the assembly was cut short: " FILE_NO_ROOM);
}

const char *binutils_assemble(Binutils *tools)
{
    Arena *arena = tools->module->arena;
    const char *complaint = tool_finish(arena, &tools->assembler);
    if (complaint)
        diag_fail(arena->diag, NO_LOC, "the assembler failed: %s", complaint);
    return tools->object;
}

const char *binutils_link(Binutils *tools)
{
    Arena *arena = tools->module->arena;
    if (!tool_finish(arena, &tools->linker))
        return tools->shared;
    /* GCC may have added a call, or this system may not allow the early start. */
    tools->linker = start_linker(tools, true, false);
    const char *complaint = tool_finish(arena, &tools->linker);
    if (complaint)
        fail_to_link(tools->module, complaint);
    return tools->shared;
}

void binutils_stop(Binutils *tools)
{
    tool_cancel(&tools->assembler);
    tool_cancel(&tools->linker);
}
