#include "differential/call.h"

#include <string.h>

enum { LONGEST_SIDE = 70, SHORTEST_PATTERN = 7 };

static int64_t either_way(Random *random, unsigned reach)
{
    return (int64_t)random_below(random, 2 * reach + 1) - reach;
}

static unsigned least(unsigned x, unsigned y)
{
    return x < y ? x : y;
}

/* One count, any of them, may be long. The others share the steps that are left. Returns about how
 * many iterations that makes. */
static unsigned draw_counts(Call *call, CallLimits limits, Random *random)
{
    const Kernel *kernel = call->kernel;
    unsigned steps = kernel->fixed_steps, reach = limits.longest;
    unsigned first = random_below(random, kernel->scalar_count);
    for (unsigned k = 0; k < kernel->scalar_count; k++) {
        unsigned i = (first + k) % kernel->scalar_count;
        const Scalar *scalar = &kernel->scalars[i];
        if (scalar->role != ROLE_COUNT && scalar->role != ROLE_SIDE)
            continue;
        reach = least(reach, 2 + limits.steps / steps);
        if (scalar->role == ROLE_SIDE)
            reach = least(reach, LONGEST_SIDE);
        if (type_highest(scalar->type) < reach)
            reach = (unsigned)type_highest(scalar->type);
        unsigned count = 1 + random_below(random, reach);
        steps *= scalar->role == ROLE_SIDE ? count * count : count;
        call->scalars[i] = count;
        if (random_one_in(random, 40))
            call->scalars[i] = type_info[scalar->type].is_signed ? -(int64_t)(count % 3) : 0;
        reach = least(limits.longest, RANDOM_OF(random, unsigned, 2, 3, 5, 9, 20, 40, 70, 140));
    }
    return steps;
}

/* The value of one of the counts, or a small number. */
static int64_t some_count(const Call *call, Random *random)
{
    unsigned first = random_below(random, call->kernel->scalar_count);
    for (unsigned k = 0; k < call->kernel->scalar_count; k++) {
        unsigned i = (first + k) % call->kernel->scalar_count;
        if (call->kernel->scalars[i].role <= ROLE_SIDE)
            return call->scalars[i];
    }
    return random_below(random, 40);
}

static int64_t draw_scalar(const Call *call, const Scalar *scalar, Random *random)
{
    switch (scalar->role) {
    case ROLE_PITCH: {
        int64_t count = some_count(call, random);
        return count + RANDOM_OF(random, int64_t, 0, 0, 0, 1, 3, 16, 64, -1, -count, 1 - count);
    }
    case ROLE_STRIDE:
        return RANDOM_OF(random, int64_t, 1, 1, 1, 1, 2, 2, 3, 4, 7, 16, -1, -2, 0);
    case ROLE_DISTANCE:
        return either_way(random, RANDOM_OF(random, unsigned, 2, 5, 18, 70, 260));
    default:
        return (int64_t)start_value(scalar->type, random);
    }
}

static int64_t converted(Type type, int64_t value)
{
    IrBits bits = (IrBits)value & ir_ones(type_info[type].ir);
    return type_info[type].is_signed ? (int64_t)ir_sign_extend(type_info[type].ir, bits)
                                     : (int64_t)bits;
}

/* Often the only zero, so that the loop gets somewhere. */
static void plant_zero(Type type, char *elements, size_t count, Random *random)
{
    IrBits one = type_is_real(type) ? ir_float_bits(type_info[type].ir, 1) : 1;
    IrBits sign = type_is_real(type) ? ir_sign_bit(type_info[type].ir) : 0;
    bool only = !random_one_in(random, 4);
    for (size_t i = 0; only && i < count; i++)
        if (!(element_read(type, elements, (ptrdiff_t)i) & ~sign))
            element_write(type, elements, i, one);
    element_write(type, elements, random_below(random, count), 0);
}

static void draw_patterns(Call *call, unsigned steps, bool tame, Random *random)
{
    uint64_t theme = random_bits(random);
    for (unsigned i = 0; i < call->kernel->buffer_count; i++) {
        Buffer buffer = call->kernel->buffers[i];
        Array *array = &call->arrays[i];
        /* Odd, so that an index which is wrong by a power of two finds another element. */
        size_t count = least(steps + SHORTEST_PATTERN, LONGEST_PATTERN) | 1;
        if (buffer.is_terminated)
            count = (SHORTEST_PATTERN + random_below(random, steps > 40 ? 400 : 100)) | 1;
        if (buffer.values == VALUES_ANY && tame && !type_is_real(buffer.type))
            buffer.values = VALUES_SMALL;
        buffer_fill(&buffer, array->pattern, count, theme, random);
        if (buffer.is_terminated)
            plant_zero(buffer.type, array->pattern, count, random);
        array->pattern_bytes = count * type_size(buffer.type);
        array->owner = i;
        array->offset = 0;
    }
}

