/* Calls the functions of passing.ll. */
#include <assert.h>
#include <string.h>

typedef float Floats __attribute__((vector_size(8)));
typedef int Ints __attribute__((vector_size(16)));

typedef struct {
    long count;
    double value;
} Pair;

typedef struct {
    float x, y, z;
} Point;

typedef struct {
    double fraction;
    int exponent;
} Split;

int sum_of_squares(const int *lanes);
Split split_fraction(double x);
Pair count_and_halve(long count, double value);
double halve_times(long count);
float last_of_three(Point point);
Floats swap_pair(Floats pair);
Ints doubled(Ints lanes);
Ints with_lane(Ints lanes, int from, long to);
unsigned exchange_three(char *bytes, unsigned value);

Ints doubled(Ints lanes)
{
    return lanes + lanes;
}

int main(void)
{
    Pair pair = count_and_halve(4, 3.0);
    assert(pair.count == 5 && pair.value == 1.5);
    assert(halve_times(3) == 8.0);
    assert(last_of_three((Point){1, 2, 3}) == 3);
    Floats swapped = swap_pair((Floats){1, 2});
    assert(swapped[0] == 2 && swapped[1] == 1);
    Ints lanes = with_lane((Ints){1, 2, 3, 4}, 3, 1);
    assert(lanes[0] == 2 && lanes[1] == 8 && lanes[2] == 6 && lanes[3] == 8);
    assert(sum_of_squares((int[]){1, 2, 3, 4, 5, 6, 7, 8}) == 204);
    Split split = split_fraction(6.5);
    assert(split.fraction == 0.75 && split.exponent == 3);
    char bytes[] = "abcd";
    assert((exchange_three(bytes, 0xff7978ff) & 0xffffff) == 0x636261);
    assert(memcmp(bytes, "xy\0d", 4) == 0);
    return 0;
}
