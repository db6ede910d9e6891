#include "reductions/check.h"

#include "support/jit.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { NARROWEST = 128, WIDEST = 512 };

Batch *batch_new(const char *options)
{
    Batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        abort();
    *batch = (Batch){.options = options, .rounds = 1, .rig = rig_new()};
    batch->level_count = levels_here(&batch->arena, batch->levels);
    return batch;
}

static const char *replacement(char letter, Type type)
{
    switch (letter) {
    case 'T':
        return type_info[type].name;
    case 'U':
        return type_size(type) == 8 ? "uint64_t" : "uint32_t";
    case 'W':
        return type_info[type_widest(type)].name;
    default:
        return type == F32 ? "f" : "";
    }
}

const char *batch_expand(Batch *batch, const char *text, Type type)
{
    for (const char *mark; (mark = strchr(text, '$'));)
        text = arena_format(&batch->arena, "%.*s%s%s", (int)(mark - text), text,
                            replacement(mark[1], type), mark + 2);
    return text;
}

Kernel *batch_add(Batch *batch, const char *name, const char *body, const Buffer *buffers)
{
    Kernel kernel = {name, body, .any_zero = strstr(body, "fmin") || strstr(body, "fmax")};
    for (; buffers->name; buffers++)
        kernel_buffer(&kernel, *buffers);
    VEC_PUSH(&batch->arena, &batch->kernels, kernel);
    return &VEC_LAST(&batch->kernels);
}

void batch_add_spellings(Batch *batch, Spellings rows)
{
    for (const Spelling *row = rows.rows; row < rows.rows + rows.count; row++)
        for (unsigned types = rows.types; types; types &= types - 1) {
            Type type = (Type)__builtin_ctz(types);
            const char *name =
                arena_format(&batch->arena, "%s_%s", row->name, type_info[type].name);
            const char *body =
                arena_format(&batch->arena, "%s\n%s\n%s\n", rows.before, row->body, rows.after);
            Kernel *kernel = batch_add(batch, name, batch_expand(batch, body, type), rows.buffers);
            kernel->may_stay_scalar = rows.may_stay_scalar;
            for (unsigned i = 0; i < rows.typed; i++)
                kernel->buffers[i].type = type;
        }
}

static bool agrees(const Batch *batch, const Contest *contest, FILE *out)
{
    Random random = {0};
    for (const char *letter = contest->kernel->name; *letter; letter++)
        random.state = random_bits(&random) + (unsigned char)*letter;
    for (size_t size = batch->shortest; size <= batch->longest; size++)
        for (unsigned round = 0; round < batch->rounds; round++)
            if (!rig_compare(batch->rig, contest, size, round % PLACE_COUNT, random_bits(&random),
                             out))
                return false;
    return true;
}

static void check_answers(Batch *batch, const Kernel *kernel, Build build)
{
    Contest contest = {kernel, reference_function(batch->reference, kernel->name), &build, 1};
    char *failure = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&failure, &size);
    cr_assert(out);
    bool right = agrees(batch, &contest, out);
    fclose(out);
    cr_expect(right, "%s%s", failure, kernels_source(&batch->arena, kernel, 1, ""));
    free(failure);
}

static void check_vectorised(Batch *batch, const Kernel *kernel, const fj_module *module,
                             const char *options)
{
    Verdict verdict = verdict_of(&batch->arena, fj_module_explain(module), kernel->name);
    cr_expect(kernel->may_stay_scalar || (verdict.vectorised && !verdict.scalar), "%s with %s: %s",
              kernel->name, options, verdict.reason ? verdict.reason : "no reduction was found");
}

void batch_check(Batch *batch, Level level, unsigned width, unsigned first, unsigned step)
{
    Arena *arena = &batch->arena;
    if (!batch->reference)
        batch->reference = reference_load(arena, batch->kernels.items, batch->kernels.count);
    cr_assert(batch->reference, "the reference compiler failed");
    Kernels taken = {0};
    for (uint32_t i = first % batch->kernels.count; i < batch->kernels.count; i += step)
        VEC_PUSH(arena, &taken, batch->kernels.items[i]);
    const char *options = arena_format(arena, "%s --target=%s --width=%u", batch->options,
                                       level.name, width < level.widest ? width : level.widest);
    fj_module *module =
        jit_compile(NULL, kernels_source(arena, taken.items, taken.count, ""), options);
    VEC_FOR (kernel, &taken) {
        if (level.arch == ARCH_X86_64)
            check_vectorised(batch, kernel, module, options);
        check_answers(batch, kernel, (Build){options, jit_function(module, kernel->name)});
    }
    fj_module_free(module);
}

void batch_check_everywhere(Batch *batch, unsigned step)
{
    Level native = batch->levels[batch->level_count - 1];
    unsigned sample = 0;
    batch_check(batch, native, WIDEST, 0, 1);
    for (unsigned width = NARROWEST; width < native.widest; width *= 2)
        batch_check(batch, native, width, sample++ % step, step);
    for (unsigned i = 0; i + 1 < batch->level_count; i++)
        batch_check(batch, batch->levels[i], WIDEST, sample++ % step, step);
}
