/* Each kernel must do the same, in the interpreter, before and after the passes. */
#include "cfront/cfront.h"
#include "ir/clone.h"
#include "ir/interpret.h"
#include "ir/verify.h"
#include "opt/opt.h"
#include "support/trial.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROUNDS = 60, LENGTH = 64, LONGEST_RUN = 14 };

typedef struct {
    int8_t a[LENGTH], b[LENGTH], own[LENGTH];
} Memory;

static int8_t random_byte(uint64_t *random, unsigned round)
{
    uint64_t bits = trial_random(random);
    return (int8_t)(round % 3 == 0 ? bits : bits % 7 - 3);
}

/* Returns the end of a read-only page of random bytes, which an unmapped page follows. */
static int8_t *map_edge(uint64_t *random)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int8_t *bytes =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(bytes != MAP_FAILED);
    for (size_t i = 0; i < page; i++)
        bytes[i] = random_byte(random, i);
    cr_assert(mprotect(bytes, page, PROT_READ) == 0 &&
              mprotect(bytes + page, page, PROT_NONE) == 0);
    return bytes + page;
}

static IrBits call(const IrFunction *kernel, Memory *memory, const int8_t *edge, unsigned round)
{
    unsigned n = round / 2 % LONGEST_RUN;
    IrBits arguments[] = {(uintptr_t)memory->a, (uintptr_t)(round % 2 ? memory->a : memory->b),
                          (uintptr_t)memory->own, (uintptr_t)(edge - n), n};
    return ir_interpret(ir_new_interpreter(kernel->module), kernel, arguments);
}

static void compare_modules(const IrModule *plain, const IrModule *optimised)
{
    uint64_t random = 1;
    const int8_t *edge = map_edge(&random);
    VEC_FOR (kernel, &plain->functions)
        for (unsigned round = 0; (*kernel)->exported && round < ROUNDS; round++) {
            Memory expected;
            for (size_t i = 0; i < sizeof expected; i++)
                ((int8_t *)&expected)[i] = random_byte(&random, round);
            Memory actual = expected;
            const char *name = (*kernel)->name;
            IrBits result = call(ir_find_function(optimised, name), &actual, edge, round);
            cr_assert(result == call(*kernel, &expected, edge, round), "%s returns another value",
                      name);
            cr_assert(memcmp(&actual, &expected, sizeof actual) == 0, "%s writes other bytes",
                      name);
        }
}

static IrModule *compile_kernels(Workspace *workspace)
{
    const SourceFile *source = workspace_source(
        workspace, "test.c", "#include \"" SOURCE_ROOT "/tests/opt/inputs/kernels.c\"\n");
    return cfront_compile(&workspace->arena, &workspace->scratch, source, &(Options){0}, NULL);
}

/* `modes` has a letter for each run of opt_canonicalize: s for scalar, g for guarded. */
static void check_modes(Workspace *workspace, void *modes)
{
    IrModule *plain = compile_kernels(workspace), *optimised = compile_kernels(workspace);
    opt_inline(optimised);
    for (const char *mode = modes; *mode; mode++)
        VEC_FOR (function, &optimised->functions)
            if ((*function)->first) {
                IrFunction *copy = ir_copy_function(*function);
                opt_canonicalize(copy, *mode == 'g');
                ir_move_body(*function, copy);
            }
    ir_verify(optimised, "canonicalize");
    compare_modules(plain, optimised);
}

Test(opt_behaviour, scalar_form)
{
    workspace_run(workspace_new(), check_modes, (char[]){"s"});
}

Test(opt_behaviour, guarded_form)
{
    workspace_run(workspace_new(), check_modes, (char[]){"g"});
}

Test(opt_behaviour, guarded_form_of_the_scalar_form)
{
    workspace_run(workspace_new(), check_modes, (char[]){"sg"});
}
