#include "backend/binutils.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMPLAINT = 2000 };

/* The linker's messages are read below, so they must be in English. */
static char **english_environment(Arena *arena)
{
    VEC(char *) variables = {0};
    VEC_PUSH(arena, &variables, arena_format(arena, "LC_ALL=C"));
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, "LC_ALL=", strlen("LC_ALL=")) != 0)
            VEC_PUSH(arena, &variables, *variable);
    VEC_PUSH(arena, &variables, NULL);
    return variables.items;
}

static int spawn(pid_t *child, const char *const *arguments, char **environment, int output)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, output, stream);
    if (!error)
        error = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments,
                             environment);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Reads to the end, and keeps the beginning. */
static void read_complaint(int input, char *complaint)
{
    size_t kept = 0;
    for (;;) {
        char rest[256];
        bool full = kept == LONGEST_COMPLAINT;
        ssize_t count = full ? read(input, rest, sizeof rest)
                             : read(input, complaint + kept, LONGEST_COMPLAINT - kept);
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        kept += count > 0 && !full ? (size_t)count : 0;
    }
    while (kept && complaint[kept - 1] == '\n')
        complaint[--kept] = 0;
}

/* NULL if the program succeeds, else what it printed. */
static const char *run(Arena *arena, const char *const *arguments)
{
    char *complaint = arena_alloc(arena, LONGEST_COMPLAINT + 1, 1);
    char **environment = english_environment(arena);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        diag_fail(arena->diag, NO_LOC, "cannot run '%s': %s", arguments[0], strerror(errno));
    pid_t child = 0;
    int error = spawn(&child, arguments, environment, ends[1]);
    close(ends[1]);
    read_complaint(ends[0], complaint);
    close(ends[0]);
    if (error)
        diag_fail(arena->diag, NO_LOC, "cannot run '%s': %s%s", arguments[0], strerror(error),
                  error == ENOENT ? "; install binutils" : "");
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status == 0)
        return NULL;
    if (*complaint)
        return complaint;
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason";
}

const char *binutils_assemble(const IrModule *module, const char *folder, const char *assembly)
{
    const char *object = arena_format(module->arena, "%s/module.o", folder);
    const char *complaint =
        run(module->arena, (const char *[]){"as", "-o", object, assembly, NULL});
    if (complaint)
        diag_fail(module->arena->diag, NO_LOC, "the assembler failed: %s", complaint);
    return object;
}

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

/* -Bsymbolic keeps the host's symbols from standing in for the module's own. */
static const char *run_linker(const IrModule *module, const char *shared, const char *object,
                              bool with_libraries)
{
    static const char *const always[] = {"ld",    "-shared", "-Bsymbolic",    "-zdefs",
                                         "-znow", "-zrelro", "-znoexecstack", "--eh-frame-hdr"};
    static const char *const libraries[] = {"--as-needed", "-l:libm.so.6", "-l:libgcc_s.so.1",
                                            "-l:libc.so.6"};
    Arena *arena = module->arena;
    VEC(const char *) arguments = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        VEC_PUSH(arena, &arguments, always[i]);
    VEC_FOR (name, &module->imports)
        VEC_PUSH(arena, &arguments, arena_format(arena, "--ignore-unresolved-symbol=%s", *name));
    VEC_PUSH(arena, &arguments, arena_format(arena, "--output=%s", shared));
    VEC_PUSH(arena, &arguments, object);
    for (size_t i = 0; with_libraries && i < COUNT_OF(libraries); i++)
        VEC_PUSH(arena, &arguments, libraries[i]);
    VEC_PUSH(arena, &arguments, NULL);
    return run(arena, arguments.items);
}

/* Reading the libraries takes most of the linker's time, and few kernels need them. */
const char *binutils_link(const IrModule *module, const char *folder, const char *object)
{
    const char *shared = arena_format(module->arena, "%s/module.so", folder);
    if (!calls_out(module) && !run_linker(module, shared, object, false))
        return shared;
    const char *complaint = run_linker(module, shared, object, true);
    if (complaint)
        fail_to_link(module, complaint);
    return shared;
}
