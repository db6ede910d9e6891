/* The other side of ../in_memory.ll. */
typedef struct {
    long first, second;
} Pair;

typedef struct {
    long *at, x;
} Inward;

typedef long Crowded(long, long, long, long, long, Pair);

/* The address of a result is a first argument, and comes back. */
typedef Inward *Make(Inward *, long);

Crowded crowded;
Make make;
long call_crowded(Crowded *f, Pair *v);
long call_make(Make *f);

static long own_crowded(long a, long b, long c, long d, long e, Pair v)
{
    return a + b + c + d + e + v.first - v.second;
}

static Inward *own_make(Inward *r, long x)
{
    *r = (Inward){&r->x, x};
    return r;
}

int main(void)
{
    Pair pair = {1000, 200};
    Inward made;
    if (crowded(1, 2, 3, 4, 5, pair) != 1205 || call_crowded(own_crowded, &pair) != 815)
        return 1;
    if (make(&made, 6) != &made || made.at != &made.x || made.x != 6)
        return 2;
    return call_make(own_make) == 8 ? 0 : 3;
}
