#include "support/python.h"

#include "support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

const char *python_with(const char *name)
{
    skip_if_emulated();
    if (getenv("FOLDJIT_TEST_SANITIZED"))
        cr_skip_test("Python lacks the sanitizers");
    if (access(PYTHON_PACKAGES "/foldjit/_native.abi3.so", F_OK) != 0)
        cr_skip_test("needs python3-dev");
    setenv("PYTHONDONTWRITEBYTECODE", "1", true);
    const char *python =
        shell_run("for p in /usr/bin/python3 python3; do "
                  "$p -c 'import sys, %s; sys.exit(sys.version_info < (3, 11))' && "
                  "printf $p && break; done",
                  name)
            .out;
    if (!*python)
        cr_skip_test("needs Python's %s", name);
    return python;
}
