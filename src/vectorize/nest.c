#include "vectorize/nest.h"
bool nest_find(Model *model)
{
    return refuse(&model->graph.refusal, REFUSAL_BRANCHES, NO_LOC);
}
bool nest_complete(Model *model)
{
    return model;
}
void nest_count(const Model *model, IrBuilder *b, Frame *origin, Join *scalar)
{
    (void)model;
    (void)b;
    (void)origin;
    (void)scalar;
}
void nest_run(const Model *model, Chunk *chunks, unsigned count)
{
    (void)model;
    (void)chunks;
    (void)count;
}
