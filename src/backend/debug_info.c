/* GCC is given the same locations and types whatever is asked for, and promises that -g changes no
 * instruction. What it is not asked to keep is then taken out of its assembly, line by line. */
#include "backend/debug_info.h"

#include "base/names.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_QUOTE = 160 };

static void add_file(Arena *arena, SourceTable *table, Loc loc)
{
    if (!loc.file || (table->files.count && loc.file == VEC_LAST(&table->files)))
        return;
    void **slot = map_slot(arena, &table->by_name, loc.file->name, strlen(loc.file->name));
    if (!*slot) {
        VEC_PUSH(arena, &table->files, loc.file);
        *slot = (void *)(uintptr_t)table->files.count;
    }
}

SourceTable source_table_make(Arena *arena, const IrModule *module)
{
    SourceTable table = {0};
    VEC_FOR (function, &module->functions) {
        if ((*function)->first)
            add_file(arena, &table, (*function)->loc);
        IR_FOR_BLOCKS (block, *function)
            IR_FOR_VALUES (value, block)
                add_file(arena, &table, value->loc);
    }
    return table;
}

int source_table_find(const SourceTable *table, Loc loc)
{
    if (!loc.file)
        return -1;
    return (int)(uintptr_t)map_get(&table->by_name, loc.file->name, strlen(loc.file->name)) - 1;
}

typedef VEC(const char *) Lines;

typedef struct {
    Arena *arena;
    const DebugInfo *debug;
    const SourceTable *table;
    const char *comment; /* what starts one */
    bool keeps, marks;
    VEC(char) out;
    VEC(uint32_t) numbers; /* the table's index plus 1, by the present unit's number; 0 if none */
    Lines *lines;          /* where each line of each file starts, once that has been needed */
    const char *section;   /* what follows ".debug_" in its name; NULL if it is no such section */
    uint32_t file, line;   /* of the last `.loc` */
    uint32_t marked_file, marked_line;
} Rewriter;

static void put(Rewriter *r, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        VEC_PUSH(r->arena, &r->out, text[i]);
}

static void put_text(Rewriter *r, const char *text)
{
    put(r, text, strlen(text));
}

/* Within a string or a comment. */
static void put_escaped(Rewriter *r, const char *text, size_t length, const char *special)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        if ((c < ' ' && c != '\t') || strchr(special, c))
            put_text(r, arena_format(r->arena, "\\%03o", c));
        else
            put(r, text + i, 1);
    }
}

/* Absolute, since GCC asks for the current directory once, and a compiler serves many. */
static const char *path_of(const Rewriter *r, const char *name)
{
    char folder[PATH_MAX];
    if (r->debug->source_path && strcmp(name, r->debug->source_name) == 0)
        return r->debug->source_path;
    if (name[0] == '/' || name[0] == '<' || !getcwd(folder, sizeof folder))
        return name;
    return arena_format(r->arena, "%s/%s", folder, name);
}

static void put_path(Rewriter *r, const char *before, const char *name)
{
    const char *path = path_of(r, name);
    put_text(r, arena_format(r->arena, "\t%s \"", before));
    put_escaped(r, path, strlen(path), "\"\\");
    put_text(r, "\"\n");
}

static uint32_t number_of(const Rewriter *r, unsigned long own)
{
    return own < r->numbers.count ? r->numbers.items[own] : 0;
}

/* Each unit numbers its files from 1, and the assembler wants one numbering, without gaps. */
static void declare_files(Rewriter *r)
{
    for (uint32_t i = 0; r->keeps && i <= r->table->files.count; i++)
        put_path(r, arena_format(r->arena, ".file %u", i + 1),
                 i < r->table->files.count ? r->table->files.items[i]->name : "<built-in>");
}

static void read_file(Rewriter *r, const char *operands)
{
    char *rest = NULL;
    unsigned long own = strtoul(operands, &rest, 10), index = strtoul(rest + 2, &rest, 10);
    while (r->numbers.count <= own)
        VEC_PUSH(r->arena, &r->numbers, 0);
    r->numbers.items[own] = *rest == '"' ? index + 1 : r->table->files.count + 1;
}

static void read_loc(Rewriter *r, const char *operands, const char *end)
{
    char *rest = NULL;
    r->file = number_of(r, strtoul(operands, &rest, 10));
    r->line = strtoul(rest, NULL, 10);
    if (r->keeps) {
        put_text(r, arena_format(r->arena, "\t.loc %u", r->file));
        put(r, rest, (size_t)(end - rest));
    }
}

