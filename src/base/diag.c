#include "base/diag.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Generated code has very long lines: show this many bytes on each side of the caret. */
enum { EXCERPT_REACH = 100 };

static bool run_guarded(Diag *diag, void (*work)(void *), void *argument)
{
    jmp_buf escape;
    diag->escape = &escape;
    if (setjmp(escape))
        return false;
    work(argument);
    return true;
}

static bool run(Diag *diag, void (*work)(void *), void *argument, Loc *caught)
{
    Diag outer = *diag;
    diag->caught = caught;
    bool succeeded = run_guarded(diag, work, argument);
    diag->escape = outer.escape;
    diag->caught = outer.caught;
    return succeeded;
}

bool diag_try(Diag *diag, void (*work)(void *), void *argument)
{
    return run(diag, work, argument, NULL);
}

bool diag_catch(Diag *diag, void (*work)(void *), void *argument, Loc *loc)
{
    *loc = NO_LOC;
    if (run(diag, work, argument, loc))
        return true;
    if (!loc->file || !diag->message)
        diag_pass_on(diag);
    return false;
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static const char *find_line(const SourceFile *file, uint32_t number)
{
    const char *line = file->text;
    for (uint32_t i = 1; line && i < number; i++) {
        line = memchr(line, '\n', (size_t)(file->text + file->size - line));
        line = line ? line + 1 : NULL;
    }
    return line;
}

static void print_excerpt(FILE *out, Loc loc)
{
    const char *line = find_line(loc.file, loc.line);
    if (!line || loc.column == 0)
        return;
    size_t length = strcspn(line, "\r\n");
    size_t caret = loc.column - 1 < length ? loc.column - 1 : length;
    size_t from = caret > EXCERPT_REACH ? caret - EXCERPT_REACH : 0;
    size_t to = length - caret > EXCERPT_REACH ? caret + EXCERPT_REACH : length;
    while (from < caret && continues_character(line[from]))
        from++;
    while (to < length && continues_character(line[to]))
        to++;
    fprintf(out, "%.*s\n", (int)(to - from), line + from);
    for (size_t i = from; i < caret; i++)
        if (!continues_character(line[i]))
            fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

PRINTF_LIKE(3, 0) static void print_error(FILE *out, Loc loc, const char *format, va_list arguments)
{
    if (loc.file)
        fprintf(out, "%s:%u:%u: error: ", loc.file->name, loc.line, loc.column);
    else
        fputs("foldjit: error: ", out);
    vfprintf(out, format, arguments);
    fputc('\n', out);
    if (loc.file)
        print_excerpt(out, loc);
}

void diag_print(FILE *out, Loc loc, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(out, loc, format, arguments);
    va_end(arguments);
}

void diag_fail(Diag *diag, Loc loc, const char *format, ...)
{
    size_t size = 0;
    diag->message = NULL;
    FILE *out = open_memstream(&diag->message, &size);
    if (out) {
        va_list arguments;
        va_start(arguments, format);
        if (diag->caught && loc.file) {
            *diag->caught = loc;
            vfprintf(out, format, arguments);
        } else {
            print_error(out, loc, format, arguments);
        }
        va_end(arguments);
        fclose(out);
    }
    diag_pass_on(diag);
}

void diag_fail_all(Diag *diag, const DiagError *errors, size_t count)
{
    size_t size = 0;
    diag->message = NULL;
    FILE *out = open_memstream(&diag->message, &size);
    if (out) {
        for (size_t i = 0; i < count && i < DIAG_ERROR_LIMIT; i++)
            diag_print(out, errors[i].loc, "%s", errors[i].text);
        if (count > DIAG_ERROR_LIMIT)
            diag_print(out, NO_LOC, "stopping after %d errors", DIAG_ERROR_LIMIT);
        fclose(out);
    }
    diag_pass_on(diag);
}

void diag_pass_on(Diag *diag)
{
    longjmp(*diag->escape, 1);
}
