// One pixel through input curves, a fixed-point 3x3 matrix with offsets, a clamp and output curves.
// check: len=3 t.type=int32_t t.len=780 t=0:9000 after.type=uint16_t after.len=3*16385
#include <stdint.h>

typedef struct { int32_t red[256], green[256], blue[256], mix[3][3], bias[3]; } Stage;

void curve_matrix_pixel(const uint16_t src[], uint16_t dst[], const Stage *t, const uint16_t after[3][16385]) {
    int32_t r, g, b, x, y, z;
    uint32_t xi, yi, zi;
    r = t->red[src[0] & 0xFFU];
    g = t->green[src[1] & 0xFFU];
    b = t->blue[src[2] & 0xFFU];
    x = (t->mix[0][0] * r + t->mix[0][1] * g + t->mix[0][2] * b + t->bias[0] + 8192) >> 14;
    y = (t->mix[1][0] * r + t->mix[1][1] * g + t->mix[1][2] * b + t->bias[1] + 8192) >> 14;
    z = (t->mix[2][0] * r + t->mix[2][1] * g + t->mix[2][2] * b + t->bias[2] + 8192) >> 14;
    xi = (x < 0) ? 0 : ((x > 16384) ? 16384U : (uint32_t)x);
    yi = (y < 0) ? 0 : ((y > 16384) ? 16384U : (uint32_t)y);
    zi = (z < 0) ? 0 : ((z > 16384) ? 16384U : (uint32_t)z);
    dst[0] = after[0][xi];
    dst[1] = after[1][yi];
    dst[2] = after[2][zi];
}
