/* Keeps the calls that GCC adds away from a source's own function or variable of the same name.
 *
 * A source may export its own `floor` or `memcpy`, and GCC calls those names for operations that
 * it does not expand. So GCC knows the source's symbol under a private name, and the assembler is
 * given two meanings for the public one:
 *
 *     .set floor, floorf64        throughout GCC's code: a stand-in that does the real work
 *     ...
 *     .set floor, __fj0_floor     from the end on, which is what the object exports */
#include "backend/emitter.h"

#include <string.h>

/* glibc exports each under the names of ISO/IEC TS 18661-3 too. */
static const char *const math_functions[] = {"sqrt", "floor", "ceil",      "trunc",
                                             "rint", "round", "roundeven", "fma"};

typedef enum { LOOP_NONE, LOOP_MOVE, LOOP_FILL } ByteLoop;

static ByteLoop byte_loop_for(const char *name)
{
    if (strcmp(name, "memcpy") == 0 || strcmp(name, "memmove") == 0)
        return LOOP_MOVE;
    return strcmp(name, "memset") == 0 ? LOOP_FILL : LOOP_NONE;
}

/* Another name of the math function `name`, or NULL if it is none that GCC calls. */
static const char *math_alias(Arena *arena, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(math_functions); i++) {
        size_t length = strlen(math_functions[i]);
        if (strncmp(name, math_functions[i], length) != 0)
            continue;
        if (!name[length] || strcmp(name + length, "f") == 0)
            return arena_format(arena, "%s%s", name, name[length] ? "32" : "f64");
    }
    return NULL;
}

bool is_shadowing(Arena *arena, const char *name)
{
    return byte_loop_for(name) != LOOP_NONE || math_alias(arena, name);
}

bool exports_symbol(const IrModule *module, const char *name)
{
    const IrFunction *function = ir_find_function(module, name);
    VEC_FOR (global, &module->globals)
        if ((*global)->exported && strcmp((*global)->name, name) == 0)
            return true;
    return function && function->exported;
}

void check_shadowing(const IrModule *module, const char *name, Loc loc)
{
    const char *alias = math_alias(module->scratch, name);
    if (alias && exports_symbol(module, alias))
        diag_fail(module->arena->diag, loc,
                  "'%s' and '%s' cannot both be exported: the code needs one from the C library",
                  name, alias);
}

/* Defines memmove or memset as `name`. A move runs downwards if it would overwrite its source. */
static void emit_byte_loop(Emitter *e, const char *name, ByteLoop kind)
{
    JitType *pointer = jit_type(e, IR_PTR), *word = jit_type(e, IR_I64), *byte = jit_type(e, IR_I8);
    JitType *types[] = {pointer, kind == LOOP_MOVE ? pointer : jit_type(e, IR_I32), word};
    gcc_jit_param *params[COUNT_OF(types)];
    for (size_t i = 0; i < COUNT_OF(types); i++)
        params[i] = gcc_jit_context_new_param(e->context, NULL, types[i], "param");
    e->function = gcc_jit_context_new_function(e->context, NULL, GCC_JIT_FUNCTION_EXPORTED, pointer,
                                               name, COUNT_OF(params), params, false);
    JitValue *to = gcc_jit_param_as_rvalue(params[0]), *x = gcc_jit_param_as_rvalue(params[1]);
    JitValue *size = gcc_jit_param_as_rvalue(params[2]);

    e->block = gcc_jit_function_new_block(e->function, NULL);
    JitPlace *counter = jit_local(e, word);
    JitValue *done = gcc_jit_lvalue_as_rvalue(counter), *index = done;
    jit_assign(e, counter, jit_constant(e, word, 0));
    JitBlock *head = gcc_jit_function_new_block(e->function, NULL);
    gcc_jit_block_end_with_jump(e->block, NULL, head);
    e->block = head;
    JitBlock *after = jit_begin_if(e, jit_compare(e, IR_LT, done, size));
    JitValue *next = jit_keep(e, jit_binary_const(e, GCC_JIT_BINARY_OP_PLUS, done, 1));
    if (kind == LOOP_MOVE) {
        JitValue *above = jit_compare(e, IR_GT, jit_bitcast(e, word, to), jit_bitcast(e, word, x));
        index = jit_select(e, above, jit_binary(e, GCC_JIT_BINARY_OP_MINUS, size, next), done);
        x = jit_read(e, byte, jit_offset(e, x, index), 0);
    }
    jit_assign(e, jit_at(e, byte, jit_offset(e, to, index), 0), jit_cast(e, byte, x));
    jit_assign(e, counter, next);
    gcc_jit_block_end_with_jump(e->block, NULL, head);
    gcc_jit_block_end_with_return(after, NULL, to);
}

void emit_stand_in(Emitter *e, const char *name, const char *private)
{
    const char *stand_in = math_alias(e->arena, name), *hidden = private;
    if (stand_in) {
        /* The object names it even if GCC calls nothing, and only a use brings in libm. */
        VEC_PUSH(e->arena, &e->closing_text,
                 arena_format(e->arena, "\t.data\n\t.balign\t8\n\t.quad\t%s\n", stand_in));
    } else {
        stand_in = arena_format(e->arena, "%s_stand_in", private);
        hidden = arena_format(e->arena, "%s, %s", private, stand_in);
        emit_byte_loop(e, stand_in, byte_loop_for(name));
    }
    gcc_jit_context_add_top_level_asm(e->context, NULL,
                                      arena_format(e->arena, "\t.set\t%s, %s", name, stand_in));
    VEC_PUSH(e->arena, &e->closing_text,
             arena_format(e->arena, "\t.set\t%s, %s\n\t.globl\t%s\n\t.hidden\t%s\n", name, private,
                          name, hidden));
}
