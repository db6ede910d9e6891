// Cost of range-coding one byte: the sum of eight table prices along its path in a binary model.
// check: len=256 model=31:2017 tariff.len=128 tariff=1:128 byte=101
#include <stdint.h>

#define ODDS_ONE (UINT32_C(1) << 11)
#define COARSEN 4

static inline uint32_t step_cost(const uint32_t *tariff, const uint16_t odds, const uint32_t bit)
{
    const uint32_t flip = (UINT32_C(0) - bit) & (ODDS_ONE - 1);
    return tariff[(odds ^ flip) >> COARSEN];
}

static inline uint32_t path_cost(const uint32_t *tariff, const uint16_t *const model,
                                 const uint32_t depth, uint32_t node)
{
    uint32_t total = 0;
    node += UINT32_C(1) << depth;
    do {
        const uint32_t side = node & 1;
        node >>= 1;
        total += step_cost(tariff, model[node], side);
    } while (node != 1);
    return total;
}

uint32_t literal_bit_cost(const uint16_t *model, const uint32_t *tariff, uint32_t byte)
{
    return path_cost(tariff, model, 8, byte);
}
