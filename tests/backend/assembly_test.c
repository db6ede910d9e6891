/* The quality of x86-64 code, for fixed targets that this machine need not run. */
#include "backend/from_text.h"
#include "support/shell.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__

/* Eight registers of AVX2 are summed, and the sums are used after the loop. */
static const char dot_product[] = "define void @dot(ptr %a, ptr %b, i64 %n, ptr %out) {\n"
                                  "entry:\n"
                                  "  br label %loop\n"
                                  "loop:\n"
                                  "  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n"
                                  "  %s = phi <64 x i32> [ splat (i32 3), %entry ], [ %t, %loop ]\n"
                                  "  %p = getelementptr i8, ptr %a, i64 %i\n"
                                  "  %q = getelementptr i8, ptr %b, i64 %i\n"
                                  "  %x = load <64 x i32>, ptr %p\n"
                                  "  %y = load <64 x i32>, ptr %q\n"
                                  "  %m = mul <64 x i32> %x, %y\n"
                                  "  %t = add <64 x i32> %s, %m\n"
                                  "  %next = add i64 %i, 256\n"
                                  "  %more = icmp ult i64 %next, %n\n"
                                  "  br i1 %more, label %loop, label %done\n"
                                  "done:\n"
                                  "  store <64 x i32> %t, ptr %out\n"
                                  "  ret void\n"
                                  "}\n";

static void expect_absent(const char *text, const char *part)
{
    cr_expect_null(strstr(text, part), "\"%s\" is in:\n%s", part, text);
}

Test(backend_assembly, accumulators_are_neither_copied_nor_spilled)
{
    static const char *const targets[] = {"x86-64-v3", "x86-64-v4"};
    for (unsigned i = 0; i < COUNT_OF(targets); i++) {
        const char *assembly = text_assembly(dot_product, targets[i]);
        const char *loop = strstr(strstr(assembly, "dot:"), ".p2align 6");
        cr_assert(loop, "the loop is not aligned:\n%s", assembly);
        expect_absent(loop, "vmovapd");
        expect_absent(loop, "%rsp");
        ASSERT_CONTAINS(loop, "vzeroupper");
    }
}

Test(backend_assembly, repeated_constants_come_from_memory)
{
    ASSERT_CONTAINS(text_assembly(dot_product, "x86-64-v3"), "vbroadcastsd\t.LC");
}

Test(backend_assembly, cost_classes_decide_no_encoding)
{
    static const char masks[] = "define i16 @f(ptr %p, ptr %q) {\n"
                                "  %x = load <8 x i32>, ptr %p\n"
                                "  %y = load <8 x i32>, ptr %q\n"
                                "  %less = icmp slt <8 x i32> %x, %y\n"
                                "  %small = icmp ult <8 x i32> %x, splat (i32 9)\n"
                                "  %zero = icmp eq <8 x i32> %y, zeroinitializer\n"
                                "  %both = and <8 x i1> %less, %small\n"
                                "  %either = or <8 x i1> %both, %zero\n"
                                "  %bits = bitcast <8 x i1> %either to i8\n"
                                "  %r = zext i8 %bits to i16\n"
                                "  ret i16 %r\n"
                                "}\n";
    InstructionSet set = x86_instructions;
    Instruction *rows = calloc(set.row_count, sizeof *rows);
    cr_assert_not_null(rows);
    set.rows = memcpy(rows, x86_instructions.rows, set.row_count * sizeof *rows);
    static const CostClass classes[] = {CLASS_SIMPLE, CLASS_MASK, CLASS_TO_MASK};
    for (unsigned i = 0; i < COUNT_OF(classes); i++) {
        for (unsigned row = 0; row < set.row_count; row++)
            rows[row].cost = classes[i];
        const char *assembly = text_assembly_with(masks, "x86-64-v4", &set);
        ASSERT_CONTAINS(assembly, "\tvpcmpud\t");
        ASSERT_CONTAINS(assembly, "\tkorq\t");
        ASSERT_CONTAINS(assembly, "{%k");
        expect_absent(assembly, "kand");
    }
    free(rows);
}

