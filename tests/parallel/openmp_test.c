/* OpenMP programs, run beside gcc's build of them and with several numbers of threads. */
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

Test(openmp, runs_teams_and_tasks)
{
    check_against_gcc("teams");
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
