#include "cfront/front.h"

#include "ir/verify.h"

typedef struct {
    const char *source;
    Options options;
    IrModule *module;
} Job;

static void compile(Workspace *workspace, void *argument)
{
    Job *job = argument;
    const SourceFile *source = workspace_source(workspace, "k.c", job->source);
    job->module =
        cfront_compile(&workspace->arena, &workspace->scratch, source, &job->options, NULL);
    arena_release(&workspace->scratch);
    ir_verify(job->module, "cfront");
}

IrModule *front_compile(const char *source, FpMode fp)
{
    Job job = {.source = source, .options = {.fp = fp}};
    workspace_run(workspace_new(), compile, &job);
    return job.module;
}

const char *front_failure(const char *source)
{
    return workspace_failure(workspace_new(), compile, &(Job){.source = source});
}
