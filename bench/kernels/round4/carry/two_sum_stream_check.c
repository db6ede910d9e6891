// Updates a checksum made of a byte sum and the sum of its running values, reducing both after each stretch.
// check: buf=0:255 state=1 sizes=256,8192,131072
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint32_t u32;

#define PRIME 65521
#define STRETCH 5552
#define SMALLER(a, b) ((a) <= (b) ? (a) : (b))

uint32_t two_sum_stream_check(uint32_t state, const uint8_t *buf, size_t n)
{
	const u8 * const stop = buf + n;
	u32 low = state & 0xFFFF;
	u32 high = state >> 16;

	while (buf != stop) {
		size_t take = SMALLER(stop - buf, STRETCH);
		const u8 *pause = buf + take;
		size_t quads = take / 4;

		while (quads--) {
			low += *buf++; high += low;
			low += *buf++; high += low;
			low += *buf++; high += low;
			low += *buf++; high += low;
		}
		while (buf != pause) {
			low += *buf++; high += low;
		}
		low %= PRIME;
		high %= PRIME;
	}
	return low | (high << 16);
}