Test(backend_assembly, views_cost_nothing)
{
    const char *assembly = text_assembly(
        "define float @f(ptr %p, float %w) {\n"
        "  %x = load <8 x float>, ptr %p\n"
        "  %ws = call <8 x float> @fj.splat(float %w)\n"
        "  %y = fmul <8 x float> %ws, %x\n"
        "  %low = shufflevector <8 x float> %y, <8 x float> undef, <2 x i32> <i32 0, i32 1>\n"
        "  %high = shufflevector <8 x float> %y, <8 x float> undef, <2 x i32> <i32 4, i32 5>\n"
        "  %sum = fadd <2 x float> %low, %high\n"
        "  %r = extractelement <2 x float> %sum, i32 0\n"
        "  ret float %r\n"
        "}\n",
        "x86-64-v3");
    ASSERT_CONTAINS(assembly, "vmulps\t(%rdi)");
    expect_absent(assembly, "mov");
}

/* The vector instructions that shuffle two computed registers of AVX2, in order. */
static const char *shuffle_of(const int *picks)
{
    const char *lanes = "", *names = "";
    for (int i = 0; i < 8; i++)
        lanes = text_format("%s%si32 %d", lanes, i ? ", " : "", picks[i]);
    const char *assembly = text_assembly(
        text_format("define void @f(ptr %%p, ptr %%q) {\n"
                    "  %%a = load <8 x i32>, ptr %%p\n"
                    "  %%b = load <8 x i32>, ptr %%q\n"
                    "  %%x = add <8 x i32> %%a, %%b\n"
                    "  %%y = sub <8 x i32> %%a, %%b\n"
                    "  %%r = shufflevector <8 x i32> %%x, <8 x i32> %%y, <8 x i32> <%s>\n"
                    "  store <8 x i32> %%r, ptr %%p\n"
                    "  ret void\n"
                    "}\n",
                    lanes),
        "x86-64-v3");
    static const char *const others[] = {"vmov", "vpadd", "vpsub", "vzero"};
    for (const char *at = assembly; (at = strstr(at, "\tv"));) {
        bool is_other = false;
        at++;
        for (unsigned i = 0; i < COUNT_OF(others); i++)
            is_other |= strncmp(at, others[i], strlen(others[i])) == 0;
        if (!is_other)
            names = text_format("%s %.*s", names, (int)strcspn(at, "\t"), at);
    }
    return names;
}

Test(backend_assembly, shuffles_take_short_sequences)
{
    cr_expect_str_eq(shuffle_of((int[]){0, 9, 10, 3, 4, 5, 14, 7}), " vpblendd");
    cr_expect_str_eq(shuffle_of((int[]){7, 8, 9, 10, 11, 12, 13, 14}), " vperm2i128 vpalignr");
    cr_expect_str_eq(shuffle_of((int[]){0, 2, 4, 6, 8, 10, 12, 14}), " vshufps vpermq");
    cr_expect_str_eq(shuffle_of((int[]){5, 8, 2, 14, 7, 3, 9, 12}), " vpblendd vpermd");
}

Test(backend_assembly, picks_and_bounds_do_not_branch)
{
    const char *assembly = text_assembly("define float @f(float %x, float %y, i32 %i, i32 %j) {\n"
                                         "  %least = call float @fj.lesser(float %x, float %y)\n"
                                         "  %most = call i32 @llvm.smax.i32(i32 %i, i32 %j)\n"
                                         "  %z = sitofp i32 %most to float\n"
                                         "  %r = call float @fj.greater(float %least, float %z)\n"
                                         "  ret float %r\n"
                                         "}\n",
                                         "x86-64");
    ASSERT_CONTAINS(assembly, "minss");
    ASSERT_CONTAINS(assembly, "maxss");
    expect_absent(assembly, "\tj");
}

#endif
