/* C's types as the library shows them to its host, and the back end to a debugger. */
#ifndef CFRONT_LOWER_DESCRIBE_H
#define CFRONT_LOWER_DESCRIBE_H

#include "cfront/tree/tree.h"

/* Sets `declared` in the parameters and results of the functions that have been lowered. */
void describe_functions(IrModule *module, const Unit *unit);

#endif
