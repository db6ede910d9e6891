#include "driver/select.h"

typedef struct {
    Arena *arena;
    Map reached; /* by the address of a function or global */
    VEC(const IrFunction *) functions;
    VEC(const IrGlobal *) globals;
} Walk;

static bool is_new(Walk *walk, const void *symbol)
{
    void **slot = map_slot(walk->arena, &walk->reached, &symbol, sizeof symbol);
    bool was_empty = !*slot;
    *slot = walk;
    return was_empty;
}

/* Either may be NULL. */
static void reach(Walk *walk, const IrFunction *function, const IrGlobal *global)
{
    if (function && is_new(walk, function))
        VEC_PUSH(walk->arena, &walk->functions, function);
    if (global && is_new(walk, global))
        VEC_PUSH(walk->arena, &walk->globals, global);
}

static void reach_operands(Walk *walk, const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const IrValue *leaf = value->operands[i];
                reach(walk, leaf->op == IR_FUNCTION ? leaf->function : NULL,
                      leaf->op == IR_GLOBAL ? leaf->global : NULL);
            }
}

static void reach_all(Walk *walk)
{
    while (walk->functions.count || walk->globals.count) {
        if (walk->functions.count) {
            reach_operands(walk, VEC_POP(&walk->functions));
            continue;
        }
        const IrGlobal *global = VEC_POP(&walk->globals);
        VEC_FOR (relocation, &global->relocations)
            reach(walk, relocation->function, relocation->global);
    }
}

static void drop_unreached(IrModule *module, const Map *reached)
{
    uint32_t functions = 0, globals = 0;
    VEC_FOR (function, &module->functions)
        if (map_get(reached, function, sizeof *function))
            module->functions.items[functions++] = *function;
    VEC_FOR (global, &module->globals)
        if (map_get(reached, global, sizeof *global))
            module->globals.items[globals++] = *global;
    module->functions.count = functions;
    module->globals.count = globals;
}

void select_in_module(IrModule *module, const Options *options)
{
    if (!options->functions.count)
        return;
    Walk walk = {.arena = module->scratch};
    Strings chosen = {0};
    VEC_FOR (it, &module->functions) {
        IrFunction *function = *it;
        function->exported = function->first && options_select(options, function->name);
        if (!function->exported)
            continue;
        reach(&walk, function, NULL);
        VEC_PUSH(walk.arena, &chosen, function->name);
    }
    options_check_selection(walk.arena, options, &chosen);
    reach_all(&walk);
    drop_unreached(module, &walk.reached);
}
