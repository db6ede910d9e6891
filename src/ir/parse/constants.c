/* Constants, as operands and as the initial bytes of globals. */
#include "ir/parse/reader.h"

#include <math.h>
#include <stdlib.h>

static LlPiece read_scalar(LlReader *r, const LlType *type);

static _Noreturn void fail_constant(LlReader *r, const LlType *type)
{
    const LlToken *token = r->token;
    if (ll_is(token, "trunc"))
        LL_FAIL(r, token->loc,
                "'trunc' is not supported in a constant; for a 'switch', clang writes none with "
                "-fno-jump-tables");
    if (token->kind == LL_WORD && token->text[0] >= 'a' && token->text[0] <= 'z' &&
        !token->starts_line && !ll_is(token + 1, ","))
        ll_refuse(r, token);
    ll_fail_expected(r, arena_format(r->arena, "a value of type %s", ll_type_name(r, type)));
}

static IrBits all_ones(const LlType *type)
{
    return ir_ones(type->ir) >> (ir_bits(type->ir) - ll_bits(type));
}

static IrBits read_integer(LlReader *r, const LlType *type)
{
    if (type->ir == IR_I1 && (ll_is(r->token, "true") || ll_is(r->token, "false")))
        return ll_is(r->token++, "true");
    bool negative = r->token->text[0] == '-';
    const char *digits = r->token->text + negative;
    if (r->token->kind != LL_WORD || !*digits || digits[strspn(digits, "0123456789")])
        fail_constant(r, type);
    IrBits limit = negative ? all_ones(type) / 2 + 1 : all_ones(type);
    IrBits bits = 0;
    for (; *digits; digits++) {
        unsigned digit = (unsigned)(*digits - '0');
        if (digit > limit || bits > (limit - digit) / 10)
            LL_FAIL(r, r->token->loc, "this number does not fit in %s", ll_type_name(r, type));
        bits = bits * 10 + digit;
    }
    r->token++;
    return (negative ? -bits : bits) & all_ones(type);
}

/* Converting a NaN could change its payload. */
static IrBits narrow_nan(IrType type, uint64_t bits)
{
    unsigned fraction_bits = type == IR_F16 ? 10 : type == IR_F32 ? 23 : 52;
    uint64_t fraction = bits << 12 >> (64 - fraction_bits);
    IrBits sign = bits >> 63 ? ir_sign_bit(type) : 0;
    return sign | ir_float_bits(type, INFINITY) | (fraction ? fraction : 1U << 9);
}

/* Decimal, or "0x" and the bits of a double, or "0xH" and those of a half. */
static IrBits read_float(LlReader *r, const LlType *type)
{
    const char *text = r->token->text;
    bool hex = strncmp(text, "0x", 2) == 0;
    bool half = hex && text[2] == 'H' && type->ir == IR_F16;
    const char *digits = hex ? text + 2 + half : text;
    size_t length = strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789+-.eE");
    char *end = NULL;
    uint64_t bits =
        hex ? strtoull(digits, &end, 16) : (uint64_t)ir_float_bits(IR_F64, strtod(digits, &end));
    if (r->token->kind != LL_WORD || length == 0 || digits[length] || *end ||
        (hex && length > (half ? 4 : 16)))
        fail_constant(r, type);
    Loc loc = r->token++->loc;
    double value = ir_float_value(IR_F64, bits);
    if (half)
        return bits;
    if (isnan(value))
        return narrow_nan(type->ir, bits);
    IrBits narrow = ir_float_bits(type->ir, value);
    if (ir_float_value(type->ir, narrow) != value)
        LL_FAIL(r, loc, "%s is not exactly a value of type %s", text, ll_type_name(r, type));
    return narrow;
}

/* "0xK" and 20 digits, or "0xL" and 32 with the low half first. */
static IrBits read_long_double(LlReader *r, const LlType *type)
{
    enum { PREFIX = 3, DIGITS = IR_HAS_X87 ? 20 : 32 };
    const char *text = r->token->text;
    if (r->token->kind != LL_WORD || strncmp(text, IR_HAS_X87 ? "0xK" : "0xL", PREFIX) != 0 ||
        strspn(text + PREFIX, "0123456789abcdefABCDEF") != DIGITS || text[PREFIX + DIGITS])
        fail_constant(r, type);
    IrBits bits = 0;
    for (const char *digit = text + PREFIX; *digit; digit++)
        bits = bits << 4 | strtoul((char[]){*digit, 0}, NULL, 16);
    r->token++;
    return IR_HAS_X87 ? bits : bits << 64 | bits >> 64;
}

