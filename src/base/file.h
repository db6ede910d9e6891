/* Whole files. What can fail returns false or -1 and sets errno; nothing here raises a signal. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/arena.h"
#include "base/bytes.h"

#include <sys/stat.h>

/* The same for every path and descriptor that leads to one file. */
typedef struct {
    uint64_t device, inode;
} FileIdentity;

static inline FileIdentity file_identity(const struct stat *status)
{
    return (FileIdentity){status->st_dev, status->st_ino};
}

static inline bool file_is_same(FileIdentity a, FileIdentity b)
{
    return a.device == b.device && a.inode == b.inode;
}

/* Reads to the end, and puts a 0 after the bytes. */
bool file_read_all(Arena *arena, int fd, Bytes *content);
bool file_read(Arena *arena, const char *path, Bytes *content);

bool file_write_all(int fd, Bytes content);

/* Writes a new file beside `path`, for a rename to publish, and returns its name. The umask applies
 * to `mode`. On failure nothing is left and the result is NULL. */
const char *file_write_beside(Arena *arena, const char *path, Bytes content, unsigned mode);

/* $TMPDIR if that is an absolute path, or else /tmp. */
const char *file_temporary_root(void);
#define FILE_NO_ROOM "there is no room for temporary files in $TMPDIR or /tmp"

/* Removes everything in a folder but the entry `keep`, which may be NULL. Follows no links. */
void file_empty_folder(const char *path, const char *keep);
void file_remove_folder(const char *path);

#endif
