#include "base/channel.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>

/* The number changes whenever the messages do. */
#define MARK "foldjit 2"

typedef struct {
    char mark[16];
    uint64_t size;
} Frame;

static const uint64_t largest_message = (uint64_t)1 << 31;

Deadline deadline_after(unsigned milliseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (Deadline)now.tv_sec * 1000 + now.tv_nsec / 1000000 + milliseconds;
}

/* Decides what follows a send or receive that returned `count`, and waits if it must. */
static ChannelStatus after_transfer(int socket, short event, ssize_t count, Deadline deadline)
{
    if (count > 0)
        return CHANNEL_OK;
    if (count == 0 || (errno != EAGAIN && errno != EINTR))
        return CHANNEL_CLOSED;
    int64_t left = deadline - deadline_after(0);
    if (left <= 0)
        return CHANNEL_LATE;
    poll(&(struct pollfd){.fd = socket, .events = event}, 1, left < INT_MAX ? (int)left : INT_MAX);
    return CHANNEL_OK;
}

static ChannelStatus send_all(int socket, const char *data, size_t size, Deadline deadline)
{
    ChannelStatus status = CHANNEL_OK;
    for (size_t done = 0; done < size && status == CHANNEL_OK;) {
        ssize_t count = send(socket, data + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        status = after_transfer(socket, POLLOUT, count, deadline);
        done += count > 0 ? (size_t)count : 0;
    }
    return status;
}

static ChannelStatus receive_all(int socket, char *data, size_t size, Deadline deadline)
{
    ChannelStatus status = CHANNEL_OK;
    for (size_t done = 0; done < size && status == CHANNEL_OK;) {
        ssize_t count = recv(socket, data + done, size - done, MSG_DONTWAIT);
        status = after_transfer(socket, POLLIN, count, deadline);
        done += count > 0 ? (size_t)count : 0;
    }
    return status;
}

ChannelStatus channel_send(int socket, Bytes message, Deadline deadline)
{
    Frame frame = {MARK, message.size};
    ChannelStatus status = send_all(socket, (const char *)&frame, sizeof frame, deadline);
    return status == CHANNEL_OK ? send_all(socket, message.data, message.size, deadline) : status;
}

ChannelStatus channel_receive(Arena *arena, int socket, Bytes *message, Deadline deadline)
{
    Frame frame = {0};
    ChannelStatus status = receive_all(socket, (char *)&frame, sizeof frame, deadline);
    if (status != CHANNEL_OK)
        return status;
    if (memcmp(frame.mark, MARK, sizeof MARK) != 0 || frame.size > largest_message)
        return CHANNEL_GARBLED;
    char *data = arena_alloc(arena, 1, frame.size);
    *message = (Bytes){data, frame.size};
    return receive_all(socket, data, frame.size, deadline);
}
