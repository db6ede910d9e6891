/* The instructions that move lanes. */
#include "ir/parse/reader.h"

IrValue *ll_lane(LlReader *r, IrValue *vector, unsigned lane)
{
    return ir_is_vector(vector->type) ? ir_extract(&r->b, vector, lane) : vector;
}

IrValue *ll_with_lane(LlReader *r, IrValue *vector, unsigned lane, IrValue *scalar)
{
    return ir_is_vector(vector->type) ? ir_insert_lane(&r->b, vector, scalar, lane) : scalar;
}

IrValue *ll_compare_lanes(LlReader *r, unsigned lanes, IrPredicate predicate, IrValue *number)
{
    uint64_t *steps = ARENA_ARRAY(r->arena, uint64_t, lanes);
    for (unsigned i = 0; i < lanes; i++)
        steps[i] = i;
    IrValue *numbers = ir_splat(&r->b, ir_resize(&r->b, IR_I32, number, false), lanes);
    return ir_compare(&r->b, predicate, ir_const_lanes(r->b.function, numbers->type, steps),
                      numbers);
}

static IrValue *read_lane_number(LlReader *r)
{
    ll_expect(r, ",");
    IrValue *number = ll_read_typed_plain(r, NULL);
    if (!ir_is_int(number->type) || ir_is_vector(number->type))
        LL_FAIL(r, r->token[-1].loc, "a lane's number must be an integer");
    return number;
}

static bool is_known_lane(const IrValue *number, const LlType *type)
{
    return number->op == IR_CONST && number->bits < ir_lanes(type->ir);
}

LlValue ll_read_extractelement(LlReader *r)
{
    const LlType *type = NULL;
    IrValue *vector = ll_read_typed_plain(r, &type);
    IrValue *number = read_lane_number(r);
    if (is_known_lane(number, type))
        return ll_single(r, ll_lane_type(r, type), ll_lane(r, vector, (unsigned)number->bits));
    IrValue *chosen = ll_compare_lanes(r, ir_lanes(type->ir), IR_EQ, number);
    IrValue *result = ll_lane(r, vector, 0);
    for (unsigned i = 1; i < ir_lanes(type->ir); i++) {
        IrValue *here = ll_lane(r, chosen, i);
        result = ir_select(&r->b, here, ll_lane(r, vector, i), result);
    }
    return ll_single(r, ll_lane_type(r, type), result);
}

LlValue ll_read_insertelement(LlReader *r)
{
    const LlType *type = NULL;
    IrValue *vector = ll_read_typed_plain(r, &type);
    ll_expect(r, ",");
    ll_expect_type(r, ll_lane_type(r, type));
    IrValue *scalar = ll_read_plain(r, ll_lane_type(r, type));
    IrValue *number = read_lane_number(r);
    if (is_known_lane(number, type))
        return ll_single(r, type, ll_with_lane(r, vector, (unsigned)number->bits, scalar));
    unsigned lanes = ir_lanes(type->ir);
    IrValue *chosen = ll_compare_lanes(r, lanes, IR_EQ, number);
    return ll_single(r, type, ir_select(&r->b, chosen, ir_splat(&r->b, scalar, lanes), vector));
}

LlValue ll_read_shufflevector(LlReader *r)
{
    const LlType *type = NULL;
    IrValue *x = ll_read_typed_plain(r, &type);
    ll_expect(r, ",");
    ll_expect_type(r, type);
    IrValue *y = ll_read_plain(r, type);
    ll_expect(r, ",");
    const LlToken *mask = r->token;
    const LlType *mask_type = ll_read_type(r);
    if (ll_lane_type(r, mask_type) != ll_plain_type(r, IR_I32))
        LL_FAIL(r, mask->loc, "the mask must be a vector of i32");
    LlPieces pieces = {0};
    ll_read_constant(r, mask_type, 0, &pieces);

    unsigned lanes = ir_lanes(mask_type->ir);
    int *picks = ARENA_ARRAY(r->arena, int, lanes);
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (pieces.items[i].bits >= 2 * ir_lanes(type->ir))
            LL_FAIL(r, mask->loc, "the mask picks a lane that the operands do not have");
        /* A lane of odd width must be a proper number, even where any will do. */
        bool any = pieces.items[i].undefined && !type->odd_bits;
        picks[i] = any ? -1 : (int)pieces.items[i].bits;
    }
    return ll_single(r, ll_vector_type(r, type, lanes), ir_shuffle(&r->b, x, y, lanes, picks));
}
