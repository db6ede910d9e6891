/* One request, from source text to what it asks for. */
#ifndef DRIVER_COMPILE_H
#define DRIVER_COMPILE_H

#include "base/protocol.h"

/* The reply lies in `arena`, and holds the error if there was one. `folder` is for temporary files,
 * which the caller removes. */
Reply compile_request(Arena *arena, const Request *request, const char *folder);

#endif
