#include "support/compiled.h"

#include "base/file.h"
#include "ir/verify.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    IrModule *module;
    const Target *target;
    OutputKind kind;
    const char *folder;
    void *result;
} Job;

static void compile(void *argument)
{
    Job *job = argument;
    const char *path =
        backend_compile(job->module, job->target, true, job->kind, job->folder, NULL);
    job->result = job->kind == OUTPUT_SHARED ? dlopen(path, RTLD_NOW) : text_read(path);
    cr_assert(job->result, "%s", dlerror());
}

static void *compile_in_folder(IrModule *module, const Target *target, OutputKind kind)
{
    Arena *arena = module->arena;
    ir_verify(module, "the test");
    char *folder = arena_format(arena, "%s/foldjit-test-XXXXXX", file_temporary_root());
    cr_assert(mkdtemp(folder));
    Job job = {module, target, kind, folder, NULL};
    bool succeeded = diag_try(arena->diag, compile, &job);
    static const char *const names[] = {"module.s", "module.o", "module.so"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        unlink(arena_format(arena, "%s/%s", folder, names[i]));
    cr_assert_eq(rmdir(folder), 0, "the back end left a stray file in %s", folder);
    if (!succeeded)
        diag_pass_on(arena->diag);
    return job.result;
}

void *compiled_load(IrModule *module, const Target *target)
{
    return compile_in_folder(module, target, OUTPUT_SHARED);
}

const char *compiled_assembly(IrModule *module, const Target *target)
{
    return compile_in_folder(module, target, OUTPUT_ASSEMBLY);
}

AnyFunction *compiled_function(void *library, const char *name)
{
    union {
        void *address;
        AnyFunction *function;
    } symbol = {dlsym(library, name)};
    cr_assert(symbol.address, "no function '%s'", name);
    return symbol.function;
}
