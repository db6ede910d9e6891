/* Running the C front end alone, on a source called k.c. */
#ifndef TESTS_CFRONT_FRONT_H
#define TESTS_CFRONT_FRONT_H

#include "cfront/cfront.h"
#include "support/workspace.h"

/* The module, verified. An error fails the test. */
IrModule *front_compile(const char *source, FpMode fp);

/* The source must not compile. Returns the message. */
const char *front_failure(const char *source);

#endif
