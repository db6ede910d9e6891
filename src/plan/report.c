#include "plan/report.h"

#include <jansson.h>

static const char *file_name(Loc loc)
{
    return loc.file ? loc.file->name : "<unknown>";
}

static void print_cost(FILE *out, const PlanCost *cost, bool chosen)
{
    char plan[32] = "scalar";
    if (cost->width)
        snprintf(plan, sizeof plan, "%u-bit", cost->width);
    fprintf(out, "  %c %-8s %7.2f %6.2f %9.2f %9.2f %11.2f %5.2f %8.2f", chosen ? '*' : ' ', plan,
            cost->cycles, cost->loads, cost->shuffles, cost->extracts, cost->arithmetic, cost->fold,
            cost->critical_path);
    if (cost->tail)
        fprintf(out, "  tail: %s", cost->tail);
    if (cost->accumulators)
        fprintf(out, "  accumulators: %u", cost->accumulators);
    fputc('\n', out);
}

static void print_entry(FILE *out, const ReportEntry *entry)
{
    fprintf(out, "%s:%u:%u: in %s: ", file_name(entry->loc), entry->loc.line, entry->loc.column,
            entry->function);
    if (entry->copies)
        fprintf(out, "%u times, ", entry->copies + 1);
    fprintf(out, "%s %s of ", entry->kind, entry->form);
    if (entry->leaves)
        fprintf(out, "%u x ", entry->leaves);
    if (entry->width)
        fprintf(out, "%s: %svectorised at %u bits\n", entry->type,
                entry->is_inner ? "only its inner loop is " : "", entry->width);
    else
        fprintf(out, "%s: left scalar: %s\n", entry->type, entry->reason);
    if (!entry->width && entry->remedy)
        fprintf(out, "    to vectorise it: %s\n", entry->remedy);
    if (entry->width && entry->advice)
        fprintf(out, "    to speed it up: %s\n", entry->advice);
    if (entry->costs.count)
        fputs("    plan      cycles  loads  shuffles  extracts  arithmetic  fold  latency\n", out);
    for (unsigned i = 0; i < entry->costs.count; i++)
        print_cost(out, &entry->costs.items[i], i == entry->chosen);
}

void report_print_text(FILE *out, const Report *report)
{
    if (report->entries.count == 0)
        fputs("no reductions found\n", out);
    VEC_FOR (entry, &report->entries)
        print_entry(out, entry);
    VEC_FOR (move, &report->moves)
        fprintf(out, "%s:%u:%u: in %s: loop transformed: %s\n", file_name(move->loc),
                move->loc.line, move->loc.column, move->function, move->name);
}

/* JSON holds only UTF-8, and a name may be any bytes. */
static json_t *name_json(const char *name)
{
    json_t *string = json_string(name);
    return string ? string : json_string("?");
}

static json_t *costs_json(const ReportEntry *entry)
{
    json_t *costs = json_array();
    for (unsigned i = 0; i < entry->costs.count; i++) {
        const PlanCost *cost = &entry->costs.items[i];
        json_t *item = json_pack("{si ss* sb sf sf sf sf sf sf sf}", "width", (int)cost->width,
                                 "tail", cost->tail, "chosen", i == entry->chosen, "cycles",
                                 cost->cycles, "loads", cost->loads, "shuffles", cost->shuffles,
                                 "extracts", cost->extracts, "arithmetic", cost->arithmetic, "fold",
                                 cost->fold, "critical_path", cost->critical_path);
        if (cost->accumulators)
            json_object_set_new(item, "accumulators", json_integer(cost->accumulators));
        json_array_append_new(costs, item);
    }
    return costs;
}

/* A member whose value is NULL is left out. */
static json_t *entry_json(const ReportEntry *entry)
{
    bool vectorized = entry->width != 0;
    return json_pack("{so so si si si ss ss ss so* sb so* so* ss* ss* ss* so}", "function",
                     name_json(entry->function), "file", name_json(file_name(entry->loc)), "line",
                     (int)entry->loc.line, "column", (int)entry->loc.column, "count",
                     (int)entry->copies + 1, "form", entry->form, "kind", entry->kind, "type",
                     entry->type, "leaves", entry->leaves ? json_integer(entry->leaves) : NULL,
                     "vectorized", vectorized, "width",
                     vectorized ? json_integer(entry->width) : NULL, "inner",
                     vectorized && entry->is_inner ? json_true() : NULL, "reason",
                     vectorized ? NULL : entry->reason, "remedy", vectorized ? NULL : entry->remedy,
                     "advice", vectorized ? entry->advice : NULL, "costs", costs_json(entry));
}

bool report_print_json(FILE *out, const Report *report)
{
    json_t *entries = json_array();
    bool complete = true;
    VEC_FOR (entry, &report->entries)
        complete &= json_array_append_new(entries, entry_json(entry)) == 0;
    json_t *moves = json_array();
    VEC_FOR (move, &report->moves)
        complete &=
            json_array_append_new(
                moves, json_pack("{so so si si ss}", "function", name_json(move->function), "file",
                                 name_json(file_name(move->loc)), "line", (int)move->loc.line,
                                 "column", (int)move->loc.column, "name", move->name)) == 0;
    json_t *root = json_pack("{so so}", "reductions", entries, "transformations", moves);
    complete = complete && json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0;
    json_decref(root);
    fputc('\n', out);
    return complete;
}
