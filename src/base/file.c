#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Ends the reading of a device that has no end. */
enum { LARGEST_FILE = 1 << 30 };

bool file_read_all(Arena *arena, int fd, Bytes *content)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    /* With one byte to spare, a regular file's end is seen without growing the buffer. */
    size_t capacity = S_ISREG(status.st_mode) ? (size_t)status.st_size + 1 : 4096;
    size_t size = 0;
    char *data = NULL;
    for (; capacity <= LARGEST_FILE; capacity *= 4) {
        char *larger = arena_alloc(arena, 1, capacity + 1);
        data = size ? memcpy(larger, data, size) : larger;
        while (size < capacity) {
            ssize_t count = read(fd, data + size, capacity - size);
            if (count == 0) {
                *content = (Bytes){data, size};
                return true;
            }
            if (count < 0 && errno != EINTR)
                return false;
            size += count > 0 ? (size_t)count : 0;
        }
    }
    errno = EFBIG;
    return false;
}

bool file_read(Arena *arena, const char *path, Bytes *content)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return false;
    bool read = file_read_all(arena, fd, content);
    int reason = errno;
    close(fd);
    errno = reason;
    return read;
}

bool file_write_all(int fd, Bytes content)
{
    /* Writing past this limit would raise SIGXFSZ. */
    struct rlimit limit;
    struct stat status;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
        (size_t)status.st_size + content.size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < content.size;) {
        ssize_t count = write(fd, content.data + done, content.size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

const char *file_write_beside(Arena *arena, const char *path, Bytes content, unsigned mode)
{
    const char *name = NULL;
    int fd = -1;
    for (unsigned attempt = 0; fd < 0; attempt++) {
        name = arena_format(arena, "%s.%ld-%u.tmp", path, (long)gettid(), attempt);
        fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd < 0 && errno != EEXIST)
            return NULL;
    }
    bool written = file_write_all(fd, content);
    if (close(fd) == 0 && written)
        return name;
    int reason = errno;
    unlink(name);
    errno = reason;
    return NULL;
}

const char *file_temporary_root(void)
{
    const char *root = secure_getenv("TMPDIR");
    return root && root[0] == '/' ? root : "/tmp";
}

static void empty_folder_at(int parent, const char *path, const char *keep)
{
    int fd = openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    DIR *folder = fdopendir(fd);
    if (!folder) {
        close(fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || (keep && strcmp(name, keep) == 0))
            continue;
        if (unlinkat(fd, name, 0) != 0) {
            empty_folder_at(fd, name, NULL);
            unlinkat(fd, name, AT_REMOVEDIR);
        }
    }
    closedir(folder);
}

void file_empty_folder(const char *path, const char *keep)
{
    empty_folder_at(AT_FDCWD, path, keep);
}

void file_remove_folder(const char *path)
{
    file_empty_folder(path, NULL);
    rmdir(path);
}
