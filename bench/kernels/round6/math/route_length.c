// Length of a city-scale route in degrees, given the kilometres that a degree spans along each axis.
// check: fp=reassoc scale=16 stops.type=double stops.len=2*n stops=13:13.1 km_east=108.5 km_north=110.6 least=1 sizes=20,500,10000
#include <math.h>

struct place {
    double lon, lat;
};

static double degrees_east(double to, double from)
{
    return remainder(to - from, 360);
}

static double leg(struct place a, struct place b, double km_east, double km_north)
{
    double e = degrees_east(a.lon, b.lon) * km_east;
    double u = (a.lat - b.lat) * km_north;

    return sqrt(e * e + u * u);
}

double route_length(const struct place *stops, unsigned n, double km_east, double km_north)
{
    double km = 0.;

    for (unsigned s = 0; s < n - 1; ++s) {
        km += leg(stops[s], stops[s + 1], km_east, km_north);
    }
    return km;
}
