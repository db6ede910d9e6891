// The numerator and denominator of a shifted polygon's moment of inertia.
// check: fp=reassoc ring.type=double ring.len=2*n ox=0.25 oy=-0.5 out.len=2 scale=32 sizes=4,8,32

typedef struct { double x, y; } Vec2;

static inline Vec2 plus(const Vec2 a, const Vec2 b) { Vec2 s = {a.x + b.x, a.y + b.y}; return s; }
static inline double inner(const Vec2 a, const Vec2 b) { return a.x*b.x + a.y*b.y; }
static inline double wedge(const Vec2 a, const Vec2 b) { return a.x*b.y - a.y*b.x; }

void polygon_inertia_sums(const int n, const Vec2 *ring, double ox, double oy, double *out)
{
	Vec2 shift = {ox, oy};
	double second = 0.0f;
	double area = 0.0f;
	for(int k=0; k<n; k++){
		Vec2 p = plus(ring[k], shift);
		Vec2 q = plus(ring[(k+1)%n], shift);

		double slice = wedge(q, p);
		double spread = inner(p, p) + inner(p, q) + inner(q, q);

		second += slice*spread;
		area += slice;
	}

	out[0] = second;
	out[1] = 6.0f*area;
}
