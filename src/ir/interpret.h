/* Runs the IR on real memory. It is slow and plain: the reference that tests compare with. */
#ifndef IR_INTERPRET_H
#define IR_INTERPRET_H

#include "ir/ir.h"

typedef struct IrInterpreter IrInterpreter;

/* Holds the module's globals, which keep their values from call to call. */
IrInterpreter *ir_new_interpreter(IrModule *module);

/* Takes and returns the bits of scalars; a void function gives 0. Frames go in the module's
 * scratch arena. Fails through its diagnostics on a division that traps, UNREACHABLE, MACHINE, and
 * any external symbol but a pure function of one or two floats, such as `sin`. */
IrBits ir_interpret(IrInterpreter *interpreter, const IrFunction *function,
                    const IrBits *arguments);

#endif
