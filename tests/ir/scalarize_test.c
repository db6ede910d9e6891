/* Vector IR must give the same answers in the interpreter before and after it is made scalar. */
#include "ir/interpret.h"
#include "ir/scalarize.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MEMORY_SIZE = 128 };

typedef struct {
    IrBits result;
    uint8_t memory[MEMORY_SIZE];
} Outcome;

static Outcome run(IrModule *module)
{
    Outcome outcome = {0};
    for (unsigned i = 0; i < MEMORY_SIZE; i++)
        outcome.memory[i] = (uint8_t)(i * i * 37 + 11);
    IrBits address = (uintptr_t)outcome.memory;
    outcome.result =
        ir_interpret(ir_new_interpreter(module), ir_find_function(module, "f"), &address);
    return outcome;
}

static IrModule *scalarized(Workspace *workspace, const char *text)
{
    IrModule *module =
        ir_parse(&workspace->arena, &workspace->scratch, workspace_source(workspace, "k.ll", text));
    ir_scalarize(module);
    ir_verify(module, "scalarize");
    VEC_FOR (function, &module->functions)
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                for (uint32_t i = 0; i < value->operand_count; i++)
                    cr_assert_not(ir_is_vector(value->operands[i]->type));
    return module;
}

static void compare_outcomes(Workspace *workspace, void *text)
{
    Outcome before = run(ir_parse(&workspace->arena, &workspace->scratch,
                                  workspace_source(workspace, "k.ll", text)));
    Outcome after = run(scalarized(workspace, text));
    cr_assert(before.result == after.result, "%s", (char *)text);
    cr_assert_arr_eq(before.memory, after.memory, MEMORY_SIZE, "%s", (char *)text);
}

static void assert_unchanged(const char *statements)
{
    const char *start = "define i32 @f(ptr %p) {\nentry:\n%q = getelementptr i8, ptr %p, i64 16\n"
                        "%a = load <4 x i32>, ptr %p\n%b = load <4 x i32>, ptr %q\n"
                        "%m = icmp slt <4 x i32> %a, %b\n";
    workspace_run(workspace_new(), compare_outcomes, text_format("%s%s\n}", start, statements));
}

Test(ir_scalarize, moves_lanes)
{
    assert_unchanged(
        "%s = shufflevector <4 x i32> %a, <4 x i32> %b, <3 x i32> <i32 7, i32 0, i32 5>\n"
        "%e = extractelement <3 x i32> %s, i32 2\n"
        "%t = insertelement <3 x i32> %s, i32 %e, i32 0\n"
        "store <3 x i32> %t, ptr %p\n"
        "%u = call <4 x i32> @fj.splat(i32 %e)\n"
        "%v = select <4 x i1> %m, <4 x i32> %u, <4 x i32> <i32 1, i32 2, i32 3, i32 4>\n"
        "store <4 x i32> %v, ptr %q\n"
        "%r = call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> %b)\nret i32 %r");
}

Test(ir_scalarize, regroups_bits)
{
    assert_unchanged("%c = bitcast <4 x i32> %a to <16 x i8>\n"
                     "%d = add <16 x i8> %c, %c\n"
                     "%e = bitcast <16 x i8> %d to <2 x double>\n"
                     "%f = bitcast <2 x double> %e to i128\n"
                     "%g = bitcast i128 %f to <4 x float>\n"
                     "store <4 x float> %g, ptr %q\n"
                     "%h = bitcast <4 x i1> %m to i4\n%r = zext i4 %h to i32\nret i32 %r");
}

Test(ir_scalarize, touches_only_the_lanes_of_the_mask)
{
    assert_unchanged("%l = call <4 x i32> @fj.load.if(ptr %q, <4 x i1> %m)\n"
                     "%n = xor <4 x i1> %m, splat (i1 true)\n"
                     "call void @fj.store.if(ptr %q, <4 x i32> %a, <4 x i1> %n)\n"
                     "store <4 x i32> %l, ptr %p\nret i32 0");
}

Test(ir_scalarize, carries_lanes_round_loops_and_drops_dead_blocks)
{
    assert_unchanged("br label %loop\n"
                     "done:\nstore <4 x i32> %z, ptr %p\nret i32 %j\n"
                     "dead:\n%d = add <4 x i32> %d, %d\nbr label %loop\n"
                     "loop:\n%i = phi i32 [ 0, %entry ], [ %j, %loop ], [ 0, %dead ]\n"
                     "%x = phi <4 x i32> [ %a, %entry ], [ %y, %loop ], [ %d, %dead ]\n"
                     "%y = phi <4 x i32> [ %b, %entry ], [ %z, %loop ], [ %d, %dead ]\n"
                     "%z = add <4 x i32> %x, %y\n%j = add i32 %i, 1\n"
                     "%more = icmp ult i32 %j, 5\nbr i1 %more, label %loop, label %done");
}

static void check_call(Workspace *workspace, void *unused)
{
    (void)unused;
    const char *text =
        "define i24 @f(ptr %p) {\n"
        "%r = call <3 x i8> @g(<3 x i1> <i1 1, i1 1, i1 0>, i8 9, <3 x i8> <i8 1, i8 2, i8 3>)\n"
        "%bits = bitcast <3 x i8> %r to i24\nret i24 %bits\n}\n"
        "define internal <3 x i8> @g(<3 x i1> %m, i8 %k, <3 x i8> %a) {\n"
        "%s = insertelement <3 x i8> %a, i8 %k, i32 1\n"
        "%r = select <3 x i1> %m, <3 x i8> %s, <3 x i8> splat (i8 7)\n"
        "ret <3 x i8> %r\n}";
    cr_assert(run(scalarized(workspace, text)).result == 0x070901);
}

Test(ir_scalarize, passes_any_vector_between_its_own_functions)
{
    workspace_run(workspace_new(), check_call, NULL);
}

static void scalarize_only(Workspace *workspace, void *text)
{
    scalarized(workspace, text);
}

Test(ir_scalarize, refuses_what_has_no_scalar_form)
{
    char mask[] = "declare void @f(<4 x i1>)";
    ASSERT_CONTAINS(workspace_failure(workspace_new(), scalarize_only, mask),
                    "k.ll:1:14: error: C has no way to pass <4 x i1> to or from 'f'");
    char machine[] = "define void @f() {\ncall void @fj.m.any()\nret void\n}";
    ASSERT_CONTAINS(workspace_failure(workspace_new(), scalarize_only, machine),
                    "k.ll:2:1: error: '@fj.m' is an instruction");
}
