/* Tests that are files. Each becomes a test named after its path, such as programs/loops.c.
 *
 * In tests/programs, a C file is compiled through the library, and its `int check(void)` must
 * return 0. If it has lines with `OPTIONS: ...`, this is done once with each.
 *
 * In tests/files, each line with `RUN: ...` is a bash command that must succeed; one that ends in a
 * backslash goes on in the next. %s is the file, %S its folder and %t a temporary path. The
 * commands foldjit and FileCheck are there, and `not COMMAND` expects exit status 1.
 *
 * In both, `REQUIRES: x86_64` or `REQUIRES: aarch64` skips the file on other machines, and folders
 * named `inputs` hold no tests. */
#ifndef SUPPORT_RUNNERS_H
#define SUPPORT_RUNNERS_H

#include <criterion/criterion.h>

void runners_register(struct criterion_test_set *tests);

#endif
