// The running sums of a list of gaps, in place and four to a step.
// check: ids=0:255 sizes=128,4096,65536
#include <stddef.h>
#include <stdint.h>

void undo_gap_coding(uint32_t * ids, const size_t n) {
    if (n == 0)
        return;
    const size_t Group = 4;
    size_t whole = (n / Group) * Group;
    size_t k = 1;
    if (whole >= Group) {
        uint32_t run = ids[0];
        for (; k < whole - Group; k += Group) {
            run = ids[k] += run;
            run = ids[k + 1] += run;
            run = ids[k + 2] += run;
            run = ids[k + 3] += run;
        }
    }
    for (; k != n; ++k) {
        ids[k] += ids[k - 1];
    }
}
