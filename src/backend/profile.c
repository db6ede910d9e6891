/* Finds what in a function decides GCC's options, and which loops its vectoriser may have.
 *
 * GCC 12's loop vectoriser gets an ordered sum of permuted floats wrong, and it fuses alternating
 * sums and differences of products whatever -ffp-contract says. The first needs a float that is
 * carried round the loop, or a store that GCC can make into one. The second needs two stores, or a
 * reduction. Options hold for a whole unit, so a loop that is not shown to be safe gets a fence: an
 * empty volatile asm statement, which the vectoriser does not pass. So does a loop that has been
 * vectorised already and only takes what is left over.
 *
 * When it puts an outer loop into lanes, it overlooks that a store in the inner one may meet
 * itself, as in `out[i + j] = j`. So a loop round stores gets a fence whatever its types. */
#include "backend/emitter.h"

#include "analysis/loops.h"
#include "base/protocol.h"

enum {
    HUGE_FUNCTION = 5000, /* instructions */
    MANY_BRANCHES = 2000,
    MANY_ACCESSES = 8,     /* loads and stores, from which straight code may be worth vectorising */
    MUCH_SCALAR_WORK = 24, /* operations that GCC might improve, outside loops */
    SCALAR_SHARE = 64,     /* and one more for so many instructions */
    LONG_SUM = 24,         /* terms, which are more than the registers could hold */
    DEEPEST_ADDRESS = 12,
};

/* What the blocks of one loop hold, those of its inner loops aside. */
typedef struct {
    unsigned found; /* HAS_ flags */
    unsigned stores, scalar_work;
    bool has_call, carries_value, carries_float, stores_in_place, gathers;
} Contents;

/* Counting and addressing need nothing that GCC does above -Og. */
static bool is_scalar_work(const IrValue *value)
{
    if (ir_is_vector(value->type) ||
        (value->operand_count && ir_is_vector(value->operands[0]->type)))
        return false;
    switch (value->op) {
    case IR_STORE:
        return !ir_is_vector(value->operands[1]->type);
    case IR_MUL:
        return value->operands[1]->op != IR_CONST;
    case IR_ADD:
    case IR_SUB:
    case IR_AND:
    case IR_SHL:
    case IR_LSHR:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_PTRADD:
    case IR_PTRTOINT:
    case IR_BITCAST:
    case IR_ICMP:
    case IR_PHI:
    case IR_MACHINE:
    case IR_BR:
    case IR_CONDBR:
    case IR_RET:
        return false;
    default:
        return true;
    }
}

/* In a sum of these, GCC 12's block vectoriser takes each true comparison for -1. */
static bool counts_a_test(const IrValue *value)
{
    unsigned constants = 0;
    for (uint32_t i = 0; value->op == IR_PHI && i < value->operand_count; i++)
        constants += value->operands[i]->op == IR_CONST;
    bool extends = value->op == IR_ZEXT || value->op == IR_SEXT;
    return ir_is_int(value->type) && (value->op == IR_SELECT || constants > 1 ||
                                      (extends && value->operands[0]->type == IR_I1));
}

static unsigned profile_value(const IrValue *value)
{
    if (ir_is_vector(value->type))
        return HAS_VECTOR | (value->op == IR_PHI ? HAS_VECTOR_PHI : 0);
    if (counts_a_test(value))
        return HAS_COUNTED_TEST;
    switch (value->op) {
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT:
    case IR_ROUND:
    case IR_ROUNDEVEN:
        return HAS_ROUNDING;
    case IR_FMA:
        return HAS_FMA | HAS_FLOAT_ARITHMETIC;
    case IR_FADD:
    case IR_FSUB:
        return HAS_FLOAT_ARITHMETIC | (value->flags & IR_FUSE ? 0 : HAS_UNFUSED_SUM);
    case IR_FMUL:
    case IR_FDIV:
        return HAS_FLOAT_ARITHMETIC;
    case IR_ALLOCA:
        return HAS_SCALAR_WORK;
    default:
        return 0;
    }
}

static bool is_counter(const Loop *loop, const IrValue *phi)
{
    const IrValue *next = loop->latch ? ir_phi_value(phi, loop->latch) : phi;
    return (next->op == IR_ADD || next->op == IR_PTRADD) && next->operands[0] == phi &&
           loop_is_invariant(loop, next->operands[1]);
}

/* Whether `value` is a counter of `loop`, scaled by constants and moved by invariants. */
static bool advances(const Loop *loop, const IrValue *value, unsigned depth)
{
    if (depth == 0 || loop_is_invariant(loop, value))
        return false;
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_PHI:
        return value->block == loop->header && is_counter(loop, value);
    case IR_MUL:
    case IR_SHL:
        return operands[1]->op == IR_CONST && advances(loop, operands[0], depth - 1);
    case IR_SEXT:
    case IR_ZEXT:
        return advances(loop, operands[0], depth - 1);
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD: {
        bool side = loop_is_invariant(loop, operands[0]);
        return loop_is_invariant(loop, operands[!side]) &&
               advances(loop, operands[side], depth - 1);
    }
    default:
        return false;
    }
}

/* Whether `value` is computed from what the loop loads. */
static bool is_indirect(const Loop *loop, const IrValue *value, unsigned depth)
{
    if (depth == 0 || loop_is_invariant(loop, value) || value->op == IR_PHI)
        return false;
    bool is = value->op == IR_LOAD;
    for (uint32_t i = 0; !is && i < value->operand_count; i++)
        is = is_indirect(loop, value->operands[i], depth - 1);
    return is;
}

