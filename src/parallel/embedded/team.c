/* What OpenMP constructs call at run time. This file is not compiled with the others: foldjit
 * compiles it into each module that needs it, so that the module needs only libgomp. It keeps to
 * the entry points that LLVM's libomp also serves, as a host that has that loaded supplies them.
 *
 * A loop is cut into blocks. Where results are kept by block, the cut follows from the source and
 * the number of iterations alone, and so does the tree in which they are merged. */

#define APART __attribute__((noinline))

enum { RUNTIME, STATIC, DYNAMIC, GUIDED, AUTO }; /* schedules */

/* Where a member gets more blocks: the first three from the schedule of that name. */
enum { BY_RUNTIME = RUNTIME, BY_DYNAMIC = DYNAMIC, BY_GUIDED = GUIDED, IN_TURN, NO_MORE };

enum {
    MOST_BLOCKS = 256,
    FEWEST_BLOCKS = 16, /* that large results bring MOST_BLOCKS down to */
    SLOT_BUDGET = 1 << 20,
    MOST_ALIGNED = 4096,
    WHOLE_VECTORS = 64, /* iterations; long blocks are a multiple */
};

void GOMP_parallel(void (*run)(void *), void *data, unsigned threads, unsigned flags);
_Bool GOMP_loop_runtime_start(long start, long end, long step, long *first, long *limit);
_Bool GOMP_loop_dynamic_start(long start, long end, long step, long chunk, long *first,
                              long *limit);
_Bool GOMP_loop_guided_start(long start, long end, long step, long chunk, long *first, long *limit);
_Bool GOMP_loop_runtime_next(long *first, long *limit);
_Bool GOMP_loop_dynamic_next(long *first, long *limit);
_Bool GOMP_loop_guided_next(long *first, long *limit);
void GOMP_loop_end_nowait(void);
void *GOMP_single_copy_start(void);
void GOMP_single_copy_end(void *data);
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

/* What the members of a team or a group of tasks share. The slots follow it. The last member to
 * arrive frees it. */
typedef struct {
    long arrived;
} Results;

typedef struct Task Task;

