/* What the front end leaves of OpenMP for src/parallel to finish.
 *
 * A region that other threads run is a function of its own. It takes the parameters below, and then
 * the address of each outer variable that it uses. The rest of the work is calls: to the functions
 * of src/parallel/embedded/team.c, and to the stand-ins named here. */
#ifndef CFRONT_REGIONS_H
#define CFRONT_REGIONS_H

enum {
    REGION_TASK,  /* ptr: what the launcher passes; null if the region is called directly */
    REGION_ALONE, /* i32: whether the caller runs the whole loop itself, with no team */
    REGION_GRAIN, /* i64: the fewest iterations that are worth a block of their own */
    REGION_PARAMS,
};

/* Runs a region. The addresses that the region takes follow these operands of the call. */
#define REGIONS_FORK "omp.fork"

enum {
    FORK_REGION = 1,
    FORK_LAUNCHER, /* the function of team.c that starts it */
    FORK_AMOUNT,   /* i64: of threads or tasks; 0 leaves it open */
    FORK_ENABLED,  /* i64: the `if` clause */
    FORK_COUNT,    /* i64: of iterations, if the region is one loop */
    FORK_OPERANDS,
};

/* The launcher of a single task. */
#define REGIONS_RUN_TASK "fj_omp_run_task"

/* Marks a private copy whose value one iteration may leave to the next, if the program can rely on
 * how the iterations are shared out. Its arguments are the copy's address and its CopyKind. */
#define REGIONS_COPY "omp.copy"

typedef enum { COPY_REDUCED, COPY_FIRST, COPY_FIRST_AND_LAST } CopyKind;

/* Marks the loop of a region that is one loop, for the cost model. */
#define REGIONS_ITERATION "omp.iteration"

/* Names that start so give the neutral value of the opcode that is their argument. */
#define REGIONS_NEUTRAL "omp.neutral"

/* The bytes that team.c's Share may take. */
enum { REGIONS_SHARE_SIZE = 128 };

#endif
