#include "driver/compile.h"

#include "backend/backend.h"
#include "base/file.h"
#include "cfront/cfront.h"
#include "driver/bind.h"
#include "driver/interface.h"
#include "driver/passes.h"
#include "driver/select.h"
#include "ir/scalarize.h"
#include "ir/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Arena *arena;
    Arena scratch, workshop;
    const Request *request;
    const char *folder;
    Reply reply;
    /* Gathers one text at a time. It is kept here so that it is closed after a failure too. */
    FILE *stream;
    char *text;
    size_t text_size;
} Job;

static FILE *begin_text(Job *job)
{
    job->stream = open_memstream(&job->text, &job->text_size);
    if (!job->stream)
        diag_fail(job->arena->diag, NO_LOC, "out of memory");
    return job->stream;
}

static void drop_text(Job *job)
{
    if (job->stream)
        fclose(job->stream);
    free(job->text);
    job->stream = NULL;
    job->text = NULL;
}

static const char *end_text(Job *job)
{
    if (fflush(job->stream) != 0 || ferror(job->stream))
        diag_fail(job->arena->diag, NO_LOC, "out of memory");
    const char *text = arena_string(job->arena, job->text, job->text_size);
    drop_text(job);
    return text;
}

/* The flags that the C front end gives under --fp=reassoc. */
static void permit_regrouping(IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (ir_can_regroup(value->op))
                value->flags |= IR_REASSOC | IR_CONTRACT;
}

/* The passes trust such an instruction to be a row of the target's table, with that row's types. */
static void refuse_machine_code(Arena *arena, const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (value->op == IR_MACHINE)
                diag_fail(arena->diag, value->loc,
                          "'@fj.m' is an instruction that foldjit picks itself; it can be read "
                          "only with --passes=none");
}

static IrModule *read_llvm(Job *job, const SourceFile *source, const Options *options)
{
    IrModule *module = ir_parse(job->arena, &job->scratch, source);
    select_in_module(module, options);
    /* `opt` shows single passes at work, and some of them take vectors. */
    if (job->request->goal != GOAL_IR)
        ir_scalarize(module);
    else if (strcmp(job->request->passes, "none") != 0)
        VEC_FOR (function, &module->functions)
            refuse_machine_code(job->arena, *function);
    if (options->fp != FP_MODE_EXACT)
        VEC_FOR (function, &module->functions)
            permit_regrouping(*function);
    return module;
}

static IrModule *read_source(Job *job, const Options *options)
{
    const Request *request = job->request;
    SourceFile *source = ARENA_NEW(job->arena, SourceFile);
    *source =
        (SourceFile){options_source_name(options), request->source.data, request->source.size};
    if (name_starts_with(source->text, "BC\xc0\xde"))
        diag_fail(job->arena->diag, NO_LOC, "'%s' is LLVM bitcode: turn it into text with llvm-dis",
                  source->name);
    if (options_is_llvm(options)) {
        if (request->wants_header)
            diag_fail(job->arena->diag, NO_LOC, "--header needs C source, for the types");
        return read_llvm(job, source, options);
    }
    FILE *header = request->wants_header ? begin_text(job) : NULL;
    IrModule *module = cfront_compile(job->arena, &job->scratch, source, options, header);
    job->reply.included = module->dependencies;
    if (header)
        job->reply.header = end_text(job);
    return module;
}

/* What -fwrapv and -ffp-contract=off take away. */
static void withdraw_freedoms(IrModule *module, const Options *options)
{
    unsigned flags =
        (options->wraps ? IR_NSW : 0) | (options->never_fuses ? IR_CONTRACT | IR_FUSE : 0);
    if (flags)
        VEC_FOR (function, &module->functions)
            IR_FOR_BLOCKS (block, *function)
                IR_FOR_VALUES (value, block)
                    value->flags &= (uint16_t)~flags;
}

static void write_reports(Job *job, const Report *report)
{
    report_print_text(begin_text(job), report);
    job->reply.report = end_text(job);
    if (!report_print_json(begin_text(job), report))
        diag_fail(job->arena->diag, NO_LOC, "out of memory");
    job->reply.report_json = end_text(job);
}

static void import_if_offered(Job *job, IrModule *module, const char *name)
{
    const Strings *offered = &job->request->host_symbols;
    if (names_contain(offered->items, offered->count, name))
        VEC_PUSH(job->arena, &module->imports, name);
}

