// The Internet checksum of n bytes, summed as halfwords with the carries folded at the end.
// check: packet.len=(n+1)>>1 sizes=20,576,1460
#include <stdint.h>

#define WRAP(s) ((uint32_t)(((s) >> 16) + ((s) & 0x0000ffffUL)))

uint16_t packet_checksum16(const uint16_t *packet, int n) {
    const uint16_t *half = packet;
    uint16_t odd = 0;
    uint32_t acc = 0;
    while (n > 1) {
        acc += *half++;
        n -= 2;
    }
    if (n > 0) {
        ((uint8_t *)&odd)[0] = *(const uint8_t *)half;
    }
    acc += odd;
    acc = WRAP(acc);
    acc = WRAP(acc);
    return (uint16_t)acc;
}
