// Pitch period up to n with the least mean absolute difference between two successive periods,
// and the best and worst such means.
// check: len=2 pcm.len=2*n pcm=-8000:8000 shortest=1+(n*21>>7) least=1 sizes=61,123,678
int pitch_by_difference(short *pcm, int shortest, int n, int *extremes)
{
    unsigned long miss, low = 1, high = 0;
    int lag, good = 0, bad = 255, t;
    short *early, *late;
    short a, b;

    for (lag = shortest; lag <= n; lag++) {
        miss = 0;
        early = pcm;
        late = pcm + lag;
        for (t = 0; t < lag; t++) {
            a = *early++;
            b = *late++;
            miss += a >= b ? (unsigned short)(a - b) : (unsigned short)(b - a);
        }
        if (good == 0 || miss * good < low * lag) {
            low = miss;
            good = lag;
        }
        if (miss * bad > high * lag) {
            high = miss;
            bad = lag;
        }
    }
    extremes[0] = (int)(low / good);
    extremes[1] = (int)(high / bad);
    return good;
}
