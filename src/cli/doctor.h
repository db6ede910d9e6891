/* foldjit doctor */
#ifndef CLI_DOCTOR_H
#define CLI_DOCTOR_H

#include "base/arena.h"

#include <foldjit.h>

/* Takes a kernel through each stage and prints a line for each. False if one does not work. */
bool doctor_examine(Arena *arena, fj_engine *engine);

#endif
