// Adds a sequence's counts of each nucleotide, of unknown bases and of other letters to six totals.
// check: dna=65:85 tally.type=int64_t tally.len=6 tally=0:1000 sizes=150,2000,100000
#include <stdint.h>

typedef int64_t pos_t;
typedef struct { pos_t ade, cyt, gua, thy, unknown, rest; } Tally;

void base_composition(const char *dna, int64_t n, Tally *tally)
{
    for (pos_t p = 0; p < n; p++) {
        switch (dna[p]) {
        case 'a': case 'A':
            tally->ade++;
            break;
        case 'c': case 'C':
            tally->cyt++;
            break;
        case 'g': case 'G':
            tally->gua++;
            break;
        case 't': case 'T': case 'u': case 'U':
            tally->thy++;
            break;
        case 'n': case 'N':
            tally->unknown++;
            break;
        default:
            tally->rest++;
        }
    }
}
