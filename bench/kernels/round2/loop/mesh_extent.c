// Bounding box of packed 3-D points, kept in the outputs by small helpers.
// check: least=1 points.len=3*n points=-100:100 low.len=3 high.len=3 sizes=50,1000,30000

static inline float lesser(float a, float b) { return a < b ? a : b; }
static inline float greater(float a, float b) { return a > b ? a : b; }
static inline void assign3(float *to, const float *p) { to[0] = p[0]; to[1] = p[1]; to[2] = p[2]; }

static inline void lower3(float *box, const float *p) {
    box[0] = lesser(box[0], p[0]);
    box[1] = lesser(box[1], p[1]);
    box[2] = lesser(box[2], p[2]);
}

static inline void raise3(float *box, const float *p) {
    box[0] = greater(box[0], p[0]);
    box[1] = greater(box[1], p[1]);
    box[2] = greater(box[2], p[2]);
}

void mesh_extent(const float *points, int n, float *low, float *high) {
    assign3(low, points);
    assign3(high, points);
    for (int k = 1; k < n; ++k) {
        const float *p = &points[k * 3];
        lower3(low, p);
        raise3(high, p);
    }
}
