#include "base/dependencies.h"

uint32_t dependencies_number_file(Arena *arena, Map *seen, const struct stat *status)
{
    FileIdentity identity = file_identity(status);
    void **number = map_slot(arena, seen, &identity, sizeof identity);
    if (!*number)
        *number = arena_copy(arena, &seen->count, sizeof seen->count);
    return *(const uint32_t *)*number;
}

static bool is_unchanged(Arena *arena, Map *seen, const Dependency *file)
{
    struct stat status;
    if (stat(file->path, &status) != 0 || S_ISDIR(status.st_mode))
        return !file->exists;
    Bytes content;
    return file->exists && S_ISREG(status.st_mode) &&
           dependencies_number_file(arena, seen, &status) == file->file_number &&
           file_read(arena, file->path, &content) && hash_equal(hash_bytes(content), file->hash);
}

bool dependencies_are_current(Arena *arena, const Dependencies *dependencies)
{
    Map seen = {0};
    VEC_FOR (file, dependencies)
        if (!is_unchanged(arena, &seen, file))
            return false;
    return true;
}
