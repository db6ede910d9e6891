/* What the library asks of the compiler and what it gets back, and their form as bytes. */
#ifndef BASE_PROTOCOL_H
#define BASE_PROTOCOL_H

#include "base/dependencies.h"
#include "base/names.h"

/* The compiler is started as `foldjit-cc --serve FOLDER`. The folder is private to it, and the file
 * COMPILER_LOG in there takes its output. Requests arrive on this descriptor. */
enum { COMPILER_SOCKET = 3 };
#define COMPILER_LOG "log"

/* With --callers, this and a function's name make the name of its fj_caller. */
#define CALLER_PREFIX "__fj_call_"

typedef enum {
    GOAL_MODULE, /* a shared object that the asking process will load */
    GOAL_SHARED,
    GOAL_OBJECT,
    GOAL_ASSEMBLY,
    GOAL_REPORT, /* no code */
    GOAL_IR,
} Goal;

/* Strings that are left NULL arrive as empty ones. */
typedef struct {
    Goal goal;
    Bytes source;
    Strings options;
    const char *passes;     /* for GOAL_IR; empty for all */
    const char *stop_after; /* one of them, or empty */
    bool wants_header;
    Strings host_symbols;    /* for GOAL_MODULE: the sorted names that the host will define */
    uint32_t features;       /* those that the host can use; pool_ask fills them in */
    const char *source_path; /* where a debugger can read the source, if not under its name */
    const char *directory;   /* where relative paths start */
} Request;

typedef struct {
    const char *error; /* empty after a success */
    bool is_last;      /* the compiler should be replaced now */
    Bytes output;
    const char *header;
    const char *report, *report_json;
    const char *assembly; /* for GOAL_MODULE, as are: */
    Bytes signatures;     /* of the exported functions, from signatures_pack */
    Dependencies included;
} Reply;

Bytes request_encode(Arena *arena, const Request *request);
Bytes reply_encode(Arena *arena, const Reply *reply);

/* False if `bytes` is not such a message. The result points into `bytes`. */
bool request_decode(Arena *arena, Bytes bytes, Request *request);
bool reply_decode(Arena *arena, Bytes bytes, Reply *reply);

#endif
