#include "kernel.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>

static const char *find_setting(Arena *arena, const Kernel *kernel, const char *key,
                                const char *otherwise)
{
    const char *start = arena_format(arena, " %s=", key);
    const char *found = strstr(kernel->settings, start);
    if (!found)
        return otherwise;
    found += strlen(start);
    return arena_string(arena, found, strcspn(found, " "));
}

static Parameter read_parameter(Arena *arena, const Kernel *kernel, char *text)
{
    Parameter parameter = {.type = "", .name = "", .is_pointer = strpbrk(text, "*[") != NULL};
    parameter.is_written = parameter.is_pointer;
    text[strcspn(text, "[")] = 0;
    for (const char *word; (word = strtok_r(text, " *\n", &text));) {
        if (strcmp(word, "const") == 0) {
            parameter.is_written = false;
        } else if (strcmp(word, "restrict") != 0) {
            parameter.type = arena_format(arena, "%s %s", parameter.type, parameter.name);
            parameter.name = word;
        }
    }
    const char *key = arena_format(arena, "%s.type", parameter.name);
    parameter.type = find_setting(arena, kernel, key, parameter.type);
    return parameter;
}

static void read_signature(Arena *arena, Kernel *kernel)
{
    const char *head = arena_format(arena, " %s(", kernel->name);
    const char *name = strstr(kernel->source, head);
    if (!name)
        diag_fail(arena->diag, NO_LOC, "%s has no function '%s'", kernel->path, kernel->name);
    const char *line = name;
    while (line > kernel->source && line[-1] != '\n')
        line--;
    kernel->result = arena_string(arena, line, (size_t)(name - line));
    char *list = arena_string(arena, name + strlen(head), strcspn(name + strlen(head), ")"));
    for (char *text; (text = strtok_r(list, ",", &list));)
        VEC_PUSH(arena, &kernel->parameters, read_parameter(arena, kernel, text));
}

static void read_sizes(Arena *arena, Kernel *kernel)
{
    const char *sizes = "0";
    VEC_FOR (parameter, &kernel->parameters)
        if (strcmp(parameter->name, "n") == 0)
            sizes = find_setting(arena, kernel, "sizes", "50,1000,100000");
    char *list = arena_format(arena, "%s", sizes);
    for (const char *size; (size = strtok_r(list, ",", &list));)
        VEC_PUSH(arena, &kernel->sizes, strtol(size, NULL, 10));
    kernel->least = strtol(find_setting(arena, kernel, "least", "0"), NULL, 10);
}

Kernel kernel_read(Arena *arena, const char *path)
{
    Bytes source;
    if (!file_read(arena, path, &source))
        diag_fail(arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
    const char *settings = strstr(source.data, "// check:");
    if (!settings)
        diag_fail(arena->diag, NO_LOC, "%s has no '// check:' line", path);
    Kernel kernel = {
        .path = path,
        .name = arena_string(arena, basename(path), strcspn(basename(path), ".")),
        .source = source.data,
        .settings = arena_string(arena, settings, strcspn(settings, "\n")),
    };
    kernel.reassoc = strcmp(find_setting(arena, &kernel, "fp", "exact"), "reassoc") == 0;
    kernel.scale = strtod(find_setting(arena, &kernel, "scale", kernel.reassoc ? "1" : "0"), NULL);
    read_signature(arena, &kernel);
    read_sizes(arena, &kernel);
    return kernel;
}

static void print_pointer(Arena *arena, FILE *out, const Kernel *kernel, const Parameter *parameter)
{
    const char *length = find_setting(arena, kernel, arena_format(arena, "%s.len", parameter->name),
                                      find_setting(arena, kernel, "len", "n"));
    const char *usual = arena_format(arena, "LOW(%s):HIGH(%s)", parameter->type, parameter->type);
    const char *range = find_setting(arena, kernel, parameter->name, usual);
    const char *colon = strchr(range, ':');
    if (!colon)
        diag_fail(arena->diag, NO_LOC, "%s: the range of '%s' must be LOW:HIGH", kernel->path,
                  parameter->name);
    fprintf(out, " POINTER(arg_%s, %s, %s, %.*s, %s, %d)", parameter->name, parameter->type, length,
            (int)(colon - range), range, colon + 1, parameter->is_written);
}

void kernel_print_macros(Arena *arena, FILE *out, const Kernel *kernel)
{
    fprintf(out, "#define KERNEL %s\n", kernel->name);
    if (strcmp(kernel->result, "void") != 0)
        fprintf(out, "#define RESULT %s\n", kernel->result);
    fputs("#define ARGUMENTS", out);
    VEC_FOR (parameter, &kernel->parameters)
        fprintf(out, "%s arg_%s", parameter == kernel->parameters.items ? "" : ",",
                parameter->name);
    fputs("\n#define PARAMETERS(POINTER, SCALAR)", out);
    VEC_FOR (parameter, &kernel->parameters) {
        const char *name = parameter->name;
        if (parameter->is_pointer)
            print_pointer(arena, out, kernel, parameter);
        else
            fprintf(out, " SCALAR(arg_%s, %s, %s)", name, parameter->type,
                    find_setting(arena, kernel, name, name));
    }
    fputc('\n', out);
}
