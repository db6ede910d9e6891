/* Answers worked out by hand. Single operations are compared with machine code elsewhere. */
#include "ir/interpret.h"
#include "ir/text.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

typedef struct {
    const char *text;
    IrBits argument, result;
} Run;

/* Calls @f twice, and keeps the second result. */
static void interpret(Workspace *workspace, void *argument)
{
    Run *run = argument;
    IrModule *module = ir_parse(&workspace->arena, &workspace->scratch,
                                workspace_source(workspace, "k.ll", run->text));
    IrInterpreter *interpreter = ir_new_interpreter(module);
    for (int i = 0; i < 2; i++)
        run->result = ir_interpret(interpreter, ir_find_function(module, "f"), &run->argument);
}

static uint64_t result_of(const char *text, uint64_t argument)
{
    Run run = {text, argument, 0};
    workspace_run(workspace_new(), interpret, &run);
    return (uint64_t)run.result;
}

Test(ir_interpret, follows_branches_and_changes_phis_at_once)
{
    const char *text = "define i32 @f(i32 %n) {\n"
                       "entry:\n"
                       "  br label %loop\n"
                       "loop:\n"
                       "  %left = phi i32 [ %n, %entry ], [ %next, %loop ]\n"
                       "  %a = phi i32 [ 1, %entry ], [ %b, %loop ]\n"
                       "  %b = phi i32 [ 2, %entry ], [ %a, %loop ]\n"
                       "  %next = sub i32 %left, 1\n"
                       "  switch i32 %left, label %loop [ i32 0, label %done ]\n"
                       "done:\n"
                       "  ret i32 %a\n"
                       "}\n";
    cr_assert_eq(result_of(text, 3), 2);
    cr_assert_eq(result_of(text, 4), 1);
}

Test(ir_interpret, keeps_globals_and_calls_through_them)
{
    const char *text = "@count = global [4 x i8] c\"\\05\\00\\00\\00\", align 4\n"
                       "@table = constant <{ ptr }> <{ ptr @step }>, align 8\n"
                       "define i32 @step(ptr byval({ i32 }) align 4 %copy) {\n"
                       "  %old = load i32, ptr %copy\n"
                       "  call void @llvm.memset.p0.i64(ptr %copy, i8 0, i64 4, i1 false)\n"
                       "  ret i32 %old\n"
                       "}\n"
                       "define i32 @f() {\n"
                       "  %callee = load ptr, ptr @table\n"
                       "  %x = call i32 %callee(ptr byval({ i32 }) align 4 @count)\n"
                       "  %y = load i32, ptr @count\n"
                       "  %sum = add i32 %x, %y\n"
                       "  store i32 %sum, ptr @count\n"
                       "  ret i32 %sum\n"
                       "}\n";
    cr_assert_eq(result_of(text, 0), 20);
}

Test(ir_interpret, calls_pure_functions_of_floats)
{
    const char *text = "declare float @powf(float, float) memory(none)\n"
                       "declare double @exp2(double) memory(none)\n"
                       "define i32 @f() {\n"
                       "  %x = call float @powf(float 2.0, float 3.0)\n"
                       "  %y = fpext float %x to double\n"
                       "  %z = call double @exp2(double %y)\n"
                       "  %r = fptosi double %z to i32\n"
                       "  ret i32 %r\n"
                       "}\n";
    cr_assert_eq(result_of(text, 0), 256);
}

Test(ir_interpret, moves_and_groups_lanes)
{
    const char *text =
        "define i32 @f(i32 %x) {\n"
        "  %v = bitcast i32 %x to <4 x i8>\n"
        "  %w = shufflevector <4 x i8> %v, <4 x i8> splat (i8 -128), <4 x i32> <i32 0, i32 0, i32 "
        "4, i32 5>\n"
        "  %d = call <2 x i16> @fj.dot2.bytes(<4 x i8> %v, <4 x i8> %w)\n"
        "  %r = bitcast <2 x i16> %d to i32\n"
        "  ret i32 %r\n"
        "}\n";
    /* 3 * 3 + 4 * 3, and 2 * 255 * -128, which saturates. */
    cr_assert_eq(result_of(text, 0xffff0403), 0x80000015);
}

Test(ir_interpret, fails_where_it_cannot_go_on)
{
    static const char *const cases[][2] = {
        {"define i8 @f(i8 %x) {\n%r = udiv i8 1, %x\nret i8 %r\n}",
         "k.ll:2:1: error: the division"},
        {"define void @f() {\nunreachable\n}", "unreachable code was reached"},
        {"declare void @f()", "'f' cannot be interpreted"},
        {"@g = external global i8\ndefine ptr @f() {\nret ptr @g\n}", "'g' is not defined"},
        {"define i8 @f(i8 %x) {\n%r = call i8 @fj.m.view(i8 %x)\nret i8 %r\n}",
         "machine instructions cannot be interpreted"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(workspace_failure(workspace_new(), interpret, &(Run){.text = cases[i][0]}),
                        cases[i][1]);
}
