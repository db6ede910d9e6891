/* Whatever happens to the compiler, the host gets an answer and nothing is left behind. */
#include "runtime/fixtures.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(child, .init = sandbox_enter);

static const char source[] = "int f(void) { return 1; }";
static const char note_and_serve[] = "echo $$ >pid; echo >>starts; exec \"$REAL\" \"$@\"";

static void free_and_expect_nothing_left(fj_engine *engine)
{
    fj_engine_free(engine);
    cr_assert(!has_children());
    cr_assert(temporary_count() == 0);
}

static pid_t noted_pid(void)
{
    return (pid_t)strtol(text_read("pid"), NULL, 10);
}

Test(child, starts_when_first_needed_and_is_kept)
{
    fj_engine *engine = engine_with_script(note_and_serve, 0);
    cr_assert(!has_children());
    cr_assert(round_trip(engine, 1) && round_trip(engine, 2));
    jit_failure(engine, "int", "");
    cr_assert(round_trip(engine, 3));
    cr_assert_str_eq(text_read("starts"), "\n");
    free_and_expect_nothing_left(engine);
}

Test(child, is_replaced_after_it_is_killed)
{
    fj_engine *engine = engine_with_script(note_and_serve, 0);
    cr_assert(round_trip(engine, 1));
    cr_assert(kill(noted_pid(), SIGKILL) == 0);
    cr_assert(round_trip(engine, 2));
    cr_assert(kill(noted_pid(), SIGKILL) == 0 && waitpid(noted_pid(), NULL, 0) > 0);
    cr_assert(round_trip(engine, 3), "the host may also reap it");
    cr_assert_str_eq(text_read("starts"), "\n\n\n");
    free_and_expect_nothing_left(engine);
}

Test(child, is_replaced_after_its_folder_is_cleaned_away)
{
    fj_engine *engine = fj_engine_new(NULL);
    cr_assert(round_trip(engine, 1));
    shell_output("rm -rf \"$TMPDIR\"/foldjit-*");
    cr_assert(round_trip(engine, 2));
    free_and_expect_nothing_left(engine);
}

Test(child, is_replaced_when_it_has_grown)
{
    fj_engine *engine =
        engine_with_script(text_format("export FOLDJIT_CC_MEGABYTES=1; %s", note_and_serve), 0);
    cr_assert(round_trip(engine, 1) && round_trip(engine, 2));
    cr_assert_str_eq(text_read("starts"), "\n\n");
    free_and_expect_nothing_left(engine);
}

Test(child, has_its_death_reported_with_its_last_words)
{
    fj_engine *engine = engine_with_script("echo it hurts >&2; kill -TERM $$", 0);
    ASSERT_CONTAINS(jit_failure(engine, source, ""),
                    "the compiler was killed by signal 15, after printing:\nit hurts\n");
    free_and_expect_nothing_left(engine);
    engine = engine_with_script("exit 3", 0);
    ASSERT_CONTAINS(jit_failure(engine, text_format("%*s", 4 << 20, ""), ""),
                    "the compiler exited with status 3\n");
    free_and_expect_nothing_left(engine);
}

Test(child, is_stopped_at_the_time_limit)
{
    fj_engine *engine = engine_with_script("exec sleep 1000", 50);
    ASSERT_CONTAINS(jit_failure(engine, source, ""), "time limit of 50 ms");
    free_and_expect_nothing_left(engine);
}

Test(child, is_stopped_at_the_memory_limit)
{
    /* An emulator and ASan take much of such a limit for themselves. */
    bool is_plain = !is_emulated() && !getenv("FOLDJIT_TEST_SANITIZED");
    setenv("FOLDJIT_CC_MEMORY_LIMIT", "100", true);
    fj_engine *engine = fj_engine_new(NULL);
    ASSERT_CONTAINS(jit_failure(engine, "char a[1 << 27] = {[(1 << 27) - 1] = 1};", ""),
                    "the compiler went over its memory limit of 100 MiB");
    cr_assert(!is_plain || round_trip(engine, 1));
    free_and_expect_nothing_left(engine);
}

