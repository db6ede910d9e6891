#include "preprocess/expanded.h"

#include <stdio.h>
#include <string.h>

static void run_preprocessor(Workspace *workspace, void *argument)
{
    Run *run = argument;
    SourceFile source = {"k.c", run->text, run->size ? run->size : strlen(run->text)};
    run->tokens =
        preprocess_with_dependencies(&workspace->arena, &source, &run->options, &run->dependencies,
                                     &(StandIns){STAND_INS_FORBIDDEN});
}

const char *expanded(Run *run)
{
    workspace_run(workspace_new(), run_preprocessor, run);
    cr_assert_eq(VEC_LAST(&run->tokens).kind, TOKEN_END);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (uint32_t i = 0; i + 1 < run->tokens.count; i++) {
        Token token = run->tokens.items[i];
        const char *bracket = token.kind == TOKEN_PRAGMA       ? "«"
                              : token.kind == TOKEN_PRAGMA_END ? "»"
                                                               : "";
        fprintf(out, "%s%s%s", i ? " " : "", bracket, token.text);
    }
    fclose(out);
    return text;
}

const char *refusal(Run *run)
{
    return workspace_failure(workspace_new(), run_preprocessor, run);
}
