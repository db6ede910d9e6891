/* GCC's options. libgccjit sets them for a whole unit. */
#include "backend/emitter.h"

static const char *const always[] = {
    /* The IR's meaning: memory has no types, addresses wrap, and floats are rounded as written. */
    "-fno-strict-aliasing",
    "-fno-delete-null-pointer-checks",
    "-fwrapv-pointer",
    "-ffp-contract=off",
    "-fno-math-errno",
    /* What has been decided already. */
    "-fno-inline",
    "-fno-ipa-icf",
    /* This pass takes a copy of zero or one byte for a copy of one. */
    "-fno-optimize-strlen",
    /* Deeper, a chain of conditions that are each used twice takes exponential time. */
    "--param=ranger-logical-depth=1",
    /* Layout and linkage. */
    "-fno-reorder-blocks-and-partition",
    "-fno-semantic-interposition",
    "-fno-plt",
    "-fno-stack-protector",
    /* libgccjit takes warnings and notes for errors. The second is the one option that silences
     * notes, such as that for an argument aligned beyond the widest register. */
    "-w",
    "-fcompare-debug-second",
    NULL,
};

/* debug_info.c knows this version's directives and abbreviations. */
static const char *const for_debugging[] = {"-g2", "-gdwarf-4", "-gno-record-gcc-switches", NULL};
/* In this order, as -gdwarf raises the level to 2. */
static const char *const for_lines[] = {"-gdwarf-4", "-g1", NULL};

static const char *const without_vectorizer[] = {"-fno-tree-vectorize", NULL};
static const char *const without_block_vectorizer[] = {"-fno-tree-slp-vectorize", NULL};

/* The passes of -O3 that are trusted. Of the others, loop distribution swaps two stores to one
 * element, three more rest on its analysis, and loop splitting lets a do-while loop overrun. */
static const char *const for_vectorizing[] = {"-fvect-cost-model=dynamic",
                                              "-fpeel-loops",
                                              "-funswitch-loops",
                                              "-fversion-loops-for-strides",
                                              "-ftree-partial-pre",
                                              "-fgcse-after-reload",
                                              NULL};

/* Below -O2, GCC needs these, or it leaves copies in loops and `vzeroupper` out. */
static const char *const for_low_levels[] = {"-fexpensive-optimizations", "-frerun-cse-after-loop",
                                             "-fcse-follow-jumps", NULL};

/* Where foldjit has chosen the instructions, GCC's passes over trees find little, and take half of
 * the time. What is added here keeps selects from branching and short calls from slowing. */
static const char *const for_light_work[] = {"-Og",
                                             "-fssa-phiopt",
                                             "-fif-conversion",
                                             "-fpeephole2",
                                             "-free",
                                             "-freorder-blocks-algorithm=stc",
                                             "-fmove-loop-invariants",
                                             "-fira-region=one",
                                             "-fno-thread-jumps",
                                             "-fno-early-inlining",
                                             "-fno-ipa-modref",
                                             "-fno-ipa-profile",
                                             "-fno-ipa-pure-const",
                                             "-fno-ipa-reference",
                                             NULL};

/* Around vector loops, GCC has addresses to step and registers to share out. That needs -O1, a few
 * passes of -O2 on machine code, and no analysis of memory: a third less time than -O2 takes. */
static const char *const for_vectorised_code[] = {"-fcaller-saves",
                                                  "-flra-remat",
                                                  "-fgcse",
                                                  "-foptimize-sibling-calls",
                                                  "-fpeephole2",
                                                  "-free",
                                                  "-falign-jumps",
                                                  "-freorder-blocks-algorithm=stc",
                                                  "-fno-tree-pta",
                                                  "-fno-tree-sra",
                                                  "-fno-tree-dse",
                                                  "-fno-dse",
                                                  "-fno-tree-ch",
                                                  "-fno-tree-scev-cprop",
                                                  "-fno-tree-loop-ivcanon",
                                                  "-fno-move-loop-stores",
                                                  "-fno-ipa-modref",
                                                  "-fno-ipa-pure-const",
                                                  "-fno-ipa-reference",
                                                  NULL};

/* AVX-512 has fused instructions of its own. */
static const char *const without_fusion[] = {"-mno-fma", "-mno-avx512f", NULL};

/* An asm statement's result goes through a temporary. Without these, that stays in a register of
 * its own, and each accumulator is copied on every turn of its loop. */
static const char *const for_vector_loops[] = {"-fno-tree-coalesce-vars", "-fno-schedule-insns",
                                               NULL};

/* A short scalar loop is held up by its own branch. */
static const char *const for_scalar_loops[] = {"-funroll-loops", NULL};

/* Either pass moves the additions to the end, and all that they need has to wait on the stack. */
static const char *const for_long_sums[] = {"-fno-tree-ter", "-fno-tree-reassoc", NULL};

