/* An entry is a file named after its key. It holds a hash of the key and the content, and then the
 * content. That is checked and used as a copy in memory, so no later change to the file matters. */
#include "runtime/disk_cache.h"

#include "base/file.h"
#include "base/vec.h"
#include "runtime/locate.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".fj"

/* To spare a look at every entry after each compile, the length of this file counts the blocks that
 * they take. Appending to it needs no lock. */
#define TALLY "foldjit.tally"

enum { BLOCK_BYTES = 4096, KEY_DIGITS = 32 };

typedef struct {
    const char *name;
    struct timespec used;
    size_t blocks;
} File;

const char *disk_cache_choose_folder(Arena *arena, const char *configured)
{
    const char *named = configured ? configured : secure_getenv("FOLDJIT_CACHE_DIR");
    if (named)
        return *named && strcmp(named, "off") != 0 ? locate_absolute(arena, named) : NULL;
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (caches && caches[0] == '/')
        return arena_format(arena, "%s/foldjit", caches);
    return home && home[0] == '/' ? arena_format(arena, "%s/.cache/foldjit", home) : NULL;
}

static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static const char *entry_path(const DiskCache *cache, Arena *arena, Hash key)
{
    return arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64 SUFFIX, cache->folder, key.high,
                        key.low);
}

/* Reads a file that no other user can have written, and marks it as used. */
static bool read_private(Arena *arena, const char *path, size_t most, Bytes *content)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size > most)
        return false;
    size_t size = (size_t)status.st_size;
    /* Before the file is open, as this can fail the call. */
    char *data = arena_alloc(arena, 1, size);
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool complete =
        fstat(fd, &status) == 0 && is_private(&status) && read(fd, data, size) == (ssize_t)size;
    if (complete)
        futimens(fd, NULL);
    close(fd);
    *content = (Bytes){data, size};
    return complete;
}

bool disk_cache_get(const DiskCache *cache, Arena *arena, Hash key, Bytes *content)
{
    struct stat folder;
    Bytes file;
    Hash check;
    if (!cache->folder || stat(cache->folder, &folder) != 0 || !is_private(&folder) ||
        !read_private(arena, entry_path(cache, arena, key), cache->limit, &file) ||
        file.size < sizeof check)
        return false;
    memcpy(&check, file.data, sizeof check);
    *content = (Bytes){file.data + sizeof check, file.size - sizeof check};
    return hash_equal(check, hash_append(key, *content));
}

static void make_folders(Arena *arena, const char *path)
{
    char *copy = arena_format(arena, "%s/", path);
    for (char *slash = copy; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(copy, 0700);
        *slash = '/';
    }
}

const char *disk_cache_prepare(const DiskCache *cache, Arena *arena)
{
    struct stat status;
    if (stat(cache->folder, &status) != 0)
        make_folders(arena, cache->folder);
    if (stat(cache->folder, &status) != 0)
        return "it cannot be made";
    if (!S_ISDIR(status.st_mode))
        return "it is not a folder";
    if (!is_private(&status))
        return "other users can write to it";
    return faccessat(AT_FDCWD, cache->folder, W_OK, AT_EACCESS) == 0 ? NULL : "it is read-only";
}

