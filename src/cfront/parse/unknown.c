/* Errors for names that nothing declares. */
#include "cfront/parse/parser.h"

#include "base/names.h"

#include <fnmatch.h>

bool is_intrinsic_type(const char *name)
{
    static const char *const patterns[] = {"__m[1-6][0-9]*",
                                           "__mmask*",
                                           "*int[0-9]*x[0-9]*_t",
                                           "*float[0-9]*x[0-9]*_t",
                                           "poly[0-9]*x[0-9]*_t",
                                           "__[A-Z]*[0-9]x[0-9]*_t",
                                           "__SV*_t"};
    return names_match(patterns, COUNT_OF(patterns), name);
}

/* The first pattern that matches says more than "undeclared" would. */
static const struct {
    const char *pattern;
    const char *refusal; /* what is not supported */
    const char *header;  /* else where it is declared */
} known_names[] = {
    {"_mm_*", "intrinsics", NULL},
    {"_mm[25][51][62]_*", "intrinsics", NULL},
    {"__builtin_ia32_*", "intrinsics", NULL},
    {"__builtin_neon_*", "intrinsics", NULL},
    {"__builtin_aarch64_*", "intrinsics", NULL},
    {"v*q_[suf][136][246]", "intrinsics", NULL},
    {"__builtin_va_*", "functions that read variable arguments", NULL},
    {"va_list", NULL, "stdarg.h"},
    {"__atomic_*", "atomic operations", NULL},
    {"atomic_*", "atomic operations", NULL},
    {"__sync_*", "atomic operations", NULL},
    {"*int*[0-9]_t", NULL, "stdint.h"},
    {"*intptr_t", NULL, "stdint.h"},
    {"*INT*[0-9]_M[AI][XN]", NULL, "stdint.h"},
    {"*INT_M[AI][XN]", NULL, "limits.h"},
    {"FLT_*", NULL, "float.h"},
    {"DBL_*", NULL, "float.h"},
    {"size_t", NULL, "stddef.h"},
    {"ptrdiff_t", NULL, "stddef.h"},
    {"NULL", NULL, "stddef.h"},
    {"bool", NULL, "stdbool.h"},
    {"true", NULL, "stdbool.h"},
    {"false", NULL, "stdbool.h"},
    {"INFINITY", NULL, "math.h"},
    {"NAN", NULL, "math.h"},
    {"isnan", NULL, "math.h"},
    {"complex", NULL, "complex.h"},
    {"assert", NULL, "assert.h"},
    {"static_assert", NULL, "assert.h"},
};

bool declare_implicitly(Parser *p)
{
    const char *name = p->token->text;
    Loc loc = p->token->loc;
    for (size_t i = 0; i < COUNT_OF(known_names); i++)
        if (fnmatch(known_names[i].pattern, name, 0) == 0)
            return false;
    if (name_starts_with(name, "__builtin_") || map_get(&p->lost_globals, name, strlen(name)) ||
        (p->function && map_get(&p->lost_locals, name, strlen(name))))
        return false;
    /* As in gcc, a function of the library has its true type. */
    Symbol *function = map_get(&p->linked, name, strlen(name));
    if (!function)
        function = library_declare(p, name, loc);
    if (!function) {
        Prototype *prototype = ARENA_NEW(p->arena, Prototype);
        prototype->unspecified = true;
        function = scope_link(p, name, type_function(p->arena, type_basic(TYPE_INT), prototype),
                              loc, STORAGE_EXTERN);
        library_annotate(p, function);
    }
    scope_bind(p, &p->names, name, function);
    return true;
}

void fail_unknown_name(Parser *p, const char *complaint)
{
    const char *name = p->token->text, *header = library_header(name);
    Loc loc = p->token->loc;
    const Fault *cause = map_get(&p->lost_globals, name, strlen(name));
    if (!cause && p->function)
        cause = map_get(&p->lost_locals, name, strlen(name));
    if (cause)
        fault_raise(p, cause);
    for (size_t i = 0; !header && i < COUNT_OF(known_names); i++) {
        if (fnmatch(known_names[i].pattern, name, 0) != 0)
            continue;
        if (known_names[i].refusal)
            REFUSE_AT(p, loc, "%s are not supported: '%s'", known_names[i].refusal, name);
        header = known_names[i].header;
    }
    if (header)
        FAIL_AT(p, loc, "%s '%s'; include <%s>", complaint, name, header);
    if (fnmatch("__builtin_*", name, 0) == 0)
        REFUSE_AT(p, loc, "'%s' is not supported", name);
    FAIL_AT(p, loc, "%s '%s'", complaint, name);
}
