/* Compares the functions of reductions.ll with loops. */
#include <assert.h>
#include <math.h>
#include <string.h>

enum { LANES = 8 };
enum { ADD, MUL, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX, INT_KINDS };
enum { FADD, FMUL, FMIN, FMAX, FMINIMUM, FMAXIMUM, FLOAT_KINDS };

void reduce_ints(const unsigned *lanes, unsigned start, int length, unsigned (*out)[2]);
void reduce_floats(const float *lanes, float start, int length, float (*out)[2]);
void move_masked(const int *from, int *to);

static unsigned combine_ints(int kind, unsigned a, unsigned b)
{
    unsigned results[] = {a + b,
                          a * b,
                          a & b,
                          a | b,
                          a ^ b,
                          (int)a < (int)b ? a : b,
                          (int)a > (int)b ? a : b,
                          a < b ? a : b,
                          a > b ? a : b};
    return results[kind];
}

static float combine_floats(int kind, float a, float b)
{
    if (kind >= FMINIMUM && isunordered(a, b))
        return NAN;
    float results[] = {a + b, a * b, fminf(a, b), fmaxf(a, b), fminf(a, b), fmaxf(a, b)};
    return results[kind];
}

static void check_ints(const unsigned *lanes, unsigned start, int length)
{
    unsigned out[INT_KINDS][2];
    reduce_ints(lanes, start, length, out);
    for (int kind = 0; kind < INT_KINDS; kind++) {
        unsigned all = lanes[0], some = start;
        for (int i = 1; i < LANES; i++)
            all = combine_ints(kind, all, lanes[i]);
        for (int i = 1; i < length; i += 2)
            some = combine_ints(kind, some, lanes[i]);
        assert(out[kind][0] == all && out[kind][1] == some);
    }
}

static int same(float a, float b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check_floats(const float *lanes, float start, int length)
{
    float out[FLOAT_KINDS][2];
    reduce_floats(lanes, start, length, out);
    for (int kind = 0; kind < FLOAT_KINDS; kind++) {
        float all = kind <= FMUL ? start : lanes[0], some = start;
        for (int i = 0; i < LANES; i++)
            all = combine_floats(kind, all, lanes[i]);
        for (int i = 1; i < length; i += 2)
            some = combine_floats(kind, some, lanes[i]);
        assert(same(out[kind][0], all) && same(out[kind][1], some));
    }
}

int main(void)
{
    for (int length = 0; length <= LANES; length++) {
        check_ints((unsigned[]){7, -3U, 0x7fffffff, 11, 35, 0x80000007, 99, 3}, 15, length);
        /* Another order would give another sum. */
        check_floats((float[]){1e8F, 1, -1e8F, 3e8F, 0.1F, -3e8F, 7, 0.3F}, -0.0F, length);
        check_floats((float[]){1, 2, 3, -4, 5, NAN, 7, 8}, 1.5F, length);
    }
    int to[] = {9, 9, 9, 9};
    move_masked((int[]){5, -5, 6, 7}, to);
    assert(memcmp(to, (int[]){5, -1, 6, 9}, sizeof to) == 0);
    return 0;
}