static size_t blocks_for(size_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

/* True of drafts too, which a process that died may have left. Other files are never touched. */
static bool is_entry(const struct dirent *file)
{
    return strspn(file->d_name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(file->d_name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

static int compare_use(const void *a, const void *b)
{
    struct timespec x = ((const File *)a)->used, y = ((const File *)b)->used;
    if (x.tv_sec != y.tv_sec)
        return x.tv_sec < y.tv_sec ? -1 : 1;
    return (x.tv_nsec > y.tv_nsec) - (x.tv_nsec < y.tv_nsec);
}

typedef struct {
    const DiskCache *cache;
    Arena *arena;
    DIR *folder;
    size_t blocks; /* that the entries take */
} Sweep;

/* Removes the entries unused for longest, and a quarter more than it must, to be done seldom. */
static void sweep_folder(void *argument)
{
    Sweep *sweep = argument;
    int folder = dirfd(sweep->folder);
    VEC(File) files = {0};
    for (const struct dirent *entry; (entry = readdir(sweep->folder));) {
        struct stat status;
        if (!is_entry(entry) || fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        VEC_PUSH(sweep->arena, &files,
                 (File){arena_format(sweep->arena, "%s", entry->d_name), status.st_mtim,
                        blocks_for((size_t)status.st_size)});
        sweep->blocks += VEC_LAST(&files).blocks;
    }
    size_t most = sweep->cache->limit / BLOCK_BYTES;
    if (!files.items || sweep->blocks <= most)
        return;
    qsort(files.items, files.count, sizeof(File), compare_use);
    for (uint32_t i = 0; i + 1 < files.count && sweep->blocks > most - most / 4; i++) {
        if (unlinkat(folder, files.items[i].name, 0) != 0 && errno == EISDIR)
            file_remove_folder(
                arena_format(sweep->arena, "%s/%s", sweep->cache->folder, files.items[i].name));
        sweep->blocks -= files.items[i].blocks;
    }
}

/* Returns the new tally, or 0 if it is not known. */
static size_t add_to_tally(Arena *arena, const char *path, size_t blocks, int flags)
{
    Bytes marks = {arena_alloc(arena, 1, blocks), blocks};
    int fd = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | flags, 0600);
    if (fd < 0)
        return 0;
    struct stat status;
    bool known = file_write_all(fd, marks) && fstat(fd, &status) == 0;
    close(fd);
    return known ? (size_t)status.st_size : 0;
}

static void keep_within_limit(const DiskCache *cache, Arena *arena, size_t added_blocks)
{
    const char *tally = arena_format(arena, "%s/" TALLY, cache->folder);
    size_t blocks = add_to_tally(arena, tally, added_blocks, 0);
    if (blocks > 0 && blocks <= cache->limit / BLOCK_BYTES)
        return;
    /* What others add during the sweep is then counted twice, rather than not at all. */
    add_to_tally(arena, tally, 0, O_CREAT | O_TRUNC);
    Sweep sweep = {.cache = cache, .arena = arena, .folder = opendir(cache->folder)};
    if (!sweep.folder)
        return;
    bool swept = diag_try(arena->diag, sweep_folder, &sweep);
    closedir(sweep.folder);
    if (!swept)
        diag_pass_on(arena->diag);
    add_to_tally(arena, tally, sweep.blocks, 0);
}

static bool publish(const DiskCache *cache, Arena *arena, const char *path, Bytes content)
{
    const char *draft = file_write_beside(arena, path, content, 0600);
    bool is_published = draft && rename(draft, path) == 0;
    if (is_published)
        keep_within_limit(cache, arena, blocks_for(content.size));
    else if (draft)
        unlink(draft);
    return is_published;
}

void disk_cache_put(const DiskCache *cache, Arena *arena, Hash key, Bytes content)
{
    Hash check = hash_append(key, content);
    size_t size = sizeof check + content.size;
    if (!cache->folder || blocks_for(size) > cache->limit / BLOCK_BYTES ||
        disk_cache_prepare(cache, arena))
        return;
    char *data = memcpy(arena_alloc(arena, 1, size), &check, sizeof check);
    memcpy(data + sizeof check, content.data, content.size);
    publish(cache, arena, entry_path(cache, arena, key), (Bytes){data, size});
}

/* It has a folder to itself, so that it can keep its name. That is swept like an entry. */
const char *disk_cache_keep_source(const DiskCache *cache, Arena *arena, const char *name,
                                   Bytes text)
{
    if (!cache->folder || disk_cache_prepare(cache, arena))
        return NULL;
    const char *folder =
        arena_format(arena, "%s.source", entry_path(cache, arena, hash_bytes(text)));
    const char *path = arena_format(arena, "%s/%s", folder, name);
    Bytes old;
    mkdir(folder, 0700);
    utimensat(AT_FDCWD, folder, NULL, AT_SYMLINK_NOFOLLOW);
    bool is_there = read_private(arena, path, text.size, &old) && old.size == text.size &&
                    memcmp(old.data, text.data, text.size) == 0;
    return is_there || publish(cache, arena, path, text) ? path : NULL;
}
