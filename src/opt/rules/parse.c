/* Reads the notation of rules.def. Alternatives are expanded as text, and then:
 *
 *     row  = expr "=>" expr ["if" expr {"," expr}]
 *     expr = "(" expr ")" | [name ":"] (word | number) {"." word} ["(" expr {"," expr} ")"] */
#include "base/map.h"
#include "opt/rules/rule.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ROW = 512, MAX_CONDITIONS = 8 };

typedef struct {
    const char *spelling;
    RuleExpr meaning;
} Word;

#define COMPARISON(name, opcode, outcomes)                                                         \
    {                                                                                              \
        name,                                                                                      \
        {                                                                                          \
            .op = (opcode), .predicate = (outcomes), .count = 2                                    \
        }                                                                                          \
    }
#define ORDERING(name, outcomes)                                                                   \
    COMPARISON("u" name, IR_ICMP, outcomes),                                                       \
        COMPARISON("s" name, IR_ICMP, (outcomes) | IR_SIGNED),                                     \
        COMPARISON("f" name, IR_FCMP, outcomes),                                                   \
        COMPARISON("fu" name, IR_FCMP, (outcomes) | IR_UNORDERED)

/* Besides these, each opcode is a word: its name in ops.def, in lower case. */
static const Word words[] = {
    COMPARISON("eq", IR_ICMP, IR_EQ),
    COMPARISON("ne", IR_ICMP, IR_NE),
    ORDERING("lt", IR_LT),
    ORDERING("le", IR_LE),
    ORDERING("gt", IR_GT),
    ORDERING("ge", IR_GE),
    {"not", {.op = IR_XOR, .count = 1}},
    {"neg", {.op = IR_SUB, .count = 1}},
    {"undef", {.kind = RULE_UNDEF, .op = IR_UNDEF}},
    {"lowest", {.kind = RULE_LOWEST}},
    {"highest", {.kind = RULE_HIGHEST}},
    {"identity", {.kind = RULE_IDENTITY}},
    {"opposite", {.kind = RULE_OPPOSITE, .count = 1}},
    {"low", {.kind = RULE_LOW, .count = 1}},
    {"zresize", {.kind = RULE_RESIZE, .op = IR_ZEXT, .count = 1}},
    {"sresize", {.kind = RULE_RESIZE, .op = IR_SEXT, .count = 1}},
    {"bits", {.kind = RULE_BITS, .count = 1}},
    {"slo", {.kind = RULE_BOUND, .count = 1}},
    {"shi", {.kind = RULE_BOUND, .count = 1, .number = 1}},
    {"ulo", {.kind = RULE_BOUND, .count = 1, .modifiers = RULE_UNSIGNED}},
    {"uhi", {.kind = RULE_BOUND, .count = 1, .modifiers = RULE_UNSIGNED, .number = 1}},
    {"reciprocal", {.kind = RULE_RECIPROCAL, .count = 1}},
    {"sfits", {.kind = RULE_FITS, .count = 2}},
    {"ufits", {.kind = RULE_FITS, .count = 2, .modifiers = RULE_UNSIGNED}},
    {"same", {.kind = RULE_SAME, .count = 2}},
    {"same_type", {.kind = RULE_SAME_TYPE, .count = 2}},
    {"int", {.kind = RULE_IS_INT, .count = 1}},
    {"orders", {.kind = RULE_ORDERS, .count = 1}},
    {"signed", {.kind = RULE_IS_SIGNED, .count = 1}},
    {"once", {.kind = RULE_HINT, .count = 1, .number = HINT_ONCE}},
    {"extended", {.kind = RULE_HINT, .count = 1, .number = HINT_EXTENDED}},
    {"plain", {.kind = RULE_HINT, .count = 1, .number = HINT_PLAIN}},
    {"updates", {.kind = RULE_HINT, .count = 3, .number = HINT_UPDATES}},
    {"invariant", {.kind = RULE_HINT, .count = 1, .number = HINT_INVARIANT}},
};

/* What may follow a dot, besides a name. */
static const Word suffixes[] = {
    {"nsw", {.modifiers = RULE_NSW}},
    {"unsigned", {.modifiers = RULE_UNSIGNED}},
    {"inverse", {.modifiers = RULE_INVERSE}},
    {"i1", {.type = IR_I1}},
    {"f32", {.type = IR_F32}},
};

struct RuleTable {
    Arena *arena;
    Map words, suffixes;
    const RuleRow *rows;
    size_t count;
    uint64_t *roots; /* for each row, a bit for each opcode at its root; 0 until it is known */
    const Rules *by_op[IR_OP_COUNT];
};

typedef struct {
    Arena *arena;
    const RuleTable *table;
    IrOp op; /* that is wanted */
    Rules rules;
    const RuleRow *row;
    uint64_t roots;
    const char *at;
    char names[RULE_NAMES]; /* the letter of each */
    bool in_pattern;
} Parser;

