/* Opens and closes loops: their counters, bounds and directions, and how they are spelt. */
#include "soak/wide/writer.h"

#include <string.h>

enum { MOST_FIXED_STEPS = 1200, MOST_COPIES = 32 };

/* $i is the counter, from $l up to $n, and $o a start that may be about to wrap. */
typedef struct {
    const char *start, *test, *step;
} Header;

static const Header plain_header = {"$l", "$i < $n", "$i++"};

static const Header odd_headers[] = {
    {"$l", "$i <= $n", "$i++"},
    {"$l", "$i != $n", "$i++"},
    {"$l", "$i < $n", "$i += 2"},
    {"$l", "$i < $n", "$i += 3"},
    {"$l", "$i + 4 <= $n", "$i += 4"},
    {"$l", "$i + 1 < $n", "$i++"},
    {"$n", "$i > $l", "$i--"},
    {"$n", "$i-- > $l", ""},
    {"$n", "$i-- > $l", ""},
    {"$n - 1", "$i + 1 > $l", "$i--"},
    {"$n - 1", "$i != ($T)-1", "$i--"},
    {"$n", "$i > $l + 1", "$i -= 2"},
};

static const Header signed_header = {"$n - 1", "$i >= $l", "$i--"};

static const Header wrapping_headers[] = {
    {"$o", "$i != ($T)($o + $n)", "$i++"},
    {"$o", "$i != ($T)($o - $n)", "$i--"},
    {"$o", "($T)($i - $o) < $n", "$i++"},
    {"$o", "$i < ($T)($o + $n)", "$i++"},
    {"$o", "$r-- > 0", "$i++"},
    {"$o", "$r-- > 0", "$i += 3"},
};

static unsigned fixed_steps(const Writer *w)
{
    unsigned steps = 1;
    for (unsigned level = 1; level <= w->depth; level++)
        steps *= w->loops[level].copies ? w->loops[level].copies : 1;
    return steps;
}

static void fix_count(Writer *w, unsigned most, bool is_innermost)
{
    unsigned count = ONE_OF(w, unsigned, 2, 3, 4, 4, 5, 7, 8, 8, 9, 12, 16, 16, 17, 32);
    if (chance(w, is_innermost && w->depth == 1 ? 60 : 30))
        count = chance(w, 50)
                    ? between(w, 6, 70)
                    : ONE_OF(w, unsigned, 16, 24, 32, 64, 64, 96, 100, 128, 255, 256, 300);
    while (count > 2 && (count > most || count * fixed_steps(w) > MOST_FIXED_STEPS))
        count /= 2;
    innermost(w)->copies = count;
    innermost(w)->count = TEXT(w, "%u", count);
    if (fixed_steps(w) > w->kernel.fixed_steps)
        w->kernel.fixed_steps = fixed_steps(w);
}

static const char *row_length(Writer *w, Type type)
{
    unsigned buffer = table_buffer(w, "lengths", type, VALUES_INDEX);
    return loaded(w, element_at(w, buffer, w->depth ? innermost(w)->counter : "0"));
}

/* Triangles, bands, ragged rows, and starts other than 0. */
static void choose_odd_bounds(Writer *w, Slots *slots)
{
    const Loop *outer = &w->loops[w->depth > 1 ? between(w, 1, w->depth - 1) : 0];
    unsigned choice = outer->counter ? between(w, 0, 8) : between(w, 5, 8);
    if (choice < 2) {
        slots->of['l'] = choice ? outer->counter : TEXT(w, "(%s + 1)", outer->counter);
    } else if (choice < 4) {
        slots->of['n'] = choice == 2 ? outer->counter : TEXT(w, "(%s + 1)", outer->counter);
        if (!outer->copies)
            parameter(w, outer->count, w->index_type, ROLE_SIDE);
    } else if (choice == 4) {
        slots->of['l'] = outer->counter;
        slots->of['n'] = TEXT(w, "(%s + %s)", outer->counter, slots->of['n']);
    } else if (choice == 5) {
        slots->of['l'] = TEXT_OF(w, "1", "1", "2", "5");
    } else {
        const char *length = outside(w, w->depth, row_length, w->index_type);
        if (chance(w, 70))
            length = declare_before(w, w->depth, w->index_type, "bound", length).text;
        slots->of[choice == 6 ? 'l' : 'n'] = length;
    }
}

