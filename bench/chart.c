/* A bar for each kernel's speed against the best other compiler, and a panel for each sweep. */
#include "results.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { COLUMNS = 3, COLUMN_WIDTH = 340, MARGIN = 20, HEADING = 44 };
enum { BAR_PITCH = 14, BAR_ORIGIN = 200, PIXELS_PER_DOUBLING = 22 };
enum { PANEL_HEIGHT = 220, PLOT_LEFT = 36, PLOT_WIDTH = 270, PLOT_HEIGHT = 160 };

const char *const series_names[SERIES_COUNT] = {"foldjit",  "scalar", "compiler",
                                                "openblas", "numpy",  "load"};
static const char *const colours[SERIES_COUNT] = {"#0072b2", "#999999", "#e69f00",
                                                  "#009e73", "#cc79a7", "#000000"};
#define LOSS_COLOUR "#d55e00"

/* These are C identifiers, which need no escapes. */
static const char *kernel_at(const json_t *rows, size_t i)
{
    return results_text(rows, i, "kernel");
}

static void text(FILE *out, double x, double y, const char *anchor, const char *words)
{
    fprintf(out, "<text x='%.0f' y='%.0f' text-anchor='%s'>%s</text>\n", x, y, anchor, words);
}

static void heading(FILE *out, int y, const char *words)
{
    fprintf(out, "<text x='%d' y='%d' font-size='14' font-weight='bold'>%s</text>\n", MARGIN, y,
            words);
}

static size_t lines_for(size_t count)
{
    return (count + COLUMNS - 1) / COLUMNS;
}

static void draw_bars(FILE *out, const json_t *rows, int top)
{
    /* A folder's name may hold what XML would misread. */
    const char *set = results_text(rows, 0, "set");
    char title[200];
    snprintf(title, sizeof title,
             "%.*s: speed against the best other compiler (log scale; losses in red)",
             (int)strcspn(set, "<&"), set);
    heading(out, top + HEADING - 14, title);
    size_t lines = lines_for(json_array_size(rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        size_t rank = results_rank(rows, i);
        int x = MARGIN + rank / lines * COLUMN_WIDTH + BAR_ORIGIN;
        int y = top + HEADING + rank % lines * BAR_PITCH;
        double ratio = results_number(rows, i, "vs_best");
        double length = PIXELS_PER_DOUBLING * fmin(fmax(log2(ratio), -2.5), 4.5);
        text(out, x - 60, y + 10, "end", kernel_at(rows, i));
        fprintf(out, "<rect x='%.1f' y='%d' width='%.1f' height='11' fill='%s'/>\n",
                x + fmin(length, 0), y, fmax(fabs(length), 1),
                ratio < 1 ? LOSS_COLOUR : colours[SERIES_FOLDJIT]);
        fprintf(out, "<text x='%.0f' y='%d'>%.2fx</text>\n", x + fmax(length, 0) + 4, y + 10,
                ratio);
    }
}

/* Returns their height, and only that if `out` is NULL. */
static int draw_sets(FILE *out, const json_t *rows)
{
    int height = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *set = results_group(rows, i, "set");
        if (!set)
            continue;
        if (out)
            draw_bars(out, set, height);
        height += HEADING + lines_for(json_array_size(set)) * BAR_PITCH;
        json_decref(set);
    }
    return height;
}

/* The row after the last one of the kernel in row `first`. */
static size_t panel_end(const json_t *rows, size_t first)
{
    size_t end = first + 1;
    while (end < json_array_size(rows) && strcmp(kernel_at(rows, end), kernel_at(rows, first)) == 0)
        end++;
    return end;
}

static double place_of(size_t i, size_t first, size_t end)
{
    return PLOT_WIDTH * (double)(i - first) / fmax((double)(end - first - 1), 1);
}

/* The sizes grow by a constant factor, so even steps make a log scale. */
static void draw_panel(FILE *out, const json_t *rows, size_t first, size_t end)
{
    double top = 0;
    for (size_t i = first; i < end; i++)
        for (Series series = 0; series < SERIES_COUNT; series++)
            top = fmax(top, results_number(rows, i, series_names[series]));
    top = 10 * floor(top / 10 + 1);
    text(out, PLOT_WIDTH / 2.0, -6, "middle", kernel_at(rows, first));
    fprintf(out, "<rect width='%d' height='%d' fill='none' stroke='#ccc'/>\n", PLOT_WIDTH,
            PLOT_HEIGHT);
    fprintf(out, "<text x='-4' y='8' text-anchor='end'>%.0f</text>\n", top);
    text(out, -4, PLOT_HEIGHT, "end", "0");
    for (size_t i = first; i < end; i += 2) {
        double n = results_number(rows, i, "n");
        int thousands = (n >= 0x1p10) + (n >= 0x1p20);
        fprintf(out, "<text x='%.0f' y='%d' text-anchor='middle'>%.0f%.*s</text>\n",
                place_of(i, first, end), PLOT_HEIGHT + 14, ldexp(n, -10 * thousands), thousands > 0,
                thousands > 1 ? "M" : "K");
    }
    for (Series series = SERIES_COUNT; series-- > 0;) {
        fprintf(out, "<polyline fill='none' stroke='%s' stroke-width='%d' points='",
                colours[series], series == SERIES_FOLDJIT ? 3 : 1);
        for (size_t i = first; i < end; i++) {
            double rate = results_number(rows, i, series_names[series]);
            if (!isnan(rate))
                fprintf(out, "%.1f,%.1f ", place_of(i, first, end), PLOT_HEIGHT * (1 - rate / top));
        }
        fputs("'/>\n", out);
    }
}

static void draw_sweeps(FILE *out, const json_t *rows, int y)
{
    heading(out, y + HEADING - 14, "GB/s by number of elements");
    for (Series series = 0; series < SERIES_COUNT; series++)
        fprintf(out, "<text x='%d' y='%d' font-weight='bold' fill='%s'>%s</text>\n",
                COLUMN_WIDTH + 80 * series, y + HEADING - 14, colours[series],
                series_names[series]);
    for (size_t first = 0, panel = 0; first < json_array_size(rows); panel++) {
        fprintf(out, "<g transform='translate(%zu,%zu)'>\n",
                MARGIN + PLOT_LEFT + panel % COLUMNS * COLUMN_WIDTH,
                y + HEADING + MARGIN + panel / COLUMNS * PANEL_HEIGHT);
        draw_panel(out, rows, first, panel_end(rows, first));
        fputs("</g>\n", out);
        first = panel_end(rows, first);
    }
}

void chart_write(FILE *out, const json_t *results)
{
    const json_t *kernels = json_object_get(results, "kernels");
    const json_t *sweep = json_object_get(results, "sweep");
    size_t panels = 0;
    for (size_t i = 0; i < json_array_size(sweep); i = panel_end(sweep, i))
        panels++;
    int bars = draw_sets(NULL, kernels);
    int height = bars + MARGIN + (sweep ? HEADING + lines_for(panels) * PANEL_HEIGHT : 0);
    int width = 2 * MARGIN + COLUMNS * COLUMN_WIDTH;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='11'>\n"
            "<rect width='%d' height='%d' fill='white'/>\n",
            width, height, width, height, width, height);
    draw_sets(out, kernels);
    if (sweep)
        draw_sweeps(out, sweep, bars);
    fputs("</svg>\n", out);
}
