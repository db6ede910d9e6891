// The first offset at which an adapter matches a read with at most one mismatch in eight bases.
// check: bases=65:68 probe=65:68 probe.len=33 probe_len=33 shortest=4 sizes=75,150,250
#include <stdbool.h>

static inline int lesser(int a, int b) { return a < b ? a : b; }
static inline int greater(int a, int b) { return a > b ? a : b; }

int adapter_mismatch_search(const char* bases, int n, const char* probe, int probe_len, int shortest) {
    const int basesPerError = 8;

    for(int off = -4; off < n - shortest; off++) {
        int span = lesser(n - off, probe_len);
        int budget = span / basesPerError;
        int errors = 0;
        bool fits = true;
        for(int k = greater(0, -off); k < span; k++) {
            if(probe[k] != bases[k + off]) {
                errors++;
                if(errors > budget) {
                    fits = false;
                    break;
                }
            }
        }
        if(fits)
            return off;
    }
    return n;
}
