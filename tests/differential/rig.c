#include "differential/rig.h"

#include "differential/guard.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GAP = 1 << 20, /* unmapped, on both sides of each buffer's room */
    PAGE = 4096,
    MARGIN = 128, /* bytes next to a buffer that must stay as they are */
    FILLER = 0x5a,
    LONGEST_TRIMMED = 4096,
    LONGEST_PRINTED = 160,
    HANG_SECONDS = 20,
};

/* One argument. Only the elements from `first` to `end` are laid out. */
typedef struct {
    char *room, *data, *expected;
    size_t first, end;
    char *start;      /* where `first` is */
    char *low, *high; /* with the margins */
} Slot;

struct Rig {
    Slot slots[KERNEL_MAX_BUFFERS];
    const Kernel *kernel;
    size_t size;
};

static char *map_room(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, RIG_MAX_BYTES + 2 * GAP + page, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    /* The edges lie at odd pages, so that no coarser alignment keeps a read within them. */
    char *room = memory + GAP + (~(uintptr_t)memory & page);
    if (memory == MAP_FAILED || mprotect(room, RIG_MAX_BYTES, PROT_READ | PROT_WRITE) != 0)
        abort();
    return room;
}

Rig *rig_new(void)
{
    guard_install();
    Rig *rig = calloc(1, sizeof *rig);
    if (!rig)
        abort();
    return rig;
}

static size_t slot_bytes(const Rig *rig, unsigned i)
{
    return (rig->slots[i].end - rig->slots[i].first) * type_size(rig->kernel->buffers[i].type);
}

static void place_at(Rig *rig, unsigned i, char *start)
{
    Slot *slot = &rig->slots[i];
    char *end = start + slot_bytes(rig, i);
    slot->start = start;
    slot->low = start - (start == slot->room ? 0 : MARGIN);
    slot->high = end + (end == slot->room + RIG_MAX_BYTES ? 0 : MARGIN);
}

static void place_at_edge(Rig *rig, unsigned i, Placement placement)
{
    size_t offset = placement == PLACE_AT_END ? RIG_MAX_BYTES - slot_bytes(rig, i) : 0;
    place_at(rig, i, rig->slots[i].room + offset);
}

/* Mostly within a vector or two of the other buffer's start, or else about its end. */
static void place_over(Rig *rig, unsigned i, Random *random)
{
    const Buffer *buffers = rig->kernel->buffers;
    unsigned other = 0, size = type_size(buffers[i].type);
    while (strcmp(buffers[other].name, buffers[i].overlaps) != 0)
        other++;
    int reach = RANDOM_OF(random, int, 0, 2, 9, 70, 300);
    ptrdiff_t shift = ((int)random_below(random, 2 * reach + 1) - reach) * (ptrdiff_t)size;
    if (random_one_in(random, 4))
        shift += random_one_in(random, 2) ? (ptrdiff_t)slot_bytes(rig, other)
                                          : -(ptrdiff_t)slot_bytes(rig, i);
    char *start = rig->slots[other].start + shift;
    place_at(rig, i, start - (uintptr_t)start % size);
}

static void place(Rig *rig, unsigned i, Placement placement, Random *random)
{
    const Buffer *buffer = &rig->kernel->buffers[i];
    unsigned size = type_size(buffer->type);
    if (placement != PLACE_ANYWHERE)
        place_at_edge(rig, i, placement);
    else if (buffer->overlaps && !random_one_in(random, 4))
        place_over(rig, i, random);
    else
        place_at(rig, i,
                 rig->slots[i].room + RIG_MAX_BYTES / 4 + size * random_below(random, PAGE / size));
}

static void lay_out(const Rig *rig)
{
    for (unsigned i = 0; i < rig->kernel->buffer_count; i++) {
        const Slot *slot = &rig->slots[i];
        char *end = slot->start + slot_bytes(rig, i);
        memset(slot->low, FILLER, (size_t)(slot->start - slot->low));
        memset(end, FILLER, (size_t)(slot->high - end));
        memcpy(slot->start, slot->data + slot->first * type_size(rig->kernel->buffers[i].type),
               slot_bytes(rig, i));
    }
}

/* The signal that ended the call, or 0. */
static int run(const Rig *rig, fj_function code)
{
    intptr_t arguments[GUARD_ARGUMENTS] = {(intptr_t)rig->size};
    for (unsigned i = 0; i < rig->kernel->buffer_count; i++) {
        size_t skipped = rig->slots[i].first * type_size(rig->kernel->buffers[i].type);
        arguments[1 + i] = (intptr_t)(rig->slots[i].start - skipped);
    }
    lay_out(rig);
    return guard_call(code, arguments);
}

