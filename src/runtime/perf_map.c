#include "runtime/perf_map.h"

#include "base/file.h"
#include "base/vec.h"
#include "runtime/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* perf reads its map only for anonymous memory, so the code is replaced by a copy in such. */
static void make_anonymous(Arena *arena, const Elf64_Phdr *segment)
{
    size_t lead = segment->p_vaddr % (size_t)sysconf(_SC_PAGESIZE), size = lead + segment->p_memsz;
    char *start = (char *)(segment->p_vaddr - lead);
    const char *code = arena_copy(arena, start, size);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    if (mmap(start, size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED ||
        mprotect(memcpy(start, code, size), size, PROT_READ | PROT_EXEC) != 0)
        diag_fail(arena->diag, NO_LOC, "cannot move the code for perf: %s", strerror(errno));
    __builtin___clear_cache(start, start + size);
}

static Bytes list_functions(Arena *arena, char *image)
{
    VEC(char) text = {0};
    ELF_FOR_SECTIONS (table, image) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        ELF_FOR_ENTRIES (Elf64_Sym, symbol, image, table) {
            if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !symbol->st_size)
                continue;
            const char *line = arena_format(arena, "%" PRIx64 " %" PRIx64 " %s\n", symbol->st_value,
                                            symbol->st_size, elf_symbol_name(image, table, symbol));
            for (; *line; line++)
                VEC_PUSH(arena, &text, *line);
        }
    }
    return (Bytes){text.items, text.count};
}

/* Anyone can guess the name, so what is there already must be a plain file of this user's with no
 * other name. Another JIT in the process may share it. Returns what is wrong, or NULL. */
static const char *append(const char *path, Bytes lines)
{
    static const char not_ours[] = "it is a link, or is not this user's own file";
    int flags = O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    int fd = open(path, flags, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return errno == ELOOP || errno == ENXIO ? not_ours : strerror(errno);
    struct stat status;
    const char *fault = NULL;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink != 1 ||
        status.st_uid != geteuid())
        fault = not_ours;
    else if (!file_write_all(fd, lines))
        fault = strerror(errno);
    close(fd);
    return fault;
}

void perf_map_add(Arena *arena, const DebugImage *image)
{
    ELF_FOR_SEGMENTS (segment, image->data)
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            make_anonymous(arena, segment);
    const char *path = arena_format(arena, "/tmp/perf-%ld.map", (long)getpid());
    const char *fault = append(path, list_functions(arena, image->data));
    if (fault)
        diag_fail(arena->diag, NO_LOC, "cannot write '%s': %s", path, fault);
}
