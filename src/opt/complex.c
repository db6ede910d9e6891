/* C's complex product is the plain formula, unless that gives NaNs: libgcc then looks for an
 * infinity that they hide. That call keeps a loop from being vectorised, so it is put off:
 *
 *     for (i) { p = plain(x[i], y[i]);             s0 = s;
 *               if (isnan(p))              becomes  for (i) s += plain(x[i], y[i]);
 *                   p = __mulsc3(x[i], y[i]);       if (isnan(s))
 *               s += p; }                               s = s0, and the loop as it was
 *
 * Without the call each product is either right or a NaN. So is all that is computed from products,
 * as long as that is by operations that pass a NaN on. If nothing else depends on them, a result
 * that is no NaN is right, and the loop can be run again for any other. It may write only to fixed
 * places, which are results too and are put back first. */
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

#include <string.h>

typedef struct {
    const Loop *loop;
    LoopExit exit;
    IrValues tests;   /* the branches to the calls */
    IrValues stores;  /* to fixed places, in every iteration */
    IrValues results; /* what may be wrong, and is used after the loop */
} Candidate;

typedef struct {
    Arena *arena;
    Candidate **candidates; /* by block id */
    bool *is_doubtful;      /* by value id: it is right or a NaN */
} Finder;

static bool is_careful_product(const IrValue *value)
{
    const IrValue *callee = value->op == IR_CALL ? value->operands[0] : NULL;
    return callee && callee->op == IR_FUNCTION && !callee->function->first &&
           (strcmp(callee->function->name, "__mulsc3") == 0 ||
            strcmp(callee->function->name, "__muldc3") == 0);
}

static bool has_careful_product(const IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (is_careful_product(value))
                return true;
    return false;
}

/* The branch to `block`, if it is taken only for NaNs and the block only replaces those. */
static IrValue *test_before(const IrBlock *block)
{
    IrValue *branch = block->preds.count == 1 ? block->preds.items[0]->last : NULL;
    if (!branch || branch->op != IR_CONDBR || branch->blocks[0] != block ||
        block->last->op != IR_BR || block->last->blocks[0] != branch->blocks[1])
        return NULL;
    const IrValue *test = branch->operands[0];
    if (test->op != IR_FCMP || test->predicate != IR_UNORDERED)
        return NULL;
    IR_FOR_PHIS (phi, branch->blocks[1]) {
        const IrValue *plain = ir_phi_value(phi, branch->block);
        if (plain != test->operands[0] && plain != test->operands[1])
            return NULL;
    }
    return branch;
}

/* The place can be read before the loop, since the first iteration is sure to write it. */
static bool is_fixed_store(const Candidate *c, const IrValue *value)
{
    const Loop *loop = c->loop;
    if (value->op != IR_STORE || value->flags & IR_VOLATILE || c->exit.from != loop->latch)
        return false;
    const IrValue *place = value->operands[0];
    const Loop *home = place->block ? loop_of(loop->forest, place->block) : NULL;
    IrType type = value->operands[1]->type;
    return (type == IR_F32 || type == IR_F64) && (!home || home->children.count) &&
           ir_dominates(&loop->forest->dominators, value->block, loop->latch);
}

/* False if the loop has any other effect. */
static bool find_tests(Finder *f, Candidate *c)
{
    VEC_FOR (block, &c->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            IrValue *branch = is_careful_product(value) ? test_before(*block) : NULL;
            if (is_fixed_store(c, value))
                VEC_PUSH(f->arena, &c->stores, value);
            else if (!branch && (ir_traits(value) & IR_WRITES || value->flags & IR_VOLATILE))
                return false;
            if (!branch)
                continue;
            VEC_PUSH(f->arena, &c->tests, branch);
            IR_FOR_PHIS (phi, branch->blocks[1])
                f->is_doubtful[phi->id] = true;
        }
    return c->tests.count > 0;
}

/* Any load may read what the loop stores, which is no worse than a NaN if both have one type. */
static bool doubt_loads(Finder *f, const Candidate *c)
{
    IrType type = c->stores.items[0]->operands[1]->type;
    VEC_FOR (block, &c->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            if (is_careful_product(value))
                break;
            if (!(ir_traits(value) & (IR_READS | IR_WRITES)))
                continue;
            if (!edit_is_plain_access(value) || edit_accessed_type(value) != type)
                return false;
            f->is_doubtful[value->id] = value->op == IR_LOAD;
        }
    return true;
}

static bool passes_nan_on(IrOp op)
{
    return op == IR_FADD || op == IR_FSUB || op == IR_FMUL || op == IR_FDIV || op == IR_FNEG ||
           op == IR_FABS || op == IR_SQRT || op == IR_FPEXT || op == IR_FPTRUNC || op == IR_PHI ||
           op == IR_SELECT;
}