/* A NaN's payload is unspecified, and most bytes are no _Bool, so only integers are punned. */
static bool may_overlap(const Buffer *one, const Buffer *two)
{
    if (one == two || one->is_restrict || two->is_restrict)
        return false;
    return one->type == two->type || (one->type <= U64 && two->type <= U64);
}

/* Mostly near the other's start, and else near the start of a later row, or anywhere in it. */
static ptrdiff_t draw_distance(const Call *call, unsigned size, unsigned other_size, unsigned steps,
                               Random *random)
{
    unsigned reach = RANDOM_OF(random, unsigned, size, 3 * size, 8 * size, 64, 128, 320, 1100);
    int64_t distance = either_way(random, reach / size);
    if (random_one_in(random, 4)) {
        int64_t far =
            random_one_in(random, 2) ? some_count(call, random) : random_below(random, steps);
        distance += random_one_in(random, 4) ? -far : far * other_size / size;
    }
    return distance * size;
}

static void lay_over(Call *call, unsigned i, unsigned steps, Random *random)
{
    const Buffer *buffers = call->kernel->buffers;
    unsigned choices[3 * KERNEL_MAX_BUFFERS], count = 0;
    for (unsigned k = 0; k < call->kernel->buffer_count; k++) {
        if (k != i && call->arrays[k].owner == i)
            return;
        bool is_data = !buffers[k].written && buffers[k].values != VALUES_INDEX;
        for (unsigned weight = is_data ? 3 : 1; weight > 0; weight--)
            if (may_overlap(&buffers[i], &buffers[k]))
                choices[count++] = k;
    }
    if (!count)
        return;
    unsigned other = choices[random_below(random, count)], size = type_size(buffers[i].type);
    ptrdiff_t offset = call->arrays[other].offset +
                       draw_distance(call, size, type_size(buffers[other].type), steps, random);
    call->arrays[i].owner = call->arrays[other].owner;
    call->arrays[i].offset = offset - offset % (ptrdiff_t)size;
    call->overlaps = true;
}

void call_draw(Call *call, const Kernel *kernel, CallLimits limits, Random *random)
{
    call->kernel = kernel;
    unsigned steps = draw_counts(call, limits, random);
    for (unsigned i = 0; i < kernel->scalar_count; i++) {
        const Scalar *scalar = &kernel->scalars[i];
        if (scalar->role > ROLE_SIDE)
            call->scalars[i] = converted(scalar->type, draw_scalar(call, scalar, random));
    }
    draw_patterns(call, steps, limits.tame, random);
    call->overlaps = false;
    /* Some kernels have no two arrays that may overlap, so this comes to a third of all calls. */
    if (random_one_in(random, 2))
        return;
    for (unsigned i = 0; i < kernel->buffer_count; i++)
        if (kernel->buffers[i].written && (!call->overlaps || random_one_in(random, 2)) &&
            !random_one_in(random, 8))
            lay_over(call, i, steps, random);
}

void call_initial_bytes(const Call *call, unsigned owner, int64_t position, char *bytes,
                        size_t count)
{
    const Array *array = &call->arrays[owner];
    int64_t period = (int64_t)array->pattern_bytes;
    size_t from = (size_t)((position % period + period) % period);
    for (size_t done = 0, part; done < count; done += part, from = 0) {
        part = least(array->pattern_bytes - from, count - done);
        memcpy(bytes + done, array->pattern + from, part);
    }
}

void call_arguments(const Call *call, const intptr_t origins[KERNEL_MAX_BUFFERS],
                    intptr_t arguments[GUARD_ARGUMENTS])
{
    for (unsigned i = 0; i < call->kernel->scalar_count; i++)
        *arguments++ = call->scalars[i];
    for (unsigned i = 0; i < call->kernel->buffer_count; i++)
        *arguments++ = origins[call->arrays[i].owner] + call->arrays[i].offset;
}
