#include "soak/tally.h"

#include <inttypes.h>

void tally_add(Tally *total, const Tally *part)
{
    for (unsigned i = 0; i < TALLY_COUNT; i++)
        total->of[i] += part->of[i];
}

static unsigned percent(uint64_t part, uint64_t whole)
{
    return whole ? (unsigned)(100 * part / whole) : 0;
}

void tally_print_progress(const Tally *tally, FILE *out)
{
    const uint64_t *of = tally->of;
    fprintf(out, "%" PRIu64 " kernels, %u%% vectorised, %" PRIu64 " failed\n", of[TALLY_KERNELS],
            percent(of[TALLY_VECTORISED], of[TALLY_KERNELS]), of[TALLY_FAILED]);
}

static void print_coverage(const Tally *tally, FILE *out)
{
    fputs("kernels transformed:", out);
    for (unsigned i = 0; names_transformation(i); i++)
        fprintf(out, "%s %" PRIu64 " %s", i ? "," : "", tally->of[TALLY_TRANSFORMED + i],
                names_transformation(i));
    fprintf(out,
            "\nchecks failed in %" PRIu64 " kernels that count them:", tally->of[TALLY_COUNTED]);
    for (unsigned kind = 0; names_check(kind); kind++)
        fprintf(out, "%s %" PRIu64 " %s", kind ? "," : "", tally->of[TALLY_FAILED_CHECKS + kind],
                names_check(kind));
    fputc('\n', out);
}

void tally_print(const Tally *tally, FILE *out)
{
    const uint64_t *of = tally->of, *ends = of + TALLY_ENDS;
    tally_print_progress(tally, out);
    if (!of[TALLY_CALLS])
        return;
    fprintf(out, "%" PRIu64 " nests, %u%% vectorised\n", of[TALLY_NESTS],
            percent(of[TALLY_VECTORISED_NESTS], of[TALLY_NESTS]));
    fprintf(out, "%" PRIu64 " calls compared, %u%% with overlapping arrays\n", ends[TRACE_DEFINED],
            percent(of[TALLY_OVERLAPPING], ends[TRACE_DEFINED]));
    fprintf(out,
            "%" PRIu64 " calls discarded: %" PRIu64 " undefined, %" PRIu64 " too long, %" PRIu64
            " out of reach, %" PRIu64 " rounded; %" PRIu64 " kernels had no other\n",
            of[TALLY_CALLS] - ends[TRACE_DEFINED], ends[TRACE_UNDEFINED], ends[TRACE_TOO_LONG],
            ends[TRACE_TOO_FAR], ends[TRACE_ROUNDED], of[TALLY_UNTESTED]);
    print_coverage(tally, out);
}