static Header choose_header(Writer *w, Type type, bool wraps, Slots *slots)
{
    if (wraps) {
        Header header = RANDOM_ITEM(&w->random, wrapping_headers);
        const char *start = outside(w, w->depth, counter_start, type);
        slots->of['o'] = declare_before(w, w->depth, type, "from", start).text;
        if (strstr(header.test, "$r"))
            slots->of['r'] =
                declare_before(w, w->depth, w->index_type, "left", slots->of['n']).text;
        return header;
    }
    if (w->is_dense && w->depth > 1 && chance(w, 6)) {
        slots->of['o'] = parameter(w, "stride", w->index_type, ROLE_STRIDE);
        return (Header){"$l", TEXT_OF(w, "$i < $n", "$i <= $n - $o"), "$i += $o"};
    }
    if (!is_odd(w, ODD_COUNTER))
        return plain_header;
    if (chance(w, 12)) {
        slots->of['o'] = parameter(w, "m", w->index_type, ROLE_COUNT);
        return (Header){"$l", TEXT_OF(w, "$i < $n && $i < $o", "$i <= $o && $i <= $n"), "$i++"};
    }
    if (chance(w, 12)) {
        slots->of['r'] = declare_before(w, w->depth, type, "right", slots->of['n']).text;
        return (Header){"$l", TEXT_OF(w, "$i < $r", "$r >= $i"),
                        TEXT_OF(w, "$i++, $r--", "$i += 2, $r--")};
    }
    if (type_info[type].is_signed && type_info[w->index_type].is_signed && chance(w, 30))
        return signed_header;
    return RANDOM_ITEM(&w->random, odd_headers);
}

/* The loop looks for a zero, in its test or in its body, and may have no other end. */
static void end_at_zero(Writer *w)
{
    Loop *loop = innermost(w);
    unsigned buffer = input_buffer(w, w->data_type);
    w->kernel.buffers[buffer].is_terminated = true;
    const char *index = w->depth > 1 && chance(w, 70) ? TEXT(w, "(%s * %s + %s)", loop[-1].counter,
                                                             loop->count, loop->counter)
                                                      : loop->counter;
    loop->cursor = element_at(w, buffer, index);
    const char *element = loaded(w, loop->cursor);
    if (!*loop->step || chance(w, 35)) {
        loop->test = TEXT(w, "%s && %s != 0", loop->test, element);
    } else if (chance(w, 50)) {
        loop->test = TEXT(w, "%s != 0", element);
    } else {
        loop->test = "1";
        const char *leave = TEXT(w, "if (%s == 0) break;", element);
        add_line(w, chance(w, 50) ? &loop->body : &loop->last, leave);
    }
}

static void run_over_pointer(Writer *w)
{
    Loop *loop = innermost(w);
    unsigned buffer = input_buffer(w, w->data_type);
    const Buffer *array = &w->kernel.buffers[buffer];
    const char *row = new_name(w, "row"), *pointer = new_name(w, "p");
    const char *offset = w->depth > 1 ? TEXT(w, " + %s * %s", loop[-1].counter, loop->count) : "";
    add_line(
        w, &loop->before,
        TEXT(w, "const %s *%s = %s%s;", type_info[array->type].name, row, array->name, offset));
    loop->start = TEXT(w, "const %s *%s = %s", type_info[array->type].name, pointer, row);
    loop->test = TEXT(w, "%s %s %s + %s", pointer, TEXT_OF(w, "<", "!="), row, loop->count);
    loop->step = TEXT(w, "%s++", pointer);
    loop->counter = TEXT(w, "(%s - %s)", pointer, row);
    loop->cursor = (Place){TEXT(w, "*%s", pointer), buffer, NULL};
}

static void run_over_counter(Writer *w, Type type, bool wraps, bool is_innermost)
{
    Loop *loop = innermost(w);
    const char *name = new_name(w, "i");
    Slots slots = {.of['i'] = name, .of['l'] = "0", .of['n'] = loop->count};
    bool has_odd_bounds = is_odd(w, ODD_BOUND);
    if (has_odd_bounds)
        choose_odd_bounds(w, &slots);
    Header header = choose_header(w, type, wraps, &slots);
    loop->counter = name;
    loop->start = expand(w, TEXT(w, "$T $i = %s", header.start), type, &slots);
    loop->test = expand(w, header.test, type, &slots);
    loop->step = expand(w, header.step, type, &slots);
    if (is_odd(w, ODD_SENTINEL) && (is_innermost || chance(w, 15)))
        end_at_zero(w);
    loop->is_plain = !has_odd_bounds && !loop->cursor.lvalue &&
                     strcmp(header.test, plain_header.test) == 0 &&
                     strcmp(header.step, plain_header.step) == 0;
    if (chance(w, loop->cursor.lvalue ? 60 : 12)) {
        add_line(w, &loop->before, TEXT(w, "%s;", loop->start));
        loop->start = "";
        VEC_PUSH(w->arena, &loop->results, ((Variable){name, type, w->depth - 1, false, 0}));
    }
}

static Loop *enter_loop(Writer *w, LoopKind kind)
{
    Loop *loop = &w->loops[++w->depth];
    *loop = (Loop){.kind = kind, .counter = "#", .is_plain = kind != LOOP_ROLLED};
    loop->before = loop->body = loop->last = loop->other_steps = "";
    return loop;
}

void open_plain_loop(Writer *w, unsigned count)
{
    Loop *loop = enter_loop(w, LOOP_ROLLED);
    loop->counter = new_name(w, "i");
    loop->count = TEXT(w, "%u", count);
    loop->start = TEXT(w, "int %s = 0", loop->counter);
    loop->test = TEXT(w, "%s < %u", loop->counter, count);
    loop->step = TEXT(w, "%s++", loop->counter);
}

