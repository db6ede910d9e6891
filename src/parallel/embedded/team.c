/* What OpenMP constructs call at run time. This file is not compiled with the others: foldjit
 * compiles it into each module that needs it, so that the module needs only libgomp.
 *
 * A loop is cut into blocks. Where results are kept by block, the cut follows from the source and
 * the number of iterations alone, and so does the tree in which they are merged. */

#define APART __attribute__((noinline))

enum { RUNTIME, STATIC, DYNAMIC, GUIDED, AUTO }; /* schedules */

enum {
    MOST_BLOCKS = 256,
    FEWEST_BLOCKS = 16, /* that large results bring MOST_BLOCKS down to */
    SLOT_BUDGET = 1 << 20,
    WHOLE_VECTORS = 64, /* iterations; long blocks are a multiple */
};

void GOMP_parallel(void (*run)(void *), void *data, unsigned threads, unsigned flags);
_Bool GOMP_loop_start(long start, long end, long step, long schedule, long chunk, long *first,
                      long *limit, unsigned long *reductions, void **memory);
_Bool GOMP_loop_runtime_next(long *first, long *limit);
void GOMP_task(void (*run)(void *), void *data, void (*copy)(void *, void *), long size, long align,
               _Bool may_defer, unsigned flags, void **depend, int priority, void *detach);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);
void GOMP_atomic_start(void);
void GOMP_atomic_end(void);
void *GOMP_alloc(long align, long size, long allocator);
void GOMP_free(void *memory, long allocator);
int omp_get_thread_num(void);
int omp_get_num_threads(void);

/* What the members of a team or a group of tasks share. */
typedef struct {
    long arrived;
    char slots[];
} Results;

typedef struct Task Task;

typedef struct {
    void (*region)(void *context, const Task *task);
    void *context;
    long tasks;
    Results *results; /* of tasks; the first to need them makes them */
} Job;

struct Task {
    Job *job;
    long number;
};

/* One member's view of a loop. The first `longer` blocks have one iteration more than `length`. */
typedef struct {
    long count, length, longer, blocks;
    long next, end;    /* the blocks in hand */
    long first, limit; /* the iterations to run now */
    long members, slot_size;
    Results *results;
    long slot, distance; /* the pair that is merged now */
    _Bool is_task;
} Share;

_Static_assert(sizeof(Share) <= 128, "see REGIONS_SHARE_SIZE");

static long least(long x, long y)
{
    return x < y ? x : y;
}

static long greatest(long x, long y)
{
    return x > y ? x : y;
}

static long parts_of(long whole, long part)
{
    return whole > 0 ? (whole - 1) / part + 1 : 0;
}

/* Launchers */

static void run_thread(void *data)
{
    const Job *job = data;
    job->region(job->context, 0);
}

APART void fj_omp_run_team(void (*region)(void *, const Task *), void *context, long threads,
                           long enabled, long count, long grain)
{
    (void)count;
    (void)grain;
    Job job = {region, context, 0, 0};
    GOMP_parallel(run_thread, &job, enabled ? (unsigned)greatest(threads, 0) : 1, 0);
}

static void run_task(void *data)
{
    const Task *task = data;
    task->job->region(task->job->context, task);
}

APART void fj_omp_run_tasks(void (*region)(void *, const Task *), void *context, long tasks,
                            long enabled, long count, long grain)
{
    tasks = tasks > 0 ? least(tasks, count) : least(parts_of(count, grain), MOST_BLOCKS);
    Job job = {region, context, tasks, 0};
    GOMP_taskgroup_start();
    for (Task task = {&job, 0}; task.number < tasks; task.number++)
        GOMP_task(run_task, &task, 0, sizeof task, _Alignof(Task), enabled != 0, 0, 0, 0, 0);
    GOMP_taskgroup_end();
    GOMP_free(job.results, 0);
}

/* Sharing a loop */

static long results_size(const Share *share)
{
    return (long)sizeof(Results) + share->blocks * share->slot_size;
}

