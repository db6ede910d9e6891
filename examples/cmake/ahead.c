#include "brightness.h" /* which foldjit writes */

#include <stdio.h>

int main(void)
{
    unsigned char ramp[256];
    for (int i = 0; i < 256; i++)
        ramp[i] = (unsigned char)i;
    printf("%ld bright pixels\n", count_bright(ramp, sizeof ramp));
    return 0;
}
