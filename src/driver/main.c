/* foldjit-cc: compiles for the library that started it, until that hangs up. */
#include "base/channel.h"
#include "base/file.h"
#include "driver/compile.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* libgccjit keeps some memory from every compile. */
enum { DEFAULT_MEGABYTES = 192, KEPT_FREE_BYTES = 16 << 20 };

typedef struct {
    Arena arena;
    const char *folder;
    ChannelStatus status;
} Server;

static bool has_grown(Arena *arena)
{
    const char *setting = getenv("FOLDJIT_CC_MEGABYTES");
    long megabytes = setting ? strtol(setting, NULL, 10) : DEFAULT_MEGABYTES;
    Bytes sizes;
    const char *resident =
        file_read(arena, "/proc/self/statm", &sizes) ? strchr(sizes.data, ' ') : NULL;
    return resident && strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20 >= megabytes;
}

static void serve_one(void *argument)
{
    Server *server = argument;
    Arena *arena = &server->arena;
    Bytes message;
    server->status = channel_receive(arena, COMPILER_SOCKET, &message, NO_DEADLINE);
    if (server->status == CHANNEL_CLOSED)
        return;
    Request request;
    if (server->status != CHANNEL_OK || !request_decode(arena, message, &request))
        diag_fail(arena->diag, NO_LOC, "foldjit-cc and libfoldjit are of different versions");
    Reply reply = compile_request(arena, &request, server->folder);
    reply.is_last |= has_grown(arena);
    server->status = channel_send(COMPILER_SOCKET, reply_encode(arena, &reply), NO_DEADLINE);
    file_empty_folder(server->folder, COMPILER_LOG);
}

/* A host that dies cannot clean up, and a compile must not outlive it. */
static void *watch_host(void *folder)
{
    while (poll(&(struct pollfd){.fd = COMPILER_SOCKET, .events = POLLRDHUP}, 1, -1) < 0)
        continue;
    file_remove_folder(folder);
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
    _exit(EXIT_SUCCESS);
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
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_host, arguments[2]) != 0) {
        fputs("cannot start a thread\n", stderr);
        return EXIT_FAILURE;
    }
    Diag diag = {0};
    Server server = {.arena.diag = &diag, .folder = arguments[2]};
    while (server.status == CHANNEL_OK) {
        if (!diag_try(&diag, serve_one, &server)) {
            fputs(diag_message(&diag), stderr);
            return EXIT_FAILURE;
        }
        arena_release(&server.arena);
    }
    pthread_join(watcher, NULL);
    return EXIT_SUCCESS;
}
