#include "opt/schedule.h"

const char SCHEDULE_UNROLL[] = "unroll", SCHEDULE_KEEP_LOOP[] = "keep-loop";

bool schedule_lists(const Moves *moves, uint32_t count, Move move)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves->items[i].name == move.name && loc_equals(moves->items[i].loc, move.loc))
            return true;
    return false;
}

bool schedule_take(Schedule *schedule, Move move)
{
    if (!schedule)
        return true;
    if (schedule_lists(&schedule->forbidden, schedule->forbidden.count, move))
        return false;
    if (!schedule_lists(&schedule->made, schedule->made.count, move))
        VEC_PUSH(schedule->arena, &schedule->made, move);
    return true;
}
