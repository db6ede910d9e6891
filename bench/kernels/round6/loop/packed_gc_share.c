// Share of G and C among n bases of a genome stored at two bits a base.
// check: fp=reassoc genome=0:255 genome.len=(n>>2)+4 from=7 least=1 sizes=150,1000,6000
static unsigned char bit_on(const unsigned char *bits, int at)
{
    return bits[at >> 3] & (1 << (at & 7)) ? 1 : 0;
}

static int guanine(const unsigned char *genome, int base)
{
    int at = base * 2;
    if (bit_on(genome, at) == 0 || bit_on(genome, at + 1) == 1) {
        return 0;
    }
    return 1;
}

static int cytosine(const unsigned char *genome, int base)
{
    int at = base * 2;
    if (bit_on(genome, at) == 1 || bit_on(genome, at + 1) == 0) {
        return 0;
    }
    return 1;
}

double packed_gc_share(const unsigned char *genome, int from, int n)
{
    int last = from + n - 1;
    double strong = 0.0;
    double seen = 0.0;

    for (int base = from; base <= last; base++) {
        if (guanine(genome, base) == 1 || cytosine(genome, base) == 1) {
            strong++;
        }
        seen++;
    }
    return strong / seen;
}
