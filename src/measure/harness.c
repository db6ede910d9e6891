#include "measure/harness.h"

#include "base/align.h"
#include "measure/clock.h"

#include <math.h>
#include <sys/mman.h>

enum { USUAL_ENTRANTS = 2, SHORT_LENGTHS = 70, FEWEST_ROUNDS = 5, MOST_ROUNDS = 21 };
static const double seconds_per_round = 2e-4, seconds_for_all_rounds = 1;

/* Pages are no larger than LARGEST_PAGE. Arrays that are timed start as a large one from malloc
 * does, and STAGGER apart, so that they do not compete for the same sets of a cache. */
enum { LARGEST_PAGE = 1 << 16, GUARD = 1 << 24, MALLOC_OFFSET = 16, STAGGER = 9 * 64 };
static const double largest_array = 0x1p34, largest_integer = 0x1p64;

Harness harness_open(Arena *arena, fj_engine *engine, const Kernel *kernel)
{
    size_t count = kernel->parameters.count;
    return (Harness){
        .arena = arena,
        .engine = engine,
        .kernel = kernel,
        .caller = caller_compile(arena, engine, kernel, USUAL_ENTRANTS),
        .lengths = ARENA_ARRAY(arena, long, count),
        .lows = ARENA_ARRAY(arena, double, count),
        .highs = ARENA_ARRAY(arena, double, count),
        .arrays = ARENA_ARRAY(arena, char *, count),
        .mappings = ARENA_ARRAY(arena, Mapping, count),
    };
}

static void unmap(Mapping *mapping)
{
    if (mapping->start)
        munmap(mapping->start, mapping->size);
    *mapping = (Mapping){0};
}

void harness_close(Harness *harness)
{
    for (uint32_t i = 0; i < harness->kernel->parameters.count; i++)
        unmap(&harness->mappings[i]);
    fj_module_free(harness->caller.module);
}

static void announce(const Harness *h, Code code)
{
    if (h->announce)
        h->announce(h->listener, h->n, code);
}

/* Returns `size` bytes between two guards. */
static char *map_guarded(const Harness *h, Mapping *mapping, size_t size)
{
    unmap(mapping);
    char *start = mmap(NULL, size + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED)
        *mapping = (Mapping){start, size + 2 * GUARD};
    if (start == MAP_FAILED || mprotect(start + GUARD, size, PROT_READ | PROT_WRITE) != 0)
        diag_fail(h->arena->diag, NO_LOC, "no memory for an array of %zu bytes", size);
    return start + GUARD;
}

static void check_settings(const Harness *h, uint32_t i)
{
    const Parameter *parameter = &h->kernel->parameters.items[i];
    Diag *diag = h->arena->diag;
    if (h->lengths[i] < 0 ||
        (double)h->lengths[i] * (double)parameter->element.size > largest_array)
        diag_fail(diag, NO_LOC, "cannot make %ld elements for '%s' at n = %ld", h->lengths[i],
                  parameter->name, h->n);
    if (!h->lengths[i])
        return;
    bool fits = h->lows[i] <= h->highs[i];
    VEC_FOR (field, &parameter->element.fields)
        fits &= type_is_float(field->type) || fmax(-h->lows[i], h->highs[i]) <= largest_integer;
    if (!fits)
        diag_fail(diag, NO_LOC, "cannot draw '%s' from the range %g:%g", parameter->name,
                  h->lows[i], h->highs[i]);
}

static size_t array_size(const Harness *h, uint32_t i)
{
    return (size_t)h->lengths[i] * h->kernel->parameters.items[i].element.size;
}

static char *place_at_guard(const Harness *h, uint32_t i, size_t align)
{
    size_t used = align_up(array_size(h, i), align), size = align_up(used + 1, LARGEST_PAGE);
    return map_guarded(h, &h->mappings[i], size) + size - used;
}

/* The pages on both sides are present, as they are in a heap that is in use. A masked access that
 * reaches into an absent page would take over 100 ns. */
static char *place_as_in_heap(const Harness *h, uint32_t i, size_t align)
{
    size_t start = align_up(LARGEST_PAGE + MALLOC_OFFSET + i * STAGGER, align);
    size_t end = start + array_size(h, i), size = align_up(end + LARGEST_PAGE, LARGEST_PAGE);
    char *area = map_guarded(h, &h->mappings[i], size);
    memset(area, 0, start);
    memset(area + end, 0, size - end);
    return area + start;
}

static void place_arrays(Harness *h, long n, bool at_guard)
{
    h->n = n;
    h->bytes = 0;
    announce(h, NULL);
    h->caller.settle(n, h->lengths, h->lows, h->highs);
    for (uint32_t i = 0; i < h->kernel->parameters.count; i++) {
        const Parameter *parameter = &h->kernel->parameters.items[i];
        if (parameter->value)
            continue;
        check_settings(h, i);
        size_t align = align_up(parameter->element.align, h->kernel->align ? h->kernel->align : 1);
        h->arrays[i] = (at_guard ? place_at_guard : place_as_in_heap)(h, i, align);
        h->bytes += array_size(h, i);
    }
}

