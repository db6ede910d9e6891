/* The one atomic operation, which is a call that the back end knows by name. */
#ifndef IR_ATOMIC_H
#define IR_ATOMIC_H

/* With the size in bytes after it: iN (ptr, iN old, iN new). Stores `new` if the memory holds
 * `old`, and returns what it held. It is a full barrier. */
#define IR_COMPARE_AND_SWAP "fj_compare_and_swap_"

#endif
