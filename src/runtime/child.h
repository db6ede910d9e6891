/* One foldjit-cc process, with its socket and its private folder. */
#ifndef RUNTIME_CHILD_H
#define RUNTIME_CHILD_H

#include "base/file.h"

#include <limits.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;    /* also its process group; 0 once it has been stopped */
    pid_t parent; /* after a fork, the copy must leave the process alone */
    int socket;
    FileIdentity socket_identity; /* the host may close the descriptor and reuse its number */
    char folder[PATH_MAX];
} Child;

/* Fails, leaving nothing behind, if `program` cannot be started. */
Child *child_start(Arena *arena, const char *program);

/* Whether this process started the child, and its socket and folder are still there. */
bool child_is_usable(const Child *child);

/* Stops a child that has hung up, and says how it ended and what it last printed. */
const char *child_post_mortem(Arena *arena, Child *child);

/* Stops the child and what it started, and removes its folder. Accepts NULL. */
void child_free(Child *child);

#endif
