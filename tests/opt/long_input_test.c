/* Generated code: chains far longer than any limit on depth or rounds must still be finished. */
#include "cfront/cfront.h"
#include "ir/verify.h"
#include "opt/opt.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { TERMS = 5000 };

typedef struct {
    const char *start, *term, *end; /* of a function of `int *a` and `int *p` */
    IrOp op;                        /* of which each term must leave one, of `type` */
    IrType type;
} Chain;

static const char *write_function(Arena *arena, const Chain *chain)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "int f(int *a, int *p) { %s", chain->start);
    for (unsigned i = 0; i < TERMS; i++)
        fputs(chain->term, out);
    fprintf(out, "%s }", chain->end);
    fclose(out);
    const char *copy = arena_string(arena, text, size);
    free(text);
    return copy;
}

static void check_chain(Workspace *workspace, void *argument)
{
    const Chain *chain = argument;
    const SourceFile *source =
        workspace_source(workspace, "chain.c", write_function(&workspace->arena, chain));
    IrModule *module =
        cfront_compile(&workspace->arena, &workspace->scratch, source, &(Options){0}, NULL);
    IrFunction *function = ir_find_function(module, "f");
    opt_canonicalize(function, true);
    ir_verify(module, "canonicalize");
    cr_assert(function->first == function->last, "branches are left");
    unsigned count = 0;
    IR_FOR_VALUES (value, function->first)
        count += value->op == chain->op && value->type == chain->type;
    cr_assert_eq(count, TERMS);
}

Test(opt_long_input, truncated_sum)
{
    Chain chain = {"return (char)(*a", " + a[__COUNTER__ + 1]", ");", IR_ADD, IR_I8};
    workspace_run(workspace_new(), check_chain, &chain);
}

/* Each step looks like the first of a popcount. */
Test(opt_long_input, sums_of_fields)
{
    Chain chain = {"unsigned x = *a;", "x -= x >> 1 & 0x55555555;", "return x & 255;", IR_SUB,
                   IR_I32};
    workspace_run(workspace_new(), check_chain, &chain);
}

Test(opt_long_input, conjunction)
{
    Chain chain = {"return *p", " && *a++", ";", IR_LOAD_IF, IR_I32};
    workspace_run(workspace_new(), check_chain, &chain);
}

Test(opt_long_input, maximum_in_memory)
{
    Chain chain = {"int m[1] = {*p};", "if (*a > *m) *m = *a; a++;", "return *m;", IR_SMAX, IR_I32};
    workspace_run(workspace_new(), check_chain, &chain);
}