typedef struct {
    void (*region)(void *context, const Task *task);
    void *context;
    long tasks;       /* of a taskloop; else 0 */
    Results *results; /* the first member to need them makes them */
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
    int supply;
    _Bool is_work_share; /* of the runtime, which must be told of its end */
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

static void run_task(void *data)
{
    const Task *task = data;
    task->job->region(task->job->context, task);
}

static void start_task(Task *task, _Bool may_defer)
{
    GOMP_task(run_task, task, 0, sizeof *task, _Alignof(Task), may_defer, 0, 0, 0, 0);
}

APART void fj_omp_run_team(void (*region)(void *, const Task *), void *context, long threads,
                           long enabled, long count, long grain)
{
    (void)count;
    (void)grain;
    Job job = {region, context, 0, 0};
    GOMP_parallel(run_task, &(Task){&job, 0}, enabled ? (unsigned)greatest(threads, 0) : 1, 0);
}

/* The task runs at once, and the runtime gives it its own copy of the settings. */
APART void fj_omp_run_task(void (*region)(void *, const Task *), void *context, long amount,
                           long enabled, long count, long grain)
{
    (void)amount;
    (void)enabled;
    (void)count;
    (void)grain;
    start_task(&(Task){&(Job){region, context, 0, 0}, 0}, 0);
}

APART void fj_omp_run_tasks(void (*region)(void *, const Task *), void *context, long tasks,
                            long enabled, long count, long grain)
{
    tasks = tasks > 0 ? least(tasks, count) : least(parts_of(count, grain), MOST_BLOCKS);
    Job job = {region, context, tasks, 0};
    GOMP_taskgroup_start();
    for (Task task = {&job, 0}; task.number < tasks; task.number++)
        start_task(&task, enabled != 0);
    GOMP_taskgroup_end();
}

/* Sharing a loop */

/* A slot's size is a multiple of the alignment of everything in it. */
static long slot_alignment(const Share *share)
{
    return least(greatest(share->slot_size & -share->slot_size, sizeof(Results)), MOST_ALIGNED);
}

static Results *new_results(const Share *share)
{
    long align = slot_alignment(share);
    Results *results = GOMP_alloc(align, align + share->blocks * share->slot_size, 0);
    results->arrived = 0;
    return results;
}

/* `task` is null for a `for` inside a larger region, whose team must meet to share the results. */
static void find_results(Share *share, const Task *task)
{
    if (!share->slot_size || !share->blocks)
        return;
    if (task) {
        GOMP_atomic_start();
        if (!task->job->results)
            task->job->results = new_results(share);
        share->results = task->job->results;
        GOMP_atomic_end();
        return;
    }
    share->results = GOMP_single_copy_start();
    if (!share->results) {
        share->results = new_results(share);
        GOMP_single_copy_end(share->results);
    }
}

/* Each task is one block. */
static void join_tasks(Share *share, const Task *task)
{
    long tasks = task->job->tasks;
    share->blocks = share->members = tasks;
    share->length = share->count / tasks;
    share->longer = share->count % tasks;
    share->next = task->number;
    share->end = task->number + 1;
}

/* Each member gets one run of blocks, or else they take single blocks in turn. */
static void join_static(Share *share, _Bool in_turn)
{
    long member = omp_get_thread_num();
    long each = share->blocks / share->members, longer = share->blocks % share->members;
    share->supply = in_turn ? IN_TURN : NO_MORE;
    share->next = in_turn ? member : member * each + least(member, longer);
    share->end = share->next + (in_turn ? member < share->blocks : each + (member < longer));
}

static void join_work_share(Share *share, long schedule)
{
    long blocks = share->blocks, *next = &share->next, *end = &share->end;
    _Bool has_work = schedule == DYNAMIC  ? GOMP_loop_dynamic_start(0, blocks, 1, 1, next, end)
                     : schedule == GUIDED ? GOMP_loop_guided_start(0, blocks, 1, 1, next, end)
                                          : GOMP_loop_runtime_start(0, blocks, 1, next, end);
    share->is_work_share = 1;
    share->supply = has_work ? (int)schedule : NO_MORE;
    if (!has_work)
        *next = *end;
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
    *share = (Share){
        .count = count, .length = greatest(chunk, 1), .slot_size = slot_size, .supply = NO_MORE};
    if (task && task->job->tasks) {
        join_tasks(share, task);
        find_results(share, task);
        return;
    }
    _Bool is_static = schedule == STATIC || schedule == AUTO;
    if (is_static ? chunk <= 0 : slot_size != 0)
        share->length *= greatest(parts_of(block_length(share, grain, schedule), share->length), 1);
    share->blocks = parts_of(count, share->length);
    share->members = omp_get_num_threads();
    find_results(share, task);
    if (is_static)
        join_static(share, chunk > 0);
    else
        join_work_share(share, schedule);
}

/* For a `parallel` that is no loop, where each thread makes one block. */
APART void fj_omp_begin_team(Share *share, const Task *task, long slot_size)
{
    long members = omp_get_num_threads();
    *share = (Share){.blocks = members, .members = members, .slot_size = slot_size};
    share->slot = omp_get_thread_num();
    find_results(share, task);
}

APART void fj_omp_end(const Share *share)
{
    if (share->is_work_share)
        GOMP_loop_end_nowait();
}

static _Bool take_blocks(Share *share)
{
    switch (share->supply) {
    case BY_RUNTIME:
        return GOMP_loop_runtime_next(&share->next, &share->end);
    case BY_DYNAMIC:
        return GOMP_loop_dynamic_next(&share->next, &share->end);
    case BY_GUIDED:
        return GOMP_loop_guided_next(&share->next, &share->end);
    case IN_TURN:
        share->next += share->members - 1;
        share->end = share->next + 1;
        return share->next < share->blocks;
    default:
        return 0;
    }
}

static long start_of(const Share *share, long block)
{
    return block == share->blocks ? share->count
                                  : block * share->length + least(block, share->longer);
}

/* Moves to the next range of iterations, if this member has another. */
APART long fj_omp_next(Share *share)
{
    if (share->next == share->end && !take_blocks(share))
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
    return (char *)share->results + slot_alignment(share) + share->slot * share->slot_size;
}

char *fj_omp_other_slot(const Share *share)
{
    return fj_omp_slot(share) + share->distance * share->slot_size;
}

/* Whether this member is the last to finish, and there are results for it to merge. */
APART long fj_omp_arrive(Share *share)
{
    if (!share->results)
        return 0;
    GOMP_atomic_start();
    long arrived = ++share->results->arrived;
    GOMP_atomic_end();
    share->slot = -2;
    share->distance = 1;
    return arrived == share->members;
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

APART void fj_omp_free_results(const Share *share)
{
    GOMP_free(share->results, 0);
}
