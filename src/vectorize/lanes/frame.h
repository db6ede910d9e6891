/* A loop's scalar values in one chosen iteration, computed without running the loop. */
#ifndef VECTORIZE_LANES_FRAME_H
#define VECTORIZE_LANES_FRAME_H

#include "analysis/induction.h"
#include "ir/build.h"

typedef struct Frame Frame;

struct Frame {
    IrBuilder *b;
    const Inductions *inductions;
    Frame *origin;      /* the frame of iteration 0, whose code runs before; NULL in that one */
    Frame *outer;       /* for what the loop does not compute; NULL takes it as it is */
    IrValue *iteration; /* an i64, or NULL for 0 */
    int64_t later;      /* is added to it */
    Map values;
    Frame *earlier; /* of the iteration before, once that is needed */
};

/* The frame of iteration 0, which builds at `b`. `outer` may be NULL. */
Frame frame_origin(IrBuilder *b, const Inductions *inductions, Frame *outer);
/* The frame of iteration `iteration + later`, which builds at `b`. */
Frame frame_at(Frame *origin, IrBuilder *b, IrValue *iteration, int64_t later);

/* The same for a frame that may be within inner loops: they stay in their iterations, and it is
 * `moved`, a loop around them whose origin they start from, that goes to the new one. */
Frame *frame_across(Frame *frame, const Inductions *moved, IrBuilder *b, IrValue *iteration,
                    int64_t later);

/* `value` must be computed from no recurrence but previous values and those that are set. Its
 * loads are done anew. */
IrValue *frame_value(Frame *frame, IrValue *value);
void frame_set(Frame *frame, const IrValue *value, IrValue *meaning);

/* The step as an integer of `type`. */
IrValue *frame_step(Frame *origin, Step step, IrType type);
/* An integer or pointer `start`, moved on by `iteration + later` steps. */
IrValue *frame_advance(Frame *frame, IrValue *start, Step step);

#endif
