/* Prints the tokens that the preprocessor makes of standard input, one to a line. */
#include "base/file.h"
#include "cfront/preprocess.h"

#include <stdlib.h>
#include <unistd.h>

static void print_tokens(void *argument)
{
    Arena *arena = argument;
    Bytes text;
    if (!file_read_all(arena, STDIN_FILENO, &text))
        diag_fail(arena->diag, NO_LOC, "cannot read the input");
    SourceFile source = {"<stdin>", text.data, text.size};
    Tokens tokens = preprocess(arena, &source, &(Options){0});
    VEC_FOR (token, &tokens)
        puts(token->text);
}

int main(void)
{
    Diag diag = {0};
    Arena arena = {.diag = &diag};
    bool succeeded = diag_try(&diag, print_tokens, &arena);
    if (!succeeded)
        fputs(diag_message(&diag), stderr);
    free(diag.message);
    arena_release(&arena);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
