/* Makes a kernel of the grammar's text, with one statement to a line, as the reducer wants. */
#include "soak/application/application.h"

#include "soak/application/grammar.h"

#include <inttypes.h>
#include <string.h>

static const Grammar *loaded_grammar(void)
{
    static const char *const files[] = {"kernel", "loops",      "indices", "terms",
                                        "folds",  "statements", "blocks"};
    static Arena arena;
    static Grammar grammar;
    if (!grammar.count)
        for (unsigned i = 0; i < COUNT_OF(files); i++)
            grammar_read(&arena, &grammar,
                         arena_format(&arena, "%s/tests/soak/application/%s.grammar", SOURCE_ROOT,
                                      files[i]));
    return &grammar;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text + strspn(text, " "), start, strlen(start)) == 0;
}

/* `at` is in no parentheses and no initialiser. */
static bool ends_line(const char *at, size_t position)
{
    static const char step[] = "{`STEP`";
    size_t back = strlen(step) - 1;
    if (*at == '}')
        return !starts_with(at + 1, "else") && !starts_with(at + 1, ";");
    if (*at == '{')
        return !starts_with(at, step);
    return *at == ';' || (position >= back && strncmp(at - back, step, strlen(step)) == 0);
}

static const char *in_lines(Arena *arena, const char *text)
{
    /* Each character may be followed by a line's end. */
    char *lines = arena_format(arena, "%s%s", text, text), *end = lines, last = '\n';
    int depth = 0;
    bool in_initialiser = false;
    for (const char *at = text; *at; at++) {
        if (*at == ' ' && strchr(" \n(", last))
            continue;
        last = *end++ = *at;
        in_initialiser = strncmp(at, "= {", 3) == 0 || (in_initialiser && *at != ';');
        depth += (*at == '(') - (*at == ')');
        if (!depth && !in_initialiser && ends_line(at, at - text))
            last = *end++ = '\n';
    }
    return arena_string(arena, lines, (size_t)(end - lines));
}

Kernel application_generate(Arena *arena, uint64_t seed, Mode mode)
{
    Kernel kernel = {
        .name = arena_format(arena, "kernel_%" PRIu64, seed), .is_traced = true, .fixed_steps = 1};
    kernel.body =
        in_lines(arena, grammar_expand(arena, loaded_grammar(), seed, mode.exact_sums, &kernel));
    for (unsigned i = 0; i < kernel.buffer_count; i++)
        kernel.is_regrouped |= mode.exact_sums && type_is_real(kernel.buffers[i].type);
    kernel.any_zero |= kernel.is_regrouped;
    return kernel;
}