void open_loop(Writer *w, LoopKind kind, bool is_innermost)
{
    static const char *const counts[DEEPEST_NEST] = {"n", "m", "k", "l"};
    Loop *loop = enter_loop(w, kind);
    if (kind != LOOP_ROLLED) {
        fix_count(w, w->depth == 1 ? MOST_COPIES : MOST_COPIES / 2, is_innermost);
        return;
    }
    bool wraps = chance(w, 25) && is_odd(w, ODD_WRAP);
    Type type =
        wraps || (chance(w, 50) && is_odd(w, ODD_COUNTER)) ? counter_type(w) : w->index_type;
    if (chance(w, w->is_dense || (w->depth == 1 && is_innermost) ? 15 : 30))
        fix_count(w, type_size(type) == 1 ? INT8_MAX : MOST_FIXED_STEPS, is_innermost);
    else
        loop->count = parameter(w, counts[w->depth - 1], w->index_type, ROLE_COUNT);
    if (is_innermost && chance(w, 35) && is_odd(w, ODD_WALK))
        run_over_pointer(w);
    else
        run_over_counter(w, type, wraps, is_innermost);
}

/* The steps of the counter and of all that moves with it, as the last clause of a `for`. */
static const char *steps_clause(Writer *w, const Loop *loop)
{
    const char *clause = loop->step;
    for (const char *line = loop->other_steps; *line; line = strchr(line, '\n') + 1)
        clause = TEXT(w, "%s%s%.*s", clause, *clause ? ", " : "", (int)strcspn(line, ";"), line);
    return clause;
}

static const char *rolled_text(Writer *w, const Loop *loop)
{
    const char *body = TEXT(w, "{`STEP`\n%s%s", loop->body, loop->last);
    if (loop->continues || *loop->start || !*loop->step || chance(w, 40)) {
        bool in_clause = loop->continues || chance(w, 50);
        return TEXT(w, "for (%s; %s; %s) %s%s}", loop->start, loop->test,
                    in_clause ? steps_clause(w, loop) : loop->step, body,
                    in_clause ? "" : loop->other_steps);
    }
    body = TEXT(w, "%s%s%s;\n}", body, loop->other_steps, loop->step);
    return chance(w, 65) ? TEXT(w, "while (%s) %s", loop->test, body)
                         : TEXT(w, "do %s while (%s);", body, loop->test);
}

static const char *unrolled_text(Writer *w, const Loop *loop)
{
    const char *text = "", *copy = TEXT(w, "{\n%s%s%s}", loop->body, loop->last, loop->other_steps);
    bool is_reversed = chance(w, 15);
    for (unsigned i = 0; i < loop->copies; i++)
        add_line(w, &text, with_number(w, copy, is_reversed ? loop->copies - 1 - i : i));
    return text;
}

/* Forgets the loop's own variables, and says what is declared before it. */
static void leave_loop(Writer *w)
{
    const char *before = innermost(w)->before;
    size_t kept = 0;
    w->depth--;
    for (size_t i = 0; i < w->variables.count; i++) {
        Variable variable = w->variables.items[i];
        variable.is_running &= variable.depth < w->depth;
        if (variable.depth <= w->depth)
            w->variables.items[kept++] = variable;
    }
    w->variables.count = kept;
    say(w, before);
}

Variables close_loop(Writer *w)
{
    const Loop loop = *innermost(w);
    const char *text = loop.kind == LOOP_ROLLED ? rolled_text(w, &loop) : unrolled_text(w, &loop);
    leave_loop(w);
    if (w->depth && chance(w, 25) && is_odd(w, ODD_CONDITION))
        text = TEXT(w, "if (%s) {\n%s\n}", bare(w, condition_of(w)), text);
    say(w, text);
    if (loop.label)
        say(w, TEXT(w, "%s:;", loop.label));
    return loop.results;
}

/* Joins the leaves by a pattern of $a and $b: in a chain, in pairs, or in any shape. */
const char *tree_of(Writer *w, Type type, const char *pattern, const char *leaf)
{
    const char *parts[MOST_COPIES] = {0};
    open_loop(w, LOOP_TREE, true);
    leaf = expand(w, leaf, type, &(Slots){0});
    unsigned count = innermost(w)->copies, shape = between(w, 0, 3);
    bool is_shuffled = chance(w, 20);
    for (unsigned i = 0; i < count; i++) {
        unsigned other = is_shuffled ? between(w, 0, i) : i;
        parts[i] = parts[other];
        parts[other] = with_number(w, leaf, i);
    }
    leave_loop(w);
    for (unsigned at = 0; count > 1; count--) {
        at = shape == 0 ? between(w, 0, count - 2) : at + 1 < count ? at : 0;
        parts[at] =
            expand(w, pattern, type, &(Slots){.of['a'] = parts[at], .of['b'] = parts[at + 1]});
        memmove(parts + at + 1, parts + at + 2, (count - at - 2) * sizeof *parts);
        at += shape == 1;
    }
    return parts[0];
}