Test(child, says_when_its_folder_is_full)
{
    const char *in_own_mounts = "unshare --map-root-user --mount bash -c";
    if (shell_run("mkdir small && %s 'mount -t tmpfs none small'", in_own_mounts).status != 0)
        cr_skip_test("cannot mount a small file system");
    text_write("k.c", source);
    /* Each size runs out at a later step. */
    for (int pages = 1; pages <= 4; pages++) {
        for (const char *const *output = (const char *[]){"k.s", "k.so", NULL}; *output; output++) {
            ShellResult result =
                shell_run("%s 'mount -t tmpfs -o nr_blocks=%d none small && echo >small/used && "
                          "TMPDIR=$PWD/small foldjit build k.c -o %s' && grep -q GCC: %s",
                          in_own_mounts, pages, *output, *output);
            cr_expect(result.status == 0 || strstr(result.err, "no room for temporary files") ||
                          strstr(result.err, "No space left"),
                      "%s with %d pages: %s", *output, pages, result.err);
        }
    }
}

static void expect_link_with(const char *name, const char *script)
{
    skip_if_emulated();
    text_write(name, text_format("#!/bin/sh\n%s\n", script));
    shell_output("chmod +x %s", name);
    fj_engine *engine = engine_with_script(
        text_format("PATH='%s':$PATH exec \"$REAL\" \"$@\"", get_current_dir_name()), 0);
    const char *calling =
        "double exp2(double); volatile int x = 3; int f(void) { return exp2(x); }";
    cr_assert_eq(jit_call(jit_compile(engine, calling, ""), "f"), 8);
    free_and_expect_nothing_left(engine);
}

Test(child, links_when_ld_is_not_gnus)
{
    expect_link_with("ld", "exit 1");
}

Test(child, links_when_ld_searches_other_folders)
{
    expect_link_with("ld.bfd", "PATH=${PATH#*:} exec ld.bfd -nostdlib \"$@\"");
}

Test(child, is_not_believed_if_it_talks_nonsense)
{
    fj_engine *engine = engine_with_script("exec yes >&3", 0);
    ASSERT_CONTAINS(jit_failure(engine, source, ""), "is not the foldjit-cc of this library");
    free_and_expect_nothing_left(engine);
}

Test(child, is_named_when_it_is_missing)
{
    fj_engine *engine = fj_engine_new(&(fj_config){.compiler = "/nowhere/foldjit-cc"});
    ASSERT_CONTAINS(jit_failure(engine, source, ""),
                    "cannot start the compiler '/nowhere/foldjit-cc': No such file");
    free_and_expect_nothing_left(engine);
}

Test(child, works_with_any_path)
{
    skip_if_emulated();
    setenv("PATH", "/nowhere", true);
    cr_assert(jit_call(jit_compile(NULL, source, ""), "f") == 1);
}

Test(child, reports_a_missing_assembler)
{
    fj_engine *engine = engine_with_script("PATH=/nowhere exec \"$REAL\" \"$@\"", 0);
    ASSERT_CONTAINS(jit_failure(engine, source, ""), "binutils");
    free_and_expect_nothing_left(engine);
}

Test(child, inherits_no_descriptors)
{
    cr_assert(dup2(STDERR_FILENO, 200) == 200);
    fj_engine *engine = engine_with_script("[ -e /proc/$$/fd/200 ] || exec \"$REAL\" \"$@\"", 0);
    cr_assert(round_trip(engine, 1));
    fj_engine_free(engine);
}

Test(child, cleans_up_when_the_host_dies)
{
    pid_t host = fork();
    if (host == 0)
        _exit(!round_trip(fj_engine_new(NULL), 1));
    int status = -1;
    cr_assert(waitpid(host, &status, 0) == host && status == 0);
    /* The test's own time limit ends this, should the folder stay. */
    while (temporary_count() > 0)
        usleep(1000);
}
