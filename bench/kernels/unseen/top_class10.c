// Quantised inference: the class with the highest score.
// check: len=10
#include <stdint.h>

uint8_t top_class10(const int8_t *logit)
{
    uint8_t top = 0;
    for (uint8_t c = 1; c < 10; c++)
        if (logit[c] > logit[top])
            top = c;
    return top;
}
