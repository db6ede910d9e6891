/* foldjit: compiles scalar C at run time, with its reductions vectorised for this processor.
 *
 * Every call is thread-safe, except that nothing may be in use while it is freed. The library never
 * exits, prints, or changes the state of the process. */
#ifndef FOLDJIT_H
#define FOLDJIT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the compiler, in child processes that it starts when they are first needed. */
typedef struct fj_engine fj_engine;
/* Loaded code and its variables. It shares them with no other module and may outlive its engine. */
typedef struct fj_module fj_module;
typedef struct fj_error fj_error;

/* What fj_module_function returns. Cast it to the function's own type before calling it. */
typedef void (*fj_function)(void);

/* A member that is zero or NULL has its default. */
typedef struct fj_config {
    /* The path of foldjit-cc. Default: $FOLDJIT_CC, or the one installed with the library. */
    const char *compiler;
    /* How long one compile may take. Default: two minutes. */
    unsigned time_limit_ms;
    /* The disk cache's folder; "" or "off" for none. Default: $FOLDJIT_CACHE_DIR, or foldjit under
     * $XDG_CACHE_HOME or ~/.cache. */
    const char *cache_dir;
    size_t disk_cache_bytes;   /* default: 128 MiB */
    size_t memory_cache_bytes; /* default: 4 MiB */
    bool no_cache;             /* use neither cache */
} fj_config;

typedef enum fj_origin { FJ_FROM_COMPILER, FJ_FROM_MEMORY, FJ_FROM_DISK } fj_origin;

typedef enum fj_kind {
    FJ_KIND_VOID,
    FJ_KIND_BOOL,
    FJ_KIND_CHAR,   /* plain char */
    FJ_KIND_SIGNED, /* the other integers, and enums */
    FJ_KIND_UNSIGNED,
    FJ_KIND_INTEGER, /* one of LLVM IR or the builder, whose sign is not known */
    FJ_KIND_FLOAT,
    FJ_KIND_COMPLEX, /* laid out as a struct, whose two members it has */
    FJ_KIND_POINTER,
    FJ_KIND_ARRAY,
    FJ_KIND_STRUCT,
    FJ_KIND_UNION,
    FJ_KIND_FUNCTION,
    FJ_KIND_OTHER /* such as a struct with bit-fields: it has a size, and no members */
} fj_kind;

/* What a declaration has in brackets, as a tree. */
typedef struct fj_length {
    char op; /* one of + - * / % on `left` and `right`, or 0 for a leaf */
    const struct fj_length *left, *right;
    const char *parameter; /* a leaf is the value of this parameter, or if it is NULL: */
    long long constant;
} fj_length;

/* A C type, with typedefs seen through. The members of a struct may lead back to it. */
typedef struct fj_ctype {
    fj_kind kind;
    bool is_const;
    const char *spelling; /* such as "const float *" */
    size_t size, align;   /* the size is 0 if there is none, or if it depends on a parameter */
    const struct fj_ctype *element; /* of an array, or what a pointer points to */
    const fj_length *length; /* of an array, or of a parameter declared as one; NULL if unknown */
    size_t member_count;
    const struct fj_field *members;
} fj_ctype;

/* A parameter, or a member of a struct or union. */
typedef struct fj_field {
    const char *name;        /* "" if it has none */
    const char *declaration; /* such as "const float x[n]" */
    const fj_ctype *type;
    size_t offset;     /* of a member */
    const void *bound; /* the value that --bind gave a parameter, of its type; or NULL */
} fj_field;

typedef struct fj_signature {
    const char *name;
    const char *prototype; /* such as "float sum(int n, const float x[n])" */
    const fj_ctype *result;
    size_t parameter_count;
    const fj_field *parameters;
} fj_signature;

/* Calls one function with the values that `arguments` point to, and stores what it returns. */
typedef void (*fj_caller)(void *result, void *const *arguments);

/* The library's version, such as "1.2.3". */
const char *fj_version(void);

/* `config` may be NULL, and is copied. Returns NULL only if memory ran out. */
fj_engine *fj_engine_new(const fj_config *config);
/* Stops the engine's processes and removes their files. Like every free below, it accepts NULL. */
void fj_engine_free(fj_engine *engine);

/* Lets the kernels compiled from now on call a function of the host, or use a variable of its, that
 * they declare as `name`. False if that is no C identifier, the address is NULL, or memory ran out;
 * `error` is as for fj_compile. */
bool fj_engine_define_function(fj_engine *engine, const char *name, fj_function function,
                               fj_error **error);
bool fj_engine_define_variable(fj_engine *engine, const char *name, const void *address,
                               fj_error **error);

/* Compiles and loads `source`. `options` is NULL or ends in NULL, and holds the compile options of
 * the foldjit command. The caller frees the module. On failure the result is NULL, and the caller
 * frees *error; on success *error is NULL. `error` itself may be NULL. */
fj_module *fj_compile(fj_engine *engine, const char *source, const char *const *options,
                      fj_error **error);

/* A function that the source defines and does not declare static, or one that --function names;
 * NULL if there is none. It can be called until the module is freed. */
fj_function fj_module_function(const fj_module *module, const char *name);
/* Those functions, in the order of their names. The module owns the signatures. The result is NULL
 * if `index` is too great, or there is no such function. */
size_t fj_module_function_count(const fj_module *module);
const fj_signature *fj_module_signature_at(const fj_module *module, size_t index);
const fj_signature *fj_module_signature(const fj_module *module, const char *name);
/* For hosts that learn a signature at run time. NULL unless the option --callers was given. */
fj_caller fj_module_caller(const fj_module *module, const char *name);
/* What `foldjit explain` prints, without and with --json. The module owns the text. */
const char *fj_module_explain(const fj_module *module);
const char *fj_module_explain_json(const fj_module *module);
/* The code, with a comment for each source line that it comes from. The module owns the text. */
const char *fj_module_assembly(const fj_module *module);
/* Whether the code was compiled for this module, or found in a cache. */
fj_origin fj_module_origin(const fj_module *module);
void fj_module_free(fj_module *module);

/* One or more whole lines. The error owns the text. */
const char *fj_error_message(const fj_error *error);
void fj_error_free(fj_error *error);

#ifdef __cplusplus
}
#endif

#endif
