#include "driver/undefined.h"

#include "ir/libm.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Beyond this many, the names are listed without their places. */
enum { MOST_PLACES = 20 };

typedef struct {
    const char *name;
    Loc loc; /* of its first use */
} Use;

typedef struct {
    Arena *arena;
    const Strings *host_symbols;
    Map seen;
    VEC(Use) missing;
} Search;

static bool library_defines(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle)
        return false;
    bool found = dlsym(handle, name) != NULL;
    dlclose(handle);
    return found;
}

/* Loading libgomp may bind this process to one core, so its names are left to the linker. */
static bool system_defines(const char *name)
{
    static const char *const left_to_linker[] = {"GOMP_*", "omp_*", IR_VECTOR_ABI_PREFIX "*"};
    return strcmp(name, IR_STACK_ALLOCATOR) == 0 ||
           names_match(left_to_linker, COUNT_OF(left_to_linker), name) ||
           library_defines("libm.so.6", name) || library_defines("libgcc_s.so.1", name);
}

/* Either may be NULL. */
static void note_use(Search *search, const IrFunction *function, const IrGlobal *global, Loc loc)
{
    const char *name = function && !function->first ? function->name
                       : global && global->external ? global->name
                                                    : NULL;
    void **seen = name ? map_slot(search->arena, &search->seen, name, strlen(name)) : NULL;
    if (!seen || *seen)
        return;
    *seen = search;
    const Strings *offered = search->host_symbols;
    if (!names_contain(offered->items, offered->count, name) && !system_defines(name))
        VEC_PUSH(search->arena, &search->missing, (Use){name, loc});
}

static void note_uses(Search *search, const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const IrValue *leaf = value->operands[i];
                note_use(search, leaf->op == IR_FUNCTION ? leaf->function : NULL,
                         leaf->op == IR_GLOBAL ? leaf->global : NULL,
                         value->loc.file ? value->loc : function->loc);
            }
}

static _Noreturn void fail(const Search *search)
{
    Diag *diag = search->arena->diag;
    size_t size = 0;
    diag->message = NULL;
    FILE *out = open_memstream(&diag->message, &size);
    for (uint32_t i = 0; out && i < search->missing.count; i++) {
        const Use *use = &search->missing.items[i];
        diag_print(out, i < MOST_PLACES ? use->loc : NO_LOC,
                   "'%s' is not defined here or in the C library", use->name);
    }
    if (out)
        fclose(out);
    diag_pass_on(diag);
}

void undefined_refuse(const IrModule *module, const Strings *host_symbols)
{
    Search search = {.arena = module->scratch, .host_symbols = host_symbols};
    VEC_FOR (function, &module->functions)
        note_uses(&search, *function);
    VEC_FOR (global, &module->globals)
        VEC_FOR (relocation, &(*global)->relocations)
            note_use(&search, relocation->function, relocation->global,
                     relocation->function ? relocation->function->loc : NO_LOC);
    if (search.missing.count)
        fail(&search);
}
