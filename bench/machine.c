#include "machine.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_LOAD = 4096, GUESSED_CACHE = 32 << 20 };

/* 0 if there is no such file. */
static long cache_number(Arena *arena, unsigned index, const char *name)
{
    Bytes text;
    const char *path =
        arena_format(arena, "/sys/devices/system/cpu/cpu0/cache/index%u/%s", index, name);
    return file_read(arena, path, &text) ? strtol(text.data, NULL, 10) : 0;
}

/* sysconf is not asked, as it adds up caches that one core cannot reach. A level's cache for data
 * is listed before that for instructions. */
static void find_caches(Arena *arena, size_t *caches)
{
    long level = 0;
    for (unsigned index = 0; (level = cache_number(arena, index, "level")) > 0; index++)
        if (level <= MOST_CACHES && !caches[level - 1])
            caches[level - 1] = 1024 * (size_t)cache_number(arena, index, "size");
}

Machine machine_open(Bench *bench)
{
    Arena *arena = bench->arena;
    Kernel *kernel = ARENA_NEW(arena, Kernel);
    *kernel = bench_kernel_of(arena, BENCH_SOURCES "/load.c",
                              "// check: align=64\nvoid load(const long *a, long n) {}");
    Machine machine = {
        .loads = {bench, kernel, .harness = harness_open(arena, bench->engine, kernel)}};
    find_caches(arena, machine.caches);
    for (unsigned width = 16; width <= 64; width *= 2)
        for (unsigned streams = 1; streams <= 4; streams *= 4) {
            Code code = race_build(&machine.loads,
                                   arena_format(arena, "gcc -O2 -march=%s -DWIDTH=%u -DSTREAMS=%u",
                                                bench->target, width, streams));
            if (code)
                race_enter(&machine.loads, "load", code);
        }
    return machine;
}

void machine_close(Machine *machine)
{
    race_end(&machine->loads);
}

size_t machine_last_cache(const Machine *machine)
{
    for (int level = MOST_CACHES; level-- > 0;)
        if (machine->caches[level])
            return machine->caches[level];
    return GUESSED_CACHE;
}

const char *machine_level(const Machine *machine, size_t bytes)
{
    static const char *const names[MOST_CACHES] = {"L1", "L2", "L3", "L4"};
    for (int level = 0; level < MOST_CACHES; level++)
        if (bytes < machine->caches[level])
            return names[level];
    return machine->caches[0] ? "memory" : "?";
}

double machine_load_rate(Machine *machine, size_t bytes)
{
    if (bytes < SMALLEST_LOAD)
        return NAN;
    /* The loops take whole turns only. */
    bytes -= bytes % 512;
    race_time(&machine->loads, (long)(bytes / sizeof(long)));
    double seconds = NAN;
    VEC_FOR (entrant, &machine->loads.entrants)
        seconds = fmin(seconds, entrant->seconds);
    return 1e-9 * (double)bytes / seconds;
}
