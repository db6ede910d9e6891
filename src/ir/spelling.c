#include "ir/spelling.h"

#include "base/vec.h"

const char *ir_type_spelling(Arena *arena, IrType type)
{
    static const char *const names[] = {
        "void", "i1",   "i8",    "i16",    "i32", "i64",
        "i128", "half", "float", "double", "ptr", IR_HAS_X87 ? "x86_fp80" : "fp128"};
    const char *element = names[ir_element(type)];
    return ir_is_vector(type) ? arena_format(arena, "<%u x %s>", ir_lanes(type), element) : element;
}

const char *ir_predicate_spelling(IrOp op, IrPredicate predicate)
{
    static const char *const for_floats[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                             "one",   "ord", "uno", "ueq", "ugt", "uge",
                                             "ult",   "ule", "une", "true"};
    static const char *const for_ints[] = {
        [IR_EQ] = "eq",
        [IR_NE] = "ne",
        [IR_GT] = "ugt",
        [IR_GE] = "uge",
        [IR_LT] = "ult",
        [IR_LE] = "ule",
        [IR_SIGNED | IR_GT] = "sgt",
        [IR_SIGNED | IR_GE] = "sge",
        [IR_SIGNED | IR_LT] = "slt",
        [IR_SIGNED | IR_LE] = "sle",
    };
    if (op == IR_FCMP)
        return predicate < COUNT_OF(for_floats) ? for_floats[predicate] : NULL;
    return predicate < COUNT_OF(for_ints) ? for_ints[predicate] : NULL;
}
