// Error of moving a mesh vertex to a point: a symmetric 4x4 form, held as ten doubles, at that point.
// check: fp=reassoc len=3 q.type=double q.len=10 q=-1:1 at=-1:1 scale=2
struct form {
    double xx, xy, xz, xw, yy, yz, yw, zz, zw, ww;
};

double collapse_error(const struct form *q, const float *at)
{
    const double u = at[0], v = at[1], w = at[2];
    return q->xx * u * u + 2.0 * q->xy * u * v + 2.0 * q->xz * u * w + 2.0 * q->xw * u
         + q->yy * v * v + 2.0 * q->yz * v * w + 2.0 * q->yw * v
         + q->zz * w * w + 2.0 * q->zw * w
         + q->ww;
}
