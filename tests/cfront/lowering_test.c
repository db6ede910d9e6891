/* What later passes rely on and running a program cannot show. */
#include "cfront/front.h"

#include <criterion/criterion.h>

enum { LOOSE = IR_REASSOC | IR_CONTRACT };

static IrFunction *lower(const char *source)
{
    return ir_find_function(front_compile(source, FP_MODE_EXACT), "f");
}

static unsigned count(IrFunction *function, IrOp op, unsigned flags)
{
    unsigned found = 0;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            found += value->op == op && value->flags == flags;
    return found;
}

Test(c_lowering, only_signed_arithmetic_cannot_overflow)
{
    IrFunction *f = lower("int f(int a, unsigned b) { return (-a * a + a) ^ (b * b + b - b); }");
    cr_assert_eq(count(f, IR_SUB, IR_NSW) + count(f, IR_MUL, IR_NSW) + count(f, IR_ADD, IR_NSW), 3);
    cr_assert_eq(count(f, IR_SUB, 0) + count(f, IR_MUL, 0) + count(f, IR_ADD, 0), 3);
}

Test(c_lowering, an_index_is_widened_by_its_own_sign)
{
    IrFunction *f = lower("int f(int *p, int i, unsigned u) { return p[i] | p[u]; }");
    cr_assert(count(f, IR_SEXT, 0) == 1 && count(f, IR_ZEXT, 0) == 1);
    cr_assert(count(f, IR_MUL, IR_NSW) == 2 && count(f, IR_PTRADD, 0) == 2);
}

Test(c_lowering, a_volatile_access_is_marked)
{
    IrFunction *f = lower("void f(volatile int *p) { *p += 1; }");
    cr_assert(count(f, IR_LOAD, IR_VOLATILE) == 1 && count(f, IR_STORE, IR_VOLATILE) == 1);
}

Test(c_lowering, the_definition_says_what_parameters_promise)
{
    IrFunction *f = lower("void f(int *, float *restrict, short, _Bool);"
                          "void f(int a[restrict static 5], float *b, short c, _Bool d) {}");
    const IrParam *params = f->signature.params.items;
    cr_assert(params[0].noalias && params[0].dereferenceable == 20 && !params[1].noalias);
    cr_assert(params[2].sign_extend && !params[3].sign_extend && params[3].type == IR_I8);
}

Test(c_lowering, a_struct_by_value_has_its_shape)
{
    IrFunction *f = lower("struct s { char c; float v[2]; }; struct s f(struct s x) { return x; }");
    const IrParam *params = f->signature.params.items;
    cr_assert(params[0].is_result && !params[1].is_result && f->signature.result.type == IR_VOID);
    cr_assert(params[1].shape->size == 12 && params[1].shape->members.items[1]->length == 2);
    cr_assert_eq(count(f, IR_MEMMOVE, 0), 1);
}

Test(c_lowering, reassoc_mode_loosens_sums_and_products)
{
    const char *source = "float f(float a) { return (a + a * a - a) / a; }";
    IrFunction *f = ir_find_function(front_compile(source, FP_MODE_REASSOC), "f");
    cr_assert_eq(count(f, IR_FADD, LOOSE) + count(f, IR_FMUL, LOOSE) + count(f, IR_FSUB, LOOSE), 3);
    cr_assert(count(f, IR_FDIV, 0) == 1 && count(lower(source), IR_FADD, 0) == 1);
}

Test(c_lowering, a_reduction_clause_loosens_only_its_own_updates)
{
    IrFunction *f =
        lower("float f(float *a, int n) {\n"
              "    float s = 0, t = 0, u[2] = {0};\n"
              "#pragma omp simd reduction(+ : s, u[0 : 2]) safelen(8), aligned(a : 16)\n"
              "    for (int i = 0; i < n; i++) {\n"
              "        s += a[i] * (a[i] - 1);\n"
              "        u[1] = u[1] + a[i];\n"
              "        t += a[i];\n"
              "    }\n"
              "    return s += t;\n"
              "}");
    cr_assert(count(f, IR_FADD, LOOSE) == 2 && count(f, IR_FMUL, IR_CONTRACT) == 1);
    cr_assert(count(f, IR_FADD, 0) == 2 && count(f, IR_FSUB, 0) == 1);
}

Test(c_lowering, library_calls_become_operations_or_pure_calls)
{
    IrFunction *f = lower("#include <math.h>\n#include <string.h>\n"
                          "float f(float x, int *p) {"
                          "    memset(p, 0, 4);"
                          "    return fabsf(sinf(frexpf(x, p)));"
                          "}");
    cr_assert(count(f, IR_FABS, 0) == 1 && count(f, IR_MEMSET, 0) == 1);
    cr_assert_null(ir_find_function(f->module, "fabsf"));
    cr_assert(ir_find_function(f->module, "sinf")->pure);
    cr_assert(!ir_find_function(f->module, "frexpf")->pure);
}

Test(c_lowering, a_definition_after_the_call_still_replaces_the_library)
{
    IrFunction *f =
        lower("int abs(int); int f(int x) { return abs(x); } int abs(int x) { return 1; }");
    cr_assert(count(f, IR_CALL, 0) == 1 && count(f, IR_ABS, 0) == 0);
}

Test(c_lowering, a_const_table_is_data_and_unused_statics_are_dropped)
{
    IrFunction *f = lower("static int unused = 1; static int g(void) { return unused; }"
                          "int f(int i) { const char table[] = {3, 4}; return table[i]; }");
    cr_assert(f->module->functions.count == 1 && f->module->globals.count == 1);
    const IrGlobal *table = f->module->globals.items[0];
    cr_assert(table->constant && !table->exported && table->size == 2 && table->bytes[1] == 4);
}

Test(c_lowering, every_instruction_has_a_place_and_a_header_has_its_loops)
{
    IrFunction *f = lower("int f(int n) {\n"
                          "    while (\n"
                          "        n > 0 && n < 9) n--;\n"
                          "    return n ? 1 : 2;\n"
                          "}");
    IR_FOR_BLOCKS (block, f)
        IR_FOR_VALUES (value, block)
            cr_assert(value->loc.file && value->loc.line);
    const IrValue *test = f->first->last->blocks[0]->last;
    cr_assert(test->op == IR_CONDBR && test->loc.line == 2 && test->loc.column == 5);
}
