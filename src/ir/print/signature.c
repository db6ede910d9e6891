/* Parameters and results, and the structs and unions that they pass. */
#include "ir/print/printer.h"

#include <inttypes.h>
#include <string.h>

static const char *shape_name(Printer *p, const IrShape *shape);

static const char *member_names(Printer *p, const IrShape *shape)
{
    const char *list = "";
    for (uint32_t i = 0; i < shape->members.count; i++)
        list = arena_format(p->arena, "%s%s%s", list, comma(i),
                            shape_name(p, shape->members.items[i]));
    return arena_format(p->arena, "{ %s }", list);
}

/* Unions with the same members share a name. */
static const char *union_name(Printer *p, const IrShape *shape)
{
    const char *members = member_names(p, shape);
    void **name = map_slot(p->arena, &p->union_names, members, strlen(members));
    if (!*name) {
        *name = arena_format(p->arena, "%%" IR_UNION_PREFIX "%u", p->unions.count);
        VEC_PUSH(p->arena, &p->unions, shape);
    }
    return *name;
}

static const char *shape_name(Printer *p, const IrShape *shape)
{
    switch (shape->kind) {
    case IR_SHAPE_SCALAR:
        return type_name(p, shape->scalar);
    case IR_SHAPE_ARRAY:
        return arena_format(p->arena, "[%" PRIu64 " x %s]", shape->length,
                            shape_name(p, shape->members.items[0]));
    case IR_SHAPE_STRUCT:
        return member_names(p, shape);
    default:
        return union_name(p, shape);
    }
}

void print_result(Printer *p, const IrParam *result)
{
    PUT(p, "%s%s ", result->sign_extend ? "signext " : "", type_name(p, result->type));
}

void print_param(Printer *p, uint32_t index, const IrParam *param)
{
    PUT(p, "%s%s%s%s", comma(index), type_name(p, param->type),
        param->sign_extend ? " signext" : "", param->noalias ? " noalias" : "");
    if (param->dereferenceable)
        PUT(p, " dereferenceable(%" PRIu64 ")", param->dereferenceable);
    if (param->shape)
        PUT(p, " %s(%s) align %u", param->is_result ? "sret" : "byval", shape_name(p, param->shape),
            param->shape->align);
    if (param->shape && !param->in_memory)
        PUT(p, " \"" IR_AS_IN_C "\"");
}

static void name_unions(Printer *p, const IrSignature *signature)
{
    VEC_FOR (param, &signature->params)
        if (param->shape)
            shape_name(p, param->shape);
}

/* Each is defined before it is used. */
void print_unions(Printer *p, const IrModule *module)
{
    VEC_FOR (function, &module->functions) {
        name_unions(p, &(*function)->signature);
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                if (value->op == IR_CALL)
                    name_unions(p, value->signature);
    }
    VEC_FOR (shape, &p->unions)
        PUT(p, "%s = type %s\n", union_name(p, *shape), member_names(p, *shape));
}
