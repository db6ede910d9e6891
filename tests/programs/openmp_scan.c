// OPTIONS: --fp=exact
// OPTIONS: --fp=reproducible
enum { N = 203 };

typedef struct {
    int least, most;
} Span;

#pragma omp declare reduction(span : Span : omp_out.least = omp_in.least < omp_out.least ? omp_in.least : omp_out.least, omp_out.most = omp_in.most > omp_out.most ? omp_in.most : omp_out.most) initializer(omp_priv = {1000, -1000})

static float x[N], sums[N];
static int v[N], before[N], tops[N], widths[N];

__attribute__((noinline)) static float inclusive(int n)
{
    float s = 5;
#pragma omp simd reduction(inscan, + : s)
    for (int i = 0; i < n; i++) {
        s += x[i];
#pragma omp scan inclusive(s)
        sums[i] = s;
    }
    return s;
}

// The input phase has its own copy, so it may as well assign.
__attribute__((noinline)) static int exclusive(int n)
{
    int s = 7, top = -50;
#pragma omp simd reduction(inscan, + : s) reduction(inscan, max : top) simdlen(8)
    for (int i = 0; i < n; i++) {
        before[i] = s;
        tops[i] = top;
#pragma omp scan exclusive(s, top)
        s = v[i];
        top = v[i];
    }
    return s;
}

static void declared(int n)
{
    Span all = {0, 0};
#pragma omp simd reduction(inscan, span : all)
    for (int i = 0; i < n; i++) {
        all = (Span){v[i], v[i]};
#pragma omp scan inclusive(all)
        widths[i] = all.most - all.least;
    }
}

int check(void)
{
    for (int i = 0; i < N; i++)
        x[i] = (float)(v[i] = i * 37 % 101 - 40 + i / 8);
    float total = inclusive(N);
    int whole = exclusive(N), s = 0, top = -50, least = 0, most = 0;
    declared(N);
    for (int i = 0; i < N; i++) {
        if (before[i] != s + 7 || tops[i] != top)
            return 1;
        s += v[i];
        top = v[i] > top ? v[i] : top;
        least = v[i] < least ? v[i] : least;
        most = v[i] > most ? v[i] : most;
        if (sums[i] != (float)(s + 5) || widths[i] != most - least)
            return 2;
    }
    return total == (float)(s + 5) && whole == s + 7 ? 0 : 3;
}
