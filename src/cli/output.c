#include "cli/output.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (is_standard(a) || is_standard(b))
        return false;
    return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                                 first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

/* The file that a link leads to, or NULL if there is none. Any other path stands for itself. */
static const char *follow_link(Arena *arena, const char *path)
{
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    return is_link ? realpath(path, ARENA_ARRAY(arena, char, PATH_MAX)) : path;
}

/* Writes a file under another name. A device, pipe or link must not be replaced: the first two get
 * no draft, and nor does a link that leads nowhere yet. */
static bool prepare(Arena *arena, Output *output)
{
    struct stat status;
    if (is_standard(output->path))
        return true;
    if (stat(output->path, &status) == 0 && !S_ISREG(status.st_mode)) {
        errno = EISDIR;
        return !S_ISDIR(status.st_mode);
    }
    output->file = follow_link(arena, output->path);
    if (!output->file)
        return true;
    output->draft = file_write_beside(arena, output->file, output->content, output->mode);
    return output->draft != NULL;
}

static bool write_stream(const Output *output)
{
    if (is_standard(output->path))
        return file_write_all(STDOUT_FILENO, output->content);
    int fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, output->mode);
    if (fd < 0)
        return false;
    bool written = file_write_all(fd, output->content);
    return close(fd) == 0 && written;
}

/* Returns the output that could not be written, or NULL. What is likeliest to fail comes first. */
static const Output *write_all(Arena *arena, Output *outputs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!prepare(arena, &outputs[i]))
            return &outputs[i];
    for (size_t i = 0; i < count; i++)
        if (!outputs[i].draft && !write_stream(&outputs[i]))
            return &outputs[i];
    for (size_t i = 0; i < count; i++)
        if (outputs[i].draft && rename(outputs[i].draft, outputs[i].file) != 0)
            return &outputs[i];
    return NULL;
}

void output_write(Arena *arena, Output *outputs, size_t count, const char *input)
{
    for (size_t i = 0; i < count; i++) {
        if (same_file(outputs[i].path, input))
            diag_fail(arena->diag, NO_LOC, "writing '%s' would destroy the input", outputs[i].path);
        for (size_t j = 0; j < i; j++)
            if (same_file(outputs[i].path, outputs[j].path))
                diag_fail(arena->diag, NO_LOC, "two outputs are both named '%s'", outputs[i].path);
    }
    const Output *failed = write_all(arena, outputs, count);
    if (!failed)
        return;
    int reason = errno;
    for (size_t i = 0; i < count; i++)
        if (outputs[i].draft)
            unlink(outputs[i].draft);
    diag_fail(arena->diag, NO_LOC, "cannot write '%s': %s",
              is_standard(failed->path) ? "<stdout>" : failed->path, strerror(reason));
}
