/* --bind: parameters of exported functions become constants, and the signatures stay. */
#ifndef DRIVER_BIND_H
#define DRIVER_BIND_H

#include "base/options.h"
#include "ir/ir.h"

/* Fails on a name that no exported function has, and on a value that a parameter cannot hold. */
void bind_parameters(IrModule *module, const Options *options);

#endif
