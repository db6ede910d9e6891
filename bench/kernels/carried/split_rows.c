// Sends the rows of a decision tree's node to its left or its right child.
// check: threshold=100
#include <stdint.h>

int split_rows(const uint8_t *bin, const uint32_t *row, int n, int threshold, uint32_t *left,
               uint32_t *right)
{
    int lefts = 0, rights = 0;
    for (int i = 0; i < n; i++) {
        if (bin[i] <= threshold)
            left[lefts++] = row[i];
        else
            right[rights++] = row[i];
    }
    return lefts;
}
