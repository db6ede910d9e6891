/* The passes must take time in proportion to the source. What is counted is the memory that they
 * ask for: each analysis fills tables of the size of what it looks at, on any machine alike. */
#include "cfront/cfront.h"
#include "driver/passes.h"
#include "support/workspace.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { FACTOR = 4 };

typedef struct {
    const char *start, *piece, *end; /* the piece is repeated, with N as its number */
    unsigned count;
    uint64_t work;
} Source;

static const char *write_source(Arena *arena, const Source *source)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fprintf(out,
            "#define PIECE(N) %s\nint f(const int *a, long n, int *restrict o) { int s = 0; %s",
            source->piece, source->start);
    for (unsigned i = 0; i < source->count; i++)
        fprintf(out, "PIECE(%u)\n", i);
    fprintf(out, "%s return s; }", source->end);
    fclose(out);
    const char *copy = arena_string(arena, text, size);
    free(text);
    return copy;
}

static void count_work(Workspace *workspace, void *argument)
{
    Source *source = argument;
    Arena *arena = &workspace->arena, workshop = {.diag = arena->diag};
    Options options = {0};
    Pipeline pipeline = {
        cfront_compile(arena, &workspace->scratch,
                       workspace_source(workspace, "k.c", write_source(arena, source)), &options,
                       NULL),
        &options, target_select(arena, NULL), .workshop = &workshop};
    passes_run(&pipeline, NULL, NULL, NULL);
    source->work = arena->allocated + workspace->scratch.allocated + workshop.allocated;
}

static void expect_linear(Source small)
{
    unsetenv("FOLDJIT_VERIFY");
    Source large = small;
    large.count *= FACTOR;
    workspace_run(workspace_new(), count_work, &small);
    workspace_run(workspace_new(), count_work, &large);
    double growth = (double)large.work / (double)small.work;
    cr_expect(growth > 1.5 && growth < 1.35 * FACTOR, "%d times '%s' takes %.1f times the work",
              FACTOR, small.piece, growth);
}

#define SUM "for (long i = 0; i < n; i++) s += a[i] ^ N;"

Test(growth, is_linear_in_loops)
{
    expect_linear((Source){"", "s = 0;" SUM "o[N] = s;", "", .count = 70});
    expect_linear((Source){"", SUM "if (s < 0) return N;", "", .count = 70});
    expect_linear((Source){"for (int t = 0; t < *a; t++) {", SUM, "}", .count = 70});
    expect_linear((Source){"switch (*a) {", "case N:" SUM "break;", "}", .count = 100});
}

Test(growth, is_linear_in_statements)
{
    expect_linear((Source){"", "o[N] = a[N] * (N % 13) + a[N + 1];", "", .count = 500});
    expect_linear((Source){"", "s = (s ^ a[N]) * 5 + (s >> 7);", "", .count = 500});
    expect_linear((Source){"", "if (a[N] > N) s += a[N + 5];", "", .count = 300});
    expect_linear((Source){"", "o[3 * N] = a[4 * N] + a[4 * N + 1] + a[4 * N + 2] + a[4 * N + 3];",
                           "", .count = 200});
}
