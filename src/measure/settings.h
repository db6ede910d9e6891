/* The words KEY=VALUE that say what to call a kernel with. docs/command.md lists the keys. */
#ifndef MEASURE_SETTINGS_H
#define MEASURE_SETTINGS_H

#include "base/names.h"

/* Adds each word of `text`, as spaces part them. */
void settings_add(Arena *arena, Strings *settings, const char *text);

/* Adds those of the last `// check:` line that starts before `end` in `source`. */
void settings_add_check_line(Arena *arena, Strings *settings, const char *source, const char *end);

/* The last value for `key`. */
const char *settings_find(const Strings *settings, const char *key, const char *otherwise);

/* Whether `key` is about the whole kernel, and so cannot stand for a parameter. */
bool settings_is_general(const char *key);

/* `text` as a whole number from `least` on. Fails, naming `key`, if it is not. */
long settings_number(Arena *arena, const char *key, const char *text, long least);

#endif
