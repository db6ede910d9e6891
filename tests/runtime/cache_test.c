#include "runtime/fixtures.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(cache, .init = sandbox_enter);

static const char plain[] = "int f(void) { return 42; }";
static const char including[] = "int f(void) { return\n#include <value.h>\n; }";

static fj_engine *new_engine(void)
{
    return fj_engine_new(&(fj_config){.cache_dir = "cache"});
}

/* A NULL engine stands for a new process: one made for this call. */
static fj_origin origin_of(fj_engine *engine, const char *source, const char *options, int result)
{
    fj_engine *own = engine ? NULL : new_engine();
    fj_module *module = jit_compile(engine ? engine : own, source, options);
    cr_assert_eq(jit_call(module, "f"), result);
    fj_origin origin = fj_module_origin(module);
    fj_module_free(module);
    fj_engine_free(own);
    return origin;
}

static fj_origin origin_of_number(fj_engine *engine, int number)
{
    return origin_of(engine, text_format("int f(void) { return %d; }", number), "", number);
}

Test(cache, hits_in_memory_and_then_on_disk_without_a_child)
{
    fj_engine *engine = new_engine();
    cr_assert(origin_of(engine, plain, "", 42) == FJ_FROM_COMPILER);
    cr_assert(origin_of(engine, plain, "", 42) == FJ_FROM_MEMORY);
    fj_engine_free(engine);
    engine = new_engine();
    cr_assert(origin_of(engine, plain, "", 42) == FJ_FROM_DISK);
    cr_assert(origin_of(engine, plain, "", 42) == FJ_FROM_MEMORY);
    cr_assert(!has_children());
    cr_assert_str_eq(fj_module_explain(jit_compile(engine, plain, "")),
                     fj_module_explain(jit_compile(NULL, plain, "")));
}

Test(cache, tells_sources_and_options_apart)
{
    const char *source = "int f(void) { return N; }";
    cr_assert(origin_of(NULL, source, "-DN=1", 1) == FJ_FROM_COMPILER);
    cr_assert(origin_of(NULL, source, "-DN=2", 2) == FJ_FROM_COMPILER);
    cr_assert(origin_of(NULL, "int f(void) { return -N; }", "-DN=2", -2) == FJ_FROM_COMPILER);
    cr_assert(origin_of(NULL, source, "-DN=1", 1) == FJ_FROM_DISK);
}

Test(cache, notices_a_header_that_changes_appears_or_goes)
{
    const char *options = "-Ifirst -Isecond";
    shell_output("mkdir first second; echo 1 >second/value.h");
    fj_engine *engine = new_engine();
    cr_assert(origin_of(engine, including, options, 1) == FJ_FROM_COMPILER);
    cr_assert(origin_of(NULL, including, options, 1) == FJ_FROM_DISK);
    shell_output("touch -r second/value.h then; echo 2 >second/value.h; touch -r then second/*");
    cr_assert(origin_of(engine, including, options, 2) == FJ_FROM_COMPILER);
    shell_output("echo 3 >first/value.h");
    cr_assert(origin_of(NULL, including, options, 3) == FJ_FROM_COMPILER);
    cr_assert(origin_of(engine, including, options, 3) == FJ_FROM_DISK);
    shell_output("rm first/value.h second/value.h");
    ASSERT_CONTAINS(jit_failure(engine, including, options), "value.h");
    fj_engine_free(engine);
}

Test(cache, notices_when_two_headers_stop_or_start_being_one_file)
{
    const char *source = "int f(void) { return 0\n#include \"p.h\"\n#include \"q.h\"\n; }";
    text_write("p.h", "#pragma once\n+ 1\n");
    shell_output("ln -s p.h q.h");
    cr_assert(origin_of(NULL, source, "", 1) == FJ_FROM_COMPILER);
    shell_output("rm q.h; cp p.h q.h");
    cr_assert(origin_of(NULL, source, "", 2) == FJ_FROM_COMPILER);
    shell_output("cp q.h new.h; mv new.h q.h");
    cr_assert(origin_of(NULL, source, "", 2) == FJ_FROM_DISK);
    shell_output("ln -f p.h q.h");
    cr_assert(origin_of(NULL, source, "", 1) == FJ_FROM_COMPILER);
}

Test(cache, holds_nothing_from_the_linkers_environment)
{
    setenv("LD_RUN_PATH", "/some/folder", true);
    origin_of(NULL, plain, "", 42);
    cr_assert(shell_run("grep -q /some/folder cache/*.fj").status == 1);
}

Test(cache, is_not_shared_by_different_builds_of_the_compiler)
{
    setenv("FOLDJIT_CACHE_DIR", "cache", true);
    const char *scripts[] = {"exec \"$REAL\" \"$@\"", "exec \"$REAL\" \"$@\" # newer"};
    for (int i = 0; i < 2; i++) {
        fj_engine *engine = engine_with_script(scripts[i], 0);
        cr_assert(origin_of(engine, plain, "", 42) == FJ_FROM_COMPILER);
        fj_engine_free(engine);
    }
    cr_assert_str_eq(shell_output("ls cache/*.fj | wc -l"), "2\n");
}

