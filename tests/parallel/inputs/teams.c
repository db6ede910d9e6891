/* `parallel` with constructs inside it, and tasks. */
#include "test.h"

static long first[MOST];
static double orphan_sum;

static void orphan(long n)
{
    OMP(for reduction(+ : orphan_sum) schedule(dynamic))
    for (long i = 0; i < n; i++)
        orphan_sum += ints[i];
}

static void teams(long n)
{
    long sum = 0, members = 0, singles = 0, size = 0, own = 5;
    double real = 1, copy = 0, halves = 0.25;
    OMP(parallel num_threads(3) reduction(+ : members, halves))
    {
        members++, halves += 0.5;
        /* Two static loops of one length give a thread the same iterations. */
        OMP(for schedule(static) nowait)
        for (long i = 0; i < n; i++)
            first[i] = ints[i] + n;
        OMP(for simd schedule(static) reduction(+ : sum, real))
        for (long i = 0; i < n; i++)
            sum += first[i], real += first[i];
        OMP(single firstprivate(own) private(size))
        copy = real + own++, singles++, size = 1;
        members += own;
        orphan(n);
        OMP(barrier)
    }
    orphan(n / 2);
    SHOW(sum), SHOW(members), SHOW(singles), SHOW(size), SHOW_REAL(copy), SHOW_REAL(halves);
    SHOW_REAL(orphan_sum);
    OMP(parallel for if(parallel : n > 5) num_threads(2 + n % 2) reduction(max : size))
    for (int i = 0; i < 8; i++)
        size = omp_get_num_threads();
    SHOW(size);
}

static void nested(long n)
{
    long sum = 0;
    OMP(parallel for reduction(+ : sum))
    for (int row = 1; row < 4; row++) {
        OMP(parallel for reduction(+ : sum))
        for (long i = 0; i < n; i++)
            sum += ints[i] * row;
    }
    SHOW(sum);
}

static long fibonacci(int n)
{
    long x = 0, y = 0;
    if (n < 2)
        return n;
    OMP(task shared(x))
    x = fibonacci(--n);
    OMP(task shared(y) if(n > 4))
    y = fibonacci(n -= 2);
    OMP(taskwait)
    return x + y;
}

static void tasks(long n)
{
    static int kept;
    int outer = 1, hidden = 2, results[4];
    OMP(parallel firstprivate(hidden))
    OMP(single)
    {
        int inner = 3, listed = 4, array[2] = {5, 6};
        OMP(task private(listed))
        {
            outer += 10, hidden += 10, inner += 10, array[1] += 10, listed = 0, kept++;
            OMP(task)
            inner += 100;
            OMP(taskwait)
            results[3] = inner + array[1];
        }
        OMP(taskwait)
        OMP(task default(shared))
        listed += n;
        OMP(taskwait)
        results[0] = hidden, results[1] = inner + array[1], results[2] = listed;
    }
    SHOW(outer), SHOW(kept), SHOW(fibonacci(n % 13));
    for (int i = 0; i < 4; i++)
        SHOW(results[i]);
}

void omp_set_dynamic(int);
int omp_get_dynamic(void);

static void task_settings(void)
{
    int before = omp_get_max_threads(), inside = 0, nested = 0;
    OMP(task shared(inside, nested))
    {
        omp_set_num_threads(before + 1);
        omp_set_dynamic(1);
        OMP(task shared(nested))
        {
            nested = omp_get_max_threads();
            omp_set_num_threads(before + 2);
        }
        OMP(taskwait)
        inside = omp_get_max_threads();
    }
    OMP(taskwait)
    OMP(taskloop)
    for (int i = 0; i < 2; i++)
        omp_set_num_threads(before + 3);
    SHOW(omp_get_max_threads() - before), SHOW(inside - before), SHOW(nested - before);
    SHOW(omp_get_dynamic());
}

static void taskloops(long n)
{
    long sum = 3, last = 0, untouched = 0;
    double real = 0.5;
    OMP(parallel)
    OMP(single)
    {
        long own = 7;
        OMP(taskloop reduction(+ : sum, real) lastprivate(last))
        for (long i = 0; i < n; i++)
            sum += ints[i], real += ints[i], own = last = i;
        untouched = own;
        OMP(taskloop simd grainsize(50) collapse(2) reduction(+ : real))
        for (long i = 0; i < n; i++)
            for (int j = 0; j < 2; j++)
                real += ints[i] * j;
        OMP(taskloop num_tasks(3) if(n > 2) reduction(+ : sum))
        for (long i = 0; i < n; i++)
            sum += (omp_get_thread_num() >= 0) + i;
    }
    SHOW(sum), SHOW_REAL(real), SHOW(last), SHOW(untouched);
}

void run(long n)
{
    teams(n);
    nested(n);
    tasks(n);
    task_settings();
    if (n > 0) /* the last values of an empty loop are unspecified */
        taskloops(n);
}