static const char *source_line(Rewriter *r, uint32_t index, uint32_t line)
{
    Lines *lines = &r->lines[index];
    for (const char *at = lines->count ? NULL : r->table->files.items[index]->text; at;) {
        VEC_PUSH(r->arena, lines, at);
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    return line <= lines->count ? lines->items[line - 1] : "";
}

static void mark(Rewriter *r)
{
    if (!r->line || !r->file || r->file > r->table->files.count ||
        (r->file == r->marked_file && r->line == r->marked_line))
        return;
    r->marked_file = r->file;
    r->marked_line = r->line;
    const char *name = r->table->files.items[r->file - 1]->name;
    const char *text = source_line(r, r->file - 1, r->line);
    text += strspn(text, " \t");
    size_t length = 0;
    while (length < LONGEST_QUOTE && text[length] && text[length] != '\n')
        length++;
    put_text(r, arena_format(r->arena, "\t%s ", r->comment));
    put_escaped(r, name, strlen(name), "");
    put_text(r, arena_format(r->arena, ":%u:%s", r->line, length ? " " : ""));
    put_escaped(r, text, length, "");
    put_text(r, "\n");
}

static const char *after(const char *line, const char *prefix)
{
    return name_starts_with(line, prefix) ? line + strlen(prefix) : NULL;
}

/* A unit after the first has `u1_` or the like in its labels. */
static bool is_debug_label(const char *line)
{
    static const char *const kinds[] = {"VL", "VU", "BB",  "BE",   "BI",
                                        "FB", "FE", "CFI", "text", "etext"};
    const char *name = after(line, ".L");
    if (name && *name == 'u')
        name += strcspn(name, "_\n") + 1;
    for (size_t i = 0; name && i < COUNT_OF(kinds); i++)
        if (name_starts_with(name, kinds[i]))
            return true;
    return false;
}

static void rewrite_debug_data(Rewriter *r, const char *line, const char *end)
{
    static const char own_source[] = "/fake.c\"\n";
    const char *text = after(r->section, "str") ? after(line, "\t.string\t\"") : NULL;
    if (text && memmem(text, (size_t)(end - text), own_source, strlen(own_source))) {
        put_path(r, ".string", r->debug->source_name);
    } else if (text) {
        put(r, line, (size_t)(text - line));
        put(r, name_in_source(text), (size_t)(end - name_in_source(text)));
    } else if (after(r->section, "abbrev") && after(line, "\t.uleb128 0x34\n\t.byte")) {
        /* DW_TAG_variable. Those are the IR's values, so they get a tag that debuggers skip. */
        put_text(r, "\t.uleb128 0x4080\n");
    } else {
        put(r, line, (size_t)(end - line));
    }
}

static void rewrite_line(Rewriter *r, const char *line, const char *end)
{
    const char *word = line + strspn(line, " \t"), *rest = after(word, ".section");
    if (rest || after(word, ".text") || after(word, ".data") || after(word, ".bss")) {
        rest = rest ? rest + strspn(rest, " \t") : word;
        r->section = after(rest, ".debug_");
    }
    if ((rest = after(word, ".file "))) {
        read_file(r, rest);
    } else if ((rest = after(word, ".loc "))) {
        read_loc(r, rest, end);
    } else if (*word == '\n' || *word == '#' || after(word, "//") || after(word, ".file\t")) {
        return;
    } else if (r->section && !after(word, ".ident")) {
        if (r->keeps)
            rewrite_debug_data(r, line, end);
    } else if (r->keeps || !is_debug_label(line)) {
        if (r->marks && word > line && *word != '.')
            mark(r);
        else if (word == line && *word != '.')
            r->marked_line = 0;
        put(r, line, (size_t)(end - line));
    }
}

static const char *rewrite(Rewriter r, const char *assembly)
{
    r.lines = ARENA_ARRAY(r.arena, Lines, r.table->files.count);
    declare_files(&r);
    for (const char *line = assembly, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end != 0;
        rewrite_line(&r, line, end);
    }
    put(&r, "", 1);
    return r.out.items;
}

const char *debug_rewrite(Arena *arena, DebugInfo *debug, const SourceTable *table,
                          const char *assembly, const char *comment)
{
    Rewriter r = {.arena = arena, .debug = debug, .table = table, .comment = comment};
    r.marks = true;
    if (debug->wants_listing)
        debug->listing = rewrite(r, assembly);
    r.marks = r.keeps = debug->is_kept;
    return rewrite(r, assembly);
}
