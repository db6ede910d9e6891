#include "analysis/loops.h"
#include "ir/text.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

/* An inner loop with two latches and no preheader, in an outer loop; then a cycle with two ways in.
 */
static const char text[] = "define void @f(i1 %c) {\n"
                           "entry:\n  br label %outer\n"
                           "outer:\n  br i1 %c, label %inner, label %after\n"
                           "inner:\n  br i1 %c, label %inner, label %more\n"
                           "more:\n  br i1 %c, label %inner, label %latch\n"
                           "latch:\n  br label %outer\n"
                           "after:\n  br i1 %c, label %left, label %right\n"
                           "left:\n  br label %right\n"
                           "right:\n  br label %left\n"
                           "}\n";

static void check_nest(Workspace *workspace, void *unused)
{
    (void)unused;
    Arena *arena = &workspace->arena;
    IrModule *module =
        ir_parse(arena, &workspace->scratch, workspace_source(workspace, "f.ll", text));
    IrFunction *function = ir_find_function(module, "f");
    const Loops *loops = loop_find(arena, function);
    cr_assert_eq(loops->all.count, 2);
    const Loop *inner = loops->all.items[0], *outer = loops->all.items[1];

    cr_assert(inner->parent == outer && !outer->parent && outer->children.count == 1);
    cr_assert(inner->blocks.count == 2 && outer->blocks.count == 4);
    cr_assert(!inner->latch && !inner->preheader);
    cr_assert(outer->preheader == function->first && outer->latch == outer->blocks.items[3]);
    cr_assert(loop_contains(outer, inner->header) && !loop_contains(inner, outer->latch));
    cr_assert(loop_of(loops, inner->header) == inner && !loop_of(loops, function->last));

    LoopExits exits = loop_exits(arena, inner);
    cr_assert(exits.count == 1 && exits.items[0].to == outer->latch);
}

Test(loops, a_nest_and_an_irreducible_cycle)
{
    workspace_run(workspace_new(), check_nest, NULL);
}
