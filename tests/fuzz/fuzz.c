#include "fuzz.h"

#include "driver/compile.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The linker puts this in place of file_read, so that no input can read a file of this machine. */
bool read_nothing(void) __asm__("__wrap_file_read");

bool read_nothing(void)
{
    errno = EACCES;
    return false;
}

void fuzz_compile(Arena *arena, const SourceFile *source, const char *name)
{
    static const char *const modes[] = {"exact", "reassoc", "reproducible", "accurate"};
#ifdef __x86_64__
    static const char *const targets[] = {"x86-64", "x86-64-v3", "x86-64-v4"};
#else
    static const char *const targets[] = {"armv8-a"};
#endif
    /* The size picks the options, so that a saved input is enough to repeat a failure. */
    Request request = {.goal = GOAL_IR,
                       .source = {source->text, source->size},
                       .passes = "",
                       .stop_after = "",
                       .directory = "."};
    VEC_PUSH(arena, &request.options, arena_format(arena, "--name=%s", name));
    VEC_PUSH(arena, &request.options,
             arena_format(arena, "--fp=%s", modes[source->size % COUNT_OF(modes)]));
    VEC_PUSH(arena, &request.options,
             arena_format(arena, "--target=%s", targets[source->size % COUNT_OF(targets)]));
    const char *error = compile_request(arena, &request, ".").error;
    /* A message may quote the source. */
    static const char mark[] = "internal error";
    if (error && strstr(error, mark) && !memmem(source->text, source->size, mark, strlen(mark))) {
        fprintf(stderr, "%s %s\n%s", request.options.items[1], request.options.items[2], error);
        abort();
    }
}

typedef struct {
    Arena arena;
    Bytes text;
} Input;

static void try_input(void *argument)
{
    Input *input = argument;
    const char *text = arena_string(&input->arena, input->text.data, input->text.size);
    fuzz_one(&input->arena, &(SourceFile){"input", text, input->text.size});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diag diag = {0};
    Input input = {.arena.diag = &diag, .text = {(const char *)data, size}};
    if (!diag_try(&diag, try_input, &input))
        free(diag.message);
    arena_release(&input.arena);
    return 0;
}
