/* Terms and conditions, from patterns. A letter that comes twice in one has the same text twice.
 *
 *     $a $b $d  an operand                $k  a constant         $v  a value that the loop keeps
 *     $e        a whole term              $h  a shift count      $c  a condition
 *     $i        the loop's counter        $T  the type           $f  "f" if that is float
 *     $<        an ordering               $=  any comparison     $W  any integer type
 */
#include "soak/wide/writer.h"

#include <string.h>

static const char *const common_terms[] = {
    "($a * $b)",
    "($a * $b)",
    "(($T)$a * $b)",
    "($a - $b)",
    "($a + $b)",
    "($a * $a)",
    "($a * $v)",
    "($a + $k)",
    "($a - $v)",
    "(($a - $b) * ($a - $b))",
    "($a $= $v)",
    "($a $< $b ? $a : $b)",
    "($a > $b ? $a - $b : $b - $a)",
    "($a < 0 ? -$a : $a)",
    "($c ? $a : $k)",
    "($c ? $a : $b)",
    "($a * $b + $d)",
    "(-$a)",
};

static const char *const integer_terms[] = {
    "($a & $k)",
    "($a ^ $b)",
    "($a & $b)",
    "($a | $b)",
    "($a >> $h)",
    "(($T)$a << $h)",
    "(~$a)",
    "(($W)$a)",
    "(($W)(`CHECKED(`$a + $b`)`))",
    "(($W)(`CHECKED(`$a * $b`)`))",
    "abs(`NEGATABLE(`$a - $b`)`)",
    "($a * $i)",
    "($a + $i)",
    "($a ^ $i)",
    "__builtin_popcountll($a)",
    "__builtin_popcount($a ^ $b)",
    "($a / $D)",
    "($a % $D)",
    "(($a + $b + 1) >> 1)",
    "(((int64_t)$a * $b) >> $h)",
    "(!$a)",
    "($a >> ($b & 7))",
    "($a > 100 ? 100 : $a < 3 ? 3 : $a)",
    "($b ? $a / $b : 0)",
    "($e + $E)",
    "($e ^ $a)",
};

static const char *const real_terms[] = {
    "fabs$f($a)",          "fabs$f($a - $b)",   "($a * 0.5$f)", "($a / 4)",
    "($a * $i)",           "((double)$a * $b)", "((float)$a)",  "floor$f($a)",
    "($a != $a ? 0 : $a)", "($a > 0 ? $a : 0)", "($e + $E)",    "($e * $a)",
};

/* These seldom give a number that sums exactly. Where the sign of a zero would show, adding 0 takes
 * it off, because fmin and fmax may give either zero. */
static const char *const rounding_terms[] = {
    "($a / ($b + 0.0$f))",
    "sqrt$f(fabs$f($a))",
    "($a * 0.1$f)",
    "exp$f($a)",
    "log$f($a)",
    "atan2$f($a + 0.0$f, $b + 0.0$f)",
    "ldexp$f($a, (int)$i)",
    "($c ? sin$f($a) : sin$f($b))",
};

/* What --fp=fast approximates. Each is scaled and then rounded to a whole number, on which foldjit
 * and the reference agree. No step cancels, so the error stays a few ulps of the result or of 1. */
static const char *const rough_terms[] = {
    "exp$f(-fabs$f($a))",
    "exp$f($a - $v)",
    "exp2$f($a / 8)",
    "expm1$f(-fabs$f($a))",
    "log$f($a)",
    "log$f(fabs$f($a))",
    "($a > 0 ? log2$f($a) : 0)",
    "($c ? log10$f($a) : -log10$f($b))",
    "log1p$f(exp$f(-$a))",
    "(float)log(1 + $a * $a)",
    "(float)tanh($a)",
    "tanh$f($a)",
    "erf$f($a)",
    "sin$f($a)",
    "cos$f($a * 65536)",
    "(sin$f($a) - cos$f($a))",
    "pow$f(fabs$f($a), 0.3$f)",
    "pow$f($a, 1.5$f)",
    "pow$f($a + 0.0$f, -1)",
    "pow$f($a + 0.0$f, -fabs$f($b))",
    "pow$f($v + 0.0$f, -fabs$f($a))",
    "atan$f($a)",
    "atan2$f($a + 0.0$f, $b + 0.0$f)",
    "($c ? cbrt$f($a) : $k)",
    "($c ? fmod$f($a, 3) : fdim$f($a, $b))",
    "($a / ($v + 0.0$f))",
    "($a / 3.3$f)",
    "(1 / sqrt$f($a + 0.0$f))",
    "($a / sqrt$f($a * $a + $b * $b))",
    "(fabs$f($a) * 0.7$f + 0.1$f)",
};

