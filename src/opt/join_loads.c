/* Puts one load in place of a word that is assembled from its parts, in either byte order:
 *
 *     p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24
 *
 * Words that lie no multiple of their size apart are left: their bytes make better vectors. */
#include "analysis/induction.h"
#include "opt/edit.h"
#include "opt/opt.h"

enum { LOW_FIRST = 1, HIGH_FIRST = 2, LARGEST_WORD = 8 };

/* A value that is `size` bytes of memory, extended with zeros and shifted left. */
typedef struct {
    IrValue *first; /* the load of its lowest address; NULL if the value is no word */
    uint32_t era;   /* loads of one era are in one block, with no write between them */
    uint8_t size, shift, orders;
    bool is_joined, is_part;
} Word;

typedef struct {
    Arena *scratch;
    Addresses *addresses;
    Word *words; /* by value id */
} Joiner;

static Address address_of_word(const Joiner *j, const Word *word)
{
    return address_of(j->addresses, word->first->operands[0]);
}

static Word join(const Joiner *j, Word *x, Word *y)
{
    if (!x->first || !y->first || x->era != y->era || x->size + y->size > LARGEST_WORD)
        return (Word){0};
    const Word *low = x->shift < y->shift ? x : y, *high = low == x ? y : x;
    Address from = address_of_word(j, low), to = address_of_word(j, high);
    uint64_t distance = (uint64_t)to.offset - (uint64_t)from.offset;
    unsigned order = distance == low->size ? LOW_FIRST : -distance == high->size ? HIGH_FIRST : 0;
    if (from.origin != to.origin || high->shift != low->shift + 8 * low->size ||
        !(order & x->orders & y->orders))
        return (Word){0};
    x->is_part = y->is_part = true;
    return (Word){order == LOW_FIRST ? low->first : high->first,
                  x->era,
                  x->size + y->size,
                  low->shift,
                  (uint8_t)order,
                  .is_joined = true};
}

/* The same word at `shift`, if that has room in `bits`. */
static Word moved(const Word *word, IrBits shift, unsigned bits)
{
    if (!word->first || shift > bits || word->shift + shift + 8 * word->size > bits)
        return (Word){0};
    return (Word){word->first, word->era, word->size, (uint8_t)(word->shift + shift),
                  .orders = word->orders};
}

static Word word_of(const Joiner *j, IrValue *value, uint32_t era)
{
    if (!ir_is_int(value->type) || ir_is_vector(value->type) || value->type == IR_I1 ||
        !value->operand_count)
        return (Word){0};
    uint8_t size = (uint8_t)ir_size(value->type);
    Word *x = &j->words[value->operands[0]->id];
    const IrValue *y = value->operands[value->operand_count - 1];
    switch (value->op) {
    case IR_LOAD:
        return edit_is_plain_access(value)
                   ? (Word){value, era, size,
                            .orders = size == 1 ? LOW_FIRST | HIGH_FIRST : LOW_FIRST}
                   : (Word){0};
    case IR_ZEXT:
    case IR_SEXT:
        return moved(x, 0, ir_bits(y->type) - (value->op == IR_SEXT));
    case IR_SHL:
        return y->op == IR_CONST ? moved(x, y->bits, 8 * size) : (Word){0};
    case IR_MUL:
        return y->op == IR_CONST && size <= LARGEST_WORD && is_power_of_two(y->bits)
                   ? moved(x, log2_of(y->bits), 8 * size)
                   : (Word){0};
    case IR_OR:
    case IR_XOR:
    case IR_ADD:
        return join(j, x, &j->words[y->id]);
    default:
        return (Word){0};
    }
}

/* What is extended or shifted into a larger word is a part of it too. */
static void mark_parts(Joiner *j, const IrBlock *block)
{
    for (const IrValue *value = block->last; value; value = value->prev)
        if (j->words[value->id].is_part && value->op != IR_LOAD)
            j->words[value->operands[0]->id].is_part = true;
}

static bool is_whole(const Word *word)
{
    return word->is_joined && !word->is_part;
}

static bool is_regular(const Joiner *j, const Word *word, const Word *model, Inductions *inductions)
{
    Step step = {0};
    Address own = address_of_word(j, word), other = address_of_word(j, model);
    if (inductions && !induction_step(inductions, word->first->operands[0], &step))
        step.scale = 0;
    return is_power_of_two(word->size) && step.scale % word->size == 0 &&
           (own.origin != other.origin ||
            ((uint64_t)own.offset - (uint64_t)other.offset) % word->size == 0);
}

static void load_whole(IrValue *value, const Word *word)
{
    IrBuilder b = ir_builder_before(word->first);
    IrValue *whole = ir_load(&b, ir_int_type(8 * word->size), word->first->operands[0]);
    if (word->orders == HIGH_FIRST)
        whole = ir_unary(&b, IR_BSWAP, whole);
    ir_replace(value,
               ir_binary_const(&b, IR_SHL, ir_resize(&b, value->type, whole, false), word->shift));
}

/* The words of a block that may be loaded whole: all or none, so that like terms stay alike. */
static void choose_words(Joiner *j, IrBlock *block, const Loop *loop, IrValues *chosen)
{
    uint32_t before = chosen->count;
    Inductions *inductions = NULL;
    mark_parts(j, block);
    IR_FOR_VALUES (value, block) {
        const Word *word = &j->words[value->id];
        if (!is_whole(word))
            continue;
        if (!inductions && loop && loop->preheader && loop->latch)
            inductions = induction_analysis(j->scratch, loop);
        VEC_PUSH(j->scratch, chosen, value);
        if (!is_regular(j, word, &j->words[chosen->items[before]->id], inductions)) {
            chosen->count = before;
            return;
        }
    }
}

bool opt_join_loads(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Joiner j = {scratch, address_analysis(scratch, function),
                ARENA_ARRAY(scratch, Word, function->value_count)};
    uint32_t era = 0;
    bool any = false;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            era += (ir_traits(value) & (IR_WRITES | IR_ENDS)) != 0;
            j.words[value->id] = word_of(&j, value, era);
            any |= j.words[value->id].is_joined;
        }
    if (!any)
        return false;
    const Loops *loops = loop_find(scratch, function);
    IrValues chosen = {0};
    IR_FOR_BLOCKS (block, function)
        choose_words(&j, block, loop_of(loops, block), &chosen);
    VEC_FOR (value, &chosen)
        load_whole(*value, &j.words[(*value)->id]);
    if (chosen.count)
        ir_apply_replacements(function);
    return chosen.count > 0;
}
