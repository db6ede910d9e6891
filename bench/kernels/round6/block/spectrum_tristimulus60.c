// Projects a spectrum of 60 bands onto three colour-matching curves.
// check: fp=reassoc scale=2 len=60 power=0:1 xbar=0:1.06 ybar=0:1 zbar=0:1.78 tri.len=3
enum { BANDS = 60, FIRST_NM = 400, LAST_NM = 700 };

static const float luminance_area = 106.857f;

void spectrum_tristimulus60(const float *power, const float *xbar, const float *ybar, const float *zbar, float *tri)
{
    tri[0] = tri[1] = tri[2] = 0.f;
    for (int band = 0; band < BANDS; ++band) {
        tri[0] += xbar[band] * power[band];
        tri[1] += ybar[band] * power[band];
        tri[2] += zbar[band] * power[band];
    }
    float unit = (float)(LAST_NM - FIRST_NM) / (luminance_area * BANDS);
    tri[0] *= unit;
    tri[1] *= unit;
    tri[2] *= unit;
}