static void join_team(Share *share, long schedule, long chunk)
{
    void *memory = (void *)results_size(share); /* the size goes in, and zeros come out */
    GOMP_loop_start(0, share->blocks, 1, schedule, chunk, 0, 0, 0, &memory);
    share->results = memory;
    share->members = omp_get_num_threads();
}

/* Each task is one block. */
static void join_tasks(Share *share, const Task *task)
{
    Job *job = task->job;
    share->is_task = 1;
    share->blocks = share->members = job->tasks;
    share->length = share->count / job->tasks;
    share->longer = share->count % job->tasks;
    share->next = task->number;
    share->end = task->number + 1;
    GOMP_atomic_start();
    if (!job->results) {
        job->results = GOMP_alloc(_Alignof(Results), results_size(share), 0);
        job->results->arrived = 0;
    }
    share->results = job->results;
    GOMP_atomic_end();
}

/* Two static loops of one length must be shared out alike, whatever they reduce. */
static long block_length(const Share *share, long grain, long schedule)
{
    long blocks = MOST_BLOCKS;
    if (share->slot_size && schedule != STATIC)
        blocks = least(blocks, greatest(SLOT_BUDGET / share->slot_size, FEWEST_BLOCKS));
    long length = greatest(parts_of(share->count, blocks), grain);
    return length < 4L * WHOLE_VECTORS ? length : parts_of(length, WHOLE_VECTORS) * WHOLE_VECTORS;
}

/* `chunk` is 0 if the schedule has none, and `slot_size` if no results are kept by block. */
APART void fj_omp_begin(Share *share, const Task *task, long count, long grain, long schedule,
                        long chunk, long slot_size)
{
    *share = (Share){.count = count, .length = greatest(chunk, 1), .slot_size = slot_size};
    if (task) {
        join_tasks(share, task);
        return;
    }
    _Bool is_static = schedule == STATIC || schedule == AUTO;
    if (is_static ? chunk <= 0 : slot_size != 0)
        share->length *= greatest(parts_of(block_length(share, grain, schedule), share->length), 1);
    share->blocks = parts_of(count, share->length);
    join_team(share, is_static ? STATIC : schedule, !is_static || chunk > 0);
}

/* For the end of a `parallel` that is no loop, where each thread has made one block. */
APART void fj_omp_begin_team(Share *share, long slot_size)
{
    *share = (Share){.blocks = omp_get_num_threads(), .slot_size = slot_size};
    share->slot = omp_get_thread_num();
    join_team(share, STATIC, 0);
}

static long start_of(const Share *share, long block)
{
    return block == share->blocks ? share->count
                                  : block * share->length + least(block, share->longer);
}

/* Moves to the next range of iterations, if this member has another. */
APART long fj_omp_next(Share *share)
{
    if (share->next == share->end &&
        (share->is_task || !GOMP_loop_runtime_next(&share->next, &share->end)))
        return 0;
    share->slot = share->next;
    share->next = share->slot_size ? share->next + 1 : share->end;
    share->first = start_of(share, share->slot);
    share->limit = start_of(share, share->next);
    return 1;
}

long fj_omp_first(const Share *share)
{
    return share->first;
}

long fj_omp_limit(const Share *share)
{
    return share->limit;
}

/* Merging */

char *fj_omp_slot(const Share *share)
{
    return share->results->slots + share->slot * share->slot_size;
}

char *fj_omp_other_slot(const Share *share)
{
    return fj_omp_slot(share) + share->distance * share->slot_size;
}

/* Whether this member is the last to finish, and there are results for it to merge. */
APART long fj_omp_arrive(Share *share)
{
    GOMP_atomic_start();
    long arrived = ++share->results->arrived;
    GOMP_atomic_end();
    share->slot = -2;
    share->distance = 1;
    return arrived == share->members && share->blocks > 0;
}

/* Neighbours are merged, then neighbouring pairs, and so on. At the end the slot is the root. */
APART long fj_omp_next_pair(Share *share)
{
    share->slot += 2 * share->distance;
    if (share->slot + share->distance >= share->blocks) {
        share->slot = 0;
        share->distance *= 2;
    }
    return share->distance < share->blocks;
}
