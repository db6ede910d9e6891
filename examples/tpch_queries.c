/* Queries 1 and 6 of TPC-H, over the columns of `lineitem`. tpch.c compiles and runs them. Prices
 * are in cents, discounts and taxes in per cent, and dates in days since 1992. */
#include <stdint.h>

struct lineitem {
    const int16_t *shipdate;
    const uint8_t *returnflag, *linestatus; /* codes: A, N, R and F, O */
    const int8_t *quantity, *discount, *tax;
    const int32_t *price;
};

struct summary {
    int64_t quantity, price, discounted, charged, discount, count;
};

void q1(const struct lineitem *table, int64_t rows, struct summary *restrict groups);
void q6(const struct lineitem *table, int64_t rows, int64_t *restrict revenue);

void q1(const struct lineitem *table, int64_t rows, struct summary *restrict groups)
{
    const struct lineitem l = *table;
    for (int64_t i = 0; i < rows; i++)
        if (l.shipdate[i] <= 2436) {
            struct summary *group = &groups[l.returnflag[i] * 2 + l.linestatus[i]];
            int64_t discounted = (int64_t)l.price[i] * (100 - l.discount[i]);
            group->quantity += l.quantity[i];
            group->price += l.price[i];
            group->discounted += discounted;
            group->charged += discounted * (100 + l.tax[i]);
            group->discount += l.discount[i];
            group->count++;
        }
}

void q6(const struct lineitem *table, int64_t rows, int64_t *restrict revenue)
{
    const struct lineitem l = *table;
    int64_t sum = 0;
    for (int64_t i = 0; i < rows; i++)
        if (l.shipdate[i] >= 731 && l.shipdate[i] < 1096 && l.discount[i] >= 5 &&
            l.discount[i] <= 7 && l.quantity[i] < 24)
            sum += (int64_t)l.price[i] * l.discount[i];
    *revenue = sum;
}
