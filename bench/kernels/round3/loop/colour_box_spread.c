// The weighted variance of each channel of the colours in a median-cut box, with tiny differences discounted.
// check: fp=reassoc items.type=float items.len=8*n+128 items=0:1 centre.type=float centre.len=4 centre=0:1 first=16 spread.type=float spread.len=4 sizes=64,1000,30000

typedef struct { float a, r, g, b; } colour;
typedef struct {
    colour value;
    float boosted, seen, split;
    unsigned int key;
} tally;

inline static double discounted_square(double d, const double tiny)
{
    d *= d;
    if (d < tiny*tiny) return d*0.25;
    return d;
}

void colour_box_spread(const tally items[], unsigned int first, unsigned int n, const colour *centre, colour *spread)
{
    colour mid = *centre;
    double sa=0, sr=0, sg=0, sb=0;

    for(unsigned int k = 0; k < n; ++k) {
        const colour c = items[first + k].value;
        double w = items[first + k].boosted;
        sa += discounted_square(mid.a - c.a, 2.0/256.0)*w;
        sr += discounted_square(mid.r - c.r, 1.0/256.0)*w;
        sg += discounted_square(mid.g - c.g, 1.0/256.0)*w;
        sb += discounted_square(mid.b - c.b, 1.0/256.0)*w;
    }

    *spread = (colour){ .a = sa*0.25, .r = sr*0.4375, .g = sg*0.5625, .b = sb*0.3125 };
}
