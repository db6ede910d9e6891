/* Vector trials, each set for every element type and number of lanes. */
#ifndef LEGALIZE_TRIALS_H
#define LEGALIZE_TRIALS_H

#include "support/trial.h"

/* Lane-wise and grouped operations, and the mixtures that fuse into one instruction. */
void add_operation_trials(Trials *trials, IrType type);
/* Shuffles, single lanes, memory and loops. */
void add_movement_trials(Trials *trials, IrType type);
/* What makes masks of these lanes, and what uses them. */
void add_mask_trials(Trials *trials, IrType type);
/* Widening arithmetic, distances, regular shuffles and whole folds. */
void add_fusion_trials(Trials *trials, IrType type);
/* Averages, high products, saturation, signs and logic of three inputs. */
void add_idiom_trials(Trials *trials, IrType type);
/* A random program whose inputs have the integer `type`. */
void add_random_trial(Trials *trials, IrType type);

/* A mask from comparing a new input of `type`. */
IrValue *compared_input(Trial *trial, IrType type);
/* Random lanes; for a float type they are small whole numbers. */
IrValue *random_constant(Trials *trials, Trial *trial, IrType type);

#endif
