/* One function lists each message's fields, and serves to measure, write and read it. */
#include "base/protocol.h"

typedef struct {
    Arena *arena;
    bool reading;
    const char *in;
    char *out; /* NULL while measuring */
    size_t at, size;
    bool broken;
} Codec;

/* The next `size` bytes of the input, or NULL if it is too short. */
static const char *take(Codec *codec, uint64_t size)
{
    codec->broken |= size > codec->size - codec->at;
    if (codec->broken)
        return NULL;
    codec->at += size;
    return codec->in + codec->at - size;
}

static void put(Codec *codec, const void *data, size_t size)
{
    if (codec->out && size)
        memcpy(codec->out + codec->at, data, size);
    codec->at += size;
}

/* Writes `number`, or returns the one read. Both ends run on one machine, so in its byte order. */
static uint64_t code_number(Codec *codec, uint64_t number)
{
    if (!codec->reading) {
        put(codec, &number, sizeof number);
        return number;
    }
    const char *data = take(codec, sizeof number);
    if (!data)
        return 0;
    memcpy(&number, data, sizeof number);
    return number;
}

/* A 0 follows the bytes, so that text can be used where it lies. */
static void code_bytes(Codec *codec, Bytes *bytes)
{
    uint64_t size = code_number(codec, bytes->size);
    if (!codec->reading) {
        put(codec, bytes->data, size);
        put(codec, "", 1);
        return;
    }
    const char *data = take(codec, size);
    const char *end = take(codec, 1);
    codec->broken |= end && *end;
    *bytes = codec->broken ? bytes_of("") : (Bytes){data, size};
}

static void code_string(Codec *codec, const char **string)
{
    Bytes bytes = bytes_of(*string ? *string : "");
    code_bytes(codec, &bytes);
    if (codec->reading)
        *string = bytes.data;
}

static void code_strings(Codec *codec, Strings *strings)
{
    uint64_t count = code_number(codec, strings->count);
    for (uint64_t i = 0; i < count && !codec->broken; i++) {
        if (codec->reading)
            VEC_PUSH(codec->arena, strings, NULL);
        code_string(codec, &strings->items[i]);
    }
}

static void code_request(Codec *codec, void *message)
{
    Request *request = message;
    request->goal = code_number(codec, request->goal);
    code_bytes(codec, &request->source);
    code_strings(codec, &request->options);
    code_string(codec, &request->passes);
    code_string(codec, &request->stop_after);
    request->wants_header = code_number(codec, request->wants_header);
    code_strings(codec, &request->host_symbols);
    request->features = code_number(codec, request->features);
    code_string(codec, &request->source_path);
    code_string(codec, &request->directory);
}

static void code_included(Codec *codec, Reply *reply)
{
    uint64_t count = code_number(codec, reply->included.count);
    for (uint64_t i = 0; i < count && !codec->broken; i++) {
        if (codec->reading)
            VEC_PUSH(codec->arena, &reply->included, (Dependency){0});
        Dependency *file = &reply->included.items[i];
        code_string(codec, &file->path);
        file->exists = code_number(codec, file->exists);
        file->hash.low = code_number(codec, file->hash.low);
        file->hash.high = code_number(codec, file->hash.high);
        file->file_number = (uint32_t)code_number(codec, file->file_number);
    }
}

static void code_reply(Codec *codec, void *message)
{
    Reply *reply = message;
    code_string(codec, &reply->error);
    reply->is_last = code_number(codec, reply->is_last);
    code_bytes(codec, &reply->output);
    code_string(codec, &reply->header);
    code_string(codec, &reply->report);
    code_string(codec, &reply->report_json);
    code_string(codec, &reply->assembly);
    code_bytes(codec, &reply->signatures);
    code_included(codec, reply);
}

typedef void Fields(Codec *codec, void *message);

static Bytes encode(Arena *arena, Fields *fields, void *message)
{
    Codec measure = {0};
    fields(&measure, message);
    Codec write = {.out = arena_alloc(arena, 1, measure.at)};
    fields(&write, message);
    return (Bytes){write.out, write.at};
}

static bool decode(Arena *arena, Fields *fields, Bytes bytes, void *message)
{
    Codec read = {.arena = arena, .reading = true, .in = bytes.data, .size = bytes.size};
    fields(&read, message);
    return !read.broken && read.at == bytes.size;
}

Bytes request_encode(Arena *arena, const Request *request)
{
    Request copy = *request;
    return encode(arena, code_request, &copy);
}

Bytes reply_encode(Arena *arena, const Reply *reply)
{
    Reply copy = *reply;
    return encode(arena, code_reply, &copy);
}

bool request_decode(Arena *arena, Bytes bytes, Request *request)
{
    *request = (Request){0};
    return decode(arena, code_request, bytes, request);
}

bool reply_decode(Arena *arena, Bytes bytes, Reply *reply)
{
    *reply = (Reply){0};
    return decode(arena, code_reply, bytes, reply);
}
