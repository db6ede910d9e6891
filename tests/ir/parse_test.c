#include "cfront/front.h"
#include "ir/text.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    const char *text;
    IrModule *module;
    char *printed;
} Parse;

static void parse_and_print(Workspace *workspace, void *argument)
{
    Parse *parse = argument;
    const SourceFile *source = workspace_source(workspace, "k.ll", parse->text);
    parse->module = ir_parse(&workspace->arena, &workspace->scratch, source);
    arena_release(&workspace->scratch);
    size_t size = 0;
    FILE *out = open_memstream(&parse->printed, &size);
    ir_print(out, parse->module);
    fclose(out);
}

static Parse parsed(const char *text)
{
    Parse parse = {.text = text};
    workspace_run(workspace_new(), parse_and_print, &parse);
    return parse;
}

static const char *failure(const char *text)
{
    return workspace_failure(workspace_new(), parse_and_print, &(Parse){.text = text});
}

/* The statements start on line 2. */
static const char *in_function(const char *statements)
{
    return text_format("define void @f(ptr %%p, i32 %%i, float %%x) {\n%s\nret void\n}",
                       statements);
}

static const char *every_form(void)
{
    return text_read(SOURCE_ROOT "/tests/files/llvm/inputs/every_form.ll");
}

static void note_opcodes(const IrModule *module, bool *seen)
{
    VEC_FOR (function, &module->functions) {
        IR_FOR_BLOCKS (block, *function) {
            IR_FOR_VALUES (value, block) {
                seen[value->op] = true;
                for (uint32_t i = 0; i < value->operand_count; i++)
                    seen[value->operands[i]->op] = true;
            }
        }
    }
}

/* The spelling of long double is the platform's, so every_form.ll cannot hold it. */
static const char *long_double_forms(void)
{
    IrModule *module = front_compile("#include <math.h>\n#include <stdio.h>\n"
                                     "unsigned f(long double x, int n) {\n"
                                     "    printf(\"%d%d%d\", x < 1, x <= 2, x == n);\n"
                                     "    return sqrtl(fabsl(-x)) + x * 0.1L - x / 3; }",
                                     FP_MODE_EXACT);
    char *text = NULL;
    FILE *out = open_memstream(&text, &(size_t){0});
    ir_print(out, module);
    fclose(out);
    return text;
}

Test(ir_parse, reads_back_every_opcode_that_the_printer_writes)
{
    bool seen[IR_OP_COUNT] = {0};
    for (const char *const *text = (const char *[]){every_form(), long_double_forms(), NULL}; *text;
         text++) {
        Parse parse = parsed(*text);
        cr_assert_str_eq(parse.printed, parse.text);
        note_opcodes(parse.module, seen);
    }
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        cr_assert(seen[op], "every_form.ll has no '%s'", ir_ops[op].spelling);
}

static void parse_and_survive(Workspace *workspace, void *argument)
{
    const SourceFile *source = workspace_source(workspace, "k.ll", argument);
    ir_parse(&workspace->arena, &workspace->scratch, source);
    diag_fail(&workspace->diag, (Loc){source, 1, 1}, "valid");
}

Test(ir_parse, gives_a_located_error_wherever_a_word_is_missing)
{
    const char *text = every_form();
    Workspace *workspace = workspace_new();
    unsigned words = 0;
    for (const char *gap = strchr(text, ' '); gap; gap = strchr(gap + 1, ' ')) {
        if (words++ % 7)
            continue;
        const char *rest = gap + 1 + strcspn(gap + 1, " \n");
        char *damaged = text_format("%.*s%s", (int)(gap - text), text, rest);
        ASSERT_CONTAINS(workspace_failure(workspace, parse_and_survive, damaged), "k.ll:");
        arena_release(&workspace->arena);
        arena_release(&workspace->scratch);
    }
}

Test(ir_parse, places_each_value_at_its_statement)
{
    const IrFunction *function =
        parsed(in_function("\n  %a = add i32 %i, 1")).module->functions.items[0];
    Loc add = function->first->first->loc;
    cr_assert(function->loc.line == 1 && function->loc.column == 13);
    cr_assert(add.line == 3 && add.column == 3);
    cr_assert_str_eq(add.file->name, "k.ll");
}

Test(ir_parse, numbers_what_has_no_name)
{
    ASSERT_CONTAINS(parsed("define i32 @f(i32) {\n add i32 %0, 1\n br label %3\n"
                           " %4 = phi i32 [ %2, %1 ]\n ret i32 %4\n}")
                        .printed,
                    "b1:\n  %2 = phi i32 [ %1, %b0 ]\n");
}

Test(ir_parse, does_not_mind_how_the_file_was_saved)
{
    cr_assert_str_eq(parsed("\xef\xbb\xbf; \xff\rdefine void @f() {\r\n\tret void\r\n}").printed,
                     parsed("define void @f() {\nret void\n}\n").printed);
    cr_assert_str_eq(parsed("").printed, "");
}

Test(ir_parse, lays_out_types_as_llvm_does)
{
    const char *text =
        "@g = global %s { i8 1, [2 x i16] [i16 2, i16 -1], <{ i8, i16 }> <{ i8 3, i16 4 }> }\n"
        "@at = global ptr getelementptr (%s, ptr @g, i64 1, i32 1, i64 1)\n"
        "%s = type { i8, [2 x i16], <{ i8, i16 }> }\n";
    const char *printed = parsed(text).printed;
    ASSERT_CONTAINS(printed, "[10 x i8] c\"\\01\\00\\02\\00\\FF\\FF\\03\\04\\00\\00\", align 2");
    ASSERT_CONTAINS(printed, "getelementptr (i8, ptr @g, i64 14)");
}

