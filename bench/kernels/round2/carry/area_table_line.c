// A later row of a summed-area table, from its left and upper neighbours, with a test for column 0.
// check: pixels.len=(n+3)>>2 above=0:1000000 sizes=64,640,2550
#include <stdint.h>

#define BYTE_AT(words, k) (*((uint8_t *)(words) + ((k) ^ 3)))

void area_table_line(uint32_t *line, uint32_t *above, uint32_t *pixels, int32_t n) {
    uint8_t grey;
    int32_t x;
    for (x = 0; x < n; x++) {
        grey = BYTE_AT(pixels, x);
        if (x == 0)
            line[0] = grey + above[0];
        else
            line[x] = grey + line[x - 1] + above[x] - above[x - 1];
    }
}
