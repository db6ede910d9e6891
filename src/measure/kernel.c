#include "measure/kernel.h"

#include "base/source.h"
#include "cfront/lower/lower.h"
#include "cfront/parse/parse.h"
#include "cfront/preprocess.h"
#include "cfront/select.h"
#include "cfront/tree/spell.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* What people call the size, the likeliest first. */
static const char *const size_names[] = {"n",    "N",   "len", "length", "count",
                                         "size", "dim", "num", "rows"};

typedef struct {
    Arena *arena;
    const KernelFile *file;
    const Prototype *prototype;
    const Symbol *size; /* the parameter that gets n; NULL if there is none */
    Kernel kernel;
} Reader;

static Unit parse(Arena *arena, const KernelFile *file, Bytes text)
{
    Options options = options_parse(arena, file->options.items, file->options.count);
    SourceFile *source = ARENA_NEW(arena, SourceFile);
    *source = (SourceFile){options.name ? options.name : file->path, text.data, text.size};
    Unit unit = parse_unit(arena, preprocess(arena, source, &options), &options);
    if (unit.faults.count)
        lower_report(arena, unit.faults);
    return unit;
}

static bool asks_to_regroup(Arena *arena, Unit *unit)
{
    Arena *scratch = ARENA_NEW(arena, Arena);
    scratch->diag = arena->diag;
    IrModule *module = ir_new_module(arena, scratch);
    lower_unit(module, unit, FP_MODE_EXACT);
    arena_release(scratch);
    VEC_FOR (function, &module->functions)
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                if (ir_is_float(value->type) && value->flags & IR_REASSOC)
                    return true;
    return false;
}

KernelFile kernel_file_parse(Arena *arena, const char *path, Bytes text, Strings options)
{
    /* So that check lines are sought in the lines that the parser counts. */
    SourceFile saved = {path, text.data, text.size};
    const SourceFile *source = source_normalize(arena, &saved);
    KernelFile file = {.path = path, .text = {source->text, source->size}, .options = options};
    Unit unit = parse(arena, &file, file.text);
    Options parsed = options_parse(arena, options.items, options.count);
    select_functions(arena, &unit, &parsed);
    VEC_FOR (symbol, &unit.symbols)
        if ((*symbol)->kind == SYMBOL_FUNCTION && (*symbol)->exported && (*symbol)->defined)
            VEC_PUSH(arena, &file.functions, *symbol);
    file.regroups = asks_to_regroup(arena, &unit);
    return file;
}

const Symbol *kernel_file_find(const KernelFile *file, const char *name)
{
    VEC_FOR (function, &file->functions)
        if (strcmp((*function)->name, name) == 0)
            return *function;
    return NULL;
}

static const char *general(const Reader *r, const char *key, const char *otherwise)
{
    return settings_find(&r->kernel.settings, key, otherwise);
}

static const char *aspect(const Reader *r, const char *name, const char *suffix,
                          const char *otherwise)
{
    return general(r, arena_format(r->arena, "%s.%s", name, suffix), otherwise);
}

/* Parameters are often called `scale`, and then that key is theirs. */
static const char *value_key(const Reader *r, const char *name)
{
    bool is_taken = settings_is_general(name) && strcmp(name, "scale") != 0;
    return is_taken ? arena_format(r->arena, "%s.value", name) : name;
}

static const char *given_value(const Reader *r, const char *name)
{
    return aspect(r, name, "value", general(r, value_key(r, name), NULL));
}