static _Noreturn void fail(const Parser *p, const char *fault)
{
    diag_fail(p->arena->diag, NO_LOC, "%s in the rule `%s`", fault, p->row->text);
}

static bool accept(Parser *p, const char *token)
{
    while (*p->at == ' ')
        p->at++;
    size_t length = 0;
    for (; token[length]; length++)
        if (p->at[length] != token[length])
            return false;
    p->at += length;
    return true;
}

static void expect(Parser *p, const char *token)
{
    if (!accept(p, token))
        fail(p, arena_format(p->arena, "no `%s` before `%s`", token, p->at));
}

static bool is_word_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_letter(text[length]))
        length++;
    return length;
}

/* The number of the name that comes next, or 0 if none does. Only a pattern may have new ones. */
static uint8_t accept_name(Parser *p)
{
    size_t length = word_length(p->at);
    if (length == 2 && accept(p, "it"))
        return RULE_IT;
    if (length != 1 || !isalpha((unsigned char)*p->at))
        return 0;
    uint8_t name = RULE_T;
    while (name < RULE_NAMES && p->names[name] && p->names[name] != *p->at)
        name++;
    if (name == RULE_NAMES || (!p->names[name] && !p->in_pattern))
        fail(p, "an unbound name, or one too many,");
    p->names[name] = *p->at++;
    return name;
}

static RuleExpr parse_word(Parser *p, const Map *known)
{
    size_t length = word_length(p->at);
    const RuleExpr *meaning = map_get(known, p->at, length);
    if (!meaning)
        fail(p, arena_format(p->arena, "an unknown word at `%s`", p->at));
    p->at += length;
    return *meaning;
}

/* A float is a whole number too, such as 0.0. */
static RuleExpr parse_number(Parser *p)
{
    char *end = NULL;
    RuleExpr number = {.kind = RULE_INTEGER, .number = (int32_t)strtol(p->at, &end, 10)};
    p->at = end;
    if (accept(p, ".0"))
        number.kind = RULE_FLOAT;
    return number;
}

static void parse_suffixes(Parser *p, RuleExpr *expr)
{
    while (accept(p, ".")) {
        uint8_t name = accept_name(p);
        if (name) {
            expr->like[expr->like[0] != 0] = name;
            continue;
        }
        RuleExpr suffix = parse_word(p, &p->table->suffixes);
        expr->modifiers |= suffix.modifiers;
        expr->type = suffix.type ? suffix.type : expr->type;
    }
}

static RuleExpr parse_expr(Parser *p);

static void parse_operands(Parser *p, RuleExpr *expr)
{
    /* not(x) is xor(x, -1), and neg(x) is sub(0, x). */
    bool is_short = expr->kind == RULE_OPERATION && expr->count < ir_ops[expr->op].arity;
    RuleExpr *operands = ARENA_ARRAY(p->arena, RuleExpr, expr->count + is_short);
    unsigned first = is_short && expr->op == IR_SUB;
    if (is_short)
        operands[!first] = (RuleExpr){.kind = RULE_INTEGER, .number = first ? 0 : -1};
    for (unsigned i = 0; i < expr->count; i++) {
        expect(p, i ? "," : "(");
        operands[first + i] = parse_expr(p);
    }
    expect(p, ")");
    expr->count += is_short;
    expr->operands = operands;
}

static RuleExpr parse_expr(Parser *p)
{
    RuleExpr expr = {0};
    if (accept(p, "(")) {
        expr = parse_expr(p);
        expect(p, ")");
        return expr;
    }
    uint8_t name = accept_name(p);
    if (name && accept(p, ":")) {
        expr = parse_expr(p);
        if (expr.name || !p->in_pattern)
            fail(p, "a name for what can have none");
        expr.name = name;
        return expr;
    }
    if (name)
        expr = (RuleExpr){.kind = isupper(p->names[name]) ? RULE_CONSTANT : RULE_VARIABLE,
                          .name = name};
    else if (*p->at == '-' || isdigit((unsigned char)*p->at))
        expr = parse_number(p);
    else
        expr = parse_word(p, &p->table->words);
    parse_suffixes(p, &expr);
    if (p->in_pattern
            ? expr.kind > RULE_LOW
            : expr.kind == RULE_UNDEF || expr.kind == RULE_OPPOSITE || expr.kind == RULE_LOW)
        fail(p, "a word on the wrong side");
    if (expr.count)
        parse_operands(p, &expr);
    return expr;
}

static uint64_t needs_of(const RuleExpr *pattern)
{
    uint64_t needs = 0;
    for (unsigned i = 0; i < pattern->count; i++) {
        const RuleExpr *operand = &pattern->operands[i];
        if (operand->kind != RULE_VARIABLE && operand->kind < RULE_OPPOSITE)
            needs |= rule_op_bit(operand->op); /* which is IR_CONST unless it is set */
    }
    return needs;
}

