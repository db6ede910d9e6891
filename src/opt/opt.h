/* The scalar passes. Each returns whether it changed anything, and leaves valid IR. */
#ifndef OPT_OPT_H
#define OPT_OPT_H

#include "ir/ir.h"

/* Inlines calls, callees first, and drops the internal functions that are no longer used. */
bool opt_inline(IrModule *module);

/* Turns stack slots that are only accessed at constant offsets into SSA values. */
bool opt_promote(IrFunction *function);
/* Folds constants, applies algebraic rules, and shares equal pure values. */
bool opt_fold(IrFunction *function);
/* Reuses loaded and stored values, and drops stores that are overwritten unread. */
bool opt_forward(IrFunction *function);
/* Folds constant branches, drops unreachable blocks and joins straight runs of blocks. */
bool opt_simplify_cfg(IrFunction *function);
bool opt_remove_dead(IrFunction *function);
/* Unrolls loops with a constant trip count completely, where that can expose a tree. */
bool opt_unroll(IrFunction *function);
/* Turns branches into selects. With `guard_loads`, a load that might fault becomes IR_LOAD_IF;
 * without, its branch stays. */
bool opt_if_convert(IrFunction *function, bool guard_loads);

/* Runs the function passes above until the function is in canonical form. */
bool opt_canonicalize(IrFunction *function, bool guard_loads);

#endif