static void fill_arrays(const Harness *h, bool with_nan, bool written_only)
{
    for (uint32_t i = 0; i < h->kernel->parameters.count; i++) {
        const Parameter *parameter = &h->kernel->parameters.items[i];
        const Element *element = &parameter->element;
        if (!h->lengths[i] || (written_only && !parameter->is_written))
            continue;
        Span span = {parameter->low != NULL, h->lows[i], h->highs[i]};
        element_fill(element, h->arrays[i], h->lengths[i], span, (uint64_t)h->n << 8 ^ i);
        if (with_nan)
            element_set_nan(element, h->arrays[i] + h->lengths[i] / 3 * element->size);
    }
}

/* `name` is NULL for the result. */
static const char *find_difference(const Harness *h, const char *name, const Element *element,
                                   long count, const char *given, const char *wanted)
{
    long terms = 0;
    for (uint32_t i = 0; i < h->kernel->parameters.count; i++)
        terms = h->lengths[i] > terms ? h->lengths[i] : terms;
    for (long i = 0; i < count; i++, given += element->size, wanted += element->size)
        VEC_FOR (field, &element->fields)
            if (!field_agrees(field, given, wanted, terms, h->kernel->scale))
                return arena_format(h->arena, "%s is %.20Lg, where the scalar code gives %.20Lg",
                                    name ? arena_format(h->arena, "%s[%ld]", name, i)
                                         : "the result",
                                    field_value(field, given), field_value(field, wanted));
    return NULL;
}

static char *call_once(const Harness *h, Arena *scratch, Code code)
{
    char *result = arena_alloc(scratch, 1, h->kernel->result.size);
    announce(h, code);
    h->caller.call(code, h->arrays, result);
    return result;
}

/* Both calls get the same addresses, so that pointers that they return can be compared. */
static const char *compare(Harness *h, Code code, Code reference, long n, bool with_nan)
{
    const Kernel *kernel = h->kernel;
    place_arrays(h, n, true);
    fill_arrays(h, with_nan, false);
    Arena scratch = {.diag = h->arena->diag};
    const char *result = call_once(h, &scratch, reference);
    const char **wanted = ARENA_ARRAY(&scratch, const char *, kernel->parameters.count);
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (kernel->parameters.items[i].is_written)
            wanted[i] = arena_copy(&scratch, h->arrays[i], array_size(h, i));

    fill_arrays(h, with_nan, true);
    const char *difference =
        find_difference(h, NULL, &kernel->result, 1, call_once(h, &scratch, code), result);
    for (uint32_t i = 0; i < kernel->parameters.count && !difference; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        if (wanted[i])
            difference = find_difference(h, parameter->name, &parameter->element, h->lengths[i],
                                         h->arrays[i], wanted[i]);
    }
    arena_release(&scratch);
    return difference && with_nan ? arena_format(h->arena, "%s, with a NaN in the data", difference)
                                  : difference;
}

const char *harness_compare_at(Harness *harness, Code code, Code reference, long n)
{
    return compare(harness, code, reference, n, false);
}

/* Where nothing depends on n, it still chooses the data. */
const char *harness_compare(Harness *harness, Code code, Code reference)
{
    const char *difference = NULL;
    for (long n = harness->kernel->least; n < SHORT_LENGTHS; n++)
        for (int with_nan = 0; with_nan < 2 && !difference; with_nan++)
            difference = compare(harness, code, reference, n, with_nan);
    VEC_FOR (n, &harness->kernel->sizes)
        difference = difference ? difference : compare(harness, code, reference, *n, false);
    return difference;
}

void harness_prepare(Harness *harness, long n)
{
    place_arrays(harness, n, false);
    fill_arrays(harness, false, false);
}

static void provide_call_sites(Harness *h, size_t count)
{
    if (count <= h->caller.repeats.count)
        return;
    Caller larger = caller_compile(h->arena, h->engine, h->kernel, count);
    fj_module_free(h->caller.module);
    h->caller = larger;
}

static double time_round(const Harness *h, const Entrant *entrants, size_t i)
{
    announce(h, entrants[i].code);
    double start = bench_now();
    h->caller.repeats.items[i](entrants[i].code, h->arrays, entrants[i].calls);
    return bench_now() - start;
}

/* The entrants take turns, so that a change in the machine's speed affects them alike. */
void harness_time(Harness *harness, Entrant *entrants, size_t count, long n)
{
    provide_call_sites(harness, count);
    harness_prepare(harness, n);
    for (size_t i = 0; i < count; i++) {
        entrants[i].seconds = INFINITY;
        entrants[i].calls = 1;
        time_round(harness, entrants, i);
        while (time_round(harness, entrants, i) < seconds_per_round)
            entrants[i].calls *= 2;
    }
    double deadline = bench_now() + seconds_for_all_rounds;
    for (int round = 0; round < (bench_now() < deadline ? MOST_ROUNDS : FEWEST_ROUNDS); round++)
        for (size_t i = 0; i < count; i++)
            entrants[i].seconds = fmin(entrants[i].seconds, time_round(harness, entrants, i) /
                                                                (double)entrants[i].calls);
}
