// DUST score of a DNA window of up to 64 bases: the stretch in which triplets repeat most for its length.
// check: bases=65:84 code.len=128 code=0:3 span.len=2 sizes=32,64
#include <string.h>

enum { TRIPLET = 3, WINDOW = 64, KINDS = 1 << (2 * TRIPLET) };

int repetitive_stretch(int n, const char *bases, const unsigned int *code, int *span)
{
    int size = n > WINDOW ? WINDOW : n;
    int starts = size - TRIPLET + 1 - 5;
    if (starts < 0)
        return 0;

    int triplets[WINDOW];
    int met[KINDS];
    int top = 0, top_from = 0, top_reach = 0;
    unsigned recent = 0;

    for (int t = 0; t < size; t++) {
        recent <<= 2;
        recent |= code[(int)bases[t]];
        triplets[t] = recent & (KINDS - 1);
    }

    for (int from = 0; from < starts; from++) {
        int pairs = 0;
        memset(met, 0, sizeof(met));
        for (int reach = TRIPLET - 1; reach < size - from; reach++) {
            int kind = triplets[from + reach];
            int earlier = met[kind];
            if (earlier) {
                pairs += earlier;
                int score = 10 * pairs / reach;
                if (score > top) {
                    top = score;
                    top_from = from;
                    top_reach = reach;
                }
            }
            met[kind]++;
        }
    }
    span[0] = top_from;
    span[1] = top_from + top_reach;
    return top;
}
