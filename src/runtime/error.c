#include "runtime/error.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* An fj_error is its message, so that making one cannot fail: this one needs no memory. */
static const char out_of_memory[] = DIAG_OUT_OF_MEMORY;

typedef struct {
    void (*work)(Arena *arena, void *argument);
    void *argument;
    Arena arena;
} Guarded;

static void run_guarded(void *argument)
{
    Guarded *guarded = argument;
    guarded->work(&guarded->arena, guarded->argument);
}

bool error_guard(void (*work)(Arena *arena, void *argument), void *argument, fj_error **error)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    Diag diag = {0};
    Guarded guarded = {work, argument, {.diag = &diag}};
    bool succeeded = diag_try(&diag, run_guarded, &guarded);
    arena_release(&guarded.arena);
    fj_error *failure =
        succeeded ? NULL : (fj_error *)(diag.message ? diag.message : out_of_memory);
    if (error)
        *error = failure;
    else
        fj_error_free(failure);
    pthread_setcancelstate(cancellation, NULL);
    return succeeded;
}

void error_raise(Diag *diag, const char *message)
{
    diag->message = strdup(message);
    diag_pass_on(diag);
}

const char *fj_error_message(const fj_error *error)
{
    return error ? (const char *)error : "";
}

void fj_error_free(fj_error *error)
{
    if ((const char *)error != out_of_memory)
        free(error);
}