static void parse_rule(Parser *p, const char *text)
{
    RuleExpr parts[2 + MAX_CONDITIONS];
    unsigned count = 0;
    p->at = text;
    memset(p->names, 0, sizeof p->names);
    p->names[RULE_T] = 'T';
    p->in_pattern = true;
    parts[count++] = parse_expr(p);
    parts[0].name = RULE_IT;
    p->in_pattern = false;
    expect(p, "=>");
    parts[count++] = parse_expr(p);
    for (bool more = accept(p, "if"); more && count < COUNT_OF(parts); more = accept(p, ","))
        parts[count++] = parse_expr(p);
    if (*p->at)
        fail(p, "too much");
    const RuleExpr *kept = arena_copy(p->arena, parts, count * sizeof *parts);
    VEC_PUSH(p->arena, &p->rules,
             (Rule){needs_of(kept), p->row->sets, p->row->line, p->row->text, kept, kept + 1,
                    kept + 2, count - 2});
}

/* Where the alternative that starts at `text` ends: at a bar or at its closing bracket. */
static const char *end_of_alternative(const Parser *p, const char *text)
{
    for (int depth = 0;; text++) {
        text += strcspn(text, "{[<|>]}");
        if (!*text)
            fail(p, "an open bracket");
        if (*text == '{' || *text == '[' || *text == '<')
            depth++;
        else if (*text == '|' ? depth == 0 : depth-- == 0)
            return text;
    }
}

/* Copies `text` with alternative `which` of every group that starts with `bracket`. Returns how
 * many each has. */
static unsigned choose(const Parser *p, const char *text, char bracket, unsigned which, char *out)
{
    unsigned count = 0;
    for (const char *group; (group = strchr(text, bracket)); text++) {
        out = mempcpy(out, text, (size_t)(group - text));
        unsigned own = 0;
        text = group;
        do {
            const char *start = text + 1;
            text = end_of_alternative(p, start);
            if (own++ == which)
                out = mempcpy(out, start, (size_t)(text - start));
        } while (*text == '|');
        if (count && own != count)
            fail(p, "unequal numbers of alternatives");
        count = own;
    }
    memcpy(out, text, strlen(text) + 1);
    return count;
}

static void expand(Parser *p, const char *text)
{
    const char *bracket = strpbrk(text, "{[<");
    if (!bracket || memchr(text, '(', (size_t)(bracket - text))) {
        const RuleExpr *root = map_get(&p->table->words, text, word_length(text));
        if (!root || root->kind != RULE_OPERATION)
            fail(p, "no operation at the root");
        p->roots |= rule_op_bit(root->op);
        if (root->op != p->op)
            return;
    }
    if (!bracket)
        parse_rule(p, text);
    for (unsigned which = 0, count = 1; bracket && which < count; which++) {
        char chosen[LONGEST_ROW];
        count = choose(p, text, *bracket, which, chosen);
        expand(p, chosen);
    }
}

static void learn(RuleTable *table, Map *known, const Word *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *map_slot(table->arena, known, list[i].spelling, strlen(list[i].spelling)) =
            (void *)&list[i].meaning;
}

static void learn_opcodes(RuleTable *table)
{
    static const char *const names[] = {
#define OP(name, ...) #name,
#include "ir/ops.def"
#undef OP
    };
    for (unsigned op = 0; op < IR_OP_COUNT; op++) {
        if (ir_ops[op].arity < 1 || ir_ops[op].arity > RULE_OPERANDS)
            continue;
        char *spelling = arena_string(table->arena, names[op], strlen(names[op]));
        for (char *letter = spelling; *letter; letter++)
            *letter = (char)tolower(*letter);
        Word word = {spelling, {.op = (uint8_t)op, .count = (uint8_t)ir_ops[op].arity}};
        learn(table, &table->words, arena_copy(table->arena, &word, sizeof word), 1);
    }
}

RuleTable *rules_new_table(Arena *arena, const RuleRow *rows, size_t count)
{
    RuleTable *table = ARENA_NEW(arena, RuleTable);
    *table = (RuleTable){.arena = arena, .rows = rows, .count = count};
    table->roots = ARENA_ARRAY(arena, uint64_t, count);
    learn_opcodes(table);
    learn(table, &table->words, words, COUNT_OF(words));
    learn(table, &table->suffixes, suffixes, COUNT_OF(suffixes));
    return table;
}

const Rules *rules_for(RuleTable *table, IrOp op)
{
    if (table->by_op[op])
        return table->by_op[op];
    Parser p = {.arena = table->arena, .table = table, .op = op};
    for (size_t i = 0; i < table->count; i++) {
        if (table->roots[i] && !(table->roots[i] & rule_op_bit(op)))
            continue;
        p.row = &table->rows[i];
        p.roots = 0;
        if (strlen(p.row->text) >= LONGEST_ROW)
            fail(&p, "too much");
        expand(&p, p.row->text);
        table->roots[i] = p.roots;
    }
    return table->by_op[op] = arena_copy(table->arena, &p.rules, sizeof p.rules);
}
