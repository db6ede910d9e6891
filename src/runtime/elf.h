/* Walks a shared object in memory. It is about to be run, so it is trusted to be well formed. */
#ifndef RUNTIME_ELF_H
#define RUNTIME_ELF_H

#include <elf.h>
#include <stddef.h>

static inline Elf64_Ehdr *elf_header(char *image)
{
    return (Elf64_Ehdr *)image;
}

static inline Elf64_Shdr *elf_section(char *image, size_t index)
{
    return (Elf64_Shdr *)(image + elf_header(image)->e_shoff) + index;
}

static inline Elf64_Phdr *elf_segment(char *image, size_t index)
{
    return (Elf64_Phdr *)(image + elf_header(image)->e_phoff) + index;
}

static inline void *elf_content(char *image, const Elf64_Shdr *section)
{
    return image + section->sh_offset;
}

static inline const char *elf_symbol_name(char *image, const Elf64_Shdr *table,
                                          const Elf64_Sym *symbol)
{
    return (char *)elf_content(image, elf_section(image, table->sh_link)) + symbol->st_name;
}

#define ELF_FOR(type, it, first, count)                                                            \
    for (__typeof__(type) *(it) = (first), *it##_end = (it) + (count); (it) < it##_end; (it)++)
#define ELF_FOR_SECTIONS(it, image)                                                                \
    ELF_FOR(Elf64_Shdr, it, elf_section(image, 0), elf_header(image)->e_shnum)
#define ELF_FOR_SEGMENTS(it, image)                                                                \
    ELF_FOR(Elf64_Phdr, it, elf_segment(image, 0), elf_header(image)->e_phnum)
#define ELF_FOR_ENTRIES(type, it, image, section)                                                  \
    ELF_FOR(type, it, elf_content(image, section), (section)->sh_size / sizeof(type))

#endif
