#include "runtime/locate.h"

#include "base/vec.h"
#include "install_paths.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the folder of the file that holds this code to the compiler's. */
static const struct {
    const char *from; /* how that folder's name must end */
    const char *way;
} routes[] = {
    {"", "."},                /* shipped beside a program, or in the build tree */
    {"/.libs", ".."},         /* libtool's folder in the build tree */
    {"", LIBDIR_TO_COMPILER}, /* an installed tree, wherever it has been moved */
    {"", BINDIR_TO_COMPILER},
};

const char *locate_absolute(Arena *arena, const char *path)
{
    char directory[PATH_MAX];
    if (path[0] != '/' && getcwd(directory, sizeof directory))
        return arena_format(arena, "%s/%s", directory, path);
    return arena_format(arena, "%s", path);
}

/* The folder of the shared library, or of the program that the static one is part of. */
static bool find_own_folder(char folder[PATH_MAX])
{
    Dl_info info;
    struct link_map *image = NULL;
    if (dladdr1(routes, &info, (void **)&image, RTLD_DL_LINKMAP) && image->l_name[0])
        return dlinfo(image, RTLD_DI_ORIGIN, folder) == 0;
    ssize_t length = readlink("/proc/self/exe", folder, PATH_MAX);
    char *slash = length > 0 ? memrchr(folder, '/', (size_t)length) : NULL;
    if (slash)
        *slash = 0;
    return slash != NULL;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

const char *locate_compiler(Arena *arena, const char *configured)
{
    const char *named = configured ? configured : secure_getenv("FOLDJIT_CC");
    if (named && *named)
        return locate_absolute(arena, named);
    char folder[PATH_MAX];
    bool known = find_own_folder(folder);
    for (size_t i = 0; known && i < COUNT_OF(routes); i++) {
        const char *path = arena_format(arena, "%s/%s/foldjit-cc", folder, routes[i].way);
        if (ends_with(folder, routes[i].from) && access(path, X_OK) == 0)
            return path;
    }
    return COMPILER_DIR "/foldjit-cc";
}