static const char *const conditions[] = {
    "($a $< $v)", "($a $< $v)", "($a $= $k)", "($a == $v)", "($a == $v)",
    "($a $= $b)", "($a != $b)", "($a $= 0)",  "($e $< $v)",
};

static const char *const odd_conditions[] = {
    "($c && $C)", "($c || $C)", "(!$c)",         "($c & $C)",  "($a >= $k && $a <= $v)",
    "($i $= $N)", "($i & 1)",   "($i % 3 == 0)", "($a $= $i)",
};

const char *constant_of(Writer *w, Type type)
{
    if (type_is_real(type))
        return TEXT(w, "%s%s", TEXT_OF(w, "0.0", "1.0", "2.0", "0.5", "3.0"),
                    type == F32 ? "f" : "");
    if (chance(w, 80))
        return TEXT_OF(w, "0", "1", "1", "2", "3", "7", "10", "15", "50", "(-1)", "(-5)");
    return TEXT_OF(w, "127", "128", "255", "256", "1000", "32767", "0xffff", "0x7fffffff",
                   "0x80000000u", "5u", "3ll");
}

static const char *element_of(Writer *w, Type type)
{
    return loaded(w, input_place(w, type));
}

/* One that is in scope, and is no float unless `type` is. NULL if there is none. */
static const char *some_variable(Writer *w, Type type, bool is_running)
{
    const char *found = NULL;
    unsigned seen = 0;
    for (size_t i = 0; i < w->variables.count; i++) {
        const Variable *variable = &w->variables.items[i];
        if (variable->depth <= w->depth && variable->is_running == is_running &&
            (type_is_real(type) || !type_is_real(variable->type)) &&
            random_one_in(&w->random, ++seen))
            found = variable->text;
    }
    return found;
}

const char *invariant_of(Writer *w, Type type)
{
    const char *earlier = chance(w, 35) ? some_variable(w, type, false) : NULL;
    if (earlier)
        return earlier;
    if (!w->depth || chance(w, 25))
        return constant_of(w, type);
    if (chance(w, 12))
        return outside(w, w->depth, element_of, type);
    unsigned level = chance(w, 70) ? 1 : between(w, 1, w->depth);
    return declare_before(w, level, type, "key", outside(w, level, element_of, type)).text;
}

static const char *operand_of(Writer *w, Type type)
{
    if (w->focus.text && (type_is_real(type) || !type_is_real(w->focus.type))) {
        const char *text = w->focus.text;
        w->focus.text = NULL;
        return text;
    }
    const char *variable = NULL;
    if (chance(w, 40) && is_odd(w, ODD_FEEDBACK))
        variable = some_variable(w, type, true);
    else if (chance(w, 6))
        variable = some_variable(w, type, false);
    if (variable)
        return variable;
    if (w->depth && chance(w, 20) && is_odd(w, ODD_TERM))
        return index_over(w, 1u << between(w, 1, w->depth));
    bool suits = type_is_real(type) == type_is_real(w->data_type);
    return element_of(w, nearby_type(w, suits ? w->data_type : type));
}

static const char *slot_text(Writer *w, char letter, Type type)
{
    switch (letter) {
    case 'a':
    case 'b':
    case 'd':
        return operand_of(w, type);
    case 'e':
    case 'E':
        return term_of(w, type);
    case 'c':
    case 'C':
        return condition_of(w);
    case 'k':
        return constant_of(w, type);
    case 'v':
        return invariant_of(w,
                            type_is_real(type) == type_is_real(w->data_type) ? w->data_type : type);
    case 'h':
        return TEXT_OF(w, "1", "1", "2", "3", "4", "7", "8", "15");
    case 'D':
        return TEXT_OF(w, "2", "3", "4", "7", "10", "255", "1000");
    case 'N':
        return TEXT(w, "%u", between(w, 0, 40));
    case 'i':
        return w->depth ? w->loops[chance(w, 85) ? w->depth : between(w, 1, w->depth)].counter
                        : "1";
    case 'T':
        return type_info[type].name;
    case 'W':
        return type_info[some_integer_type(w)].name;
    case 'f':
        return type == F32 ? "f" : "";
    case '<':
        return TEXT_OF(w, "<", ">", "<", ">", "<=", ">=");
    default:
        return TEXT_OF(w, "<", ">", "<=", ">=", "==", "!=");
    }
}

