#include "backend/from_text.h"

#include "ir/text.h"
#include "legalize/legalize.h"

typedef struct {
    const char *text, *target;
    bool stops_at_assembly;
    const InstructionSet *instructions; /* NULL for the target's own */
    const char *assembly;
    void *library;
} Request;

static void compile(Workspace *workspace, void *argument)
{
    Request *request = argument;
    const Target *target = target_select(&workspace->arena, request->target);
    if (request->instructions) {
        Target *other = arena_copy(&workspace->arena, target, sizeof *target);
        other->rows = (__typeof__(other->rows)){0};
        other->rows_by_name = other->rows_by_op = other->fusions_by_outer = (Map){0};
        instruction_index(&workspace->arena, other, request->instructions);
        target = other;
    }
    IrModule *module = ir_parse(&workspace->arena, &workspace->scratch,
                                workspace_source(workspace, "k.ll", request->text));
    VEC_FOR (function, &module->functions)
        if ((*function)->first)
            legalize_function(*function, target);
    if (request->stops_at_assembly)
        request->assembly = compiled_assembly(module, target);
    else
        request->library = compiled_load(module, target);
}

void *text_load(const char *text)
{
    Request request = {.text = text};
    workspace_run(workspace_new(), compile, &request);
    return request.library;
}

const char *text_assembly(const char *text, const char *target)
{
    return text_assembly_with(text, target, NULL);
}

const char *text_assembly_with(const char *text, const char *target, const InstructionSet *set)
{
    Request request = {
        .text = text, .target = target, .stops_at_assembly = true, .instructions = set};
    workspace_run(workspace_new(), compile, &request);
    return request.assembly;
}

const char *text_failure(const char *text)
{
    return workspace_failure(workspace_new(), compile, &(Request){.text = text});
}
