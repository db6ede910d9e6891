#include "measure/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *const general_keys[] = {"align", "fp",    "least",     "len",
                                           "scale", "sizes", "term.scale"};

void settings_add(Arena *arena, Strings *settings, const char *text)
{
    char *rest = arena_format(arena, "%s", text);
    for (const char *word; (word = strtok_r(rest, " \t", &rest));)
        VEC_PUSH(arena, settings, word);
}

void settings_add_check_line(Arena *arena, Strings *settings, const char *source, const char *end)
{
    static const char mark[] = "// check:";
    const char *last = "";
    for (const char *at = source; (at = strstr(at, mark)) && at < end; at = last)
        last = at + strlen(mark);
    settings_add(arena, settings, arena_string(arena, last, strcspn(last, "\n")));
}

const char *settings_find(const Strings *settings, const char *key, const char *otherwise)
{
    size_t length = strlen(key);
    VEC_FOR (word, settings)
        if (strncmp(*word, key, length) == 0 && (*word)[length] == '=')
            otherwise = *word + length + 1;
    return otherwise;
}

bool settings_is_general(const char *key)
{
    return names_contain(general_keys, COUNT_OF(general_keys), key);
}

long settings_number(Arena *arena, const char *key, const char *text, long least)
{
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > INT_MAX)
        diag_fail(arena->diag, NO_LOC, "'%s' takes whole numbers from %ld to %d, not '%s'", key,
                  least, INT_MAX, text);
    return number;
}
