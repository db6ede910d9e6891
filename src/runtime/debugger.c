/* A debugger finds the two symbols below by name, reads the list when it attaches or opens a core
 * file, and keeps a breakpoint on the function to hear of changes. */
#include "runtime/debugger.h"

#include "base/names.h"
#include "runtime/elf.h"

#include <pthread.h>
#include <stdlib.h>

enum { JIT_NOACTION, JIT_REGISTER_FN, JIT_UNREGISTER_FN };

typedef struct {
    uint32_t version, action;
    DebugImage *relevant, *first;
} Descriptor;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
static __attribute__((used)) Descriptor __jit_debug_descriptor = {.version = 1};

static __attribute__((used, noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}
/* NOLINTEND(bugprone-reserved-identifier) */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void announce(uint32_t action, DebugImage *image)
{
    /* Through a pointer, or the compiler might call a copy of it. */
    void (*volatile notify)(void) = __jit_debug_register_code;
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = image;
    notify();
    __jit_debug_descriptor.action = JIT_NOACTION;
}

static bool is_loaded(char *image, const Elf64_Sym *symbol)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < SHN_LORESERVE &&
           elf_section(image, symbol->st_shndx)->sh_flags & SHF_ALLOC;
}

static void move_symbols(char *image, const Elf64_Shdr *table, uintptr_t base)
{
    ELF_FOR_ENTRIES (Elf64_Sym, symbol, image, table) {
        const char *name = elf_symbol_name(image, table, symbol);
        symbol->st_name += (uint32_t)(name_in_source(name) - name);
        symbol->st_value += is_loaded(image, symbol) ? base : 0;
    }
}

/* The linker has kept its relocations, which tell where the debug information holds addresses. */
static void move_addresses(char *image, Elf64_Shdr *relocations, uintptr_t base)
{
    const Elf64_Sym *symbols = elf_content(image, elf_section(image, relocations->sh_link));
    const Elf64_Shdr *target = elf_section(image, relocations->sh_info);
    ELF_FOR_ENTRIES (Elf64_Rela, relocation, image, relocations) {
        if (target->sh_flags & SHF_ALLOC ||
            !is_loaded(image, &symbols[ELF64_R_SYM(relocation->r_info)]))
            continue;
        char *place = (char *)elf_content(image, target) + relocation->r_offset;
        uint64_t address = 0;
        memcpy(&address, place, sizeof address);
        address += base;
        memcpy(place, &address, sizeof address);
    }
    *relocations = (Elf64_Shdr){0};
}

static void move_image(char *image, uintptr_t base)
{
    ELF_FOR_SEGMENTS (segment, image) {
        segment->p_vaddr += base;
        segment->p_paddr += base;
    }
    ELF_FOR_SECTIONS (section, image) {
        if (section->sh_flags & SHF_ALLOC)
            section->sh_addr += base;
        if (section->sh_type == SHT_SYMTAB || section->sh_type == SHT_DYNSYM)
            move_symbols(image, section, base);
        else if (section->sh_type == SHT_RELA && !(section->sh_flags & SHF_ALLOC))
            move_addresses(image, section, base);
    }
}

/* One section stays, and holds nothing. With none, gdb 18 takes the file for the program itself,
 * and forgets the program's symbols along with it. */
void debugger_hide_sections(char *image)
{
    static const char names[] = "\0.text";
    Elf64_Ehdr *header = elf_header(image);
    /* There were more than three, so the names fit where the fourth was. */
    const Elf64_Shdr sections[] = {
        {0},
        {.sh_name = 1,
         .sh_type = SHT_NOBITS,
         .sh_flags = SHF_ALLOC,
         .sh_size = 1,
         .sh_addr = elf_segment(image, 0)->p_vaddr},
        {.sh_type = SHT_STRTAB,
         .sh_offset = header->e_shoff + 3 * sizeof(Elf64_Shdr),
         .sh_size = sizeof names},
    };
    memcpy(mempcpy(elf_section(image, 0), sections, sizeof sections), names, sizeof names);
    header->e_shnum = 3;
    header->e_shstrndx = 2;
}

static void list(DebugImage *image)
{
    pthread_mutex_lock(&lock);
    image->previous = NULL;
    image->next = __jit_debug_descriptor.first;
    if (image->next)
        image->next->previous = image;
    __jit_debug_descriptor.first = image;
    announce(JIT_REGISTER_FN, image);
    pthread_mutex_unlock(&lock);
}

static void unlist(DebugImage *image)
{
    pthread_mutex_lock(&lock);
    *(image->previous ? &image->previous->next : &__jit_debug_descriptor.first) = image->next;
    if (image->next)
        image->next->previous = image->previous;
    announce(JIT_UNREGISTER_FN, image);
    pthread_mutex_unlock(&lock);
}

DebugImage *debugger_add(Bytes image, uintptr_t base)
{
    DebugImage *entry = malloc(sizeof *entry + image.size);
    if (!entry)
        return NULL;
    *entry = (DebugImage){.data = memcpy(entry + 1, image.data, image.size), .size = image.size};
    move_image(entry->data, base);
    list(entry);
    return entry;
}

void debugger_remove(DebugImage *image)
{
    unlist(image);
    /* gdb reviews its breakpoints only when an image comes, and would keep those in this one. */
    debugger_hide_sections(image->data);
    list(image);
    unlist(image);
    free(image);
}
