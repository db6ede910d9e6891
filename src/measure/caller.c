#include "measure/caller.h"

#include "base/options.h"
#include "cfront/tree/spell.h"
#include "runtime/error.h"

typedef struct {
    Arena *arena;
    Texts variables, settling, locals, arguments;
} Writer;

/* An error in the expression is placed in a file with the setting's name. */
static void add_assignment(Writer *w, const char *place, const char *name, const char *suffix,
                           const char *expression)
{
    VEC_PUSH(
        w->arena, &w->settling,
        arena_format(w->arena, "%s =\n#line 1 \"%s%s\"\n(%s);", place, name, suffix, expression));
}

static void add_scalar(Writer *w, const Parameter *parameter, unsigned i)
{
    Arena *arena = w->arena;
    TypeKind kind = parameter->type->kind;
    const char *type = kind == TYPE_POINTER ? "void *" : spell_basic(kind);
    const char *variable = arena_format(arena, "fj_scalar%u", i);
    VEC_PUSH(arena, &w->variables, arena_format(arena, "static %s %s;", type, variable));
    add_assignment(w, variable, parameter->name, "", parameter->value);
    VEC_PUSH(arena, &w->locals, arena_format(arena, "%s fj_%u = %s;", type, i, variable));
}

static void add_pointer(Writer *w, const Parameter *parameter, unsigned i)
{
    Arena *arena = w->arena;
    const char *name = parameter->name;
    add_assignment(w, arena_format(arena, "fj_lengths[%u]", i), name, ".len", parameter->length);
    if (parameter->low) {
        add_assignment(w, arena_format(arena, "fj_lows[%u]", i), name, "", parameter->low);
        add_assignment(w, arena_format(arena, "fj_highs[%u]", i), name, "", parameter->high);
    }
    VEC_PUSH(arena, &w->locals, arena_format(arena, "void *fj_%u = fj_arrays[%u];", i, i));
}

static const char *repeat_name(Arena *arena, size_t i)
{
    return arena_format(arena, "fj_repeat%zu", i);
}

static const char *write_repeats(Arena *arena, const char *locals, const char *call, size_t count)
{
    Texts texts = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(
            arena, &texts,
            arena_format(arena,
                         "void %s(void (*fj_code)(void), char *const *fj_arrays, long fj_times)\n"
                         "{\n%s\nwhile (fj_times-- > 0)\n%s;\n}",
                         repeat_name(arena, i), locals, call));
    return spell_join(arena, &texts, "\n");
}

/* Copied to locals, the arguments stay in registers between calls. */
static const char *write_source(Arena *arena, const Kernel *kernel, size_t repeat_count)
{
    Writer w = {.arena = arena};
    if (kernel->fixed_n)
        add_assignment(&w, "n", "n", "", kernel->fixed_n);
    for (unsigned i = 0; i < kernel->parameters.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        (parameter->value ? add_scalar : add_pointer)(&w, parameter, i);
        VEC_PUSH(arena, &w.arguments, arena_format(arena, "fj_%u", i));
    }
    const char *locals = spell_join(arena, &w.locals, "\n");
    const char *call = arena_format(arena, "((__typeof__(%s) *)fj_code)(%s)", kernel->name,
                                    spell_join(arena, &w.arguments, ", "));
    const char *kept_call = call;
    if (kernel->result.size)
        kept_call = arena_format(arena,
                                 "__auto_type fj_value = %s;\n"
                                 "__builtin_memcpy(fj_result, &fj_value, sizeof fj_value)",
                                 call);
    return arena_format(
        arena,
        "%s\n#line 1 \"<caller>\"\n%s\n"
        "void fj_call(void (*fj_code)(void), char *const *fj_arrays, void *fj_result)\n"
        "{\n%s\n%s;\n}\n"
        "%s\n"
        "void fj_settle(long n, long *fj_lengths, double *fj_lows, double *fj_highs)\n"
        "{\n%s\n}\n",
        kernel->source, spell_join(arena, &w.variables, "\n"), locals, kept_call,
        write_repeats(arena, locals, call, repeat_count), spell_join(arena, &w.settling, "\n"));
}

fj_module *caller_compile_source(Arena *arena, fj_engine *engine, const Kernel *kernel,
                                 const char *source, const char *words)
{
    Strings options = {0};
    VEC_PUSH(arena, &options, arena_format(arena, "--name=%s", kernel->path));
    VEC_PUSH(arena, &options,
             arena_format(arena, "--fp=%s", settings_find(&kernel->settings, "fp", "exact")));
    VEC_FOR (option, &kernel->options)
        VEC_PUSH(arena, &options, *option);
    settings_add(arena, &options, words);
    VEC_PUSH(arena, &options, NULL);
    fj_error *error = NULL;
    fj_module *module = fj_compile(engine, source, options.items, &error);
    if (module)
        return module;
    const char *message = arena_format(arena, "%s", fj_error_message(error));
    fj_error_free(error);
    error_raise(arena->diag, message);
}

/* Where the user's options choose functions, the caller's own must be chosen too. */
static const char *caller_options(Arena *arena, const Kernel *kernel, size_t repeat_count)
{
    if (!options_parse(arena, kernel->options.items, kernel->options.count).functions.count)
        return "--scalar";
    const char *words = "--scalar --function=fj_settle --function=fj_call";
    for (size_t i = 0; i < repeat_count; i++)
        words = arena_format(arena, "%s --function=%s", words, repeat_name(arena, i));
    return words;
}

Caller caller_compile(Arena *arena, fj_engine *engine, const Kernel *kernel, size_t repeat_count)
{
    const char *source = write_source(arena, kernel, repeat_count);
    const char *words = caller_options(arena, kernel, repeat_count);
    Caller caller = {.module = caller_compile_source(arena, engine, kernel, source, words)};
    caller.settle = (__typeof__(caller.settle))fj_module_function(caller.module, "fj_settle");
    caller.call = (__typeof__(caller.call))fj_module_function(caller.module, "fj_call");
    for (size_t i = 0; i < repeat_count; i++)
        VEC_PUSH(arena, &caller.repeats,
                 (Repeat)fj_module_function(caller.module, repeat_name(arena, i)));
    return caller;
}
