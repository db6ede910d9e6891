/* dlopen returns the old handle for a name that it has loaded, so every image needs a name that no
 * loaded one has. Its inode number is such a thing: the mapping keeps that number in use. */
#include "runtime/load.h"

#include "base/file.h"
#include "runtime/fork_guard.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Bytes image;
    char reason[256]; /* for the last failure */
} Loader;

static void *fail_with(Loader *loader, const char *reason)
{
    snprintf(loader->reason, sizeof loader->reason, "%s", reason);
    return NULL;
}

/* Writes the image to `fd`, which is the file `name` in `folder`, and loads it. The bits of the
 * inode number are spelled between the two, as "/." and "//". */
static void *load_file(Loader *loader, int fd, const char *folder, const char *name)
{
    struct stat status;
    if (!file_write_all(fd, loader->image) || fstat(fd, &status) != 0)
        return fail_with(loader, strerror(errno));
    char bits[2 * sizeof status.st_ino * CHAR_BIT + 1] = "";
    char *end = bits;
    for (ino_t rest = status.st_ino; rest; rest /= 2)
        end = stpcpy(end, rest % 2 ? "/." : "//");
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s/%s", folder, bits, name) >= (int)sizeof path)
        return fail_with(loader, strerror(ENAMETOOLONG));
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return handle ? handle : fail_with(loader, dlerror());
}

static void *load_anonymous(Loader *loader)
{
    /* Not through "self", which a debugger that follows the name would take to mean itself. */
    char pid[16] = "", folder[32], name[16];
    if (readlink("/proc/self", pid, sizeof pid - 1) < 0)
        return NULL;
    int fd = memfd_create("foldjit", MFD_CLOEXEC);
    if (fd < 0)
        return NULL;
    snprintf(folder, sizeof folder, "/proc/%s/fd", pid);
    snprintf(name, sizeof name, "%d", fd);
    void *handle = load_file(loader, fd, folder, name);
    close(fd);
    return handle;
}

/* For systems without /proc, or that forbid running code from anonymous files. */
static void *load_temporary(Loader *loader)
{
    const char *root = file_temporary_root();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/foldjit-XXXXXX", root);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0)
        return fail_with(loader, strerror(errno));
    void *handle = load_file(loader, fd, root, path + strlen(root) + 1);
    unlink(path);
    close(fd);
    return handle;
}

/* libgomp's threads outlive the module, and would crash if it took their code with it. */
static void pin_libgomp(Bytes image)
{
    static const char name[] = "libgomp.so.1";
    if (!memmem(image.data, image.size, name, sizeof name))
        return;
    void *handle = dlopen(name, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    if (handle)
        dlclose(handle);
}

/* The path leads nowhere once the file is closed, or worse, to whatever takes its descriptor. So
 * the loader's list gets the one name that gdb passes over in silence, apart from an empty one, for
 * which backtrace_symbols would name no functions. The path is longer, and glibc has another copy.
 */
static void hide_path(const struct link_map *map)
{
    static const char ignored[] = "main_$main";
    if (strlen(map->l_name) >= strlen(ignored))
        memcpy(map->l_name, ignored, sizeof ignored);
}

Loaded load_image(Arena *arena, Bytes image)
{
    /* A debugger that is watching reads the file during dlopen, and must find nothing in it to come
     * back for. */
    char *bare = arena_copy(arena, image.data, image.size);
    debugger_hide_sections(bare);
    Loader loader = {.image = {bare, image.size}};
    fork_guard_enter();
    Loaded loaded = {.handle = load_anonymous(&loader)};
    if (!loaded.handle)
        loaded.handle = load_temporary(&loader);
    struct link_map *map = NULL;
    if (loaded.handle && dlinfo(loaded.handle, RTLD_DI_LINKMAP, &map) == 0) {
        hide_path(map);
        pin_libgomp(image);
        loaded.image = debugger_add(image, map->l_addr);
    }
    if (loaded.handle && !loaded.image)
        dlclose(loaded.handle);
    fork_guard_leave();
    if (!loaded.image)
        diag_fail(arena->diag, NO_LOC, "cannot load the compiled code: %s",
                  loaded.handle ? "out of memory" : loader.reason);
    return loaded;
}

void load_release(Loaded loaded)
{
    fork_guard_enter();
    debugger_remove(loaded.image);
    dlclose(loaded.handle);
    fork_guard_leave();
}
