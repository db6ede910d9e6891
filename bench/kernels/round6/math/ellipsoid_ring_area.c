// Area, in square kilometres, of a polygon given in degrees on an ellipsoid.
// check: fp=reassoc scale=100000000 east=10:10.5 north=40:50 radius=6378.137 ecc2=0.00669438 least=1 sizes=20,500,10000
#include <math.h>

#define PI 3.14159265358979323846
#define TO_RADIANS(d) ((d) * PI / 180.0)

struct series {
    double zone[3];
    double swept[4];
};

static double zone(const struct series *s, double lat)
{
    double v = sin(lat), v2 = v * v;
    return v * (1 + v2 * (s->zone[0] + v2 * (s->zone[1] + v2 * s->zone[2])));
}

static double zone_integral(const struct series *s, double lat)
{
    double v = cos(lat), v2 = v * v;
    return v * (s->swept[0] + v2 * (s->swept[1] + v2 * (s->swept[2] + v2 * s->swept[3])));
}

double ellipsoid_ring_area(const double *east, const double *north, int n, double radius, double ecc2)
{
    const double ecc4 = ecc2 * ecc2, ecc6 = ecc4 * ecc2;
    const struct series s = {
        {ecc2 * (2.0 / 3), ecc4 * (3.0 / 5), ecc6 * (4.0 / 7)},
        {-1 - ecc2 * (2.0 / 3) - ecc4 * (3.0 / 5) - ecc6 * (4.0 / 7),
         ecc2 * (2.0 / 9) + ecc4 * (2.0 / 5) + ecc6 * (4.0 / 7), -ecc4 * (3.0 / 25) - ecc6 * (12.0 / 35),
         ecc6 * (4.0 / 49)}};
    const double pole = 1 + s.zone[0] + s.zone[1] + s.zone[2];
    double lon0, lat0, int0, across, up, total = 0.0;
    double lon = TO_RADIANS(east[n - 1]);
    double lat = TO_RADIANS(north[n - 1]);
    double int1 = zone_integral(&s, lat);

    while (--n >= 0) {
        lon0 = lon;
        lat0 = lat;
        int0 = int1;

        lon = TO_RADIANS(*east++);
        lat = TO_RADIANS(*north++);
        int1 = zone_integral(&s, lat);

        if (lon0 > lon) {
            while (lon0 - lon > PI)
                lon += 2 * PI;
        } else if (lon > lon0) {
            while (lon - lon0 > PI)
                lon0 += 2 * PI;
        }

        across = lon - lon0;
        total += across * (pole - zone(&s, lat));
        if ((up = lat - lat0) != 0.0)
            total += across * zone(&s, lat) - (across / up) * (int1 - int0);
    }
    if ((total *= radius * radius * (1 - ecc2)) < 0.0)
        total = -total;
    return total;
}
