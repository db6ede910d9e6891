// The weighted error of a point under a symmetric quadric held in a struct.
// check: fp=reassoc f.type=float f.len=11 f=0.25:1 p.type=float p.len=3 p=0:1 scale=4
#include <math.h>

typedef struct { float xx, yy, zz, xy, xz, yz, lx, ly, lz, k, weight; } Form;
typedef struct { float x, y, z; } Point;

static float form_at(const Form *f, const Point *p) {
    float u = f->lx, v = f->ly, w = f->lz;
    u += f->xy * p->y;
    v += f->yz * p->z;
    w += f->xz * p->x;
    u *= 2;
    v *= 2;
    w *= 2;
    u += f->xx * p->x;
    v += f->yy * p->y;
    w += f->zz * p->z;
    float e = f->k;
    e += u * p->x;
    e += v * p->y;
    e += w * p->z;
    return e;
}

float collapse_error(const Form *f, const Point *p) {
    float e = form_at(f, p);
    float inverse = f->weight == 0.f ? 0.f : 1.f / f->weight;
    return fabsf(e) * inverse;
}
