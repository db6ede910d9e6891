/* Files and commands in a test. Strings returned here last until the test's process ends. */
#ifndef SUPPORT_SHELL_H
#define SUPPORT_SHELL_H

#include "base/diag.h"

typedef struct {
    int status; /* 128 and more for a signal */
    const char *out, *err;
} ShellResult;

/* For a suite's .init: the test runs in an empty directory of its own, and $TMPDIR is another
 * one. Both are removed afterwards. */
void sandbox_enter(void);

/* Runs a bash script, with pipefail, in the sandbox. The foldjit under test is first in PATH. */
ShellResult shell_run(const char *format, ...) PRINTF_LIKE(1, 2);

/* As shell_run, but fails the test unless the status is 0. Returns the standard output. */
const char *shell_output(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether the tests run under tests/aarch64/emulate. The system's own programs are then for
 * another architecture, and the emulator needs its environment. */
bool is_emulated(void);
void skip_if_emulated(void);

char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_read(const char *path);
void text_write(const char *path, const char *text);

/* How many entries a folder has. */
int folder_size(const char *path);

#endif
