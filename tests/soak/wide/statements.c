/* What a loop does besides reducing, and what becomes of its results. */
#include "soak/wide/writer.h"

void say_maybe_guarded(Writer *w, const char *lines)
{
    if (!is_odd(w, ODD_CONDITION) && !chance(w, 6)) {
        say(w, lines);
        return;
    }
    Loop *loop = innermost(w);
    const char *condition = bare(w, condition_of(w));
    /* A `continue` would skip the test that ends the loop. */
    if (w->depth && loop->kind == LOOP_ROLLED && !*loop->last && chance(w, 15)) {
        loop->continues = true;
        say(w, TEXT(w, "if (%s) continue;\n%s", condition, lines));
    } else {
        say(w, TEXT(w, "if (%s) {\n%s\n}", condition, lines));
    }
}

/* A statement that shows the value, whatever its type. */
static const char *result_store(Writer *w, Variable value)
{
    bool is_real = type_is_real(value.type);
    unsigned buffer = table_buffer(w, is_real ? "reals" : "ints", is_real ? F64 : I64, VALUES_ANY);
    Place place = element_at(w, buffer, TEXT(w, "%u", w->result_count++));
    return TEXT(w, "%s = %s;", stored(w, place), bare(w, value.text));
}

static void write_store(Writer *w)
{
    Type type = w->focus.text ? w->focus.type : w->data_type;
    const char *value = w->focus.text && chance(w, 70) ? w->focus.text : term_of(w, type);
    w->focus.text = NULL;
    if (chance(w, 10))
        type = type_is_real(type) ? ONE_OF(w, Type, F32, F64) : some_integer_type(w);
    if (w->depth && chance(w, 12) && is_odd(w, ODD_STORE)) {
        Variable count = declare_before(w, between(w, 1, w->depth), w->index_type, "kept", "0");
        Place place = element_at(w, output_buffer(w, type), count.text);
        VEC_PUSH(w->arena, &w->loops[count.depth + 1].results, count);
        say(w, TEXT(w, "if (%s) {\n%s = %s;\n%s++;\n}", bare(w, condition_of(w)), stored(w, place),
                    value, count.text));
        return;
    }
    const char *target = stored(w, output_place(w, type, all_levels(w)));
    const char *assignment = chance(w, 80) ? "=" : "+=";
    if (type_is_real(type))
        value = TEXT(w, "`TERM(`%s`)`", value);
    say_maybe_guarded(w, TEXT(w, "%s %s %s;", target, assignment, bare(w, value)));
}

static const char *jump_out(Writer *w, unsigned level)
{
    Loop *loop = &w->loops[level];
    if (level == w->depth && loop->kind == LOOP_ROLLED)
        return "break;";
    if (!loop->label)
        loop->label = new_name(w, "done");
    return TEXT(w, "goto %s;", loop->label);
}

static void write_exit(Writer *w)
{
    unsigned level = chance(w, 70) ? w->depth : between(w, 1, w->depth);
    const char *condition = bare(w, condition_of(w));
    Variable position = {w->loops[between(w, level, w->depth)].counter, w->index_type, 0, false, 0};
    if (chance(w, 12)) {
        say(w, TEXT(w, "if (%s) {\n%s\nreturn;\n}", condition, result_store(w, position)));
    } else if (chance(w, 65)) {
        Variable found = declare_before(w, level, nearby_type(w, w->index_type), "found", "-1");
        const char *value = chance(w, 80) ? position.text : term_of(w, found.type);
        VEC_PUSH(w->arena, &w->loops[level].results, found);
        say(w, TEXT(w, "if (%s) {\n%s = %s;\n%s\n}", condition, found.text, bare(w, value),
                    jump_out(w, level)));
    } else {
        say(w, TEXT(w, "if (%s) %s", condition, jump_out(w, level)));
    }
}

/* A value that the next iteration uses, or that only the last one leaves. */
static void write_carried(Writer *w)
{
    unsigned level = between(w, 1, w->depth);
    Type type = w->data_type;
    Variable previous = declare_before(w, level, type, "last", outside(w, level, term_of, type));
    add_line(w, &innermost(w)->last, TEXT(w, "%s = %s;", previous.text, bare(w, term_of(w, type))));
    if (chance(w, 50))
        VEC_PUSH(w->arena, &w->loops[level].results, previous);
    if (chance(w, 70))
        w->focus = previous;
}

/* Stores the value that an accumulator has so far. */
static void write_running_store(Writer *w)
{
    for (size_t i = 0; i < w->variables.count; i++)
        if (w->variables.items[i].is_running)
            w->focus = w->variables.items[i];
    write_store(w);
}

void write_extra(Writer *w)
{
    if (is_odd(w, ODD_STORE))
        write_store(w);
    if (chance(w, 60) && is_odd(w, ODD_EXIT))
        write_exit(w);
    if (chance(w, 30) && is_odd(w, ODD_FEEDBACK))
        write_running_store(w);
    if (chance(w, 40) && is_odd(w, ODD_IN_PLACE))
        write_store(w);
}

void write_body(Writer *w)
{
    write_extra(w);
    if (chance(w, 25) && is_odd(w, ODD_TERM))
        write_carried(w);
    for (unsigned count = ONE_OF(w, unsigned, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3); count > 0; count--) {
        if (chance(w, w->is_dense ? 1 : 8))
            write_exit(w);
        else
            write_fold(w);
    }
    w->focus.text = NULL;
    write_extra(w);
}

static void use_array(Writer *w, Variable array)
{
    Variables elements = {0};
    open_plain_loop(w, array.length);
    Variable element = {.text = TEXT(w, "%s[%s]", array.text, innermost(w)->counter),
                        .type = array.type};
    VEC_PUSH(w->arena, &elements, element);
    use_results(w, elements);
    use_results(w, close_loop(w));
}

void use_results(Writer *w, Variables results)
{
    for (size_t i = 0; i < results.count; i++) {
        w->focus = results.items[i];
        if (w->focus.length) {
            use_array(w, w->focus);
            continue;
        }
        if (!w->depth && chance(w, 85)) {
            say(w, result_store(w, w->focus));
            continue;
        }
        if (w->depth && chance(w, w->is_dense ? 1 : 10)) {
            write_exit(w);
            w->focus = results.items[i];
        }
        bool is_folded = w->depth && chance(w, w->is_dense ? 10 : 42);
        if (is_folded)
            write_fold(w);
        w->focus = results.items[i];
        if (!is_folded || chance(w, 20))
            write_store(w);
    }
    w->focus.text = NULL;
}
