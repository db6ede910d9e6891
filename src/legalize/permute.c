/* Picks a register's bytes from two others, by the recipe that search.c finds. */
#include "legalize/permute.h"

/* For each unit of `width` bytes, which of `count` it takes. */
static IrValue *table_of(Legalizer *l, const Permutation *goal, int width, int count)
{
    uint64_t lanes[MAX_REGISTER_BYTES] = {0};
    for (int i = 0; i < goal->size; i++)
        if (goal->picks[i] >= 0)
            lanes[i / width] = (uint64_t)(goal->picks[i] / width % count);
    return ir_const_lanes(l->b.function, step_type(goal->size, width), lanes);
}

static IrValue *emit_step(Legalizer *l, const Recipe *recipe, IrValue *x, IrValue *y)
{
    const Step *step = &recipe->step;
    IrValue *operands[4] = {x, step->form->sources == 2 ? y : NULL};
    int units = step->size / step->width;
    switch (step->form->role) {
    case ROLE_LOOKUP:
        operands[1] = table_of(l, recipe->goal, 1, BLOCK_BYTES);
        break;
    case ROLE_PERMUTE:
        operands[0] = table_of(l, recipe->goal, step->width, units);
        operands[1] = x;
        break;
    case ROLE_PERMUTE2:
        operands[1] = table_of(l, recipe->goal, step->width, 2 * units);
        operands[2] = y;
        break;
    case ROLE_BROADCAST:
        operands[0] = legal_view(l, sized(IR_I8, BLOCK_BYTES), x);
        break;
    case ROLE_JOIN:
        operands[1] = legal_view(l, sized(IR_I8, BLOCK_BYTES), y);
        operands[2] = legal_immediate(l, 1);
        break;
    default:
        if (step->form->choice != CHOICE_NONE)
            operands[step->form->sources] = legal_immediate(l, step->immediate);
    }
    return legal_emit(l, (InstructionForm){.row = step->row}, step_type(step->size, step->width),
                      operands);
}

/* The bytes that `goal` takes from `source`, which is its number `which`, and zeros elsewhere. */
static IrValue *look_up_part(Legalizer *l, const Permutation *goal, IrValue *source, int which)
{
    uint64_t lanes[MAX_REGISTER_BYTES];
    for (int i = 0; i < goal->size; i++)
        lanes[i] = goal->picks[i] >= 0 && goal->picks[i] / goal->size == which
                       ? (uint64_t)goal->picks[i] % BLOCK_BYTES
                       : LOOKUP_CLEARS;
    return legal_binary(l, ROLE_LOOKUP, source, ir_const_lanes(l->b.function, source->type, lanes));
}

static IrValue *emit_look_ups(Legalizer *l, const Permutation *goal, IrValue *x, IrValue *y)
{
    if (ir_is_const(x, 0) || ir_is_const(y, 0))
        return ir_is_const(y, 0) ? look_up_part(l, goal, x, 0) : look_up_part(l, goal, y, 1);
    IrValue *first = look_up_part(l, goal, x, 0);
    return legal_binary(l, IR_OR, first, look_up_part(l, goal, y, 1));
}

static IrValue *emit_select(Legalizer *l, const Permutation *goal, IrValue *x, IrValue *y)
{
    uint64_t from_y[MAX_REGISTER_BYTES];
    for (int i = 0; i < goal->size; i++)
        from_y[i] = goal->picks[i] >= goal->size;
    IrValue *mask = ir_const_lanes(l->b.function, ir_with_element(x->type, IR_I1), from_y);
    return legal_select(l, mask, y, x);
}

/* The sources and the result are vectors of bytes. */
static IrValue *follow(Legalizer *l, const Recipe *recipe, IrValue *x, IrValue *y)
{
    switch (recipe->kind) {
    case RECIPE_FIRST:
        return x;
    case RECIPE_SECOND:
        return y;
    case RECIPE_STEP:
        return x == y && ir_is_const(x, 0) ? x : legal_view(l, x->type, emit_step(l, recipe, x, y));
    case RECIPE_LOOKUPS:
        return emit_look_ups(l, recipe->goal, x, y);
    case RECIPE_SELECT:
        return emit_select(l, recipe->goal, x, y);
    default: {
        IrValue *first = follow(l, recipe->inputs[0], x, y);
        bool is_one = recipe->inputs[0] == recipe->inputs[1];
        return follow(l, recipe->last, first, is_one ? first : follow(l, recipe->inputs[1], x, y));
    }
    }
}

IrValue *legal_permute(Legalizer *l, IrValue *x, IrValue *y, const int *picks)
{
    int size = (int)ir_size(x->type);
    Permutation goal = permutation_of_any(size);
    for (int i = 0; i < size; i++)
        if (picks[i] >= 0)
            goal.picks[i] = (int8_t)(x == y ? picks[i] % size : picks[i]);
    const Recipe *recipe = search_permutation(l->target, &goal);
    return recipe ? follow(l, recipe, x, y) : NULL;
}