/* Unmaps as much of a buffer as the reference can do without: what lies past an early exit, or is
 * read only under a condition that does not hold. */
static void trim(Rig *rig, unsigned i, Placement placement, fj_function reference)
{
    Slot *slot = &rig->slots[i];
    size_t length = slot->end, spare = 0, needed = length + 1;
    if (rig->kernel->buffers[i].is_whole || length > LONGEST_TRIMMED)
        return;
    for (size_t cut = 1;; cut = (spare + needed) / 2) {
        cut = needed == spare + 1 ? spare : cut;
        slot->first = placement == PLACE_AT_START ? cut : 0;
        slot->end = slot->first + length - cut;
        place_at_edge(rig, i, placement);
        if (cut == spare)
            return;
        *(run(rig, reference) ? &needed : &spare) = cut;
    }
}

static bool same_contents(const Rig *rig, unsigned i, FILE *out)
{
    const Slot *slot = &rig->slots[i];
    const Buffer *buffer = &rig->kernel->buffers[i];
    ptrdiff_t bytes = slot->high - slot->low, size = type_size(buffer->type);
    if (!buffer->written || memcmp(slot->low, slot->expected, (size_t)bytes) == 0)
        return true;
    for (ptrdiff_t k = 0; k < bytes / size; k++) {
        IrBits got = element_read(buffer->type, slot->low, k);
        IrBits want = element_read(buffer->type, slot->expected, k);
        if (element_matches(rig->kernel, buffer->type, got, want))
            continue;
        ptrdiff_t index = k - (slot->start - slot->low) / size + (ptrdiff_t)slot->first;
        element_print_mismatch(out, buffer, index, got, want);
        return false;
    }
    return true;
}

static bool ends_well(const Rig *rig, fj_function code, FILE *out)
{
    int number = run(rig, code);
    if (number)
        fputs(guard_signal_name(number), out);
    return !number;
}

/* Ends the line that says what went wrong, and returns false. */
static bool describe(const Rig *rig, const char *options, FILE *out)
{
    fprintf(out, " in %s, with %s and size %zu\n", rig->kernel->name, options, rig->size);
    for (unsigned i = 0; i < rig->kernel->buffer_count; i++) {
        const Slot *slot = &rig->slots[i];
        const Buffer *buffer = &rig->kernel->buffers[i];
        fprintf(out, "  %s[%zu..%zu) at %p:", buffer->name, slot->first, slot->end,
                (void *)slot->start);
        for (size_t k = slot->first; k < slot->end && k < slot->first + LONGEST_PRINTED; k++) {
            fputc(' ', out);
            element_print(out, buffer->type, element_read(buffer->type, slot->data, (ptrdiff_t)k));
        }
        fputs(slot->end - slot->first > LONGEST_PRINTED ? " ...\n" : "\n", out);
    }
    return false;
}

static void make_arguments(Rig *rig, Placement placement, Random *random)
{
    uint64_t theme = random_bits(random);
    for (unsigned i = 0; i < rig->kernel->buffer_count; i++) {
        Slot *slot = &rig->slots[i];
        if (!slot->room)
            *slot = (Slot){.room = map_room(), .data = map_room(), .expected = map_room()};
        slot->first = 0;
        slot->end = buffer_length(&rig->kernel->buffers[i], rig->size);
        buffer_fill(&rig->kernel->buffers[i], slot->data, slot->end, theme, random);
        place(rig, i, placement, random);
    }
}

bool rig_compare(Rig *rig, const Contest *contest, size_t size, Placement placement, uint64_t seed,
                 FILE *out)
{
    const Kernel *kernel = rig->kernel = contest->kernel;
    Random random = {seed};
    rig->size = size;
    make_arguments(rig, placement, &random);
    guard_set_time_limit(HANG_SECONDS);
    unsigned trimmed = random_below(&random, kernel->buffer_count);
    if (placement != PLACE_ANYWHERE)
        trim(rig, trimmed, placement, contest->reference);
    if (!ends_well(rig, contest->reference, out))
        return describe(rig, "the reference compiler", out);
    for (unsigned i = 0; i < kernel->buffer_count; i++) {
        const Slot *slot = &rig->slots[i];
        if (kernel->buffers[i].written)
            memcpy(slot->expected, slot->low, (size_t)(slot->high - slot->low));
    }
    for (unsigned k = 0; k < contest->build_count; k++) {
        bool right = ends_well(rig, contest->builds[k].code, out);
        for (unsigned i = 0; right && i < kernel->buffer_count; i++)
            right = same_contents(rig, i, out);
        if (!right)
            return describe(rig, contest->builds[k].options, out);
    }
    return true;
}
