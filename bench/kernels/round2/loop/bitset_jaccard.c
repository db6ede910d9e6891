// Jaccard distance of two bit strings, eight bytes at a time through memcpy and then byte by byte.
// check: sizes=48,192,2000
#include <stdint.h>
#include <string.h>

double bitset_jaccard(uint32_t n, unsigned char *p, unsigned char *q) {
    uint64_t shared = 0, inp = 0, inq = 0;
    for (; n >= sizeof(uint64_t); n -= sizeof(uint64_t)) {
        uint64_t pw;
        uint64_t qw;
        memcpy(&pw, p, sizeof(uint64_t));
        memcpy(&qw, q, sizeof(uint64_t));
        shared += (uint64_t)__builtin_popcountl(pw & qw);
        inp += (uint64_t)__builtin_popcountl(pw);
        inq += (uint64_t)__builtin_popcountl(qw);
        p += sizeof(uint64_t);
        q += sizeof(uint64_t);
    }
    for (uint32_t k = 0; k < n; k++) {
        shared += __builtin_popcount(p[k] & q[k]);
        inp += __builtin_popcount(p[k]);
        inq += __builtin_popcount(q[k]);
    }
    if (shared == 0)
        return 1;
    else
        return 1 - ((double)shared / (double)(inp + inq - shared));
}
