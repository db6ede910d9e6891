#include "base/source.h"

#include <string.h>

const SourceFile *source_normalize(Arena *arena, const SourceFile *file)
{
    size_t from = strncmp(file->text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (from == 0 && !memchr(file->text, '\r', file->size))
        return file;
    char *text = ARENA_ARRAY(arena, char, file->size + 1);
    size_t size = 0;
    for (size_t i = from; i < file->size; i++) {
        if (file->text[i] != '\r')
            text[size++] = file->text[i];
        else if (file->text[i + 1] != '\n')
            text[size++] = '\n';
    }
    SourceFile clean = {file->name, text, size};
    return arena_copy(arena, &clean, sizeof clean);
}
