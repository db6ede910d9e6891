/* OpenMP programs, run beside gcc's build of them and with several numbers of threads. */
#include "base/vec.h"
#include "support/jit.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <math.h>
#include <string.h>

TestSuite(openmp, .init = sandbox_enter);

#define INPUTS "'" SOURCE_ROOT "/tests/parallel/inputs'"
/* More threads than cores must not spin. */
#define RUN "OMP_WAIT_POLICY=passive OMP_DYNAMIC=false OMP_SCHEDULE=dynamic,50 timeout 60"

static void build(const char *name, const char *options)
{
    shell_output("foldjit build %s " INPUTS "/%s.c -o ours.o && gcc -fopenmp " INPUTS
                 "/main.c ours.o -o ours",
                 options, name);
}

static void expect_with_any_threads(void)
{
    shell_output("test -s expected && for threads in 1 2 3 7; do\n"
                 "OMP_NUM_THREADS=$threads " RUN " ./ours | diff expected - >&2 || exit; done");
}

static void check_against_gcc(const char *name)
{
    shell_output("gcc -w -fopenmp " INPUTS "/main.c " INPUTS "/%s.c -o theirs && "
                 "OMP_NUM_THREADS=2 " RUN " ./theirs >expected",
                 name);
    build(name, "");
    expect_with_any_threads();
}

Test(openmp, reduces_scalars_and_sections_with_every_operator)
{
    check_against_gcc("operators");
}

Test(openmp, runs_declared_reductions)
{
    check_against_gcc("declared");
}

Test(openmp, shares_and_copies_variables)
{
    check_against_gcc("sharing");
}

Test(openmp, runs_every_form_of_loop_and_schedule)
{
    check_against_gcc("loops");
}

/* The answers are plain C's; gcc 12 runs no iteration of such a loop. */
Test(openmp, lets_an_unsigned_counter_wrap_to_its_bound)
{
    const char *source = "int f(void) { int s = 0;\n"
                         "#pragma omp parallel for reduction(+ : s)\n"
                         "for (TYPE i = -3; i != 4; i++) s += (signed char)i + 10;\n"
                         "#pragma omp parallel for reduction(+ : s)\n"
                         "for (TYPE i = 1; i != (TYPE)-2; i += (TYPE)-1) s += 100;\n"
                         "return s; }";
    cr_assert_eq(jit_call(jit_compile(NULL, source, "-DTYPE=__UINT8_TYPE__"), "f"), 370);
    cr_assert_eq(jit_call(jit_compile(NULL, source, "-DTYPE=unsigned"), "f"), 370);
    cr_assert_eq(jit_call(jit_compile(NULL, source, "-DTYPE=__UINT64_TYPE__"), "f"), 370);
}

Test(openmp, runs_teams_and_tasks)
{
    check_against_gcc("teams");
}

/* A host that was built by clang has this runtime loaded, and it then serves the kernels too. */
Test(openmp, runs_on_llvms_runtime)
{
    skip_if_emulated();
    ShellResult found = shell_run("ls /usr/lib/llvm-*/lib/libomp.so.5 | tail -n 1 | tr -d '\\n'");
    if (found.status != 0)
        cr_skip_test("needs libomp");
    for (const char *const *name = (const char *[]){"teams", "loops", "declared", "bits", NULL};
         *name; name++) {
        build(*name, "");
        shell_output("export OMP_NUM_THREADS=3; " RUN " ./ours >expected && gcc " INPUTS
                     "/main.c ours.o '%s' -Wl,-rpath,\"$(dirname '%s')\" -o llvm && " RUN
                     " ./llvm | diff expected - >&2",
                     found.out, found.out);
    }
}

