// Share of identical residues in two aligned sequences that end in a sentinel.
// check: len=n+2 s=0:28 t=0:28 abc.type=int abc.len=2 abc=20:20 sizes=80,400,5000
#include <stdint.h>

#define END_MARK 255
#define LESSER(a, b) (((a) < (b)) ? (a) : (b))
typedef struct { int plain, extra; } ALPHA;
#define IS_LETTER(a, x) ((x) < (a)->plain || ((x) > (a)->plain && (x) < (a)->plain + (a)->extra - 13))

double aligned_identity(const ALPHA *abc, uint8_t *s, uint8_t *t, int n) {
    int same, ns, nt, pos;
    s[n + 1] = t[n + 1] = END_MARK;
    same = ns = nt = 0;
    for (pos = 1; s[pos] != END_MARK && t[pos] != END_MARK; pos++) {
        if (IS_LETTER(abc, s[pos])) ns++;
        if (IS_LETTER(abc, t[pos])) nt++;
        if (IS_LETTER(abc, s[pos]) && IS_LETTER(abc, t[pos]) && s[pos] == t[pos]) same++;
    }
    ns = LESSER(ns, nt);
    return (ns == 0 ? 0. : (double)same / (double)ns);
}
