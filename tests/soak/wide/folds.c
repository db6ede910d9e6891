/* Reductions, into a variable or into memory. Their patterns have these letters too:
 *
 *     $s $S  the accumulator, read and written      $p  a position that goes with it
 *     $t $u  a term                                 $x  a term that may have been given a name
 *     $M     a modulus      $K  a multiplier        $r $R  shifts that add up to the width
 */
#include "soak/wide/writer.h"

#include <string.h>

typedef enum { FOR_ANY, FOR_INTEGER, FOR_UNSIGNED, FOR_REAL } Domain;
typedef enum { FOLD_SUM, FOLD_PRODUCT, FOLD_SELECT, FOLD_BITS, FOLD_MODULAR } Family;

typedef struct {
    unsigned weight;
    Domain domain;
    Family family;
    const char *pattern;
} Fold;

static const Fold folds[] = {
    {60, FOR_ANY, FOLD_SUM, "$S += $t;"},
    {5, FOR_ANY, FOLD_SUM, "$S -= $t;"},
    {4, FOR_ANY, FOLD_SUM, "$S = $t + $s;"},
    {3, FOR_ANY, FOLD_SUM, "$S = $s + $t - $u;"},
    {1, FOR_ANY, FOLD_SUM, "$S = $t - $s;"},
    {3, FOR_ANY, FOLD_SUM, "$S = $c ? $s + $t : $s;"},
    {3, FOR_ANY, FOLD_SUM, "if ($c) $S += $t; else $S -= $u;"},
    {1, FOR_ANY, FOLD_SUM, "if ($c) $S = 0; else $S += $t;"},
    {6, FOR_INTEGER, FOLD_SUM, "if ($c) $S += 1;"},
    {3, FOR_INTEGER, FOLD_SUM, "$S += $c;"},
    {1, FOR_INTEGER, FOLD_SUM, "$S = `CHECKED(`$s + $x`)` > 200 ? 200 : $s + $x;"},
    {7, FOR_ANY, FOLD_PRODUCT, "$S *= $t;"},
    {10, FOR_ANY, FOLD_SELECT, "if ($x $< $s) $S = $x;"},
    {7, FOR_ANY, FOLD_SELECT, "$S = $x $< $s ? $x : $s;"},
    {4, FOR_ANY, FOLD_SELECT, "$S = $s $< $x ? $s : $x;"},
    {1, FOR_ANY, FOLD_SELECT, "if (!($x $< $s)) $S = $x;"},
    {14, FOR_ANY, FOLD_SELECT, "if ($x $< $s) {\n$S = $x;\n$p = $i;\n}"},
    {2, FOR_ANY, FOLD_SELECT, "$p = $x $< $s ? $i : $p;\n$S = $x $< $s ? $x : $s;"},
    {1, FOR_ANY, FOLD_SELECT, "if ($x > $s) {\n$S = $x;\n$p = 1;\n} else if ($x == $s) $p++;"},
    {2, FOR_ANY, FOLD_SELECT, "if ($x $< $s) {\n$S = $x;\n$p /= 2;\n} else $p += $c;"},
    {2, FOR_ANY, FOLD_SELECT, "if ($x / 4 $< $s / 4) $S = $x;"},
    {2, FOR_ANY, FOLD_SELECT, "if ($c) $S = $x;"},
    {3, FOR_INTEGER, FOLD_SELECT, "if ($c) $S = $i;"},
    {1, FOR_INTEGER, FOLD_SELECT, "if ($p < 0 && $c) $p = $i;"},
    {4, FOR_REAL, FOLD_SELECT, "$S = fmax$f($s, $x);"},
    {3, FOR_REAL, FOLD_SELECT, "$S = fmin$f($x, $s);"},
    {7, FOR_INTEGER, FOLD_BITS, "$S ^= $t;"},
    {4, FOR_INTEGER, FOLD_BITS, "$S |= $t;"},
    {4, FOR_INTEGER, FOLD_BITS, "$S &= $t;"},
    {2, FOR_INTEGER, FOLD_BITS, "$S |= $c;"},
    {2, FOR_INTEGER, FOLD_BITS, "$S = $s && $c;"},
    {1, FOR_INTEGER, FOLD_BITS, "$S = $s || $c;"},
    {2, FOR_INTEGER, FOLD_BITS, "if ($c) $S = $k;"},
    {2, FOR_UNSIGNED, FOLD_BITS, "if ($c) $S ^= $t; else $S += $u;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "for ($T rest = $t; rest > 3; rest >>= $r) $S += 1;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S |= ($T)$c << ($i & 7);"},
    {5, FOR_UNSIGNED, FOLD_BITS, "$S = $s * $K + $t;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S = ($s + $t) * $K;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S = ($s ^ $t) * $K;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S = ($s << 5) + $s + $t;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S = $s << $h ^ $t;"},
    {4, FOR_UNSIGNED, FOLD_BITS, "$S = ($s << $r | $s >> $R) ^ $t;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S = ($T)($s << $r | $s >> $R) + $t;"},
    {1, FOR_UNSIGNED, FOLD_BITS, "$S ^= $t;\n$S = $s >> $r | $s << $R;"},
    {2, FOR_UNSIGNED, FOLD_BITS, "$S += $t;\n$p += $s;"},
    {4, FOR_INTEGER, FOLD_MODULAR, "$S = ($s + $t) % $M;"},
    {3, FOR_INTEGER, FOLD_MODULAR, "$S += $t;\nif ($s >= $M) $S -= $M;"},
    {1, FOR_UNSIGNED, FOLD_MODULAR, "$S += ($T)$t % $M;\n$S = $s >= $M ? $s - $M : $s;"},
    {2, FOR_UNSIGNED, FOLD_MODULAR, "$S = ($s + $t) % $M;\n$p = ($p + $s) % $M;"},
    {1, FOR_UNSIGNED, FOLD_MODULAR, "$S = ($s * $K + $t) % $M;"},
    {1, FOR_UNSIGNED, FOLD_MODULAR, "$S = $s * (uint64_t)$t % $M;"},
    {1, FOR_UNSIGNED, FOLD_MODULAR, "$S += $t;\n$S = ($s & 0xffff) + ($s >> 16);"},
};

static unsigned weight_of(const Writer *w, const Fold *fold, Type source)
{
    bool is_real = type_is_real(source);
    if (fold->domain == FOR_ANY)
        /* These must keep their order, unless they run down columns. */
        return is_real && !w->regrouped && fold->family <= FOLD_PRODUCT ? fold->weight / 4
                                                                        : fold->weight;
    /* A float can be counted or searched, but is not made an integer. */
    bool takes_terms = strstr(fold->pattern, "$t") || strstr(fold->pattern, "$x");
    return is_real == (fold->domain == FOR_REAL) || !takes_terms ? fold->weight : 0;
}

static const Fold *choose_fold(Writer *w, Type source)
{
    const Fold *chosen = folds;
    unsigned total = 0;
    for (const Fold *fold = folds; fold < folds + COUNT_OF(folds); fold++) {
        unsigned weight = weight_of(w, fold, source);
        total += weight;
        if (random_below(&w->random, total) < weight)
            chosen = fold;
    }
    return chosen;
}

static Type accumulator_type(Writer *w, const Fold *fold, Type source)
{
    if (type_is_real(source) && (fold->domain == FOR_ANY || fold->domain == FOR_REAL))
        return chance(w, 80) ? source : ONE_OF(w, Type, F32, F64, F64);
    if (fold->family == FOLD_BITS && fold->domain == FOR_INTEGER && strstr(fold->pattern, "$c") &&
        chance(w, 40))
        return BOOL;
    Type type = type_is_real(source) || source == BOOL ? I32 : source;
    if (fold->family != FOLD_SELECT && chance(w, type_size(type) < 4 ? 65 : 25))
        type = type_size(type) < 4 ? ONE_OF(w, Type, I32, U32, I32, U32, I64, U64, U16)
                                   : ONE_OF(w, Type, I64, U64);
    type = nearby_type(w, type);
    bool must_wrap = fold->domain == FOR_UNSIGNED || fold->family == FOLD_PRODUCT;
    return must_wrap && type_info[type].is_signed ? type + 1 : type;
}

/* Marks an operand of a float sum or product for the reference. */
static const char *marked(Writer *w, const char *operand, Family family, Type type)
{
    if (!type_is_real(type) || family > FOLD_PRODUCT)
        return operand;
    return TEXT(w, "`%s(`%s`)`", family == FOLD_SUM ? "TERM" : "FACTOR", operand);
}

static const char *factor_of(Writer *w, Type type)
{
    const char *name = type_is_real(type) ? "gains" : "factors";
    unsigned buffer = table_buffer(w, name, type, VALUES_FACTORS);
    return loaded(w, place_in(w, buffer, all_levels(w)));
}

static const char *fold_term(Writer *w, Family family, Type type)
{
    bool is_factor = family == FOLD_PRODUCT && !w->focus.text && chance(w, 85);
    return marked(w, is_factor ? factor_of(w, type) : term_of(w, type), family, type);
}

static const char *first_value(Writer *w, unsigned level, Family family, Type type)
{
    if (chance(w, family == FOLD_SELECT ? 50 : 35))
        return marked(w, outside(w, level, family == FOLD_PRODUCT ? factor_of : term_of, type),
                      family, type);
    if (family == FOLD_PRODUCT)
        return "1";
    if (family == FOLD_SELECT && type_is_real(type))
        return TEXT_OF(w, "INFINITY", "-INFINITY", "0", "-1");
    if (family == FOLD_SELECT && chance(w, 60))
        return TEXT(w, "(%s)%#llx", type_info[type].name,
                    (unsigned long long)(chance(w, 50) ? type_lowest(type) : type_highest(type)));
    return chance(w, family == FOLD_BITS ? 40 : 80) ? "0" : constant_of(w, type);
}

static const char *add_accumulator(Writer *w, unsigned level, Type type, const char *stem,
                                   const char *value)
{
    Variable variable = declare_before(w, level, type, stem, value);
    VEC_PUSH(w->arena, &w->loops[level].results, variable);
    variable.is_running = true;
    VEC_PUSH(w->arena, &w->variables, variable);
    return variable.text;
}

static void accumulate_in_variable(Writer *w, unsigned level, const Fold *fold, Type type,
                                   Slots *slots)
{
    const char *value = first_value(w, level, fold->family, type);
    slots->of['s'] = slots->of['S'] = add_accumulator(w, level, type, "s", value);
}

/* One accumulator for each iteration of a short inner loop, as in a blocked or unrolled sum. */
static bool accumulate_in_array(Writer *w, Type type, Slots *slots)
{
    unsigned lanes = w->depth > 1 ? between(w, 2, w->depth) : 0;
    const Loop *loop = &w->loops[lanes];
    if (!loop->is_plain || !loop->copies)
        return false;
    Loop *outer = &w->loops[between(w, 1, lanes - 1)];
    Variable array = {.text = new_name(w, "s"), .type = type, .length = loop->copies};
    add_line(w, &outer->before,
             TEXT(w, "%s %s[%u] = {0};", type_info[type].name, array.text, array.length));
    VEC_PUSH(w->arena, &outer->results, array);
    slots->of['s'] = slots->of['S'] = TEXT(w, "%s[%s]", array.text, loop->counter);
    return true;
}

/* The element stays the same along at least one loop. Returns its type. */
static Type accumulate_in_memory(Writer *w, Type type, Slots *slots)
{
    unsigned levels = all_levels(w) & ~(1u << between(w, 1, w->depth));
    if (chance(w, 20))
        levels &= ~(1u << between(w, 1, w->depth));
    Place place = output_place(w, type, levels);
    slots->of['s'] = loaded(w, place);
    slots->of['S'] = stored(w, place);
    return type_at(w, place);
}

static void choose_constants(Writer *w, Type type, Slots *slots)
{
    unsigned bits = 8 * type_size(type), turn = chance(w, 40) ? 1 : between(w, 1, bits - 1);
    slots->of['r'] = TEXT(w, "%u", turn);
    slots->of['R'] = TEXT(w, "%u", bits - turn);
    slots->of['K'] = TEXT_OF(w, "31u", "33u", "3u", "2u", "10u", "256u", "16777619u", "65599u");
    slots->of['M'] = bits == 8 ? TEXT_OF(w, "7", "10", "97", "128", "251", "255")
                               : TEXT_OF(w, "7", "255", "256", "1000", "65521", "65535", "65521u",
                                         "1000000007", "4294967291u");
}

static const char *named_term(Writer *w, Type type)
{
    const char *term = term_of(w, type);
    if (chance(w, 40))
        return term;
    const char *name = new_name(w, "t");
    say(w, TEXT(w, "%s %s = %s;", type_info[type].name, name, bare(w, term)));
    VEC_PUSH(w->arena, &w->variables, ((Variable){name, type, w->depth, false, 0}));
    return name;
}

static void say_update(Writer *w, const Fold *fold, Type type, Slots slots)
{
    if (strstr(fold->pattern, "$x"))
        slots.of['x'] = named_term(w, type);
    if (strstr(fold->pattern, "$t"))
        slots.of['t'] = fold_term(w, fold->family, type);
    if (strstr(fold->pattern, "$u"))
        slots.of['u'] = fold_term(w, fold->family, type);
    if (strstr(fold->pattern, "$i") && chance(w, 20))
        slots.of['i'] = index_over(w, all_levels(w));
    say_maybe_guarded(w, expand(w, fold->pattern, type, &slots));
}

void write_fold(Writer *w)
{
    Type source = w->focus.text ? w->focus.type : w->data_type;
    const Fold *fold = choose_fold(w, source);
    Type type = accumulator_type(w, fold, source);
    unsigned level = chance(w, 65)
                         ? w->depth
                         : between(w, w->is_dense && w->depth > 2 ? w->depth - 1 : 1, w->depth);
    Slots slots = {0};
    if (chance(w, w->is_dense ? 50 : w->depth > 1 ? 30 : 8))
        type = accumulate_in_memory(w, type, &slots);
    else if (fold->family == FOLD_PRODUCT || !chance(w, 30) ||
             !accumulate_in_array(w, type, &slots))
        accumulate_in_variable(w, level, fold, type, &slots);
    if (strstr(fold->pattern, "$p")) {
        Type position = fold->family == FOLD_SELECT ? nearby_type(w, w->index_type) : type;
        slots.of['p'] = add_accumulator(w, level, position, "at", TEXT_OF(w, "0", "-1"));
    }
    choose_constants(w, type, &slots);
    w->kernel.any_zero |= fold->domain == FOR_REAL;
    say_update(w, fold, type, slots);
    if (chance(w, 6))
        say_update(w, fold, type, slots);
}

/* A reduction in one expression. */
void write_tree(Writer *w)
{
    static const Fold joins[] = {
        {.family = FOLD_SUM, .pattern = "($a + $b)"},
        {.family = FOLD_SUM, .pattern = "($a + $b)"},
        {.family = FOLD_SUM, .pattern = "($a + $b)"},
        {.family = FOLD_SUM, .pattern = "($a - $b)"},
        {.family = FOLD_PRODUCT, .pattern = "($a * $b)"},
        {.family = FOLD_BITS, .pattern = "($a ^ $b)"},
        {.family = FOLD_BITS, .pattern = "($a | $b)"},
        {.family = FOLD_BITS, .pattern = "($a & $b)"},
    };
    static const Fold real_max = {0, FOR_REAL, FOLD_SELECT, "fmax$f($a, $b)"};
    const Fold *join = &RANDOM_ITEM(&w->random, joins);
    if (type_is_real(w->data_type) && join->family == FOLD_BITS)
        join = &real_max;
    Type type = accumulator_type(w, join, w->data_type);
    const char *leaf = join->family == FOLD_PRODUCT ? "($T)$a" : TEXT_OF(w, "$e", "($T)$e");
    const char *tree =
        checked(w, tree_of(w, type, join->pattern, marked(w, leaf, join->family, type)));
    Variable result = {new_name(w, "s"), type, w->depth, false, 0};
    Variables results = {0};
    w->kernel.any_zero |= join == &real_max;
    say(w, TEXT(w, "%s %s = %s;", type_info[type].name, result.text, bare(w, tree)));
    VEC_PUSH(w->arena, &results, result);
    use_results(w, results);
}