/* These passes take quadratic time on a long chain, or among many stores. */
static const char *const for_huge_functions[] = {"-fno-thread-jumps",
                                                 "-fno-tree-reassoc",
                                                 "-fno-tree-vrp",
                                                 "-fno-tree-pta",
                                                 "-fno-ipa-modref",
                                                 "-fdisable-rtl-postreload",
                                                 "--param=max-cselib-memory-locations=8",
                                                 "--param=sccvn-max-alias-queries-per-access=32",
                                                 "--param=dse-max-alias-queries-per-store=32",
                                                 "--param=ira-max-conflict-table-size=1",
                                                 NULL};

/* Value numbering overlooks back edges that lead to no loop header, and reuses stale loads. */
static const char *const for_irreducible_loops[] = {"-fno-tree-fre", "-fno-tree-pre",
                                                    "-fno-code-hoisting", NULL};

static const char *const for_x86_64[] = {
    /* GCC 12 describes the flags of `neg` wrongly, which shows if it combines four instructions. */
    "--param=max-combine-insns=3",
    /* `rep stos` takes longer to start than the library does to clear a small table. */
    "-mstringop-strategy=libcall", NULL};

/* Each run of GCC works out the costs of moves between all the registers that it may use. */
static const char *const without_mmx[] = {"-mno-mmx", NULL};

/* Without SSE4.1, GCC otherwise rounds by arithmetic that is right only in the default mode. */
static const char *const for_expanded_rounding[] = {"-frounding-math", NULL};

/* GCC turns loops into calls of these functions, even inside them. */
static const char *const for_string_functions[] = {"-fno-tree-loop-distribute-patterns", NULL};

/* Otherwise an atomic operation calls a function of the static libgcc. */
static const char *const for_aarch64[] = {"-mno-outline-atomics", NULL};

static bool defines_string_function(const IrModule *module)
{
    static const char *const names[] = {"memset", "memcpy", "memmove", "strlen"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (exports_symbol(module, names[i]))
            return true;
    return false;
}

static void add_flags(gcc_jit_context *context, bool wanted, const char *const *flags)
{
    for (; wanted && *flags; flags++)
        gcc_jit_context_add_command_line_option(context, *flags);
}

void set_flags(Emitter *e, const IrModule *module)
{
    unsigned found = e->unit->found;
    Treatment treatment = e->unit->treatment;
    bool vectorizes = lets_gcc_vectorize(treatment);
    bool hurries = !vectorizes && treatment != TREAT_AS_SCALAR;
    int level = hurries ? 1 : 2;
    gcc_jit_context_set_int_option(e->context, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, level);
    const BackendTuning *tuning = &e->target->costs->backend;
    const char *alignments[] = {
        arena_format(e->arena, "-falign-functions=%u", tuning->function_alignment),
        arena_format(e->arena, "-falign-loops=%u", tuning->loop_alignment), NULL};
    add_flags(e->context, true, always);
    add_flags(e->context, e->debug->is_kept, for_debugging);
    add_flags(e->context, e->debug->wants_listing && !e->debug->is_kept, for_lines);
    add_flags(e->context, true, alignments);
    add_flags(e->context, hurries, for_low_levels);
    add_flags(e->context, treatment == TREAT_LIGHTLY, for_light_work);
    add_flags(e->context, treatment == TREAT_AS_VECTORISED, for_vectorised_code);
    add_flags(e->context, !vectorizes, without_vectorizer);
    add_flags(e->context, vectorizes, for_vectorizing);
    add_flags(e->context, found & HAS_VECTOR_PHI, for_vector_loops);
    add_flags(e->context,
              tuning->unrolls_scalar_loops && treatment != TREAT_LIGHTLY &&
                  !(found & (HAS_VECTOR_LOOP | HAS_HUGE_FUNCTION)),
              for_scalar_loops);
    add_flags(e->context, found & HAS_LONG_SUM, for_long_sums);
    add_flags(e->context, found & HAS_HUGE_FUNCTION, for_huge_functions);
    add_flags(e->context, defines_string_function(module), for_string_functions);
    add_flags(e->context, found & HAS_IRREDUCIBLE_LOOP, for_irreducible_loops);
    add_flags(e->context,
              found & HAS_ROUNDING && !(e->target->features & (FEATURE_SSE41 | FEATURE_NEON)),
              for_expanded_rounding);
    add_flags(e->context, e->target->arch == ARCH_X86_64, for_x86_64);
    add_flags(e->context, e->target->arch == ARCH_AARCH64, for_aarch64);
    VEC_FOR (flag, &e->target->gcc_flags)
        gcc_jit_context_add_command_line_option(e->context, *flag);
    add_flags(e->context, hurries && e->target->arch == ARCH_X86_64, without_mmx);
    add_flags(e->context, treatment == TREAT_VECTORIZE_LOOPS || found & HAS_COUNTED_TEST,
              without_block_vectorizer);
    add_flags(e->context,
              treatment == TREAT_VECTORIZE_UNFUSED && target_has(e->target, FEATURE_FMA),
              without_fusion);
    /* GCC's epilogue is half a vector and then scalar, so 512 bits would leave short loops slow. */
    const char *width[] = {e->target->vector_bits > 128 ? "-mprefer-vector-width=256"
                                                        : "-mprefer-vector-width=128",
                           NULL};
    add_flags(e->context, vectorizes && e->target->arch == ARCH_X86_64, width);
}
