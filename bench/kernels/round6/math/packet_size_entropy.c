// Entropy, in bits, of the packets' shares of the bytes in a flow's window.
// check: fp=reassoc bytes=40:1500 sizes=32,128,512
#include <float.h>
#include <math.h>
#include <stdint.h>

float packet_size_entropy(const uint32_t *bytes, int n)
{
    if (n) {
        float nats = 0.0, volume = 0.0;
        int p;

        for (p = 0; p < n; p++)
            volume += bytes[p];

        for (p = 0; p < n; p++) {
            float share = (float)bytes[p] / volume;

            if (share > FLT_EPSILON)
                nats -= share * logf(share);
        }
        return nats / logf(2.0);
    } else
        return 0;
}
