/* private, firstprivate, lastprivate, linear, shared and default. */
#include "test.h"

typedef struct {
    int tag;
    double part[3];
} Record;

static int global = 11;
static long out[MOST];

static void copies(long n)
{
    int scratch = 1, scale = 3, both = 40, last = -1, row[3] = {1, 2, 3}, last_row[2] = {0};
    Record record = {5, {6, 7, 8}}, last_record = {0};
    long sum = 0;
    OMP(parallel for private(scratch) firstprivate(scale, row, record, global, both)
        lastprivate(last, last_row, last_record, both) reduction(+ : sum))
    for (long i = 0; i < n; i++) {
        scratch = ints[i] * scale + row[i % 2] + record.tag + global;
        row[2] = record.part[1] = scratch;
        sum += last = scratch;
        last_row[0] = last_row[1] = i;
        last_record = (Record){scratch, {i}};
        if (i == n - 1)
            both += 2, global++;
    }
    SHOW(scratch), SHOW(row[2]), SHOW_REAL(record.part[1]), SHOW(global), SHOW(sum);
    if (n > 0)
        SHOW(last), SHOW(both), SHOW(last_row[1]), SHOW(last_record.tag);
}

static void linear(long n, int step)
{
    long j = 5, sum = 0, k = 1;
    const int32_t *p = ints;
    OMP(parallel for linear(j : step) linear(p) reduction(+ : sum))
    for (long i = 0; i < n; i++) {
        sum += j * *p++;
        j += step;
    }
    SHOW(j), SHOW(p - ints), SHOW(sum);
    OMP(parallel)
    OMP(for linear(j : -2) reduction(+ : sum))
    for (long i = 0; i < n; i++) {
        sum += j;
        j -= 2;
    }
    SHOW(j), SHOW(sum);
    int t = 4, u = 0;
    OMP(simd linear(k : 3) private(t) lastprivate(u) safelen(8) simdlen(4) reduction(+ : sum))
    for (long i = 0; i < n; i++) {
        u = t = ints[i];
        sum += k * t;
        k += 3;
    }
    SHOW(k), SHOW(sum), SHOW(n ? u : 0);
}

/* A thread's copy lasts through all of its chunks. */
static void one_copy_for_each_thread(long n)
{
    long seen = 0;
    double sum = 0;
    OMP(parallel for num_threads(3) schedule(static, 2) firstprivate(seen) reduction(+ : sum))
    for (long i = 0; i < n; i++)
        sum += ++seen * (omp_get_thread_num() + 1);
    SHOW_REAL(sum);
}

/* However short a loop is, these show which iterations share a copy. */
#define CARRIED(directive, ...)                                                                    \
    {                                                                                              \
        long seen = 0, sum = 0, other = 0, row[2] = {0};                                           \
        OMP(directive)                                                                             \
        for (long i = 0; i < n; i++) {                                                             \
            out[i] = 0;                                                                            \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        for (long i = 0; i < n; i++)                                                               \
            other += out[i] * (i + 1);                                                             \
        SHOW(seen), SHOW(sum), SHOW(other);                                                        \
    }
#define THREE parallel for num_threads(3)

static void carried(long n)
{
    CARRIED(THREE firstprivate(seen) reduction(+ : sum), sum += seen, seen = 1)
    CARRIED(THREE schedule(static, 1) firstprivate(seen), out[i] = seen += 10)
    CARRIED(THREE schedule(static, 2) firstprivate(seen), if (!seen) out[i] = 5; seen = 1)
    CARRIED(THREE firstprivate(row), out[i] = row[i & 1]++)
    CARRIED(THREE firstprivate(row), long *p = ints[i] > 0 ? row : &row[1]; out[i] = ++*p)
    CARRIED(THREE firstprivate(seen) lastprivate(seen), seen++)
    CARRIED(THREE firstprivate(seen) lastprivate(sum), sum = ++seen)
    CARRIED(THREE reduction(+ : sum), out[i] = sum += ints[i])
    CARRIED(THREE reduction(+ : sum, other), sum += ints[i], other += sum)
    CARRIED(THREE reduction(max : sum), if (ints[i] > sum) sum = ints[i], out[i] = 1)
    CARRIED(THREE reduction(+ : row), out[i] = row[i & 1]++)
    CARRIED(taskloop num_tasks(4) firstprivate(seen), out[i] = seen++)
    CARRIED(taskloop grainsize(1), out[i] = seen++)
    int threads = omp_get_max_threads();
    omp_set_num_threads(2);
    CARRIED(parallel for firstprivate(seen), out[i] = seen++)
    omp_set_num_threads(threads);
}

static void shared(long n, const int32_t *a)
{
    int flag = 0, aliased = 1, *alias = &aliased, after = 0;
    OMP(parallel for simd default(none) shared(flag, out, n) firstprivate(a) aligned(a : 4))
    for (long i = 0; i < n; i++) {
        out[i] = a[i] + i;
        if (i == 4)
            flag = 9;
    }
    SHOW(flag), SHOW(out[n / 2]);
    OMP(parallel default(shared))
    {
        OMP(single)
        *alias = 8;
        OMP(single nowait)
        after = aliased;
    }
    SHOW(after);
}

void run(long n)
{
    copies(n);
    linear(n, 2 + n % 3);
    one_copy_for_each_thread(n % 2000);
    shared(n, ints);
    /* gcc's lastprivate can be garbage if a thread has no iteration. */
    carried(3 + n % 250);
}
