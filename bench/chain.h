/* Loops of one instruction from a target's table, in which each feeds the next. */
#ifndef BENCH_CHAIN_H
#define BENCH_CHAIN_H

#include "ir/ir.h"
#include "target/instruction.h"

typedef struct {
    const Instruction *row;
    unsigned size;   /* of its widest register */
    unsigned chains; /* that do not depend on each other */
    unsigned length; /* of each, in one turn of the loop */
} ChainPlan;

/* Reads its operands from `data`, and leaves the end of each chain behind them. */
typedef void ChainLoop(void *data, long turns);
enum { CHAIN_OPERAND_BYTES = 64, MOST_CHAINS = 24 };

/* False for an instruction whose result no chain can carry, such as a load's, or that
 * `target` never uses. */
bool chain_is_possible(const Target *target, const Instruction *row);

/* Whether a second instruction has to bring each result back to the kind of its operand. */
bool chain_is_round_trip(const Instruction *row);

/* Adds a ChainLoop to the module, legalised. */
void chain_add_loop(IrModule *module, const Target *target, const char *name, ChainPlan plan);

#endif
