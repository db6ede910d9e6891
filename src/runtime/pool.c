#include "runtime/pool.h"

#include "base/channel.h"
#include "runtime/error.h"
#include "target/features.h"

#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    Pool *pool;
    Arena *arena;
    Bytes request;
    Child *child;
    Reply reply;
} Exchange;

static Child *take_idle(Pool *pool)
{
    for (unsigned i = 0; i < POOL_SIZE; i++) {
        Child *child = atomic_exchange(&pool->idle[i], NULL);
        if (child && child_is_usable(child))
            return child;
        child_free(child);
    }
    return NULL;
}

static bool keep_idle(Pool *pool, Child *child)
{
    for (unsigned i = 0; i < POOL_SIZE; i++) {
        Child *none = NULL;
        if (atomic_compare_exchange_strong(&pool->idle[i], &none, child))
            return true;
    }
    return false;
}

static ChannelStatus converse(Exchange *exchange, Deadline deadline)
{
    int socket = exchange->child->socket;
    Bytes reply;
    ChannelStatus status = channel_send(socket, exchange->request, deadline);
    if (status == CHANNEL_OK)
        status = channel_receive(exchange->arena, socket, &reply, deadline);
    if (status == CHANNEL_OK && !reply_decode(exchange->arena, reply, &exchange->reply))
        status = CHANNEL_GARBLED;
    return status;
}

static void run_exchange(void *argument)
{
    Exchange *exchange = argument;
    Pool *pool = exchange->pool;
    Arena *arena = exchange->arena;
    Deadline deadline = deadline_after(pool->time_limit_ms);
    exchange->child = take_idle(pool);
    ChannelStatus status = exchange->child ? converse(exchange, deadline) : CHANNEL_CLOSED;
    /* A warm child may have died of something else, so only a new one's death is an error. */
    if (status == CHANNEL_CLOSED) {
        child_free(exchange->child);
        exchange->child = NULL;
        exchange->child = child_start(arena, pool->program);
        status = converse(exchange, deadline);
    }
    if (status == CHANNEL_CLOSED)
        diag_fail(arena->diag, NO_LOC, "the compiler %s",
                  child_post_mortem(arena, exchange->child));
    if (status == CHANNEL_LATE)
        diag_fail(arena->diag, NO_LOC, "the compiler went over its time limit of %u ms",
                  pool->time_limit_ms);
    if (status == CHANNEL_GARBLED)
        diag_fail(arena->diag, NO_LOC, "'%s' is not the foldjit-cc of this library", pool->program);
}

Reply pool_ask(Pool *pool, Arena *arena, Request request)
{
    request.features = features_of_process();
    request.directory = getcwd(ARENA_ARRAY(arena, char, PATH_MAX), PATH_MAX);
    Exchange exchange = {.pool = pool, .arena = arena, .request = request_encode(arena, &request)};
    bool answered = diag_try(arena->diag, run_exchange, &exchange);
    if (!answered || exchange.reply.is_last || !keep_idle(pool, exchange.child))
        child_free(exchange.child);
    if (!answered)
        diag_pass_on(arena->diag);
    if (*exchange.reply.error)
        error_raise(arena->diag, exchange.reply.error);
    return exchange.reply;
}

void pool_stop(Pool *pool)
{
    for (unsigned i = 0; i < POOL_SIZE; i++)
        child_free(atomic_exchange(&pool->idle[i], NULL));
}
