// For each byte, adds its price under every model, finds the cheapest model and marks the switches.
// check: models=20 price.len=256*20 price=2:12 debt.len=20 marks.len=3*n toll=28.1 sizes=100,2000
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void cheapest_model_path(const uint8_t *text, const size_t n, const size_t models, const double *price, double toll, double *debt, uint8_t *marks, uint8_t *choice) {
    const size_t mark_bytes = (models + 7) >> 3;
    size_t pos;
    memset(debt, 0, sizeof(debt[0]) * models);
    memset(marks, 0, n * mark_bytes);
    for (pos = 0; pos < n; ++pos) {
        size_t row = text[pos] * models;
        double lowest = 1e99;
        size_t m;
        for (m = 0; m < models; ++m) {
            debt[m] += price[row + m];
            if (debt[m] < lowest) {
                lowest = debt[m];
                choice[pos] = (uint8_t)m;
            }
        }
        for (m = 0; m < models; ++m) {
            debt[m] -= lowest;
            if (debt[m] >= toll) {
                debt[m] = toll;
                marks[pos * mark_bytes + (m >> 3)] |= (uint8_t)(1u << (m & 7));
            }
        }
    }
}
