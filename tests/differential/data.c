/* Makes up the contents of buffers. Uniform noise finds little: a maximum is never tied, a search
 * ends at once, and one NaN hides all else. So most buffers are drawn from a few values. */
#include "differential/kernel.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { PALETTE_SIZE = 8, MOST_OUTLIERS = 3, NOISE_PERIOD = 509 };

typedef enum { SHAPE_NOISE, SHAPE_FEW, SHAPE_FLAT, SHAPE_STEP, SHAPE_RAMP } Shape;

static IrBits from_number(Type type, double number)
{
    return type_is_real(type) ? ir_float_bits(type_info[type].ir, number) : (IrBits)(int64_t)number;
}

static IrBits any_integer(Type type, Random *random)
{
    IrType ir = type_info[type].ir;
    IrBits near = (IrBits)random_below(random, 3) - 1, bits = random_bits(random) & ir_ones(ir);
    switch (random_below(random, 8)) {
    case 0:
        return 0;
    case 1:
        return near;
    case 2:
        return ir_sign_bit(ir) + near;
    case 3:
        return ((IrBits)1 << random_below(random, ir_bits(ir))) + near;
    case 4:
        return bits >> random_below(random, ir_bits(ir));
    default:
        return bits;
    }
}

static double real_size(Values values, Random *random, bool finite)
{
    if (!finite && random_one_in(random, 4))
        return random_one_in(random, 2) ? NAN : INFINITY;
    if (values == VALUES_FACTORS)
        return finite ? 1 : RANDOM_OF(random, double, 2, 0.5, 2, 0.5, 0);
    if (random_one_in(random, 4))
        return 0;
    if (values == VALUES_SMALL || random_one_in(random, 3))
        return 1 + random_below(random, SMALL_REAL);
    if (!finite && random_one_in(random, 3))
        return RANDOM_OF(random, double, 0x1p-24, 0x1p-149, 0x1p-1074, 65504, 0x1.fffffep127,
                         0x1.fffffffffffffp1023);
    return (double)random_bits(random) * 0x1p-61;
}

IrBits start_value(Type type, Random *random)
{
    IrBits edge = random_one_in(random, 3) ? 0 : (IrBits)type_highest(type) + 1;
    unsigned reach = RANDOM_OF(random, unsigned, 4, 20, 70, 250);
    IrBits distance = random_below(random, reach);
    /* No array reaches the middle of a 64-bit range, and an int may not wrap. */
    if (type_size(type) == 8 || (type == I32 && !random_one_in(random, 8)))
        edge = 0;
    return random_one_in(random, edge ? 5 : 2) ? edge + distance : edge - 1 - distance;
}

/* A `tame` value lets a sum or product of many stay finite. */
static IrBits draw(const Buffer *buffer, Random *random, bool tame)
{
    Type type = buffer->type;
    if (type_is_real(type)) {
        double size = real_size(buffer->values, random, tame);
        return from_number(type, random_one_in(random, 2) ? size : -size);
    }
    IrBits bits = any_integer(type, random);
    if (type == BOOL)
        return bits & 1;
    switch (buffer->values) {
    case VALUES_SMALL:
        return bits % (SMALL_INTEGER + 1) *
               (type_info[type].is_signed && random_one_in(random, 2) ? ~(IrBits)0 : 1);
    case VALUES_FACTORS:
        return bits | 1;
    case VALUES_INDEX:
        return random_below(random, random_one_in(random, 3) ? 5 : INDEX_LIMIT);
    case VALUES_EXTREME:
        return (IrBits)(type_info[type].is_signed && random_one_in(random, 2) ? type_lowest(type)
                                                                              : type_highest(type));
    case VALUES_START:
        return start_value(type, random);
    default:
        return bits;
    }
}

IrBits element_read(Type type, const void *elements, ptrdiff_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * (ptrdiff_t)type_size(type), type_size(type));
    return bits;
}

void element_write(Type type, void *elements, size_t index, IrBits bits)
{
    memcpy((char *)elements + index * type_size(type), &bits, type_size(type));
}

