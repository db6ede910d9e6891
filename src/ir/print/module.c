/* A module and its data. */
#include "ir/print/printer.h"
#include "ir/text.h"

#include <inttypes.h>

static void print_bytes(Printer *p, const IrGlobal *global, uint64_t from, uint64_t to, bool data)
{
    PUT(p, "[%" PRIu64 " x i8]", to - from);
    if (!data)
        return;
    PUT(p, global->bytes ? " c" : " zeroinitializer");
    if (global->bytes)
        print_string(p, global->bytes + from, to - from);
}

static void print_relocation(Printer *p, const IrRelocation *relocation)
{
    PUT(p, relocation->addend ? " getelementptr (i8, ptr " : " ");
    print_symbol(p, relocation->global ? relocation->global->name : relocation->function->name);
    if (relocation->addend)
        PUT(p, ", i64 %" PRId64 ")", relocation->addend);
}

/* A packed struct of the pointers and the bytes between them: its type, or its `data`. */
static void print_pieces(Printer *p, const IrGlobal *global, bool data)
{
    uint64_t offset = 0;
    PUT(p, "<{ ");
    VEC_FOR (relocation, &global->relocations) {
        if (relocation->offset > offset) {
            PUT(p, "%s", comma(offset));
            print_bytes(p, global, offset, relocation->offset, data);
        }
        PUT(p, "%sptr", comma(relocation->offset));
        if (data)
            print_relocation(p, relocation);
        offset = relocation->offset + ir_size(IR_PTR);
    }
    if (offset < global->size) {
        PUT(p, ", ");
        print_bytes(p, global, offset, global->size, data);
    }
    PUT(p, " }>");
}

static void print_global(Printer *p, const IrGlobal *global)
{
    const char *linkage = global->external ? "external " : global->exported ? "" : "internal ";
    print_symbol(p, global->name);
    PUT(p, " = %s%s ", linkage, global->constant ? "constant" : "global");
    if (global->relocations.count) {
        print_pieces(p, global, false);
        PUT(p, " ");
        print_pieces(p, global, true);
    } else {
        print_bytes(p, global, 0, global->size, !global->external);
    }
    PUT(p, ", align %u\n", global->align);
}

void ir_print(FILE *out, const IrModule *module)
{
    Printer p = {.out = out, .arena = module->scratch};
    print_unions(&p, module);
    VEC_FOR (global, &module->globals)
        print_global(&p, *global);
    if (p.unions.count || module->globals.count)
        PUT(&p, "\n");
    VEC_FOR (function, &module->functions)
        print_function(&p, *function);
    print_intrinsic_declarations(&p);
    if (p.has_nsw)
        PUT(&p, "!" IR_NEVER_OVERFLOWS " = !{}\n");
}