Test(ir_parse, aligns_i128_as_the_data_layout_says)
{
    const char *global = "@g = global { i8, i128 } zeroinitializer";
    ASSERT_CONTAINS(parsed(global).printed, "[32 x i8]");
    ASSERT_CONTAINS(parsed(text_format("target datalayout = \"e-i64:64\"\n%s", global)).printed,
                    "[24 x i8]");
}

Test(ir_parse, takes_nsw_from_what_is_frozen)
{
    const char *printed =
        parsed(in_function("%a = mul nsw i32 %i, 3\n%b = xor i32 %a, 1\n"
                           "%c = freeze i32 %b\n%d = add nsw i32 %c, 1\n"
                           "%q = getelementptr i8, ptr %p, i32 %d\nstore i8 0, ptr %q"))
            .printed;
    ASSERT_CONTAINS(printed, "mul i32");
    ASSERT_CONTAINS(printed, "add nsw i32");
}

Test(ir_parse, locates_faults_in_a_body)
{
    static const char *const cases[][2] = {
        {"%a = add i32 %b, 1", "k.ll:2:14: error: '%b' is not defined"},
        {"%i = add i32 1, 1", "k.ll:2:1: error: '%i' is defined twice"},
        {"add i64 %i, 1", "k.ll:2:9: error: '%i' is i64 here, but i32 elsewhere"},
        {"%a = freeze i32 %a", "'%a' is defined by itself"},
        {"br label %i", "'%i' is a label here, but a value elsewhere"},
        {"add i8 256, 1", "k.ll:2:8: error: this number does not fit in i8"},
        {"fadd float 0.1, %x", "0.1 is not exactly a value of type float"},
        {"add\xc2\xa0i32 %i, 1", "k.ll:2:4: error: stray byte 0xc2"},
        {"add i32 %i 1", "k.ll:2:12: error: expected ',', found '1'"},
        {"icmp olt i32 %i, 1", "expected a predicate of 'icmp', found 'olt'"},
        {"add float %x, %x", "k.ll:2:1: error: invalid IR in 'f': 'add' cannot give float"},
        {"%a = add i32 %b, 1\n%b = add i32 1, 1", "not defined on every path"},
        {"%a = store i32 1, ptr %p", "gives no value to name"},
        {"add i32 1, 1\nnext:", "k.ll:3:1: error: expected a 'br' or 'ret'"},
        {"call void @g()", "'@g' is not defined or declared"},
        {"call void @f()", "this call does not have the types of '@f'"},
        {"call i32 @llvm.smax.i32(i32 %i)", "'@llvm.smax.i32' does not have these types"},
        {"getelementptr { i8 }, ptr %p, i32 0, i32 1", "the struct has no such member"},
        {"getelementptr { i8 }, ptr %p, i32 0, i32 %i", "must be a constant"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(failure(in_function(cases[i][0])), cases[i][1]);
}

Test(ir_parse, refuses_instructions_by_name)
{
    static const char *const cases[][2] = {
        {"atomicrmw add ptr %p, i32 1 seq_cst",
         "k.ll:2:1: error: the instruction 'atomicrmw' is not"},
        {"load atomic i32, ptr %p seq_cst", "k.ll:2:6: error: 'atomic' is not supported"},
        {"load ppc_fp128, ptr %p", "'ppc_fp128' is not supported"},
        {"load i256, ptr %p", "'i256' is not supported"},
        {"load <vscale x 4 x i32>, ptr %p", "'vscale' is not supported"},
        {"load <4 x i1>, ptr %p", "<4 x i1> cannot be kept in memory"},
        {"load i32, i32* %p", "typed pointers are not supported"},
        {"load i32, ptr addrspace(1) %p", "'addrspace' is not supported"},
        {"alloca i32, i32 %i", "with a constant size"},
        {"call void asm \"nop\", \"\"()", "'asm' is not supported"},
        {"call void @llvm.x86.sse2.pause()", "'@llvm.x86.sse2.pause' is not supported"},
        {"va_arg ptr %p, i32", "'va_arg' is not supported"},
        {"call void %p() [ \"deopt\"() ]", "operand bundles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(failure(in_function(cases[i][0])), cases[i][1]);
}

Test(ir_parse, refuses_what_would_change_a_modules_meaning)
{
    static const char *const cases[][2] = {
        {"@g = thread_local global i32 0", "k.ll:1:6: error: 'thread_local' is not supported"},
        {"@g = global i32 0, section \"x\"", "'section' is not supported"},
        {"@llvm.global_ctors = appending global [0 x ptr] []", "'@llvm.global_ctors' is not"},
        {"declare void @f() #0\nattributes #0 = { strictfp }",
         "k.ll:2:19: error: 'strictfp' is not"},
        {"declare void @f(i32 inreg)", "'inreg' is not supported"},
        {"declare win64cc void @f()", "'win64cc' is not supported"},
        {"declare fastcc void @f()", "only an internal function may be 'fastcc'"},
        {"declare void @f(ptr byval(<{ i8, i32 }>))", "it is empty or packed"},
        {"module asm \"nop\"", "'module asm' is not supported"},
        {"target triple = \"i686-linux\"", "the target 'i686-linux' is not supported"},
        {"target datalayout = \"E-i64:64\"", "only little-endian"},
        {"%t = type { %t }\n@g = external global %t", "'%t' contains itself"},
        {"@g = global [99999999999 x [999 x i8]] zeroinitializer", "this type is too large"},
        {"@g = global i8 0\ndeclare void @g()", "k.ll:2:14: error: '@g' is defined twice"},
        {"define void @f() {\nret void", "k.ll:1:18: error: this '{' is never closed"},
        {"int f(void);", "k.ll:1:1: error: expected a function or a global, found 'int'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(failure(cases[i][0]), cases[i][1]);
}