/* After "getelementptr": flags "(" type "," "ptr" constant ("," type integer)* ")" */
static LlPiece read_address(LlReader *r, const LlType *pointer)
{
    unsigned instruction_flags = r->flags;
    ll_read_flags(r);
    r->flags = instruction_flags;
    ll_expect(r, "(");
    LlField at = {.type = ll_read_type(r)};
    ll_expect(r, ",");
    ll_expect_type(r, pointer);
    LlPiece piece = read_scalar(r, pointer);
    for (bool first = true; ll_list_continues(r, 1, ")"); first = false) {
        const LlType *type = ll_read_type(r);
        if (type->ir != ir_element(type->ir) || !ir_is_int(type->ir) || type->odd_bits)
            ll_fail_expected(r, "an index");
        int64_t index = (int64_t)ir_sign_extend(type->ir, read_integer(r, type));
        at = ll_index(r, at.type, first, index);
        piece.bits = (uint64_t)(piece.bits + at.offset);
    }
    return piece;
}

/* After "inttoptr" or "ptrtoint": "(" type constant "to" type ")" */
static LlPiece read_cast(LlReader *r, const LlType *to, IrType from)
{
    ll_expect(r, "(");
    ll_expect_type(r, ll_plain_type(r, from));
    LlPiece piece = read_scalar(r, ll_plain_type(r, from));
    ll_expect(r, "to");
    ll_expect_type(r, to);
    ll_expect(r, ")");
    return piece;
}

void ll_add_symbol(LlReader *r, const char *name, LlSymbol symbol)
{
    *map_slot(r->arena, &r->symbols, name, strlen(name)) =
        arena_copy(r->arena, &symbol, sizeof symbol);
}

static const LlSymbol *read_symbol(LlReader *r)
{
    const LlToken *name = r->token++;
    const LlSymbol *symbol = map_get(&r->symbols, name->text, name->length);
    if (!symbol)
        LL_FAIL(r, name->loc, "'@%s' is not defined or declared", name->text);
    return symbol;
}

static LlPiece read_scalar(LlReader *r, const LlType *type)
{
    LlPiece piece = {0};
    bool pointer = type->ir == IR_PTR;
    ll_descend(r);
    if (ll_accept(r, "undef") || ll_accept(r, "poison"))
        piece.undefined = true;
    else if (ll_accept(r, "zeroinitializer") || (pointer && ll_accept(r, "null")))
        piece.bits = 0;
    else if (pointer && r->token->kind == LL_GLOBAL)
        piece.symbol = read_symbol(r);
    else if (pointer && ll_accept(r, "getelementptr"))
        piece = read_address(r, type);
    else if (pointer && ll_accept(r, "inttoptr"))
        piece = read_cast(r, type, IR_I64);
    else if (type == ll_plain_type(r, IR_I64) && ll_accept(r, "ptrtoint"))
        piece = read_cast(r, type, IR_PTR);
    else if (pointer)
        fail_constant(r, type);
    else if (type->ir == IR_LONG_DOUBLE)
        piece.bits = read_long_double(r, type);
    else
        piece.bits = ir_is_float(type->ir) ? read_float(r, type) : read_integer(r, type);
    r->depth--;
    piece.type = type->ir;
    return piece;
}

/* vector: "<" type constant ("," type constant)* ">" | "splat" "(" type constant ")" */
static void read_vector(LlReader *r, const LlType *type, uint64_t offset, LlPieces *pieces)
{
    const LlType *lane = ll_lane_type(r, type);
    bool splat = ll_accept(r, "splat");
    ll_expect(r, splat ? "(" : "<");
    LlPiece piece = {0};
    for (unsigned i = 0; i < ir_lanes(type->ir); i++) {
        if (i > 0 && !splat)
            ll_expect(r, ",");
        if (i == 0 || !splat) {
            ll_expect_type(r, lane);
            piece = read_scalar(r, lane);
        }
        piece.offset = offset + i * lane->size;
        VEC_PUSH(r->arena, pieces, piece);
    }
    ll_expect(r, splat ? ")" : ">");
}

static void read_string(LlReader *r, const LlType *type, uint64_t offset, LlPieces *pieces)
{
    const LlToken *string = ll_take(r, LL_STRING, "a string");
    if (type->members[0] != ll_plain_type(r, IR_I8) || string->length != type->length)
        LL_FAIL(r, string->loc, "this string has the type [%u x i8]", string->length);
    VEC_PUSH(r->arena, pieces, (LlPiece){.offset = offset, .string = string});
}

