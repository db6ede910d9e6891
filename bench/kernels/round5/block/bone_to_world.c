// A point through a 3x4 affine matrix: three short dot products, each plus a translation.
// check: fp=reassoc len=3 bone.type=float bone.len=12 bone=-1:1 local=-32:32 scale=32
struct affine {
    float row[3][4];
};

static inline float inner3(const float *p, const float *q)
{
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
}

void bone_to_world(const float *local, const struct affine *bone, float *world)
{
    world[0] = inner3(local, bone->row[0]) + bone->row[0][3];
    world[1] = inner3(local, bone->row[1]) + bone->row[1][3];
    world[2] = inner3(local, bone->row[2]) + bone->row[2][3];
}
