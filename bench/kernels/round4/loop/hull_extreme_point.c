// Copies out the hull vertex that lies farthest along a direction.
// check: hull.type=float hull.len=4*n hull=-5:5 dir.type=float dir.len=4 dir=-1:1 out.type=float out.len=4 sizes=8,42,256
typedef float Scalar;
typedef struct { Scalar e[4]; } Vec3;

#define VERY_FAR 1e18f

static inline Scalar dot3(const Vec3 *a, const Vec3 *b)
{
	return a->e[0] * b->e[0] + a->e[1] * b->e[1] + a->e[2] * b->e[2];
}

void hull_extreme_point(const Vec3 *hull, int n, const Vec3 *dir, Vec3 *out)
{
	Vec3 winner = {{0, 0, 0, 0}};
	Vec3 axis = *dir, corner;
	Scalar farthest = -VERY_FAR, reach;

	for (int v = 0; v < n; v++) {
		corner = hull[v];
		reach = dot3(&axis, &corner);
		if (reach > farthest) {
			farthest = reach;
			winner = corner;
		}
	}
	*out = winner;
}
