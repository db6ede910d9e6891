#include "support/shell.h"

#include "base/file.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SANDBOX_VARIABLE "FOLDJIT_TEST_SANDBOX"

PRINTF_LIKE(1, 0) static char *format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    return text;
}

#define FORMAT_ARGUMENTS(text, format)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    char *(text) = format_list(format, arguments);                                                 \
    va_end(arguments)

char *text_format(const char *format, ...)
{
    FORMAT_ARGUMENTS(text, format);
    return text;
}

char *text_read(const char *path)
{
    Arena arena = {0};
    Bytes content = {0};
    cr_assert(file_read(&arena, path, &content), "cannot read %s", path);
    return (char *)content.data;
}

void text_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

int folder_size(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

static const char *in_sandbox(const char *name)
{
    const char *root = getenv(SANDBOX_VARIABLE);
    cr_assert(root, "the test needs .init = sandbox_enter");
    return text_format("%s/%s", root, name);
}

static void leave_sandbox(void)
{
    const char *root = getenv(SANDBOX_VARIABLE);
    if (root)
        file_remove_folder(root);
}

void sandbox_enter(void)
{
    char *root = text_format("%s/foldjit-test-XXXXXX", file_temporary_root());
    cr_assert(mkdtemp(root));
    setenv(SANDBOX_VARIABLE, root, true);
    atexit(leave_sandbox);
    setenv("TMPDIR", in_sandbox("tmp"), true);
    cr_assert(mkdir(in_sandbox("tmp"), 0700) == 0 && mkdir(in_sandbox("work"), 0700) == 0);
    cr_assert(chdir(in_sandbox("work")) == 0);
}

static ShellResult run_script(const char *script)
{
    const char *out = in_sandbox("out"), *err = in_sandbox("err");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    const char *arguments[] = {
        "bash", "-o", "pipefail", "-c", text_format("PATH='%s':$PATH\n%s", BUILD_ROOT, script),
        NULL};
    pid_t pid = 0;
    int failure = posix_spawnp(&pid, "bash", &actions, NULL, (char *const *)arguments, environ);
    cr_assert(!failure, "cannot start bash");
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0)
        cr_assert(errno == EINTR);
    return (ShellResult){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         text_read(out), text_read(err)};
}

ShellResult shell_run(const char *format, ...)
{
    FORMAT_ARGUMENTS(script, format);
    ShellResult result = run_script(script);
    free(script);
    return result;
}

const char *shell_output(const char *format, ...)
{
    FORMAT_ARGUMENTS(script, format);
    ShellResult result = run_script(script);
    cr_assert(result.status == 0, "status %d from: %s\n%s%s", result.status, script, result.out,
              result.err);
    free(script);
    return result.out;
}

bool is_emulated(void)
{
    return getenv("FOLDJIT_TEST_EMULATED") != NULL;
}

void skip_if_emulated(void)
{
    if (is_emulated())
        cr_skip_test("needs the system's own programs");
}
