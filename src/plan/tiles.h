/* Chooses the shape of a register tile. */
#ifndef PLAN_TILES_H
#define PLAN_TILES_H

#include "plan/choose.h"
#include "vectorize/loop/tile.h"

/* Its context is a Tile, and its price is for one element in one iteration of the innermost loop.
 */
PlanPricer tiles_price;

#endif