static bool uses_doubtful(const Finder *f, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (f->is_doubtful[value->operands[i]->id] && value->operands[i]->block &&
            f->candidates[value->operands[i]->block->id] == f->candidates[value->block->id])
            return true;
    return false;
}

/* A store, or a later product's own test and call, which go too. */
static bool is_harmless(const Candidate *c, const IrValue *value, const uint32_t *uses)
{
    if (value->op == IR_STORE || is_careful_product(value))
        return true;
    VEC_FOR (test, &c->tests)
        if ((*test)->operands[0] == value)
            return uses[value->id] == 1;
    return false;
}

static bool spread_doubt(Finder *f, const Candidate *c, const uint32_t *uses)
{
    for (bool spreads = true; spreads;) {
        spreads = false;
        VEC_FOR (block, &c->loop->blocks)
            IR_FOR_VALUES (value, *block) {
                if (f->is_doubtful[value->id] || !uses_doubtful(f, value))
                    continue;
                if (passes_nan_on(value->op))
                    spreads = f->is_doubtful[value->id] = true;
                else if (!is_harmless(c, value, uses))
                    return false;
            }
    }
    return true;
}

static Candidate *try_loop(Finder *f, const Loop *loop, const uint32_t *uses)
{
    LoopExits exits = loop->children.count ? (LoopExits){0} : loop_exits(f->arena, loop);
    if (exits.count != 1)
        return NULL;
    Candidate *c =
        arena_copy(f->arena, &(Candidate){.loop = loop, .exit = *exits.items}, sizeof *c);
    VEC_FOR (block, &loop->blocks)
        f->candidates[(*block)->id] = c;
    if (find_tests(f, c) && (!c->stores.count || doubt_loads(f, c)) && spread_doubt(f, c, uses))
        return c;
    VEC_FOR (block, &loop->blocks)
        f->candidates[(*block)->id] = NULL;
    return NULL;
}

static void find_results(Finder *f, IrFunction *function)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (user, block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                IrValue *value = user->operands[i];
                Candidate *c = value->block ? f->candidates[value->block->id] : NULL;
                if (!c || c == f->candidates[block->id] || !f->is_doubtful[value->id])
                    continue;
                VEC_PUSH(f->arena, &c->results, value);
                f->is_doubtful[value->id] = false;
            }
}

static void put_off_tests(IrFunction *function, const Candidate *c)
{
    IrBlock *again = loop_edit_copy(&(IrClone){.from = function, .to = function}, c->loop);
    IrBlock *from = c->exit.from;
    IrBlock *after = edit_gather_edges((IrBlocks){&from, 1, 1}, c->exit.to);
    IrBuilder b = {function, after, NULL, after->last->loc};
    ir_remove(after->last);
    IrValue *has_nan = ir_const(function, IR_I1, false);
    VEC_FOR (result, &c->results)
        has_nan = ir_binary(&b, IR_OR, has_nan, ir_compare(&b, IR_UNORDERED, *result, *result));
    IrBuilder saving = ir_builder_before(c->loop->preheader->last);
    IrBuilder restoring = ir_builder_before(again->last);
    VEC_FOR (store, &c->stores) {
        IrValue *place = (*store)->operands[0];
        IrType type = edit_accessed_type(*store);
        IrValue *result = ir_load(&b, type, place);
        has_nan = ir_binary(&b, IR_OR, has_nan, ir_compare(&b, IR_UNORDERED, result, result));
        ir_store(&restoring, place, ir_load(&saving, type, place));
    }
    ir_condbr(&b, has_nan, again, c->exit.to);
    VEC_FOR (test, &c->tests)
        (*test)->operands[0] = ir_const(function, IR_I1, false);
}

bool opt_complex_products(IrFunction *function)
{
    if (!has_careful_product(function))
        return false;
    bool changed = opt_promote(function);
    changed |= opt_remove_dead(function);
    changed |= opt_rotate(function);
    changed |= opt_hoist(function);
    Loops *loops = loop_edit_normalize(function, &changed);
    Arena *arena = function->module->scratch;
    Finder f = {arena, ARENA_ARRAY(arena, Candidate *, function->block_count),
                ARENA_ARRAY(arena, bool, function->value_count)};
    const uint32_t *uses = ir_count_uses(arena, function);
    VEC(Candidate *) chosen = {0};
    VEC_FOR (loop, &loops->all) {
        Candidate *c = try_loop(&f, *loop, uses);
        if (c)
            VEC_PUSH(arena, &chosen, c);
    }
    if (!chosen.count)
        return changed;
    find_results(&f, function);
    IrValues slots = variables_from_regions(function, (const void *const *)f.candidates);
    VEC_FOR (c, &chosen)
        put_off_tests(function, *c);
    ir_find_preds(function);
    variables_to_ssa(function, slots);
    opt_simplify_cfg(function);
    return true;
}
