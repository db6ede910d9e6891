/* Calls a kernel, and survives its faults, traps and hangs. */
#ifndef DIFFERENTIAL_GUARD_H
#define DIFFERENTIAL_GUARD_H

#include <foldjit.h>
#include <stdint.h>

enum { GUARD_ARGUMENTS = 32 };

/* Takes over the signals of faults until the process ends. */
void guard_install(void);

/* From now, a call that is running after this much processor time counts as a hang. */
void guard_set_time_limit(unsigned seconds);

/* The signal that ended the call, or 0. Every parameter must be an integer or a pointer. */
int guard_call(fj_function code, const intptr_t arguments[GUARD_ARGUMENTS]);

/* Ends the call in progress as though by that signal. */
_Noreturn void guard_escape(int number);

const char *guard_signal_name(int number);

#endif
