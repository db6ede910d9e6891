// Checksums: the check digit of a card number.
// check: len=16 digit=48:57
#include <stdbool.h>

bool luhn16(const char *digit)
{
    int sum = 0;
    for (int i = 0; i < 16; i++) {
        int d = digit[i] - '0';
        if (i % 2 == 0) {
            d *= 2;
            if (d > 9)
                d -= 9;
        }
        sum += d;
    }
    return sum % 10 == 0;
}
