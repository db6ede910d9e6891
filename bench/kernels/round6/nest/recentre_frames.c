// Moves each frame of n atoms to its centroid, in place, and records the frame's sum of squared coordinates.
// check: fp=reassoc scale=32 frames=8 xyz=-3:3 xyz.len=24*n moments.len=8 least=1 sizes=22,2000,20000
#include <stddef.h>

void recentre_frames(float *xyz, float *moments, const int frames, const int n)
{
    long long f, a;

    for (f = 0; f < frames; f++) {
        float *pose = &xyz[f * n * 3];
        double tx = 0, ty = 0, tz = 0, moment = 0;

        for (a = 0; a < n; a++) {
            tx += pose[a * 3];
            ty += pose[a * 3 + 1];
            tz += pose[a * 3 + 2];
        }
        float cx = (float)(tx / n);
        float cy = (float)(ty / n);
        float cz = (float)(tz / n);

        for (a = 0; a < n; a++) {
            pose[a * 3] -= cx;
            pose[a * 3 + 1] -= cy;
            pose[a * 3 + 2] -= cz;
            moment += pose[a * 3] * pose[a * 3] + pose[a * 3 + 1] * pose[a * 3 + 1] + pose[a * 3 + 2] * pose[a * 3 + 2];
        }
        if (moments != NULL)
            moments[f] = (float)moment;
    }
}
