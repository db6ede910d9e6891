// Computes in double the signed area of a polygon with 64-bit integer vertices, two edges to a step.
// check: fp=reassoc ring.type=int64_t ring.len=2*n ring=-10000:10000 scale=400000000 sizes=8,100,5000
#include <stddef.h>
#include <stdint.h>

typedef struct { int64_t x, y; } Vertex;

double integer_ring_area(const Vertex *ring, size_t n)
{
	if (n < 3) return 0.0;

	const Vertex *cur = ring, *prev = ring + n - 1;
	const Vertex *limit = ring + (n & ~(size_t)1);
	double twice = 0.0;

	while (cur != limit) {
		twice += (double)(prev->y + cur->y) * (prev->x - cur->x);
		prev = cur + 1;
		twice += (double)(cur->y + prev->y) * (cur->x - prev->x);
		cur += 2;
	}
	if (n & 1)
		twice += (double)(prev->y + cur->y) * (prev->x - cur->x);
	return 0.5 * twice;
}
