/* The totals of the kernels' speeds, in Markdown, as README.md and docs/results.md show them. */
#include "bench.h"

/* Below this ratio a loss is more than the noise of timing. */
static const double clear_loss = 0.85;

enum { SLOWEST_SHOWN = 10 };

static Samples samples_of(Arena *arena, const json_t *rows, const char *key)
{
    Samples samples = {0};
    for (size_t i = 0; i < json_array_size(rows); i++)
        VEC_PUSH(arena, &samples, results_number(rows, i, key));
    return samples;
}

/* `emphasis` is Markdown's, for the name and the mean. */
static void report_totals(Bench *bench, const json_t *rows, const char *name, const char *emphasis)
{
    Samples scalars = samples_of(bench->arena, rows, "vs_scalar");
    Samples peers = samples_of(bench->arena, rows, "vs_best");
    if (!peers.count)
        return;
    double scalar = bench_geomean(&scalars), mean = bench_geomean(&peers);
    double median = bench_median(&peers), worst = peers.items[0];
    int losses = 0;
    VEC_FOR (ratio, &peers)
        losses += *ratio < clear_loss;
    printf("| %s`%s`%s | %u | %s%.2fx%s | %.2fx | %d (%.0f%%) | %.2fx | %.1fx |\n", emphasis, name,
           emphasis, peers.count, emphasis, mean, emphasis, median, losses,
           100.0 * losses / peers.count, worst, scalar);
    bench_record(bench, "folders",
                 json_pack("{ss si sf sf sf sf si}", "folder", name, "count", (int)peers.count,
                           "vs_scalar", scalar, "vs_best", mean, "median", median, "worst", worst,
                           "clear_losses", losses));
}

/* A set that has several folders gets a row for the whole above theirs. */
static void report_set(Bench *bench, const json_t *set)
{
    for (size_t i = 0; i < json_array_size(set); i++) {
        json_t *folder = results_group(set, i, "folder");
        if (i == 0 && json_array_size(folder) < json_array_size(set))
            report_totals(bench, set, results_text(set, i, "set"), "**");
        report_totals(bench, folder, results_text(set, i, "folder"), "");
        json_decref(folder);
    }
}

static void report_slowest(const json_t *rows)
{
    puts("| Slowest kernels | Folder | Against the best other | Against scalar code |\n"
         "|---|---|---|---|");
    size_t count = json_array_size(rows);
    for (size_t place = 1; place <= SLOWEST_SHOWN && place <= count; place++)
        for (size_t i = 0; i < count; i++)
            if (results_rank(rows, i) == count - place)
                printf("| `%s` | `%s` | %.2fx | %.1fx |\n", results_text(rows, i, "kernel"),
                       results_text(rows, i, "folder"), results_number(rows, i, "vs_best"),
                       results_number(rows, i, "vs_scalar"));
}

void summary_report(Bench *bench)
{
    const json_t *rows = json_object_get(bench->results, "kernels");
    if (!rows)
        return;
    printf("| Kernels | Count | Geometric mean | Median | Under %.2fx | Worst | Against scalar "
           "code |\n"
           "|---|---|---|---|---|---|---|\n",
           clear_loss);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *set = results_group(rows, i, "set");
        report_set(bench, set);
        json_decref(set);
    }
    putchar('\n');
    report_slowest(rows);
    putchar('\n');
}
