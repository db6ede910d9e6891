/* In a loop, the copy of a small record becomes loads and then stores of its words, which can be
 * guarded and vectorised as any others are. */
#include "analysis/loops.h"
#include "ir/build.h"
#include "opt/opt.h"

enum { LARGEST_WORD = 8, MOST_WORDS = 4 };

/* The bytes of each word; 0 if `value` is no such copy. */
static unsigned word_of(const IrValue *value)
{
    const IrValue *size = value->op == IR_MEMMOVE ? value->operands[2] : NULL;
    if (!size || size->op != IR_CONST || value->flags & IR_VOLATILE)
        return 0;
    unsigned word = (unsigned)(size->bits | LARGEST_WORD);
    word &= -word;
    return size->bits && size->bits <= (IrBits)MOST_WORDS * word ? word : 0;
}

static void split(IrValue *copy, unsigned word)
{
    IrBuilder b = ir_builder_before(copy);
    unsigned count = (unsigned)copy->operands[2]->bits / word;
    IrValue *words[MOST_WORDS];
    for (unsigned i = 0; i < count; i++)
        words[i] = ir_load(&b, ir_int_type(8 * word), ir_offset(&b, copy->operands[1], i * word));
    for (unsigned i = 0; i < count; i++)
        ir_store(&b, ir_offset(&b, copy->operands[0], i * word), words[i]);
    ir_remove(copy);
}

bool opt_split_copies(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    IrValues copies = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (word_of(value))
                VEC_PUSH(scratch, &copies, value);
    const Loops *loops = copies.count ? loop_find(scratch, function) : NULL;
    bool changed = false;
    VEC_FOR (copy, &copies) {
        unsigned word = word_of(*copy);
        if (word && loop_of(loops, (*copy)->block)) {
            split(*copy, word);
            changed = true;
        }
    }
    return changed;
}
