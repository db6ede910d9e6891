/* Reads grammar files. */
#include "soak/application/grammar.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void grammar_fail(const char *problem, const char *subject)
{
    fprintf(stderr, "in the grammar: %s: %s\n", problem, subject);
    abort();
}

const char *grammar_trim(Arena *arena, const char *text, size_t length)
{
    for (; length && isspace(*text); length--)
        text++;
    while (length && isspace(text[length - 1]))
        length--;
    return arena_string(arena, text, length);
}

Words grammar_split(Arena *arena, const char *text, char separator, size_t most)
{
    Words pieces = {0};
    int depth = 0;
    for (const char *at = text;; at++) {
        if (!*at || (*at == separator && !depth && pieces.count + 1 < most)) {
            VEC_PUSH(arena, &pieces, grammar_trim(arena, text, (size_t)(at - text)));
            text = at + 1;
        }
        if (!*at)
            return pieces;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
}

const GrammarRule *grammar_rule(const Grammar *grammar, const char *name)
{
    for (size_t i = 0; i < grammar->count; i++)
        if (*grammar->items[i].name == *name && strcmp(grammar->items[i].name, name) == 0)
            return &grammar->items[i];
    return NULL;
}

static GrammarRule read_heading(Arena *arena, const char *line)
{
    size_t length = strcspn(line, "(:");
    GrammarRule rule = {.name = arena_string(arena, line, length)};
    if (line[length] == '(') {
        const char *list = line + length + 1;
        rule.parameters =
            grammar_split(arena, arena_string(arena, list, strcspn(list, ")")), ',', SIZE_MAX);
    }
    return rule;
}

static Production read_production(Arena *arena, const char *line)
{
    char *rest = NULL;
    Production production = {.weight = (unsigned)strtoul(line, &rest, 10)};
    production.is_plain = *rest == '*';
    rest += production.is_plain;
    for (size_t length; strncmp(rest, " ?", 2) == 0; rest += 2 + length) {
        length = strcspn(rest + 2, " \n");
        VEC_PUSH(arena, &production.guards, arena_string(arena, rest + 2, length));
    }
    production.text = grammar_trim(arena, rest, strlen(rest));
    return production;
}

static void read_line(Arena *arena, Grammar *grammar, const char *line)
{
    size_t indent = strspn(line, " ");
    if (line[indent] == '#' || line[indent] == '\n')
        return;
    if (!indent) {
        GrammarRule rule = read_heading(arena, line);
        if (grammar_rule(grammar, rule.name))
            grammar_fail("a second rule", rule.name);
        VEC_PUSH(arena, grammar, rule);
        return;
    }
    GrammarRule *rule = grammar->count ? &grammar->items[grammar->count - 1] : NULL;
    if (rule && indent == 2) {
        VEC_PUSH(arena, &rule->productions, read_production(arena, line));
    } else if (rule && rule->productions.count) {
        Production *last = &rule->productions.items[rule->productions.count - 1];
        last->text =
            arena_format(arena, "%s %s", last->text, grammar_trim(arena, line, strlen(line)));
    } else {
        grammar_fail("a stray line", line);
    }
}

void grammar_read(Arena *arena, Grammar *grammar, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        grammar_fail("cannot open", path);
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;)
        read_line(arena, grammar, line);
    free(line);
    fclose(file);
}