Test(cache, replaces_an_entry_that_it_cannot_trust)
{
    const char *damage[] = {
        "truncate -s -1 $f",
        "truncate -s 3 $f",
        "echo >>$f",
        "printf wrong | dd of=$f bs=1 seek=4000 conv=notrunc",
        "cp other $f",
        "chmod g+w $f",
        "mv $f moved; ln -s ../moved $f",
        "rm $f; mkfifo $f",
        "chown 12345 $f || rm $f",
    };
    origin_of_number(NULL, 1);
    shell_output("mv cache/*.fj other");
    origin_of(NULL, plain, "", 42);
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        shell_output("f=$(echo cache/*.fj); %s", damage[i]);
        cr_expect(origin_of(NULL, plain, "", 42) == FJ_FROM_COMPILER, "after %s", damage[i]);
        cr_expect(origin_of(NULL, plain, "", 42) == FJ_FROM_DISK, "after %s", damage[i]);
    }
}

Test(cache, stays_out_of_a_folder_that_others_can_write)
{
    origin_of(NULL, plain, "", 42);
    cr_assert_str_eq(shell_output("stat -c %%a cache cache/*.fj"), "700\n600\n");
    shell_output("chmod o+w cache");
    int entries = folder_size("cache");
    cr_assert(origin_of(NULL, plain, "", 42) == FJ_FROM_COMPILER);
    origin_of_number(NULL, 1);
    cr_assert_eq(folder_size("cache"), entries);
}

Test(cache, costs_only_speed_when_it_cannot_be_written)
{
    text_write("cache", "a file is in the way");
    cr_assert(origin_of(NULL, plain, "", 42) == FJ_FROM_COMPILER);
    cr_assert(origin_of(NULL, plain, "", 42) == FJ_FROM_COMPILER);
    shell_output("rm cache");
    origin_of(NULL, plain, "", 42);
    shell_output("chmod a-w cache");
    cr_assert(origin_of(NULL, plain, "", 42) == FJ_FROM_DISK);
    cr_assert(origin_of_number(NULL, 1) == FJ_FROM_COMPILER);
    shell_output("chmod u+w cache");
}

/* Room for `count` entries of a tiny function, in whole blocks. */
static size_t room_for(size_t count)
{
    origin_of_number(NULL, 0);
    size_t size = strtoul(shell_output("cat cache/*.fj | wc -c; rm -r cache"), NULL, 10);
    return count * ((size + 4095) / 4096 * 4096);
}

Test(cache, drops_from_disk_what_was_unused_for_longest_and_nothing_else)
{
    fj_config config = {
        .cache_dir = "cache", .disk_cache_bytes = room_for(4), .memory_cache_bytes = 1};
    shell_output("mkdir -m 700 cache; head -c 1000000 /dev/zero >cache/notes.fj");
    fj_engine *engine = fj_engine_new(&config);
    origin_of_number(engine, 0);
    for (int i = 1; i < 9; i++) {
        shell_output("touch -d '1 hour ago' cache/*");
        cr_assert(origin_of_number(engine, 0) == FJ_FROM_DISK);
        origin_of_number(engine, i);
        cr_assert(strtol(shell_output("ls cache/[0-9a-f]*.fj | wc -l"), NULL, 10) <= 4);
    }
    cr_assert(access("cache/notes.fj", F_OK) == 0);
    fj_engine_free(engine);
}

Test(cache, drops_from_memory_what_was_unused_for_longest)
{
    origin_of_number(NULL, 0);
    size_t size = strtoul(shell_output("cat cache/*.fj | wc -c"), NULL, 10);
    fj_engine *engine = fj_engine_new(&(fj_config){.memory_cache_bytes = 2 * size + size / 2});
    origin_of_number(engine, 1);
    origin_of_number(engine, 2);
    cr_assert(origin_of_number(engine, 1) == FJ_FROM_MEMORY);
    origin_of_number(engine, 3);
    cr_assert(origin_of_number(engine, 1) == FJ_FROM_MEMORY);
    cr_assert(origin_of_number(engine, 2) == FJ_FROM_COMPILER);
    fj_engine_free(engine);
}

Test(cache, is_shared_by_processes_that_race)
{
    enum { PROCESSES = 4, KERNELS = 3 };
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() != 0)
            continue;
        fj_engine *engine = new_engine();
        bool right = true;
        for (int number = 0; number < KERNELS; number++)
            right &= round_trip(engine, number);
        fj_engine_free(engine);
        _exit(!right);
    }
    for (int i = 0, status = -1; i < PROCESSES; i++)
        cr_assert(wait(&status) > 0 && status == 0);
    for (int number = 0; number < KERNELS; number++)
        cr_assert(origin_of_number(NULL, number) == FJ_FROM_DISK);
    cr_assert_eq(folder_size("cache"), KERNELS + 1);
}

static void compile_with(const fj_config *config)
{
    fj_engine *engine = fj_engine_new(config);
    cr_assert(origin_of(engine, plain, "", 42) == FJ_FROM_COMPILER);
    fj_engine_free(engine);
}

Test(cache, lies_where_the_environment_says)
{
    char *here = get_current_dir_name();
    setenv("HOME", text_format("%s/home", here), true);
    unsetenv("XDG_CACHE_HOME");
    setenv("FOLDJIT_CACHE_DIR", "off", true);
    compile_with(NULL);
    unsetenv("FOLDJIT_CACHE_DIR");
    compile_with(&(fj_config){.cache_dir = ""});
    compile_with(&(fj_config){.no_cache = true});
    cr_assert_eq(folder_size("."), 0);
    compile_with(NULL);
    setenv("XDG_CACHE_HOME", text_format("%s/xdg", here), true);
    compile_with(NULL);
    setenv("FOLDJIT_CACHE_DIR", "named", true);
    compile_with(NULL);
    shell_output("ls home/.cache/foldjit/*.fj xdg/foldjit/*.fj named/*.fj");
    free(here);
}
