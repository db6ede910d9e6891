// First moments of the intensity in a disc of radius 15 around a keypoint, two mirrored rows at a time.
// check: len=2 patch.len=31*640 patch=0:255 pitch=640
enum { RADIUS = 15 };

static const int half_width[RADIUS + 1] = {15, 15, 15, 15, 14, 14, 14, 13, 13, 12, 11, 10, 9, 8, 6, 3};

void disc_moments(const unsigned char *patch, int pitch, int *moment)
{
    const unsigned char *mid = patch + RADIUS * pitch + RADIUS;
    int mx = 0, my = 0;

    for (int x = -RADIUS; x <= RADIUS; ++x)
        mx += x * mid[x];

    for (int y = 1; y <= RADIUS; ++y) {
        int tilt = 0;
        int reach = half_width[y];
        for (int x = -reach; x <= reach; ++x) {
            int below = mid[x + y * pitch], above = mid[x - y * pitch];
            tilt += below - above;
            mx += x * (below + above);
        }
        my += y * tilt;
    }
    moment[0] = mx;
    moment[1] = my;
}
