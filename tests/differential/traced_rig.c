#include "differential/traced_rig.h"

#include "differential/pages.h"

#include <inttypes.h>
#include <stdlib.h>

enum { HANG_SECONDS = 2, LONGEST_PRINTED = 40, SPARE_STEPS = 4 };

struct TracedRig {
    Call call;
    Pages *pages;
};

TracedRig *traced_rig_new(void)
{
    TracedRig *rig = calloc(1, sizeof *rig);
    if (!rig)
        abort();
    guard_install();
    rig->pages = pages_new();
    return rig;
}

/* What the owner's memory held, from the first byte touched. */
static void print_touched(const Call *call, const Trace *trace, unsigned owner, FILE *out)
{
    Type type = call->kernel->buffers[owner].type;
    int64_t size = type_size(type), low = INT64_MAX, high = INT64_MIN;
    for (size_t i = 0; i < trace->chunk_count; i++) {
        const Chunk *chunk = trace->chunks[i];
        if (chunk->owner != owner)
            continue;
        low = low == INT64_MAX ? (chunk->position + chunk->low) & -size : low;
        high = (chunk->position + chunk->high + size - 1) & -size;
    }
    if (low > high) {
        fputs(", not touched", out);
        return;
    }
    fprintf(out, ", touched in [%" PRId64 "..%" PRId64 "):", low / size, high / size);
    for (int64_t at = low; at < high && at < low + LONGEST_PRINTED * size; at += size) {
        char element[sizeof(uint64_t)];
        call_initial_bytes(call, owner, at, element, (size_t)size);
        fputc(' ', out);
        element_print(out, type, element_read(type, element, 0));
    }
    fputs(high - low > LONGEST_PRINTED * size ? " ..." : "", out);
}

/* Ends the line that says what went wrong. */
static void describe(const TracedRig *rig, const Trace *trace, const char *options, FILE *out)
{
    const Call *call = &rig->call;
    const Kernel *kernel = call->kernel;
    fprintf(out, " in %s, with %s\n", kernel->name, options);
    for (unsigned i = 0; i < kernel->scalar_count; i++)
        fprintf(out, "  %s = %" PRId64 "%s", kernel->scalars[i].name, call->scalars[i],
                i + 1 == kernel->scalar_count ? "\n" : ",");
    for (unsigned i = 0; i < kernel->buffer_count; i++) {
        const Array *array = &call->arrays[i];
        fprintf(out, "  %s ", kernel->buffers[i].name);
        if (array->owner == i) {
            fprintf(out, "at page%+d", (int)(pages_origins(rig->pages)[i] % 4096));
            print_touched(call, trace, i, out);
        } else {
            fprintf(out, "lies over %s, at %+td bytes", kernel->buffers[array->owner].name,
                    array->offset);
        }
        fputc('\n', out);
    }
}

static bool build_agrees(const TracedRig *rig, fj_function code, FILE *out)
{
    intptr_t arguments[GUARD_ARGUMENTS] = {0};
    call_arguments(&rig->call, pages_origins(rig->pages), arguments);
    pages_reset(rig->pages);
    int number = guard_call(code, arguments);
    if (number)
        fputs(guard_signal_name(number), out);
    return !number && pages_match(rig->pages, out);
}

Outcome traced_rig_compare(TracedRig *rig, const Contest *contest, CallLimits limits, uint64_t seed,
                           FILE *out)
{
    Random random = {seed};
    call_draw(&rig->call, contest->kernel, limits, &random);
    guard_set_time_limit(HANG_SECONDS);
    Trace trace = trace_run(&rig->call, contest->reference, SPARE_STEPS * limits.steps);
    if (trace.end == TRACE_DEFINED && !pages_map(rig->pages, &rig->call, &trace, &random))
        trace.end = TRACE_TOO_FAR;
    Outcome outcome = {trace.end, rig->call.overlaps, false};
    if (trace.end != TRACE_DEFINED)
        return outcome;
    for (unsigned i = 0; i < contest->build_count && !outcome.failed; i++) {
        outcome.failed = !build_agrees(rig, contest->builds[i].code, out);
        if (outcome.failed)
            describe(rig, &trace, contest->builds[i].options, out);
    }
    pages_unmap(rig->pages);
    return outcome;
}
