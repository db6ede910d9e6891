/* foldjit-cc: compiles for the library that started it, until that hangs up. */
#include "base/channel.h"
#include "base/file.h"
#include "driver/compile.h"
#include "driver/watcher.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* libgccjit keeps some memory from every compile, so a process that has grown is replaced. */
enum { DEFAULT_REPLACED_MIB = 192, DEFAULT_LIMIT_MIB = 4096, KEPT_FREE_BYTES = 16 << 20 };

typedef struct {
    Arena settings, arena;
    Watcher watcher;
    long replaced_mib;
    ChannelStatus status;
} Server;

/* A setting that is no number has its default. */
static long read_mebibytes(const char *name, long by_default)
{
    const char *text = getenv(name);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : -1;
    return number < 0 || end == text || *end ? by_default : number;
}

static void serve_one(Server *server)
{
    Arena *arena = &server->arena;
    Bytes message;
    server->status = channel_receive(arena, COMPILER_SOCKET, &message, NO_DEADLINE);
    if (server->status == CHANNEL_CLOSED)
        return;
    Request request;
    if (server->status != CHANNEL_OK || !request_decode(arena, message, &request))
        diag_fail(arena->diag, NO_LOC, "foldjit-cc and libfoldjit are of different versions");
    watcher_set_compiling(&server->watcher, true);
    Reply reply = compile_request(arena, &request, server->watcher.folder);
    watcher_set_compiling(&server->watcher, false);
    reply.is_last |= watcher_resident_mib() >= server->replaced_mib;
    server->status = channel_send(COMPILER_SOCKET, reply_encode(arena, &reply), NO_DEADLINE);
    file_empty_folder(server->watcher.folder, COMPILER_LOG);
}

static void serve(void *argument)
{
    Server *server = argument;
    long limit = server->watcher.limit_mib =
        read_mebibytes("FOLDJIT_CC_MEMORY_LIMIT", DEFAULT_LIMIT_MIB);
    server->replaced_mib = read_mebibytes("FOLDJIT_CC_MEGABYTES", DEFAULT_REPLACED_MIB);
    /* What earlier compiles left behind must not use up a later one's allowance. */
    if (limit && server->replaced_mib > limit / 2)
        server->replaced_mib = limit / 2;
    watcher_start(&server->watcher, &server->settings);
    while (server->status == CHANNEL_OK) {
        serve_one(server);
        arena_release(&server->arena);
    }
    pthread_join(server->watcher.thread, NULL);
}

int main(int count, char **arguments)
{
    if (count != 3 || strcmp(arguments[1], "--serve") != 0 ||
        fcntl(COMPILER_SOCKET, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("foldjit-cc is started by libfoldjit; the command to use is foldjit\n", stderr);
        return 2;
    }
    /* Giving memory back between compiles only to fault it in again costs time. */
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_FREE_BYTES);
    Diag diag = {0};
    Server server = {.settings.diag = &diag, .arena.diag = &diag, .watcher.folder = arguments[2]};
    if (diag_try(&diag, serve, &server))
        return EXIT_SUCCESS;
    fputs(diag_message(&diag), stderr);
    /* The watcher still uses this frame. */
    exit(EXIT_FAILURE);
}
