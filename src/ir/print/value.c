/* Constants, symbols and the names of values. */
#include "ir/print/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void print_string(Printer *p, const uint8_t *bytes, uint64_t size)
{
    PUT(p, "\"");
    for (uint64_t i = 0; i < size; i++) {
        bool plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\';
        PUT(p, plain ? "%c" : "\\%02X", bytes[i]);
    }
    PUT(p, "\"");
}

void print_symbol(Printer *p, const char *name)
{
    size_t plain =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$");
    PUT(p, "@");
    if (plain && !name[plain] && !strchr("0123456789", name[0]))
        PUT(p, "%s", name);
    else
        print_string(p, (const uint8_t *)name, strlen(name));
}

static void print_integer(Printer *p, IrSigned value)
{
    char digits[sizeof "170141183460469231731687303715884105728"] = {0};
    char *first = digits + sizeof digits - 1;
    IrBits rest = value < 0 ? -(IrBits)value : (IrBits)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    PUT(p, "%s%s", value < 0 ? "-" : "", first);
}

/* LLVM writes a float as the double of the same value: in decimal only if that is exact. */
static void print_float(Printer *p, IrType type, uint64_t bits)
{
    double value = ir_float_value(type, bits);
    const char *decimal = arena_format(p->arena, "%e", value);
    if (isfinite(value) && strtod(decimal, NULL) == value) {
        PUT(p, "%s", decimal);
        return;
    }
    if (type == IR_F32) /* Converting a NaN could change its payload. */
        bits = isnan(value) ? bits >> 31 << 63 | UINT64_C(0x7ff) << 52 | (bits & 0x7fffff) << 29
                            : (uint64_t)ir_float_bits(IR_F64, value);
    PUT(p, "0x%016" PRIX64, bits);
}

static void print_scalar(Printer *p, IrType type, IrBits bits)
{
    if (type == IR_I1)
        PUT(p, bits ? "true" : "false");
    else if (ir_is_int(type))
        print_integer(p, ir_sign_extend(type, bits));
    else if (type == IR_LONG_DOUBLE && IR_HAS_X87)
        PUT(p, "0xK%04X%016" PRIX64, (uint16_t)(bits >> 64), (uint64_t)bits);
    else if (type == IR_LONG_DOUBLE)
        PUT(p, "0xL%016" PRIX64 "%016" PRIX64, (uint64_t)bits, (uint64_t)(bits >> 64));
    else if (type == IR_F16)
        PUT(p, "0xH%04X", (unsigned)bits);
    else if (ir_is_float(type))
        print_float(p, type, (uint64_t)bits);
    else if (bits)
        PUT(p, "inttoptr (i64 %" PRId64 " to ptr)", (int64_t)bits);
    else
        PUT(p, "null");
}

static void print_vector(Printer *p, const IrValue *constant)
{
    if (ir_is_const(constant, 0)) {
        PUT(p, "zeroinitializer");
        return;
    }
    IrType element = ir_element(constant->type);
    bool splat = ir_is_const(constant, constant->lanes[0]);
    PUT(p, splat ? "splat (" : "<");
    for (unsigned i = 0; i < (splat ? 1 : ir_lanes(constant->type)); i++) {
        PUT(p, "%s%s ", comma(i), type_name(p, element));
        print_scalar(p, element, constant->lanes[i]);
    }
    PUT(p, splat ? ")" : ">");
}

void print_value(Printer *p, const IrValue *value)
{
    if (value->op == IR_CONST && ir_is_vector(value->type))
        print_vector(p, value);
    else if (value->op == IR_CONST)
        print_scalar(p, value->type, value->bits);
    else if (value->op == IR_UNDEF)
        PUT(p, "undef");
    else if (value->op == IR_GLOBAL)
        print_symbol(p, value->global->name);
    else if (value->op == IR_FUNCTION)
        print_symbol(p, value->function->name);
    else
        PUT(p, "%%%u", p->value_numbers[value->id]);
}
