/* Offers like phis to the SLP planner as runs of stores, and takes back those that it leaves
 * scalar.
 */
#include "opt/opt.h"
#include "plan/choose.h"

/* Taking some back may undo the plans of others. After so many rounds all are taken back. */
enum { MOST_ROUNDS = 2 };

/* The pack that stores the whole array, within the loop if it belongs to one; or NULL. */
static const PackPlan *pack_of(const Planner *planner, const PhiGroup *group)
{
    VEC_FOR (own, &planner->packs)
        VEC_FOR (run, &own->pack.runs)
            if (own->graph && run->count == group->count &&
                phi_group_at(&planner->phis, run->items[0]->operands[0]) == group &&
                (!group->loop || own->pack.place->block == group->loop))
                return own;
    return NULL;
}

/* The loop's own plan has said that it stays scalar. */
static void revise_report(const Planner *planner, const PhiGroup *group)
{
    VEC_FOR (line, &planner->report->entries)
        if (line->function == ir_source_name(planner->function) && !line->width && !line->leaves &&
            loc_equals(line->loc, group->loc)) {
            line->width = pack_of(planner, group)->width;
            line->costs.count = 0;
        }
}

void plan_seed_phis(Planner *planner)
{
    IrFunction *function = planner->function;
    if (planner->options->scalar || plan_fixes_order(planner, function))
        return;
    planner->phis = phis_to_arrays(function->arena, function, &planner->remainders);
    for (unsigned round = 1; planner->phis.count; round++) {
        PhiGroups kept = {0}, undone = {0};
        plan_forget(planner);
        if (round <= MOST_ROUNDS)
            plan_slp(planner);
        VEC_FOR (group, &planner->phis)
            VEC_PUSH(function->arena, pack_of(planner, group) ? &kept : &undone, *group);
        if (!undone.count)
            break;
        plan_forget(planner);
        phis_from_arrays(function, undone);
        opt_remove_dead(function);
        planner->phis = kept;
    }
    VEC_FOR (group, &planner->phis)
        if (group->loop)
            revise_report(planner, group);
}

void plan_restore_phis(Planner *planner)
{
    if (!planner->phis.count)
        return;
    phis_from_arrays(planner->function, planner->phis);
    planner->phis = (PhiGroups){0};
    opt_remove_dead(planner->function);
    opt_hoist(planner->function);
}