static void list_imports(Job *job, IrModule *module)
{
    VEC_FOR (function, &module->functions) {
        if (!(*function)->first)
            import_if_offered(job, module, (*function)->name);
    }
    VEC_FOR (global, &module->globals)
        if ((*global)->external)
            import_if_offered(job, module, (*global)->name);
}

static void write_code(Job *job, const Pipeline *pipeline)
{
    Goal goal = job->request->goal;
    OutputKind kind = goal == GOAL_OBJECT     ? OUTPUT_OBJECT
                      : goal == GOAL_ASSEMBLY ? OUTPUT_ASSEMBLY
                                              : OUTPUT_SHARED;
    list_imports(job, pipeline->module);
    if (goal == GOAL_MODULE)
        job->reply.signatures = interface_describe(pipeline->module);
    if (pipeline->options->callers)
        interface_add_callers(pipeline->module);
    DebugInfo debug = {pipeline->options->debug_info, goal == GOAL_MODULE,
                       options_source_name(pipeline->options),
                       *job->request->source_path ? job->request->source_path : NULL, ""};
    /* libgccjit is not trusted with another module after it has failed on one. */
    job->reply.is_last = true;
    const char *path = backend_compile(pipeline->module, pipeline->target,
                                       !pipeline->options->scalar, kind, job->folder, &debug);
    job->reply.is_last = false;
    job->reply.assembly = arena_format(job->arena, "%s", debug.listing);
    if (!file_read(job->arena, path, &job->reply.output))
        diag_fail(job->arena->diag, NO_LOC, "cannot read '%s': %s", path, strerror(errno));
}

static const Target *select_target(Job *job, const char *name)
{
    const Target *target = target_select_for(job->arena, name, job->request->features);
    const char *lacking = target_lacks(target, job->request->features);
    if (lacking && job->request->goal == GOAL_MODULE)
        diag_fail(job->arena->diag, NO_LOC,
                  "this processor cannot run code for target '%s': it lacks %s", target->name,
                  lacking);
    return target;
}

static void run_job(void *argument)
{
    Job *job = argument;
    const Request *request = job->request;
    /* If the host's directory is gone, relative paths must find nothing, as they do for it. */
    if (chdir(request->directory) != 0 && chdir(job->folder) != 0)
        diag_fail(job->arena->diag, NO_LOC, "cannot enter '%s': %s", job->folder, strerror(errno));

    Options options = options_parse(job->arena, request->options.items, request->options.count);
    Pipeline pipeline = {
        .options = &options,
        .workshop = &job->workshop,
        .host_symbols = &request->host_symbols,
        .will_link = request->goal == GOAL_MODULE || request->goal == GOAL_SHARED,
        .target = target_within(job->arena, select_target(job, options.target), options.width)};
    if (options.hides && pipeline.will_link && !options.functions.count)
        diag_fail(job->arena->diag, NO_LOC,
                  "'-fvisibility=hidden' is for a .o or a .s: choose what a module exports with "
                  "--function");
    pipeline.module = read_source(job, &options);
    withdraw_freedoms(pipeline.module, &options);
    bind_parameters(pipeline.module, &options);
    FILE *ir = request->goal == GOAL_IR ? begin_text(job) : NULL;
    passes_run(&pipeline, *request->passes ? request->passes : NULL,
               *request->stop_after ? request->stop_after : NULL, ir);
    if (ir) {
        ir_print(ir, pipeline.module);
        job->reply.output = bytes_of(end_text(job));
    }
    write_reports(job, &pipeline.report);
    if (!ir && request->goal != GOAL_REPORT)
        write_code(job, &pipeline);
}

Reply compile_request(Arena *arena, const Request *request, const char *folder)
{
    Diag *diag = arena->diag;
    Job job = {.arena = arena,
               .scratch.diag = diag,
               .workshop.diag = diag,
               .request = request,
               .folder = folder};
    bool succeeded = diag_try(diag, run_job, &job);
    drop_text(&job);
    arena_release(&job.scratch);
    arena_release(&job.workshop);
    if (succeeded)
        return job.reply;
    Reply failure = {.error = arena_format(arena, "%s", diag_message(diag)),
                     .is_last = job.reply.is_last};
    free(diag->message);
    return failure;
}
