/* The scalar passes. Each returns whether it changed anything, and leaves valid IR. */
#ifndef OPT_OPT_H
#define OPT_OPT_H

#include "ir/ir.h"
#include "opt/schedule.h"

/* Inlines calls, callees first, and drops the internal functions that are no longer used. */
bool opt_inline(IrModule *module);
/* The same, but a wrapper goes on calling a long function that is exported. */
bool opt_inline_sparingly(IrModule *module);

/* Turns stack slots that are only accessed at constant offsets into SSA values. */
bool opt_promote(IrFunction *function);
/* Folds constants, applies the table of rules, and shares equal pure values. */
bool opt_simplify(IrFunction *function);
/* Computes in i1 what is only ever 0 or 1, and at a narrow width what is only used truncated. */
bool opt_narrow(IrFunction *function);
/* Reuses loaded and stored values, and drops stores that are overwritten unread. */
bool opt_forward(IrFunction *function);
/* Folds constant branches, drops unreachable blocks and joins straight runs of blocks. */
bool opt_simplify_cfg(IrFunction *function);
bool opt_remove_dead(IrFunction *function);
/* Unrolls loops with a constant trip count completely, where that can expose a tree. */
bool opt_unroll(IrFunction *function);
/* The same, as far as the schedule allows. */
bool opt_unroll_by(IrFunction *function, Schedule *schedule);
/* The same, for only those loops that are faster unrolled as scalar code too. */
bool opt_unroll_short(IrFunction *function);
/* Gives every loop a preheader and one latch, and moves its test to the bottom. */
bool opt_rotate(IrFunction *function);
/* Leads the edge on which a flag is set straight out of the loop that the flag ends. */
bool opt_thread(IrFunction *function);
/* Moves invariants out of loops, and keeps in a phi what a loop stores to one address. */
bool opt_hoist(IrFunction *function);
/* Replaces loops that count the set bits of a number. */
bool opt_count_bits(IrFunction *function);
/* Compares words for a call of memcmp with a small constant size, if only equality matters. */
void opt_compare_bytes(IrFunction *function);
/* Takes a call of strlen out of the test of a loop that writes nothing. */
void opt_hoist_lengths(IrFunction *function);
/* Takes the test for NaNs after each complex product out of loops that only reduce them. */
bool opt_complex_products(IrFunction *function);
/* Loads at once a word that is assembled from neighbouring bytes. */
bool opt_join_loads(IrFunction *function);
/* Turns the copies of small records within loops into loads and stores. */
bool opt_split_copies(IrFunction *function);
/* Rewrites alternating values and scaled sums in loops as forms that the vectoriser knows. */
bool opt_respell(IrFunction *function);
/* Turns branches into selects. With `guard_loads`, an access that might fault becomes IR_LOAD_IF or
 * IR_STORE_IF, and long arms are converted too; without, such branches stay. */
bool opt_if_convert(IrFunction *function, bool guard_loads);

/* Promotes, simplifies, forwards and tidies, leaving loops and branches as they are written. */
bool opt_clean_up(IrFunction *function);
/* Runs the function passes above until the function is in canonical form. With `guard_loads` that
 * is the form to vectorise; without, it stops short of whatever would slow scalar code down. */
bool opt_canonicalize(IrFunction *function, bool guard_loads);
/* The form to vectorise, with loops unrolled as the schedule allows. */
bool opt_canonicalize_by(IrFunction *function, Schedule *schedule);

#endif