static bool surrounds_store(const Loop *loop)
{
    VEC_FOR (child, &loop->children)
        VEC_FOR (block, &(*child)->blocks)
            IR_FOR_VALUES (value, *block)
                if (ir_traits(value) & IR_WRITES)
                    return true;
    return false;
}

static Contents contents_of(const Loop *loop)
{
    Contents c = {0};
    VEC_FOR (block, &loop->blocks) {
        if (loop_of(loop->forest, *block) != loop)
            continue;
        IR_FOR_VALUES (value, *block) {
            bool stores = value->op == IR_STORE || value->op == IR_STORE_IF;
            c.found |= profile_value(value);
            c.scalar_work += !(*block)->cold && is_scalar_work(value);
            c.stores += stores + 2 * (value->op == IR_MEMMOVE || value->op == IR_MEMSET);
            c.stores_in_place |= stores && !advances(loop, value->operands[0], DEEPEST_ADDRESS);
            c.gathers |=
                value->op == IR_LOAD && is_indirect(loop, value->operands[0], DEEPEST_ADDRESS);
            c.has_call |= value->op == IR_CALL && (*block == loop->header || *block == loop->latch);
            bool carries =
                *block == loop->header && value->op == IR_PHI && !is_counter(loop, value);
            c.carries_value |= carries;
            c.carries_float |= carries && ir_is_float(value->type);
        }
    }
    return c;
}

static bool takes_leftovers(const Loop *loop, const Contents *c)
{
    for (; loop && !(c->found & HAS_VECTOR); loop = loop->parent)
        if (loop->header->cold || (loop->latch && loop->latch->last->loop.stays_scalar))
            return true;
    return false;
}

/* Once its inner loops were unrolled, GCC would find in an outer one what was not looked for. */
static bool is_safe(const Loop *loop, const Contents *c, bool may_fuse)
{
    return !loop->children.count && !c->carries_float && !c->stores_in_place &&
           !(may_fuse && c->found & HAS_UNFUSED_SUM && (c->stores > 1 || c->carries_value));
}

static unsigned profile_loop(Profile *profile, const Loop *loop)
{
    Contents c = contents_of(loop);
    bool may_fuse = profile->found & (HAS_VECTOR | HAS_FMA);
    bool is_open = !takes_leftovers(loop, &c) && !(c.found & HAS_VECTOR) && !c.has_call &&
                   !c.gathers && is_safe(loop, &c, may_fuse);
    profile->is_fenced[loop->header->id] =
        !is_open && (c.gathers || profile->found & (HAS_VECTOR | HAS_FLOAT_ARITHMETIC) ||
                     surrounds_store(loop));
    if (takes_leftovers(loop, &c))
        return 0;
    unsigned found = c.scalar_work || loop->parent ? HAS_SCALAR_WORK : 0;
    if (c.found & HAS_VECTOR)
        return found | HAS_VECTOR_LOOP;
    found |= loop->children.count ? 0 : HAS_SCALAR_CORE;
    return found | HAS_SCALAR_WORK | (c.has_call ? 0 : HAS_WORK) | (is_open ? HAS_OPEN_LOOP : 0);
}

static void profile_values(Profile *profile, const Loops *loops)
{
    unsigned accesses = 0, branches = 0, scalar_work = 0, vectors = 0, terms = 0;
    IR_FOR_BLOCKS (block, profile->function)
        IR_FOR_VALUES (value, block) {
            profile->found |= profile_value(value);
            accesses += value->op == IR_LOAD || value->op == IR_STORE;
            branches +=
                value->op == IR_CONDBR || value->op == IR_LOAD_IF || value->op == IR_STORE_IF;
            scalar_work += !block->cold && !loop_of(loops, block) && is_scalar_work(value);
            vectors += ir_is_vector(value->type);
            terms += value->op == IR_ADD && value->operands[0]->op == IR_ADD &&
                     value->operands[1]->op == IR_LOAD;
            profile->size++;
        }
    profile->found |=
        (profile->size > HUGE_FUNCTION ? HAS_HUGE_FUNCTION : 0) |
        (accesses >= MANY_ACCESSES ? HAS_WORK : 0) |
        (scalar_work > MUCH_SCALAR_WORK + vectors ? HAS_SCALAR_CORE : 0) |
        (terms >= LONG_SUM && !vectors && !loops->all.count ? HAS_LONG_SUM : 0) |
        (branches > MANY_BRANCHES ? HAS_MANY_BRANCHES : 0) |
        (scalar_work > MUCH_SCALAR_WORK + profile->size / SCALAR_SHARE ? HAS_SCALAR_WORK : 0);
}

Profile profile_function(Arena *arena, IrFunction *function)
{
    const Loops *loops = loop_find(arena, function);
    Profile profile = {function, .is_fenced = ARENA_ARRAY(arena, bool, function->block_count),
                       .loops = loops};
    profile_values(&profile, loops);
    VEC_FOR (loop, &loops->all)
        profile.found |= profile_loop(&profile, *loop);
    if (loops_are_irreducible(loops))
        profile.found |= HAS_IRREDUCIBLE_LOOP;
    /* They share a unit, and at -Og GCC makes no tail calls. */
    profile.found |= function->paths == IR_PATHS_APART ? HAS_SCALAR_WORK : 0;
    /* foldjit's own OpenMP runtime and callers are not worth a unit. */
    if (name_starts_with(function->name, "fj_omp_") ||
        name_starts_with(function->name, CALLER_PREFIX))
        profile.found &= ~(unsigned)HAS_WORK;
    return profile;
}
