/* Finding, reading and opening headers. */
#include "base/file.h"
#include "base/names.h"
#include "cfront/preprocess/embedded.h"
#include "cfront/preprocess/internal.h"
#include "system_folders.h"

#include <errno.h>
#include <sys/stat.h>

static const char *const INTRINSICS_HEADERS[] = {"*intrin.h",      "arm_*.h",        "altivec.h",
                                                 "riscv_vector.h", "wasm_simd128.h", "cpuid.h"};

static void check_size(Preprocessor *pp, Loc loc, const char *name, size_t size)
{
    if (size > ((size_t)PP_MAX_SOURCE_MIB << 20) - pp->source_bytes)
        PP_FAIL(pp, loc, "'%s' is too large: the limit for a source and its headers is %d MiB",
                name, PP_MAX_SOURCE_MIB);
}

static const SourceFile *without_trigraphs(Preprocessor *pp, const SourceFile *source)
{
    static const char ends[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
    char *text = ARENA_ARRAY(pp->arena, char, source->size + 1), *out = text;
    for (const char *at = source->text; at < source->text + source->size; out++) {
        const char *end = at[0] == '?' && at[1] == '?' && at[2] ? strchr(ends, at[2]) : NULL;
        *out = *(end ? &meanings[end - ends] : at);
        at += end ? 3 : 1;
    }
    SourceFile replaced = {source->name, text, (size_t)(out - text)};
    return arena_copy(pp->arena, &replaced, sizeof replaced);
}

static void open_header(Preprocessor *pp, Found found, Loc loc)
{
    const SourceFile *source = &found.header->source;
    check_size(pp, loc, source->name, source->size);
    pp->source_bytes += source->size;
    OpenFile *file = ARENA_NEW(pp->arena, OpenFile);
    file->found = found;
    file->is_header = pp->files.count > 0;
    if (pp->options->is_strict && !found.is_system)
        source = without_trigraphs(pp, source);
    lexer_open(&file->lexer, pp->arena, source);
    VEC_PUSH(pp->arena, &pp->files, file);
}

static Header *header_of_text(Preprocessor *pp, const SourceFile *source)
{
    Header header = {.source = *source, .identity = source->name};
    return arena_copy(pp->arena, &header, sizeof header);
}

void pp_open_text(Preprocessor *pp, const SourceFile *source)
{
    open_header(pp, (Found){.header = header_of_text(pp, source)}, NO_LOC);
}

/* Those that the compiler which built foldjit searches, apart from its own. */
static const char *const system_folders[] = {SYSTEM_FOLDERS NULL};

static bool is_system_folder(const char *path)
{
    for (const char *const *folder = system_folders; *folder; folder++)
        if (name_starts_with(path, *folder)) {
            const char *rest = path + strlen(*folder);
            if (!rest[strspn(rest, "/")])
                return true;
        }
    return false;
}

/* As in gcc, naming one of the system's folders does not move it up. */
static void add_folders(Preprocessor *pp, const Strings *paths)
{
    VEC_FOR (path, paths)
        if (pp->options->no_system_dirs || !is_system_folder(*path))
            VEC_PUSH(pp->arena, &pp->folders,
                     (Folder){.path = *path, .is_system = is_system_folder(*path)});
}

void pp_list_folders(Preprocessor *pp)
{
    add_folders(pp, &pp->options->quote_dirs);
    pp->first_angled = pp->folders.count;
    add_folders(pp, &pp->options->include_dirs);
    add_folders(pp, &pp->options->system_dirs);
    VEC_PUSH(pp->arena, &pp->folders, (Folder){.is_system = true});
    for (const char *const *path = system_folders; *path && !pp->options->no_system_dirs; path++)
        VEC_PUSH(pp->arena, &pp->folders, (Folder){.path = *path, .is_system = true});
    VEC_PUSH(pp->arena, &pp->folders, (Folder){.is_system = true, .is_last_resort = true});
    add_folders(pp, &pp->options->late_dirs);
}

/* Leaves the header's text NULL if there is no such file. */
static Dependency read_header(Preprocessor *pp, Header *header, Loc loc)
{
    const char *path = header->source.name;
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return (Dependency){.path = path};
    /* A pipe or a device might never end. */
    if (!S_ISREG(status.st_mode))
        PP_FAIL(pp, loc, "cannot read '%s': not a regular file", path);
    check_size(pp, loc, path, (size_t)status.st_size);
    Bytes content = {0};
    if (!file_read(pp->arena, path, &content))
        PP_FAIL(pp, loc, "cannot read '%s': %s", path, strerror(errno));
    header->source = (SourceFile){path, content.data, content.size};
    uint32_t number = dependencies_number_file(pp->arena, &pp->file_numbers, &status);
    header->identity = arena_format(pp->arena, "<file %u>", number);
    return (Dependency){path, true, hash_bytes(content), number};
}

static Header *header_at(Preprocessor *pp, const char *path, Loc loc)
{
    Header *header = map_get(&pp->headers, path, strlen(path));
    if (!header) {
        header = ARENA_NEW(pp->arena, Header);
        header->source.name = path;
        Dependency dependency = read_header(pp, header, loc);
        *map_slot(pp->arena, &pp->headers, path, strlen(path)) = header;
        VEC_PUSH(pp->arena, pp->dependencies, dependency);
    }
    return header->source.text ? header : NULL;
}

static Header *header_beside_includer(Preprocessor *pp, HeaderName name)
{
    const char *includer = VEC_LAST(&pp->files)->found.header->source.name;
    const char *slash = strrchr(includer, '/');
    int length = slash ? (int)(slash + 1 - includer) : 0;
    return header_at(pp, arena_format(pp->arena, "%.*s%s", length, includer, name.text), name.loc);
}

const SourceFile *pp_builtin_header(Preprocessor *pp, const char *name)
{
    const char *bracketed = arena_format(pp->arena, "<%s>", name);
    for (const SourceFile *source = pp_embedded_headers; source->name; source++)
        if (strcmp(source->name, bracketed) == 0)
            return source;
    return NULL;
}

/* Whether a built-in header is one that comes with the C library, and not with gcc. */
static bool is_of_library(const char *name)
{
    static const char *const names[] = {"alloca.h",   "assert.h", "complex.h",
                                        "inttypes.h", "limits.h", "math.h",
                                        "stdint.h",   "stdlib.h", "string.h"};
    return names_match(names, COUNT_OF(names), name);
}

static Header *header_in(Preprocessor *pp, const Folder *folder, HeaderName name)
{
    if (folder->path)
        return header_at(pp, arena_format(pp->arena, "%s/%s", folder->path, name.text), name.loc);
    /* The built-in `assert` has no message, so it cannot stand in. */
    bool stands_in = *pp->stand_ins != STAND_INS_FORBIDDEN && strcmp(name.text, "assert.h") != 0;
    if (!folder->is_last_resort && !stands_in && is_of_library(name.text))
        return NULL;
    const SourceFile *builtin = pp_builtin_header(pp, name.text);
    return builtin ? header_of_text(pp, builtin) : NULL;
}

static Found search_folders(Preprocessor *pp, HeaderName name, uint32_t first)
{
    for (uint32_t i = first; i < pp->folders.count; i++) {
        const Folder *folder = &pp->folders.items[i];
        Header *header = header_in(pp, folder, name);
        if (header)
            return (Found){header, i + 1, folder->is_system};
    }
    return (Found){0};
}

Found pp_find_header(Preprocessor *pp, HeaderName name)
{
    Found includer = VEC_LAST(&pp->files)->found;
    if (name.text[0] == '/')
        return (Found){.header = header_at(pp, name.text, name.loc)};
    if (name.is_next)
        return search_folders(pp, name, includer.next_folder);
    Header *beside = name.angled ? NULL : header_beside_includer(pp, name);
    if (beside)
        return (Found){.header = beside, .is_system = includer.is_system};
    return search_folders(pp, name, name.angled ? pp->first_angled : 0);
}

/* Reads what follows a '<'. */
static const char *read_angled_name(Preprocessor *pp, Loc loc, PpToken (*next)(Preprocessor *))
{
    PpTokens tokens = pp_buffer_take(pp);
    for (PpToken token = next(pp); !pp_is(token, ">"); token = next(pp)) {
        if (token.kind == TOKEN_END)
            PP_FAIL(pp, loc, "the header's name has no closing '>'");
        pp_append(pp, &tokens, token);
    }
    const char *text = pp_spell(pp, tokens.items, tokens.count, false);
    pp_buffer_return(pp, tokens);
    return text;
}

HeaderName pp_read_header_name(Preprocessor *pp)
{
    /* Macros are expanded in a name only if a macro supplies the name. */
    bool literal = pp_is(VEC_LAST(&pp->pending), "<");
    PpToken first = pp_next(pp);
    HeaderName name = {.loc = first.loc, .angled = pp_is(first, "<")};
    if (name.angled)
        name.text = read_angled_name(pp, first.loc, literal ? pp_next_unexpanded : pp_next);
    else if (first.kind == TOKEN_STRING && first.text[0] == '"')
        name.text = arena_string(pp->arena, first.text + 1, strlen(first.text) - 2);
    if (!name.text || !name.text[0])
        PP_FAIL(pp, first.loc, "expected \"FILE\" or <FILE>");
    return name;
}

void pp_need_real_headers(Preprocessor *pp, Loc loc)
{
    if (*pp->stand_ins == STAND_INS_USED && !VEC_LAST(&pp->files)->found.is_system)
        PP_FAIL(pp, loc, "this needs the system's own headers");
}

/* The two kinds of the C library's headers cannot be mixed. */
static void note_kind(Preprocessor *pp, Found found, HeaderName name)
{
    const Folder *folder = found.next_folder ? &pp->folders.items[found.next_folder - 1] : NULL;
    if (!folder || !folder->is_system || *pp->stand_ins == STAND_INS_FORBIDDEN)
        return;
    if (folder->path) {
        pp_need_real_headers(pp, name.loc);
        *pp->stand_ins = STAND_INS_FORBIDDEN;
    } else if (is_of_library(name.text)) {
        *pp->stand_ins = STAND_INS_USED;
    }
}

void pp_include(Preprocessor *pp, HeaderName name)
{
    Found found = pp_find_header(pp, name);
    const Header *header = found.header;
    /* These count as empty: the parser refuses an intrinsic where it is used. */
    if (!header && names_match(INTRINSICS_HEADERS, COUNT_OF(INTRINSICS_HEADERS), name.text))
        return;
    if (!header)
        PP_FAIL(pp, name.loc, "header '%s' not found: name its folder with -I", name.text);
    note_kind(pp, found, name);
    if (map_get(&pp->included_once, header->identity, strlen(header->identity)) ||
        (header->guard && pp_macro_find(pp, header->guard)))
        return;
    if (pp->files.count > PP_MAX_INCLUDE_DEPTH)
        PP_FAIL(pp, name.loc, "#include is nested too deeply: the limit is %d",
                PP_MAX_INCLUDE_DEPTH);
    if (++pp->include_count > PP_MAX_INCLUDES)
        PP_FAIL(pp, name.loc, "too many files are included: the limit is %d", PP_MAX_INCLUDES);
    open_header(pp, found, name.loc);
}

void pp_include_only_once(Preprocessor *pp)
{
    OpenFile *file = VEC_LAST(&pp->files);
    const char *identity = file->found.header->identity;
    *map_slot(pp->arena, &pp->included_once, identity, strlen(identity)) = file;
}
