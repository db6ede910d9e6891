// One pixel of a 3x3 filter over packed RGB, with the edges repeated and the channels clamped.
// check: fp=reassoc scale=1024 image=0:16777215 image.len=64*16 taps=0:4 taps.len=9 rgb.len=3 width=64 height=16 x=21 y=7 divisor=16 bias=0
#define LOWER(a, b) ((a) < (b) ? (a) : (b))
#define UPPER(a, b) ((a) > (b) ? (a) : (b))
#define RED_OF(p) (((p) & 0xFF0000) >> 16)
#define GREEN_OF(p) (((p) & 0x00FF00) >> 8)
#define BLUE_OF(p) ((p) & 0x0000FF)

static int pixel_at(const int *image, int width, int x, int y)
{
    return image[y * width + x];
}

void packed_pixel_filter3x3(const int *image, int width, int height, int x, int y, const float *taps, float divisor,
                            float bias, float *rgb)
{
    float red, green, blue;
    int u, v, packed;

    red = green = blue = 0;
    for (v = 0; v < 3; v++) {
        int line = LOWER(UPPER(y - 1 + v, 0), height - 1);
        for (u = 0; u < 3; u++) {
            packed = pixel_at(image, width, LOWER(UPPER(x - 1 + u, 0), width - 1), line);
            red += (float)RED_OF(packed) * taps[3 * v + u];
            green += (float)GREEN_OF(packed) * taps[3 * v + u];
            blue += (float)BLUE_OF(packed) * taps[3 * v + u];
        }
    }
    red = red / divisor + bias;
    green = green / divisor + bias;
    blue = blue / divisor + bias;

    rgb[0] = red > 255.0f ? 255.0f : (red < 0.0f ? 0.0f : red);
    rgb[1] = green > 255.0f ? 255.0f : (green < 0.0f ? 0.0f : green);
    rgb[2] = blue > 255.0f ? 255.0f : (blue < 0.0f ? 0.0f : blue);
}
