// The ones' complement sum of a packet's 16-bit words.
// check: packet.type=uint8_t sizes=64,576,1500
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ADVANCE(p, by) ((const void *)((const char *)(p) + (by)))
#define ROUND_DOWN(v, to) ((v) & ~((size_t)(to) - 1))

static inline uint32_t add_words(const void *at, size_t bytes, uint32_t acc)
{
	const void *stop = ADVANCE(at, ROUND_DOWN(bytes, sizeof(uint16_t)));

	for (; at != stop; at = ADVANCE(at, sizeof(uint16_t))) {
		uint16_t word;

		memcpy(&word, at, sizeof(word));
		acc += word;
	}
	if (bytes % 2) {
		uint16_t last = 0;

		memcpy(&last, stop, 1);
		acc += last;
	}
	return acc;
}

uint16_t packet_word_checksum(const void *packet, size_t n)
{
	uint32_t acc = add_words(packet, n, 0);

	acc = (acc >> 16) + (acc & 0xffff);
	acc = (acc >> 16) + (acc & 0xffff);
	return (uint16_t)acc;
}
