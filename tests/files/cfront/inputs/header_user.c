/* Both C and C++. The second inclusion tests the guard. */
#include "kernel.h"

#include "kernel.h"

static double doubled(double x)
{
    return 2 * x;
}

int main(void)
{
    Node node;
    node.next = &node;
    node.bytes[2] = 5;
    node.class_ = SLOW;
    Tight tight = {'a', 1};
    Span span = {0, 1};
    int grid[2][2] = {{1, 2}, {4, 8}};
    bool right = walk(&node, &tight, 2) && tight.sum == 9 && sizeof tight == 9 &&
                 widen(span, doubled).high == 5 && xor_(2, grid, grid) == 6;
    return !right;
}
