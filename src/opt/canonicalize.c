/* The order of the scalar passes. */
#include "opt/opt.h"

typedef bool Pass(IrFunction *function);

/* Ordinary code settles in a few rounds. The limits keep any code from taking quadratic time. */
enum { MAX_CLEAN_UP_ROUNDS = 16, MAX_RESHAPING_ROUNDS = 32 };

/* Frees the pass's side tables, and leaves alone whatever the caller keeps in scratch. */
static bool run(Pass *pass, IrFunction *function)
{
    Arena callers = arena_set_aside(function->module->scratch);
    bool changed = pass(function);
    arena_take_back(function->module->scratch, callers);
    return changed;
}

/* Each pass runs until all have seen the function without changing it. */
bool opt_clean_up(IrFunction *function)
{
    static Pass *const passes[] = {opt_simplify_cfg, opt_promote, opt_remove_dead,
                                   opt_simplify,     opt_forward, opt_narrow};
    const unsigned count = COUNT_OF(passes);
    bool changed = false;
    for (unsigned i = 0, quiet = 0; quiet < count && i < MAX_CLEAN_UP_ROUNDS * count; i++) {
        quiet = run(passes[i % count], function) ? 0 : quiet + 1;
        changed |= quiet == 0;
    }
    return changed;
}

static bool convert_cheap_branches(IrFunction *function)
{
    return opt_if_convert(function, false);
}

static bool convert_all_branches(IrFunction *function)
{
    return opt_if_convert(function, true);
}

/* A pass runs only when those before it have nothing left to do. Branches go late, because the
 * others can do more with a plain access than with a guarded one. */
static bool reshape(IrFunction *function, bool guard_loads, Schedule *schedule)
{
    Arena callers = arena_set_aside(function->module->scratch);
    bool unrolled = guard_loads ? opt_unroll_by(function, schedule) : opt_unroll_short(function);
    arena_take_back(function->module->scratch, callers);
    return unrolled || run(opt_rotate, function) || run(opt_thread, function) ||
           run(opt_hoist, function) ||
           (guard_loads && (run(opt_split_copies, function) || run(opt_join_loads, function))) ||
           run(guard_loads ? convert_all_branches : convert_cheap_branches, function) ||
           run(opt_count_bits, function) || (guard_loads && run(opt_respell, function));
}

static bool canonicalize(IrFunction *function, bool guard_loads, Schedule *schedule)
{
    bool changed = opt_clean_up(function);
    for (unsigned i = 0; i < MAX_RESHAPING_ROUNDS && reshape(function, guard_loads, schedule);
         i++) {
        opt_clean_up(function);
        changed = true;
    }
    return changed;
}

bool opt_canonicalize(IrFunction *function, bool guard_loads)
{
    return canonicalize(function, guard_loads, NULL);
}

bool opt_canonicalize_by(IrFunction *function, Schedule *schedule)
{
    return canonicalize(function, true, schedule);
}
