/* Finding, reading and opening headers. */
#include "base/file.h"
#include "base/names.h"
#include "cfront/preprocess/embedded.h"
#include "cfront/preprocess/internal.h"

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

static void open_header(Preprocessor *pp, const Header *header, Loc loc)
{
    check_size(pp, loc, header->source.name, header->source.size);
    pp->source_bytes += header->source.size;
    OpenFile *file = ARENA_NEW(pp->arena, OpenFile);
    file->header = header;
    lexer_open(&file->lexer, pp->arena, &header->source);
    VEC_PUSH(pp->arena, &pp->files, file);
}

static const Header *header_of_text(Preprocessor *pp, const SourceFile *source)
{
    Header header = {*source, source->name};
    return arena_copy(pp->arena, &header, sizeof header);
}

void pp_open_text(Preprocessor *pp, const SourceFile *source)
{
    open_header(pp, header_of_text(pp, source), NO_LOC);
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

static const Header *header_at(Preprocessor *pp, const char *path, Loc loc)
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

static const Header *header_beside_includer(Preprocessor *pp, HeaderName name)
{
    const char *includer = VEC_LAST(&pp->files)->header->source.name;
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

/* The built-in headers come before -I, so that -I/usr/include cannot bring in the C library's. */
const Header *pp_find_header(Preprocessor *pp, HeaderName name)
{
    if (name.text[0] == '/')
        return header_at(pp, name.text, name.loc);
    const Header *header = name.angled ? NULL : header_beside_includer(pp, name);
    const SourceFile *builtin = header ? NULL : pp_builtin_header(pp, name.text);
    if (builtin)
        return header_of_text(pp, builtin);
    for (uint32_t i = 0; !header && i < pp->options->include_dirs.count; i++) {
        const char *folder = pp->options->include_dirs.items[i];
        header = header_at(pp, arena_format(pp->arena, "%s/%s", folder, name.text), name.loc);
    }
    return header;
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

static void refuse_intrinsics(Preprocessor *pp, HeaderName name)
{
    if (names_match(INTRINSICS_HEADERS, COUNT_OF(INTRINSICS_HEADERS), name.text))
        PP_FAIL(pp, name.loc,
                "'%s' is not supported: write scalar C instead of intrinsics, and foldjit "
                "picks the instructions",
                name.text);
}

void pp_include(Preprocessor *pp, HeaderName name)
{
    const Header *header = pp_find_header(pp, name);
    if (!header) {
        refuse_intrinsics(pp, name);
        PP_FAIL(pp, name.loc, "header '%s' not found: it is not built in, and no -I folder has it",
                name.text);
    }
    if (map_get(&pp->included_once, header->identity, strlen(header->identity)))
        return;
    if (pp->files.count > PP_MAX_INCLUDE_DEPTH)
        PP_FAIL(pp, name.loc, "#include is nested too deeply: the limit is %d",
                PP_MAX_INCLUDE_DEPTH);
    if (++pp->include_count > PP_MAX_INCLUDES)
        PP_FAIL(pp, name.loc, "too many files are included: the limit is %d", PP_MAX_INCLUDES);
    open_header(pp, header, name.loc);
}

void pp_include_only_once(Preprocessor *pp)
{
    OpenFile *file = VEC_LAST(&pp->files);
    const char *identity = file->header->identity;
    *map_slot(pp->arena, &pp->included_once, identity, strlen(identity)) = file;
}
