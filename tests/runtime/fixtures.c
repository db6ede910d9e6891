#include "runtime/fixtures.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>

bool round_trip(fj_engine *engine, int value)
{
    char source[64];
    snprintf(source, sizeof source, "int f(void) { return %d; }", value);
    fj_module *module = fj_compile(engine, source, NULL, NULL);
    int (*function)(void) = (int (*)(void))fj_module_function(module, "f");
    bool right = function && function() == value;
    fj_module_free(module);
    return right;
}

fj_engine *engine_with_script(const char *script, unsigned time_limit_ms)
{
    text_write("compiler", text_format("#!/bin/sh\nREAL=$FOLDJIT_CC\n%s\n", script));
    cr_assert(chmod("compiler", 0700) == 0);
    return fj_engine_new(&(fj_config){.compiler = "compiler", .time_limit_ms = time_limit_ms});
}

bool has_children(void)
{
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

int temporary_count(void)
{
    return folder_size(file_temporary_root());
}