/* The second operand is seldom the same as the first. */
static const char *new_slot_text(Writer *w, char letter, Type type, const Slots *slots)
{
    const char *text = slot_text(w, letter, type), *first = letter == 'b' ? slots->of['a'] : NULL;
    for (unsigned tries = 0; tries < 4 && first && strcmp(text, first) == 0; tries++)
        text = slot_text(w, letter, type);
    return text;
}

const char *expand(Writer *w, const char *pattern, Type type, Slots *slots)
{
    const char *text = "";
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        const char **slot = &slots->of[(unsigned char)mark[1]];
        if (!*slot)
            *slot = new_slot_text(w, mark[1], type, slots);
        text = TEXT(w, "%s%.*s%s", text, (int)(mark - pattern), pattern, *slot);
    }
    return TEXT(w, "%s%s", text, pattern);
}

static const char *term_pattern(Writer *w, Type type)
{
    if (!chance(w, 55) && is_odd(w, ODD_TERM))
        return "$a";
    if (w->approximates && type_is_real(type) && chance(w, 60))
        return TEXT(w, "nearbyint$f(`ROUGH(`2.7$f * %s`)`)", RANDOM_ITEM(&w->random, rough_terms));
    if (chance(w, 55))
        return RANDOM_ITEM(&w->random, common_terms);
    if (!type_is_real(type))
        return RANDOM_ITEM(&w->random, integer_terms);
    if (!w->regrouped && chance(w, 20))
        return RANDOM_ITEM(&w->random, rounding_terms);
    return RANDOM_ITEM(&w->random, real_terms);
}

const char *term_of(Writer *w, Type type)
{
    return checked(w, expand(w, term_pattern(w, type), type, &(Slots){0}));
}

/* From an array of flags, or of bits. */
static const char *flag_of(Writer *w)
{
    if (chance(w, 70)) {
        unsigned flags = table_buffer(w, "flags", ONE_OF(w, Type, BOOL, U8, I32), VALUES_ANY);
        return TEXT(w, "(%s)", loaded(w, place_in(w, flags, all_levels(w))));
    }
    unsigned words = table_buffer(w, "bitmap", ONE_OF(w, Type, U8, U32, U64), VALUES_ANY);
    unsigned bits = 8 * type_size(w->kernel.buffers[words].type);
    const char *index = index_over(w, all_levels(w));
    Place word = element_at(w, words, TEXT(w, "%s / %u", index, bits));
    return TEXT(w, "(%s >> %s %% %u & 1)", loaded(w, word), index, bits);
}

const char *condition_of(Writer *w)
{
    Type type = w->focus.text ? w->focus.type : nearby_type(w, w->data_type);
    const char *running = is_odd(w, ODD_FEEDBACK) ? some_variable(w, F64, true) : NULL;
    Slots slots = {.of['s'] = running};
    if (running)
        return expand(
            w, TEXT_OF(w, "($s $< $v)", "($s $= $k)", "($s $< $a)", "($s > 1000)", "($s == 0)"),
            type, &slots);
    if (!w->focus.text && chance(w, 50) && is_odd(w, ODD_CONDITION))
        return expand(w, RANDOM_ITEM(&w->random, odd_conditions), type, &slots);
    if (!w->focus.text && chance(w, 10))
        return flag_of(w);
    if (!w->focus.text && chance(w, 8))
        return TEXT(w, "(%s & %u)", parameter(w, "stride", I32, ROLE_STRIDE), between(w, 1, 3));
    if (!type_is_real(type) && chance(w, 12))
        return expand(w, TEXT_OF(w, "($a & 1)", "($a & $k)", "($a)"), type, &slots);
    return expand(w, RANDOM_ITEM(&w->random, conditions), type, &slots);
}