static void read_members(LlReader *r, const LlType *type, uint64_t offset, LlPieces *pieces)
{
    if (type->kind == LL_PACKED)
        ll_expect(r, "<");
    ll_expect(r, type->kind == LL_ARRAY ? "[" : "{");
    for (uint64_t i = 0; i < type->length; i++) {
        LlField member = ll_member(type, i);
        if (i > 0)
            ll_expect(r, ",");
        ll_expect_type(r, member.type);
        ll_read_constant(r, member.type, offset + member.offset, pieces);
    }
    ll_expect(r, type->kind == LL_ARRAY ? "]" : "}");
    if (type->kind == LL_PACKED)
        ll_expect(r, ">");
}

void ll_read_constant(LlReader *r, const LlType *type, uint64_t offset, LlPieces *pieces)
{
    if (ll_accept(r, "zeroinitializer") || ll_accept(r, "undef") || ll_accept(r, "poison"))
        return;
    if (type->kind == LL_ARRAY && ll_accept(r, "c")) {
        read_string(r, type, offset, pieces);
    } else if (type->kind != LL_PLAIN) {
        read_members(r, type, offset, pieces);
    } else if (ir_is_vector(type->ir) || ll_is(r->token, "<") || ll_is(r->token, "splat")) {
        read_vector(r, type, offset, pieces);
    } else {
        LlPiece piece = read_scalar(r, type);
        piece.offset = offset;
        VEC_PUSH(r->arena, pieces, piece);
    }
}

/* What must be computed goes at the start of the function, since the user may be a phi. */
static IrValue *scalar_value(LlReader *r, LlPiece piece)
{
    IrFunction *function = r->b.function;
    if (!piece.symbol)
        return ir_const(function, piece.type, piece.bits);
    IrValue *address = piece.symbol->global ? ir_global_address(function, piece.symbol->global)
                                            : ir_function_address(function, piece.symbol->function);
    IrBuilder at_entry = {function, function->first, function->first->first, r->b.loc};
    address = ir_offset(&at_entry, address, (int64_t)piece.bits);
    return ir_cast(&at_entry, IR_PTRTOINT, piece.type, address);
}

static LlPiece piece_at(const LlPieces *pieces, uint64_t offset, IrType type)
{
    VEC_FOR (piece, pieces) {
        uint64_t index = offset - piece->offset;
        if (piece->string && index < piece->string->length)
            return (LlPiece){.type = type, .bits = (uint8_t)piece->string->text[index]};
        if (!piece->string && index == 0)
            return *piece;
    }
    return (LlPiece){.type = type};
}

static IrValue *field_value(LlReader *r, const LlPieces *pieces, LlField field)
{
    IrType type = field.type->ir, element = ir_element(type);
    if (!ir_is_vector(type))
        return scalar_value(r, piece_at(pieces, field.offset, type));
    uint64_t *lanes = ARENA_ARRAY(r->arena, uint64_t, ir_lanes(type));
    VEC_FOR (piece, pieces) {
        uint64_t lane = (piece->offset - field.offset) / ir_size(element);
        if (piece->type != element || lane >= ir_lanes(type))
            continue;
        if (piece->symbol)
            LL_FAIL(r, r->b.loc, "an address in a constant vector is not supported");
        lanes[lane] = (uint64_t)piece->bits;
    }
    return ir_const_lanes(r->b.function, type, lanes);
}

LlValue ll_read_constant_value(LlReader *r, const LlType *type)
{
    /* The bits above an odd width must be zero, which those of an undefined value need not be. */
    bool undefined = ll_is(r->token, "undef") || ll_is(r->token, "poison");
    LlValue value = ll_new_value(r, type);
    const LlField *fields = ll_fields(r, type);
    r->pieces.count = 0;
    ll_read_constant(r, type, 0, &r->pieces);
    for (uint64_t i = 0; i < type->field_count; i++)
        value.fields[i] = undefined && !fields[i].type->odd_bits
                              ? ir_undef(r->b.function, fields[i].type->ir)
                              : field_value(r, &r->pieces, fields[i]);
    return value;
}

void ll_read_initializer(LlReader *r, IrGlobal *global, const LlType *type)
{
    Loc loc = r->token->loc;
    r->pieces.count = 0;
    ll_read_constant(r, type, 0, &r->pieces);
    uint8_t *bytes = NULL;
    VEC_FOR (piece, &r->pieces) {
        if (piece->symbol) {
            VEC_PUSH(r->module->arena, &global->relocations,
                     (IrRelocation){piece->offset, piece->symbol->global, piece->symbol->function,
                                    (int64_t)piece->bits});
            continue;
        }
        bytes = bytes ? bytes : ir_new_data(r->module, global->size, loc);
        if (piece->string)
            memcpy(bytes + piece->offset, piece->string->text, piece->string->length);
        for (unsigned i = 0; i < ir_size(piece->type); i++)
            bytes[piece->offset + i] = (uint8_t)(piece->bits >> 8 * i);
    }
    global->bytes = bytes;
}
