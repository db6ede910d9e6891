/* Spreads jobs over copies of this process, as libgccjit compiles one thing at a time.
 *
 * No job finds what another has left in memory. That matters because libgccjit 12 keeps its vectors
 * of zeros and ones from its first compile, while it makes the numbers in them anew and tells
 * numbers apart by address. In a later compile it can then fail to recognise an instruction of its
 * own, and exit. The host gives such a request to a new process, where each job is a first one. */
#ifndef BACKEND_WORKERS_H
#define BACKEND_WORKERS_H

#include "base/arena.h"

/* Its results must go to files. It fails through the arena's diagnostics. */
typedef void WorkerJob(void *argument, uint32_t number);

/* Starts jobs 0 to `count` - 1 in order, as many at once as this process may use processors. It
 * does the last itself. If a copy crashes, so does this process. */
void workers_run(Arena *arena, WorkerJob *job, void *argument, uint32_t count);

#endif
