#ifndef OPT_PARTITION_H
#define OPT_PARTITION_H

#include "ir/ir.h"

/* Cuts each function with very many loops into parts that it calls. */
void opt_partition(IrModule *module);

#endif