static bool mentions_n(const char *text)
{
    for (const char *at = text; at && (at = strchr(at, 'n')); at++)
        if ((at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            !(isalnum((unsigned char)at[1]) || at[1] == '_'))
            return true;
    return false;
}

/* Failing a telling name, it is the only integer of a function whose lengths nothing gives. */
static const Symbol *find_size(const Reader *r)
{
    for (size_t i = 0; i < COUNT_OF(size_names); i++)
        VEC_FOR (param, &r->prototype->params)
            if (type_is_integer((*param)->type) && (*param)->name &&
                strcmp((*param)->name, size_names[i]) == 0)
                return *param;
    const Symbol *only = NULL;
    VEC_FOR (param, &r->prototype->params) {
        if (!type_is_integer((*param)->type) || !(*param)->name || given_value(r, (*param)->name))
            continue;
        if (only)
            return NULL;
        only = *param;
    }
    return only && type_size(only->type) >= sizeof(int) && !general(r, "len", NULL) ? only : NULL;
}

static _Noreturn void cannot_guess(const Reader *r, const Symbol *param, const char *what,
                                   const char *key, const char *form)
{
    diag_fail(r->arena->diag, param->loc, "cannot guess the %s of '%s' in '%s': set %s%s", what,
              param->name, r->kernel.name, key, form);
}

static const char *read_scalar(const Reader *r, const Symbol *param)
{
    const char *value = given_value(r, param->name);
    if (value)
        return value;
    if (param == r->size)
        return "n";
    if (!type_is_float(param->type))
        cannot_guess(r, param, "value", value_key(r, param->name), "=VALUE");
    return "0.5";
}

/* The name may be one of the file's typedefs. */
static const CType *type_named(const Reader *r, const char *parameter, const char *name)
{
    const char *text =
        arena_format(r->arena, "%s\n#line 1 \"%s.type\"\nextern %s *fj_bench_type;\n",
                     r->file->text.data, parameter, name);
    Unit unit = parse(r->arena, r->file, bytes_of(text));
    VEC_FOR (symbol, &unit.symbols)
        if ((*symbol)->name && strcmp((*symbol)->name, "fj_bench_type") == 0)
            return (*symbol)->type->base;
    diag_fail(r->arena->diag, NO_LOC, "'%s' is not a type", name);
}

static void read_range(const Reader *r, Parameter *parameter)
{
    const char *range = given_value(r, parameter->name);
    if (!range)
        return;
    const char *colon = strchr(range, ':');
    if (!colon)
        diag_fail(r->arena->diag, NO_LOC, "the range of '%s' must be LOW:HIGH, not '%s'",
                  parameter->name, range);
    parameter->low = arena_string(r->arena, range, (size_t)(colon - range));
    parameter->high = colon + 1;
}

static void read_pointer(const Reader *r, const Symbol *param, Parameter *parameter)
{
    const char *type_name = aspect(r, param->name, "type", NULL);
    const CType *type = type_name ? type_named(r, param->name, type_name) : param->type->base;
    if (!element_describe(r->arena, type, &parameter->element) ||
        element_has_pointer(&parameter->element))
        cannot_guess(r, param, "elements", param->name, ".type=TYPE, if they can be plain numbers");
    const char *usual = general(r, "len", r->size ? "n" : NULL);
    if (param->dereferenceable && !r->size)
        usual = arena_format(r->arena, "%" PRIu64,
                             (param->dereferenceable - 1) / parameter->element.size + 1);
    parameter->length = aspect(r, param->name, "len", usual);
    if (!parameter->length)
        cannot_guess(r, param, "length", param->name, ".len=COUNT, or len=COUNT for every array");
    parameter->is_written = !(type_qualifiers(param->type->base) & QUALIFIER_CONST);
    read_range(r, parameter);
}

static Parameter read_parameter(const Reader *r, const Symbol *param)
{
    Parameter parameter = {.name = param->name, .type = param->type};
    if (!type_is_scalar(param->type))
        diag_fail(r->arena->diag, param->loc,
                  "cannot make up a struct or union for '%s': take it by pointer", r->kernel.name);
    if (!param->name)
        parameter = (Parameter){.name = "(unnamed)", .type = param->type, .value = "0"};
    else if (param->type->kind == TYPE_POINTER)
        read_pointer(r, param, &parameter);
    else
        parameter.value = read_scalar(r, param);
    return parameter;
}

static void read_sizes(Reader *r)
{
    Kernel *kernel = &r->kernel;
    const char *size = r->size ? given_value(r, r->size->name) : NULL;
    kernel->fixed_n = mentions_n(size) ? NULL : size;
    bool varies = false;
    VEC_FOR (parameter, &kernel->parameters)
        varies |= mentions_n(parameter->value) || mentions_n(parameter->length);
    if (!varies || kernel->fixed_n) {
        VEC_PUSH(r->arena, &kernel->sizes, 0);
        return;
    }
    kernel->least = settings_number(r->arena, "least", general(r, "least", "0"), 0);
    char *list = arena_format(r->arena, "%s", general(r, "sizes", "50,1000,100000"));
    for (const char *word; (word = strsep(&list, ","));)
        VEC_PUSH(r->arena, &kernel->sizes,
                 settings_number(r->arena, "sizes", word, kernel->least ? kernel->least : 1));
}

static void read_general(Reader *r)
{
    enum { LARGEST_ALIGNMENT = 4096 };
    Kernel *kernel = &r->kernel;
    kernel->reassoc = strcmp(general(r, "fp", "exact"), "exact") != 0;
    const char *usual = kernel->reassoc || r->file->regroups ? "1" : "0",
               *scale = general(r, "scale", usual);
    VEC_FOR (parameter, &kernel->parameters)
        scale = strcmp(parameter->name, "scale") == 0 ? usual : scale;
    scale = general(r, "term.scale", scale);
    char *end = NULL;
    kernel->scale = strtod(scale, &end);
    if (end == scale || *end || !(kernel->scale >= 0))
        diag_fail(r->arena->diag, NO_LOC, "'scale' takes a number from 0 on, not '%s'", scale);
    kernel->align = settings_number(r->arena, "align", general(r, "align", "0"), 0);
    if (kernel->align > LARGEST_ALIGNMENT || (kernel->align & (kernel->align - 1)))
        diag_fail(r->arena->diag, NO_LOC, "'align' takes a power of two up to %d",
                  LARGEST_ALIGNMENT);
}

static const char *start_of_line(const char *text, uint32_t line)
{
    while (line-- > 1 && strchr(text, '\n'))
        text = strchr(text, '\n') + 1;
    return text;
}

Kernel kernel_describe(Arena *arena, const KernelFile *file, const Symbol *function,
                       const char *defaults, const Strings *overrides)
{
    const char *source = file->text.data;
    Reader r = {arena, file, function->type->prototype,
                .kernel = {file->path, function->name, source, .options = file->options}};
    settings_add(arena, &r.kernel.settings, defaults);
    settings_add_check_line(arena, &r.kernel.settings, source,
                            start_of_line(source, function->end.line));
    VEC_FOR (word, overrides)
        VEC_PUSH(arena, &r.kernel.settings, *word);
    r.size = find_size(&r);
    VEC_FOR (param, &r.prototype->params)
        VEC_PUSH(arena, &r.kernel.parameters, read_parameter(&r, *param));
    const CType *result = function->type->base;
    if (result->kind != TYPE_VOID && !element_describe(arena, result, &r.kernel.result))
        diag_fail(arena->diag, function->loc, "cannot compare the results of '%s'", function->name);
    read_sizes(&r);
    read_general(&r);
    return r.kernel;
}

const char *kernel_arguments_text(Arena *arena, const Kernel *kernel)
{
    Texts texts = {0};
    VEC_FOR (p, &kernel->parameters) {
        const char *range = p->low ? arena_format(arena, " in %s:%s", p->low, p->high) : "";
        VEC_PUSH(arena, &texts,
                 !p->value ? arena_format(arena, "%s[%s]%s", p->name, p->length, range)
                 : strcmp(p->name, p->value) == 0
                     ? p->name
                     : arena_format(arena, "%s = %s", p->name, p->value));
    }
    return spell_join(arena, &texts, ", ");
}
