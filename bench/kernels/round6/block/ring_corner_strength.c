// Largest threshold at which nine adjacent pixels of a ring of 16 are all darker, or all brighter, than the centre.
// check: patch=0:199 patch.len=391 ring=-195:195 ring.len=25 middle=195 centre=190 floor_level=10
static inline int lesser(int a, int b) { return b < a ? b : a; }
static inline int greater(int a, int b) { return a < b ? b : a; }

int ring_corner_strength(const unsigned char *patch, int middle, int centre, const int *ring, int floor_level)
{
    enum { WRAPPED = 25 };
    const unsigned char *at = patch + middle;
    short drop[WRAPPED];
    int s;

    for (s = 0; s < WRAPPED; s++)
        drop[s] = (short)(centre - at[ring[s]]);

    int dark = floor_level;
    for (s = 0; s < 16; s += 2) {
        int arc = lesser(drop[s + 1], drop[s + 2]);
        arc = lesser(arc, drop[s + 3]);
        if (arc <= dark)
            continue;
        arc = lesser(arc, drop[s + 4]);
        arc = lesser(arc, drop[s + 5]);
        arc = lesser(arc, drop[s + 6]);
        arc = lesser(arc, drop[s + 7]);
        arc = lesser(arc, drop[s + 8]);
        dark = greater(dark, lesser(arc, drop[s]));
        dark = greater(dark, lesser(arc, drop[s + 9]));
    }

    int bright = -dark;
    for (s = 0; s < 16; s += 2) {
        int arc = greater(drop[s + 1], drop[s + 2]);
        arc = greater(arc, drop[s + 3]);
        arc = greater(arc, drop[s + 4]);
        arc = greater(arc, drop[s + 5]);
        if (arc >= bright)
            continue;
        arc = greater(arc, drop[s + 6]);
        arc = greater(arc, drop[s + 7]);
        arc = greater(arc, drop[s + 8]);
        bright = lesser(bright, greater(arc, drop[s]));
        bright = lesser(bright, greater(arc, drop[s + 9]));
    }
    return -bright - 1;
}
