#include "base/protocol.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

static Bytes sample(Arena *arena)
{
    Request request = {.goal = GOAL_IR, .source = {"a\0b", 3}, .wants_header = true};
    VEC_PUSH(arena, &request.options, "-DA");
    VEC_PUSH(arena, &request.options, "");
    return request_encode(arena, &request);
}

Test(protocol, decodes_what_it_encoded)
{
    Arena *arena = &workspace_new()->arena;
    Request request;
    cr_assert(request_decode(arena, sample(arena), &request));
    cr_assert(request.goal == GOAL_IR && request.wants_header && request.options.count == 2);
    cr_assert(request.source.size == 3 && memcmp(request.source.data, "a\0b", 3) == 0);
    cr_assert_str_eq(request.options.items[0], "-DA");
    cr_assert_str_eq(request.passes, "");
}

Test(protocol, refuses_a_message_that_is_cut_short_or_has_wild_sizes)
{
    Arena *arena = &workspace_new()->arena;
    Bytes whole = sample(arena);
    Request request;
    for (size_t size = 0; size < whole.size; size++)
        cr_assert(!request_decode(arena, (Bytes){whole.data, size}, &request));
    const char *ones = memset(arena_alloc(arena, 1, whole.size), 0xff, whole.size);
    cr_assert(!request_decode(arena, (Bytes){ones, whole.size}, &request));
}
