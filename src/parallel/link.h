/* Compiles embedded/team.c into a module. */
#ifndef PARALLEL_LINK_H
#define PARALLEL_LINK_H

#include "ir/ir.h"

/* The text of that file, which the build turns into data. */
extern const char link_team_source[];

/* Defines the functions of team.c, if the module declares any of them. */
void link_team(IrModule *module);

#endif