void element_print(FILE *out, Type type, IrBits bits)
{
    IrType ir = type_info[type].ir;
    if (type_is_real(type))
        fprintf(out, "%.17g", ir_float_value(ir, bits));
    else if (type_info[type].is_signed)
        fprintf(out, "%" PRId64, (int64_t)ir_sign_extend(ir, bits));
    else
        fprintf(out, "%" PRIu64, (uint64_t)bits);
}

bool element_matches(const Kernel *kernel, Type type, IrBits x, IrBits y)
{
    if (x == y || !type_is_real(type))
        return x == y;
    double one = ir_float_value(type_info[type].ir, x), two = ir_float_value(type_info[type].ir, y);
    return (isnan(one) && isnan(two)) || (kernel->any_zero && one == two);
}

void element_print_mismatch(FILE *out, const Buffer *buffer, ptrdiff_t index, IrBits got,
                            IrBits want)
{
    fprintf(out, "wrong answer: %s[%td] is ", buffer->name, index);
    element_print(out, buffer->type, got);
    fputs(", not ", out);
    element_print(out, buffer->type, want);
}

/* Repeats the first `period` elements. */
static void repeat(Type type, char *elements, size_t period, size_t count)
{
    size_t all = count * type_size(type);
    for (size_t done = period * type_size(type); done < all; done *= 2)
        memcpy(elements + done, elements, done < all - done ? done : all - done);
}

static void fill_flat(Type type, char *elements, size_t count, IrBits bits)
{
    if (count)
        element_write(type, elements, 0, bits);
    repeat(type, elements, 1, count);
}

static void fill_ramp(Type type, void *elements, size_t count, Random *random)
{
    double slope = RANDOM_OF(random, double, 1, -1, 0.25, -0.25);
    double zero = random_below(random, count);
    for (size_t i = 0; i < count; i++)
        element_write(type, elements, i, from_number(type, trunc(slope * ((double)i - zero))));
}

static void fill_shape(const Buffer *buffer, char *elements, size_t count, const IrBits *palette,
                       Random *random)
{
    Type type = buffer->type;
    Shape shape = RANDOM_OF(random, Shape, SHAPE_NOISE, SHAPE_NOISE, SHAPE_FEW, SHAPE_FEW,
                            SHAPE_FLAT, SHAPE_FLAT, SHAPE_STEP, SHAPE_RAMP);
    size_t period = count < NOISE_PERIOD ? count : NOISE_PERIOD, edge = random_below(random, count);
    unsigned colours = RANDOM_OF(random, unsigned, 2, 2, 3, PALETTE_SIZE);
    if (shape == SHAPE_FLAT || buffer->values == VALUES_EXTREME) {
        fill_flat(type, elements, count, palette[random_below(random, colours)]);
    } else if (shape == SHAPE_STEP) {
        unsigned first = random_below(random, 2);
        fill_flat(type, elements, edge, palette[first]);
        fill_flat(type, elements + edge * type_size(type), count - edge, palette[!first]);
    } else if (shape == SHAPE_RAMP && buffer->values == VALUES_ANY && type != BOOL) {
        fill_ramp(type, elements, count, random);
    } else {
        for (size_t i = 0; i < period; i++)
            element_write(type, elements, i,
                          shape == SHAPE_FEW ? palette[random_below(random, colours)]
                                             : draw(buffer, random, true));
        repeat(type, elements, period, count);
    }
}

void buffer_fill(const Buffer *buffer, void *elements, size_t count, uint64_t theme, Random *random)
{
    IrBits palette[PALETTE_SIZE], outliers[PALETTE_SIZE];
    Random shared = {theme};
    bool tame = !random_one_in(&shared, 3) || buffer->values == VALUES_FACTORS;
    for (unsigned i = 0; i < PALETTE_SIZE; i++) {
        palette[i] = draw(buffer, &shared, tame);
        outliers[i] = i % 2 ? draw(buffer, &shared, false) : palette[i];
    }
    if (!count)
        return;
    fill_shape(buffer, elements, count, palette, random);
    for (unsigned left = random_below(random, MOST_OUTLIERS + 1); left > 0; left--) {
        size_t at = random_below(random, count);
        at = RANDOM_OF(random, size_t, at, at, at, 0, count - 1);
        element_write(buffer->type, elements, at, RANDOM_ITEM(random, outliers));
    }
}
