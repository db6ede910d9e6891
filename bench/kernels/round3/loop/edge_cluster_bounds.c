// The bounding box of a cluster of edge points.
// check: points.type=uint16_t points.len=6*n points=0:2559 box.len=4 least=1 sizes=40,400,4000
#include <stdint.h>

struct edge_point {
    uint16_t col, row;
    int16_t dcol, drow;
    uint16_t order[2];
};

void edge_cluster_bounds(const struct edge_point *points, int n, uint16_t *box)
{
    uint16_t right = points->col, left = points->col;
    uint16_t bottom = points->row, top = points->row;

    for (int k = 1; k < n; k++) {
        const struct edge_point *e = &points[k];

        if (e->col > right) {
            right = e->col;
        } else if (e->col < left) {
            left = e->col;
        }

        if (e->row > bottom) {
            bottom = e->row;
        } else if (e->row < top) {
            top = e->row;
        }
    }

    box[0] = left;
    box[1] = right;
    box[2] = top;
    box[3] = bottom;
}
