/* IR_COMPRESS, for whatever the target has. */
#ifndef LEGALIZE_COMPRESS_H
#define LEGALIZE_COMPRESS_H

#include "legalize/legalizer.h"

/* `bits` is an i64. */
IrValue *legal_compress(Legalizer *l, IrValue *x, IrValue *bits);

#endif
