/* The parts that --mergeable exports, against the whole function. */
#include "support/jit.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <math.h>
#include <pthread.h>

TestSuite(mergeable, .init = sandbox_enter);

enum { LENGTH = 300, STATE_WORDS = 8, THREADS = 4, ROUNDS = 20000 };

#define HEAD "long f(const int *a, const float *x, int n)"
#define OPTIONS "--fp=reassoc --mergeable=f"

typedef struct {
    long (*whole)(const int *, const float *, int);
    void (*init)(void *);
    void (*accumulate)(void *, long, long, const int *, const float *, int);
    void (*combine)(void *, const void *);
    void (*combine_atomic)(void *, const void *);
    long (*finish)(const void *, const int *, const float *, int);
    int ints[LENGTH];
    float reals[LENGTH];
    long shared[STATE_WORDS];
} Parts;

#define FIND(parts, module, member, name)                                                          \
    ((parts).member = (__typeof__((parts).member))fj_module_function(module, name))

/* Few distinct values, for many ties. Sums of them are exact in any order. */
static Parts compile(const char *body)
{
    const fj_module *module = jit_compile(NULL, text_format(HEAD "{ %s }", body), OPTIONS);
    Parts p = {0};
    FIND(p, module, whole, "f");
    FIND(p, module, init, "f_init");
    FIND(p, module, accumulate, "f_accumulate");
    FIND(p, module, combine, "f_combine");
    FIND(p, module, combine_atomic, "f_combine_atomic");
    FIND(p, module, finish, "f_finish");
    cr_assert(((size_t(*)(void))jit_function(module, "f_state_size"))() <= sizeof p.shared);
    for (int i = 0; i < LENGTH; i++) {
        p.ints[i] = i < 3 ? INT32_MIN : i * i % 23 - 9;
        p.reals[i] = i % 50 == 7 ? NAN : (float)(i * i % 19);
    }
    return p;
}

/* Two ranges go into one state, the third into another, and an empty one follows. */
static long in_parts(const Parts *p, int n, long cut)
{
    long state[STATE_WORDS], later[STATE_WORDS], empty[STATE_WORDS];
    p->init(state);
    p->init(later);
    p->init(empty);
    p->accumulate(state, -5, cut / 2, p->ints, p->reals, n);
    p->accumulate(state, cut / 2, cut, p->ints, p->reals, n);
    p->accumulate(later, cut, INT64_MAX, p->ints, p->reals, n);
    p->combine(later, empty);
    p->combine(state, later);
    return p->finish(state, p->ints, p->reals, n);
}

static void check(const char *body, bool is_atomic)
{
    Parts p = compile(body);
    cr_assert_eq(p.combine_atomic != NULL, is_atomic, "%s", body);
    for (int n = 0; n <= LENGTH; n += 1 + n / 4)
        for (long cut = 0; cut <= n + 1; cut++)
            cr_assert_eq(in_parts(&p, n, cut), p.whole(p.ints, p.reals, n), "%s: %ld of %d", body,
                         cut, n);
}

#define EACH "for (int i = 0; i < n; i++) "

Test(mergeable, splits_sums_products_and_logic)
{
    check("long s = 7; double t = 1; " EACH "s -= a[i], t += a[i] & 3; return s * 3 + t;", true);
    check("unsigned p = 3; for (int i = n - 1; i >= 2; i -= 3) p *= a[i] | 1; return p;", false);
    check("char c = 1; for (const int *p = a; p != a + n; p++) c ^= *p; return c;", true);
    check("int all = 1; " EACH "all &= a[i] != 9; return all;", true);
}

Test(mergeable, splits_extremes_and_their_positions)
{
    check("int m = 2; " EACH "if (x[i] > 3 && a[i] > m) m = a[i]; return m;", true);
    check("float m = x[0]; int k = 0; for (int i = 1; i < n; i++) if (x[i] > m) m = x[i], k = i;"
          "return k * 100 + m;",
          false);
    check("int m = -2147483647 - 1, k = -1; " EACH "if (a[i] >= m) m = a[i], k = i; return k;",
          false);
    check("int k = -1; " EACH "if (a[i] == 4) k = i; return k;", false);
}

Test(mergeable, splits_saturating_and_wide_sums)
{
    check("unsigned short s = 60000; " EACH
          "{ int t = s + (a[i] & 63); s = t > 65000 ? 65000 : t; }"
          "return s;",
          false);
    check("__int128 s = 5; " EACH "s += a[i] * 4294967291L; return s >> 40;", false);
}

Test(mergeable, splits_sums_with_end_around_carries)
{
    check("unsigned s = 9; " EACH "{ s += a[i]; s += s < (unsigned)a[i]; } return s;", true);
    check("unsigned s = 0; " EACH "{ s += a[i] & 65535; s = (s & 65535) + (s >> 16); } return s;",
          true);
}

static void *combine_often(void *argument)
{
    Parts *p = argument;
    long own[STATE_WORDS];
    p->init(own);
    p->accumulate(own, 3, 9, p->ints, p->reals, LENGTH);
    for (int i = 0; i < ROUNDS; i++)
        p->combine_atomic(p->shared, own);
    return NULL;
}

Test(mergeable, combines_atomically)
{
    Parts p = compile("int s = 5; float t = 2; " EACH "s += i, t += i & 1; return s + (long)t;");
    pthread_t threads[THREADS];
    p.init(p.shared);
    for (int i = 0; i < THREADS; i++)
        cr_assert(pthread_create(&threads[i], NULL, combine_often, &p) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    cr_assert_eq(p.finish(p.shared, p.ints, p.reals, LENGTH), 7 + (33L + 3) * THREADS * ROUNDS);
}

Test(mergeable, refuses_other_functions_with_a_place)
{
    static const char *const cases[][2] = {
        {"return n;", "it has no loop"},
        {"long s = 0; " EACH "s += a[i]; " EACH "s ^= a[i]; return s;", "it has more than one"},
        {EACH "if (a[i]) return i; return -1;", "the loop can end early"},
        {"long s = 0; " EACH "((int *)a)[i] = s++; return s;", "it writes memory"},
        {"long s = 0; " EACH "s = s * 31 + a[i]; return s;", "the results of two ranges"},
        {"float s = 0; " EACH "s += x[i]; return s;", "floats must keep their order"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *message =
            jit_failure(NULL, text_format(HEAD "{ %s }", cases[i][0]), "--mergeable=f");
        ASSERT_CONTAINS(message, "<source>:1:");
        ASSERT_CONTAINS(message, text_format("'f' is not mergeable: %s", cases[i][1]));
    }
    ASSERT_CONTAINS(jit_failure(NULL, "int g;", "--mergeable=f"), "no function 'f' is exported");
}

/* The ranks talk through shared memory, and their launcher keeps to the loopback interface. */
Test(mergeable, serves_as_an_mpi_op)
{
    if (shell_run("command -v mpicc && mpirun --version | grep 'Open MPI'").status != 0)
        cr_skip_test("Open MPI is not installed");
    const char *output = shell_output(
        "mpicc -I'" SOURCE_ROOT "/include' '" SOURCE_ROOT "/examples/mpi.c' -L'" BUILD_ROOT
        "/.libs' -Wl,-rpath,'" BUILD_ROOT "/.libs' -lfoldjit -o mpi && FOLDJIT_CC='" BUILD_ROOT
        "/foldjit-cc' OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 60 "
        "mpirun --oversubscribe --mca plm isolated --mca pml ob1 --mca btl self,vader "
        "--mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 -n 3 ./mpi");
    ASSERT_CONTAINS(output, "sum 2500017501.50, largest at 69999\n");
}
