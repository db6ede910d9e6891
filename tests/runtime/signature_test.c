/* What a module tells of its functions. */
#include "runtime/fixtures.h"

TestSuite(signatures, .init = sandbox_enter);

static const char *prototype_of(const char *source, const char *options)
{
    fj_module *module = jit_compile(NULL, source, options);
    const char *prototype = text_format("%s", fj_module_signature(module, "f")->prototype);
    fj_module_free(module);
    return prototype;
}

Test(signatures, list_the_exported_functions_by_name_from_any_cache)
{
    const char *source = "int table[3]; int abs(int); static int own(void) { return 1; }"
                         "int zeta(void) { return own(); } int alpha(int x) { return abs(x); }";
    fj_engine *engine = fj_engine_new(NULL);
    for (fj_origin origin = FJ_FROM_COMPILER; origin <= FJ_FROM_MEMORY; origin++) {
        fj_module *module = jit_compile(engine, source, "");
        cr_assert_eq(fj_module_origin(module), origin);
        cr_assert_eq(fj_module_function_count(module), 2);
        cr_assert_str_eq(fj_module_signature_at(module, 0)->prototype, "int alpha(int x)");
        cr_assert_str_eq(fj_module_signature_at(module, 1)->prototype, "int zeta(void)");
        cr_assert_null(fj_module_signature_at(module, 2));
        cr_assert_null(fj_module_signature(module, "own"));
        cr_assert_null(fj_module_signature(module, "table"));
        cr_assert_null(fj_module_caller(module, "zeta"));
        fj_module_free(module);
    }
    fj_module *empty = jit_compile(engine, "", "");
    cr_assert_eq(fj_module_function_count(empty), 0);
    cr_assert_null(fj_module_signature(empty, "f"));
    cr_assert_eq(fj_module_function_count(NULL), 0);
    fj_module_free(empty);
    fj_engine_free(engine);
}

Test(signatures, spell_prototypes_as_written)
{
    static const char *const prototypes[] = {
        "float *f(int n, long m, const float a[n][m + 1], float (*b)[m], char c[(n + 7) / 8])",
        "void f(unsigned int n, double *rows[2 * n], short x[96], int (*g)(int), int y[])",
    };
    for (size_t i = 0; i < 2; i++)
        cr_assert_str_eq(prototype_of(text_format("%s { __builtin_trap(); }", prototypes[i]), ""),
                         prototypes[i]);
    cr_assert_str_eq(prototype_of("void f(int *n, int x[*n]) {}", ""), "void f(int *n, int x[*])");
    cr_assert_str_eq(prototype_of("define i1 @f(ptr %p, i64 %n, i8 signext %c) { ret i1 true }",
                                  "--language=llvm"),
                     "bool f(void *p, int64_t n, int8_t c)");
}

Test(signatures, describe_types_lengths_and_bindings)
{
    fj_module *module =
        jit_compile(NULL,
                    "typedef struct node { char tag; struct node *next; double w[2]; } Node;"
                    "Node f(unsigned short n, const Node nodes[n << 1]) { return nodes[n]; }",
                    "--bind=n=5 --bind=n=7");
    const fj_signature *f = fj_module_signature(module, "f");
    const fj_field *n = &f->parameters[0], *members = f->result->members;
    cr_assert(f->parameter_count == 2 && n->type->kind == FJ_KIND_UNSIGNED && n->type->size == 2);
    cr_assert_eq(*(const unsigned short *)n->bound, 7);

    const fj_ctype *nodes = f->parameters[1].type;
    cr_assert(nodes->kind == FJ_KIND_POINTER && nodes->element->is_const);
    cr_assert(nodes->length->op == '*' && nodes->length->right->constant == 2);
    cr_assert_str_eq(nodes->length->left->parameter, "n");

    cr_assert(f->result->kind == FJ_KIND_STRUCT && f->result->size == 32);
    cr_assert(f->result->member_count == 3 && members[0].type->kind == FJ_KIND_CHAR);
    cr_assert(members[1].offset == 8 && members[1].type->element->members == members);
    cr_assert_str_eq(members[2].declaration, "double w[2]");
    fj_module_free(module);
}

Test(signatures, have_callers_that_take_arguments_in_memory)
{
    fj_module *module = jit_compile(NULL,
                                    "typedef struct { float x; long y; } P;"
                                    "P f(signed char c, P p, _Bool b, const double *d)"
                                    "{ return (P){p.x + *d, p.y * c + b}; }",
                                    "--callers");
    struct {
        float x;
        long y;
    } p = {1, 10}, result;
    fj_module_caller(module, "f")(
        &result, (void *[]){&(signed char){-3}, &p, &(bool){true}, &(double *){&(double){0.5}}});
    cr_assert(result.x == 1.5F && result.y == -29);
    cr_assert_eq(fj_module_function_count(module), 1);
    fj_module_free(module);
    ASSERT_CONTAINS(jit_failure(NULL, "void f(void) {} void __fj_call_f(void) {}", "--callers"),
                    "--callers needs the name '__fj_call_f'");
}
