#include "ir/build.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

static IrModule *parse(Workspace *workspace, const char *body)
{
    const char *text =
        text_format("define i32 @f(ptr %%p, i32 %%i, i1 %%c, half %%h, <4 x i32> %%v) {\n"
                    "entry:\n%s\n}",
                    body);
    return ir_parse(&workspace->arena, &workspace->scratch,
                    workspace_source(workspace, "k.ll", text));
}

static void parse_body(Workspace *workspace, void *body)
{
    parse(workspace, body);
}

#define DIAMOND "br i1 %c, label %a, label %b\na:\n%x = add i32 %i, 1\nbr label %b\nb:\n"

Test(ir_verify, refuses_faults_that_text_can_hold)
{
    static const char *const cases[][2] = {
        {"%x = trunc i32 %i to i64\nret i32 0",
         "'trunc' cannot give i64 from these operands: (i32)"},
        {"%x = bitcast <4 x i32> %v to i64\nret i32 0", "'bitcast' cannot give i64"},
        {"%x = call <4 x i32> @fj.dot2(<4 x i32> %v, <4 x i32> %v)\nret i32 0", "'fj.dot2' cannot"},
        {"%x = call i32 @fj.load.if(ptr %p, i32 %i)\nret i32 0", "'fj.load.if' cannot"},
        {DIAMOND "ret i32 %x", "not defined on every path"},
        {DIAMOND "%y = phi i32 [ %x, %a ], [ %x, %entry ]\nret i32 %y",
         "not defined on every path"},
        {DIAMOND "%y = phi i32 [ %x, %a ]\nret i32 %y", "one operand for each predecessor"},
        {DIAMOND "%y = phi i32 [ %x, %a ], [ 0, %b ]\nret i32 %y", "one operand for each"},
        {"switch i32 %i, label %a [ i32 1, label %a i32 1, label %a ]\na:\nret i32 0",
         "the same case twice"},
        {"br label %entry", "cannot go to the entry block"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(workspace_failure(workspace_new(), parse_body, (void *)cases[i][0]),
                        cases[i][1]);
}

Test(ir_verify, lets_unreachable_code_use_any_value)
{
    workspace_run(workspace_new(), parse_body,
                  (char[]){"ret i32 0\na:\n%x = add i32 %y, 1\n%y = add i32 %x, 1\nret i32 %y"});
}

typedef enum {
    REMOVE_DEFINITION,
    FORGET_REPLACEMENT,
    REMOVE_BLOCK,
    REMOVE_TERMINATOR,
    FOREIGN_PARAMETER,
    LATE_ALLOCA,
    LATE_PHI,
    NO_PREDICATE,
    MISTAKE_COUNT
} Mistake;

static void make_mistake(Workspace *workspace, void *argument)
{
    IrModule *module = parse(workspace, DIAMOND "%y = phi i32 [ %x, %a ], [ 0, %entry ]\n"
                                                "%z = add i32 %y, 1\nret i32 %z");
    IrFunction *function = module->functions.items[0];
    IrValue *ret = function->last->last, *sum = ret->prev;
    IrBuilder b = ir_builder_before(ret);
    switch (*(Mistake *)argument) {
    case REMOVE_DEFINITION:
        ir_remove(sum);
        break;
    case FORGET_REPLACEMENT:
        ir_replace(sum, sum->operands[0]);
        break;
    case REMOVE_BLOCK:
        ir_remove_block(function->first->next);
        break;
    case REMOVE_TERMINATOR:
        ir_remove(ret);
        break;
    case FOREIGN_PARAMETER:
        sum->operands[1] = ir_new_function(module, "g", function->signature)->params[1];
        break;
    case LATE_ALLOCA:
        ir_emit(&b, IR_ALLOCA, IR_PTR, 0, NULL)->slot.align = 1;
        break;
    case LATE_PHI:
        ir_emit(&b, IR_PHI, IR_I32, 0, NULL);
        break;
    default:
        ir_compare(&b, IR_EQ | IR_UNORDERED, sum, sum);
    }
    ir_verify(module, "some-pass");
}

Test(ir_verify, blames_the_pass_for_faults_that_only_a_pass_can_make)
{
    static const char *const faults[MISTAKE_COUNT] = {
        [REMOVE_DEFINITION] = "'ret' uses a value that is not in the function",
        [FORGET_REPLACEMENT] = "'ret' uses a value that is not in the function",
        [REMOVE_BLOCK] = "'br' names a block that is not in the function",
        [REMOVE_TERMINATOR] = "'add' cannot end a block",
        [FOREIGN_PARAMETER] = "'add' uses a value that is not in the function",
        [LATE_ALLOCA] = "'alloca' must be in the entry block",
        [LATE_PHI] = "'phi' must come before other instructions",
        [NO_PREDICATE] = "'icmp' has no such predicate",
    };
    for (Mistake mistake = 0; mistake < MISTAKE_COUNT; mistake++) {
        const char *message = workspace_failure(workspace_new(), make_mistake, &mistake);
        ASSERT_CONTAINS(message, "internal error: invalid IR in 'f' after some-pass");
        ASSERT_CONTAINS(message, faults[mistake]);
    }
}
