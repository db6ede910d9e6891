/* Whole messages over a stream socket. Signals neither disturb a transfer nor result from one. */
#ifndef BASE_CHANNEL_H
#define BASE_CHANNEL_H

#include "base/arena.h"
#include "base/bytes.h"

typedef enum { CHANNEL_OK, CHANNEL_CLOSED, CHANNEL_LATE, CHANNEL_GARBLED } ChannelStatus;

/* Milliseconds on the monotonic clock. */
typedef int64_t Deadline;
#define NO_DEADLINE INT64_MAX

Deadline deadline_after(unsigned milliseconds);

ChannelStatus channel_send(int socket, Bytes message, Deadline deadline);
ChannelStatus channel_receive(Arena *arena, int socket, Bytes *message, Deadline deadline);

#endif