Test(openmp, keeps_a_short_loop_on_the_calling_thread_if_that_cannot_show)
{
    static const char *const loops[][2] = {
        {"firstprivate(k) reduction(+ : s)", "s += a[i] * k;"},
        {"firstprivate(k) reduction(+ : s)", "k = a[i]; s += k * k;"},
        {"firstprivate(k) schedule(dynamic)", "a[i] = k++;"},
        {"private(k) lastprivate(s)", "k = a[i]; s = k;"},
        {"reduction(max : s) reduction(+ : k)", "if (a[i]) { if (a[i] > s) s = a[i]; k++; }"},
        {"reduction(&& : s)", "s = s && a[i];"},
        {"reduction(+ : row)", "row[a[i] & 3]++;"},
        {"firstprivate(row)", "a[i] = row[i & 3];"},
    };
    fj_engine *engine = fj_engine_new(NULL);
    int threads = folder_size("/proc/self/task");
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        const char *source = text_format("int a[9]; volatile int n = 9;\n"
                                         "int f(void) { int s = 0, k = n, row[4] = {0};\n"
                                         "#pragma omp parallel for num_threads(3) %s\n"
                                         "for (int i = 0; i < n; i++) { %s } return s + row[1]; }",
                                         loops[i][0], loops[i][1]);
        jit_call(jit_compile(engine, source, ""), "f");
        cr_assert_eq(folder_size("/proc/self/task"), threads, "%s", source);
    }
    fj_engine_free(engine);
}

Test(openmp, gives_the_same_bits_with_any_number_of_threads)
{
    build("bits", "");
    shell_output("OMP_NUM_THREADS=1 " RUN " ./ours >expected");
    expect_with_any_threads();
}

Test(openmp, gives_the_same_bits_on_every_target_when_reproducible)
{
    build("bits", "--fp=reproducible");
    shell_output("OMP_NUM_THREADS=1 " RUN " ./ours >expected");
    expect_with_any_threads();
#ifdef __x86_64__
    build("bits", "--fp=reproducible --target=x86-64");
    expect_with_any_threads();
#endif
}

static const char sum_source[] = "long sum(const int *a, long n) {\n"
                                 "    long s = 1;\n"
                                 "#pragma omp parallel for reduction(+ : s) num_threads(3)\n"
                                 "    for (long i = 0; i < n; i++) s += a[i];\n"
                                 "    return s;\n"
                                 "}\n";

Test(openmp, starts_threads_for_a_long_loop_only_and_outlives_its_module)
{
    static int zeros[1 << 20];
    fj_module *module = jit_compile(NULL, sum_source, "--require-vector");
    ASSERT_CONTAINS(fj_module_explain(module), "in sum.parallel.0: add loop");
    long (*sum)(const int *, long) = (long (*)(const int *, long))jit_function(module, "sum");
    int threads = folder_size("/proc/self/task");
    cr_assert(sum(zeros, 1000) == 1 && folder_size("/proc/self/task") == threads);
    cr_assert(sum(zeros, 1 << 20) == 1 && folder_size("/proc/self/task") == threads + 2);
    fj_module_free(module);
    cr_assert_not_null(dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD));
}

Test(openmp, links_libgomp_only_where_it_is_needed)
{
    text_write("sum.c", sum_source);
    ASSERT_CONTAINS(shell_output("foldjit build sum.c -o sum.so && readelf -d sum.so"), "libgomp");
    cr_assert_null(strstr(shell_output("sed 's/parallel for/simd collapse(1)/; s/num_threads(3)//' "
                                       "sum.c | foldjit build - -o simd.so && readelf -d simd.so"),
                          "libgomp"));
    text_write("task.c", "void f(int *a) {\n#pragma omp task\n++*a; }");
    cr_assert_null(
        strstr(shell_output("foldjit build task.c -o t.so && readelf -d t.so"), "libgomp"));
}

/* Each block's sum is exact, and plain merges would lose the ones beside the large terms. */
Test(openmp, keeps_the_errors_of_merges_when_accurate)
{
    const fj_module *module =
        jit_compile(NULL,
                    "double sum(const double *x, long n) {\n"
                    "    double s = 1;\n"
                    "#pragma omp parallel for reduction(+ : s) num_threads(2) "
                    "schedule(static, 1)\n"
                    "    for (long i = 0; i < n; i++) s += x[i];\n"
                    "    return s;\n"
                    "}\n",
                    "--fp=accurate --require-vector");
    double (*sum)(const double *, long) =
        (double (*)(const double *, long))jit_function(module, "sum");
    static double x[1 << 17];
    x[0] = 1e30;
    x[1] = x[2] = x[3] = x[100000] = 1;
    x[100001] = -1e30;
    cr_assert(sum(x, 1 << 17) == 5);
    x[7] = INFINITY;
    cr_assert(sum(x, 1 << 17) == INFINITY);
}
