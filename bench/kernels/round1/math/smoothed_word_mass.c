// Sum of word counts raised to the power three quarters, read from wide records.
// check: fp=reassoc words.type=int64_t words.len=5*n words=5:100000 scale=6000 sizes=1000,30000
#include <math.h>
#include <stdint.h>

struct word_entry { long long seen, path, text, code, depth; };

double smoothed_word_mass(const struct word_entry *words, long long n) {
    int w;
    double mass = 0;
    double exponent = 0.75;
    for (w = 0; w < n; w++) mass += pow(words[w].seen, exponent);
    return mass;
}
