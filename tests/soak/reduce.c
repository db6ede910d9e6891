/* Every variable of a traced kernel has an initialiser, and the reference discards a call that is
 * undefined or endless. So whatever still compiles with some lines taken out is a fair test. */
#include "soak/soak.h"

#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

/* The last line of the statement that starts on this one. */
static const char *last_line(const char *line)
{
    for (int depth = 0;; line = next_line(line)) {
        for (const char *at = line; *at && *at != '\n'; at++)
            depth += (*at == '{') - (*at == '}');
        if (depth <= 0 || !*next_line(line))
            return line;
    }
}

static bool try_body(Soak *soak, Kernel *kernel, const char *body, uint64_t seed)
{
    Kernel smaller = *kernel;
    smaller.body = body;
    if (!kernel_fails(soak, &smaller, seed))
        return false;
    kernel->body = body;
    return true;
}

/* Drops the statement at `start`, or else only its first and last lines. */
static bool shrink_at(Soak *soak, Arena *arena, Kernel *kernel, int start, uint64_t seed)
{
    const char *body = kernel->body, *first = body + start, *last = last_line(first);
    const char *inside = next_line(first), *rest = next_line(last);
    if (*first == '}')
        return false;
    if (try_body(soak, kernel, arena_format(arena, "%.*s%s", start, body, rest), seed))
        return true;
    return last != first && try_body(soak, kernel,
                                     arena_format(arena, "%.*s%.*s%s", start, body,
                                                  (int)(last - inside), inside, rest),
                                     seed);
}

Kernel kernel_reduce(const Soak *soak, Arena *arena, Kernel kernel, uint64_t seed)
{
    Soak quiet = *soak;
    quiet.out = fopen("/dev/null", "w");
    if (!quiet.out)
        abort();
    for (bool shrank = kernel.is_traced; shrank;) {
        shrank = false;
        for (int start = 0; kernel.body[start];) {
            if (shrink_at(&quiet, arena, &kernel, start, seed))
                shrank = true;
            else
                start = (int)(next_line(kernel.body + start) - kernel.body);
        }
    }
    fclose(quiet.out);
    return kernel;
}
