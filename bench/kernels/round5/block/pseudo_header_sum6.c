// Ones'-complement checksum of an IPv6 pseudo-header: two addresses, a length and a protocol.
// check: len=4 from.type=uint32_t to.type=uint32_t from=0:4294967295 to=0:4294967295 bytes=1240 next=17 seed=305419896
#include <stdint.h>

struct addr6 {
    uint32_t w[4];
};

static inline uint32_t to_wire(uint32_t v)
{
    return (v << 24) | ((v & 0xff00u) << 8) | ((v >> 8) & 0xff00u) | (v >> 24);
}

static inline uint16_t fold16(uint32_t v)
{
    v = (v & 0xffff) + (v >> 16);
    v = (v & 0xffff) + (v >> 16);
    return (uint16_t)~v;
}

uint16_t pseudo_header_sum6(const struct addr6 *from, const struct addr6 *to, uint32_t bytes,
                            unsigned short next, uint32_t seed)
{
    uint32_t acc = seed, word;
    int wrapped;

    acc += from->w[0];
    wrapped = acc < from->w[0];
    acc += wrapped;
    acc += from->w[1];
    wrapped = acc < from->w[1];
    acc += wrapped;
    acc += from->w[2];
    wrapped = acc < from->w[2];
    acc += wrapped;
    acc += from->w[3];
    wrapped = acc < from->w[3];
    acc += wrapped;

    acc += to->w[0];
    wrapped = acc < to->w[0];
    acc += wrapped;
    acc += to->w[1];
    wrapped = acc < to->w[1];
    acc += wrapped;
    acc += to->w[2];
    wrapped = acc < to->w[2];
    acc += wrapped;
    acc += to->w[3];
    wrapped = acc < to->w[3];
    acc += wrapped;

    word = to_wire(bytes);
    acc += word;
    wrapped = acc < word;
    acc += wrapped;
    word = to_wire(next);
    acc += word;
    wrapped = acc < word;
    acc += wrapped;

    return fold16(acc);
}
