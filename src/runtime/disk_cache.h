/* Entries as files in a folder, which any number of one user's processes share without locks.
 * Whatever goes wrong with it only makes a miss. */
#ifndef RUNTIME_DISK_CACHE_H
#define RUNTIME_DISK_CACHE_H

#include "base/arena.h"
#include "base/hash.h"

typedef struct {
    const char *folder; /* absolute; NULL for no cache */
    size_t limit;       /* bytes */
} DiskCache;

/* The folder that `configured`, or else the environment, asks for. NULL for none. */
const char *disk_cache_choose_folder(Arena *arena, const char *configured);

/* Makes the folder if need be. Returns NULL if entries can be kept there, or else why not. */
const char *disk_cache_prepare(const DiskCache *cache, Arena *arena);

bool disk_cache_get(const DiskCache *cache, Arena *arena, Hash key, Bytes *content);
void disk_cache_put(const DiskCache *cache, Arena *arena, Hash key, Bytes content);

/* Writes `text` to a file called `name`, for a debugger, and returns its path; NULL if that fails.
 */
const char *disk_cache_keep_source(const DiskCache *cache, Arena *arena, const char *name,
                                   Bytes text);

#endif
