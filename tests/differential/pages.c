#include "differential/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POOL_BYTES = 1 << 23, SMALLEST_PAGE = 4096, KEPT_REACH = 1 << 20 };

typedef struct {
    unsigned owner;
    char *address, *before, *after;
    bool written;
} Page;

struct Pages {
    const Call *call;
    size_t size;                       /* of a page */
    char *middles[KERNEL_MAX_BUFFERS]; /* of the addresses reserved for each owner */
    intptr_t origins[KERNEL_MAX_BUFFERS];
    bool protects; /* what the reference did not write is read-only */
    Page list[POOL_BYTES / SMALLEST_PAGE / 2];
    size_t count;
    char pool[POOL_BYTES];
};

Pages *pages_new(void)
{
    Pages *pages = calloc(1, sizeof *pages);
    if (!pages)
        abort();
    pages->size = (size_t)sysconf(_SC_PAGESIZE);
    return pages;
}

static char *reserve(char *address, size_t bytes)
{
    char *memory =
        mmap(address, bytes, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
    if (memory == MAP_FAILED) {
        perror("cannot reserve addresses");
        abort();
    }
    return memory;
}

static unsigned alignment_of(const Call *call, unsigned owner)
{
    unsigned alignment = 1;
    for (unsigned i = 0; i < call->kernel->buffer_count; i++) {
        unsigned size = type_size(call->kernel->buffers[i].type);
        if (call->arrays[i].owner == owner && size > alignment)
            alignment = size;
    }
    return alignment;
}

/* The position that is to lie at the edge of a page, given the owner's chunks. */
static int64_t choose_edge(Chunk *const *chunks, size_t count, unsigned alignment, Random *random)
{
    const Chunk *first = chunks[0], *last = chunks[count - 1];
    if (random_one_in(random, 6))
        first = last = chunks[random_below(random, count)];
    int64_t start = first->position + first->low, end = last->position + last->high + alignment - 1;
    int64_t anywhere = random_below(random, SMALLEST_PAGE);
    return RANDOM_OF(random, int64_t, end, end, end, start, start, anywhere, anywhere) &
           -(int64_t)alignment;
}

/* Chunks come in order, so the page is new or one of the last two. */
static Page *page_for(Pages *pages, unsigned owner, intptr_t address)
{
    char *start = (char *)(address & -(intptr_t)pages->size);
    for (size_t back = 1; back <= 2 && back <= pages->count; back++)
        if (pages->list[pages->count - back].address == start)
            return &pages->list[pages->count - back];
    char *before = pages->pool + 2 * pages->count * pages->size;
    Page *page = &pages->list[pages->count++];
    *page = (Page){owner, start, before, before + pages->size, false};
    call_initial_bytes(pages->call, owner, (intptr_t)start - pages->origins[owner], before,
                       pages->size);
    memcpy(page->after, before, pages->size);
    return page;
}

static void add_chunk(Pages *pages, const Chunk *chunk)
{
    intptr_t start = pages->origins[chunk->owner] + chunk->position;
    for (size_t from = chunk->low, part; from < chunk->high; from += part) {
        Page *page = page_for(pages, chunk->owner, start + (intptr_t)from);
        size_t offset = (size_t)(start - (intptr_t)page->address) + from;
        part =
            chunk->high - from < pages->size - offset ? chunk->high - from : pages->size - offset;
        memcpy(page->after + offset, chunk->bytes + from, part);
        page->written |= chunk->written_low < from + part && chunk->written_high > from;
    }
}

/* How many pages from this one on are next to each other. */
static size_t run_length(const Pages *pages, size_t first)
{
    size_t end = first + 1;
    while (end < pages->count &&
           pages->list[end].address == pages->list[end - 1].address + pages->size)
        end++;
    return end - first;
}

static void protect(const Pages *pages, const Page *first, size_t count, int access)
{
    if (mprotect(first->address, count * pages->size, access) != 0)
        abort();
}

static bool list_pages(Pages *pages, const Trace *trace, Random *random)
{
    size_t next = 0;
    for (unsigned owner = 0; owner < pages->call->kernel->buffer_count; owner++) {
        size_t end = next;
        while (end < trace->chunk_count && trace->chunks[end]->owner == owner)
            end++;
        if (!pages->middles[owner])
            pages->middles[owner] =
                reserve(NULL, 2 * (TRACE_REACH + KEPT_REACH)) + TRACE_REACH + KEPT_REACH;
        int64_t edge = end == next ? 0
                                   : choose_edge(trace->chunks + next, end - next,
                                                 alignment_of(pages->call, owner), random);
        pages->origins[owner] =
            (intptr_t)pages->middles[owner] + (-edge & (int64_t)(pages->size - 1));
        for (; next < end; next++) {
            if (2 * (pages->count + 2) * pages->size > POOL_BYTES)
                return false;
            add_chunk(pages, trace->chunks[next]);
        }
    }
    return true;
}

bool pages_map(Pages *pages, const Call *call, const Trace *trace, Random *random)
{
    pages->call = call;
    pages->count = 0;
    /* That shows a store which puts back what was there, but it costs more system calls. */
    pages->protects = random_one_in(random, 3);
    if (!list_pages(pages, trace, random))
        return false;
    for (size_t i = 0, length; i < pages->count; i += length) {
        length = run_length(pages, i);
        protect(pages, &pages->list[i], length, PROT_READ | PROT_WRITE);
    }
    for (const Page *page = pages->list; page < pages->list + pages->count; page++) {
        if (page->written)
            continue;
        memcpy(page->address, page->before, pages->size);
        if (pages->protects)
            protect(pages, page, 1, PROT_READ);
    }
    return true;
}

void pages_unmap(Pages *pages)
{
    for (size_t i = 0, length; i < pages->count; i += length) {
        const Page *page = &pages->list[i];
        length = run_length(pages, i);
        /* Distant pages are seldom used twice, and would add up. */
        if (labs(page->address - pages->middles[page->owner]) > KEPT_REACH)
            reserve(page->address, length * pages->size);
        else
            protect(pages, page, length, PROT_NONE);
    }
}

const intptr_t *pages_origins(const Pages *pages)
{
    return pages->origins;
}

void pages_reset(const Pages *pages)
{
    for (const Page *page = pages->list; page < pages->list + pages->count; page++)
        if (page->written)
            memcpy(page->address, page->before, pages->size);
}

/* The buffer by whose name and type to judge an owner's memory. */
static unsigned writer_in(const Call *call, unsigned owner)
{
    for (unsigned i = 0; i < call->kernel->buffer_count; i++)
        if (call->arrays[i].owner == owner && call->kernel->buffers[i].written)
            return i;
    return owner;
}

static bool page_matches(const Pages *pages, const Page *page, FILE *out)
{
    const Call *call = pages->call;
    unsigned writer = writer_in(call, page->owner);
    const Buffer *buffer = &call->kernel->buffers[writer];
    ptrdiff_t size = type_size(buffer->type);
    ptrdiff_t position =
        (intptr_t)page->address - pages->origins[page->owner] - call->arrays[writer].offset;
    for (ptrdiff_t k = 0; k < (ptrdiff_t)pages->size / size; k++) {
        IrBits got = element_read(buffer->type, page->address, k);
        IrBits want = element_read(buffer->type, page->after, k);
        if (!element_matches(call->kernel, buffer->type, got, want)) {
            element_print_mismatch(out, buffer, position / size + k, got, want);
            return false;
        }
    }
    return true;
}

bool pages_match(const Pages *pages, FILE *out)
{
    for (const Page *page = pages->list; page < pages->list + pages->count; page++)
        if (memcmp(page->address, page->after, pages->size) != 0 && !page_matches(pages, page, out))
            return false;
    return true;
}
