/* The processor as this process sees it, which under an emulator such as Valgrind is not how the
 * compiler does. Both answers are the C library's, as asking a virtual processor is slow. */
#ifndef RUNTIME_PROCESSOR_H
#define RUNTIME_PROCESSOR_H

#include "base/hash.h"

/* Covers the model and the features. */
Hash processor_fingerprint(void);

unsigned processor_vector_bits(void);

#endif
