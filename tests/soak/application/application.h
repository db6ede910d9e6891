/* The application generator writes the C that surrounds reductions in programs: ring buffers,
 * exits, tables, records, nests, scans, groups and blocks. What it writes is in the grammar files
 * beside this one. Like the wide generator, it leaves undefined calls to the traced rig. */
#ifndef SOAK_APPLICATION_APPLICATION_H
#define SOAK_APPLICATION_APPLICATION_H

#include "differential/kernel.h"
#include "soak/mode.h"

Kernel application_generate(Arena *arena, uint64_t seed, Mode mode);

#endif
