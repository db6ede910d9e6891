/* Kernels as debuggers and profilers see them. */
#include "runtime/fixtures.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(debugging, .init = sandbox_enter);

#define LINK                                                                                       \
    "-I'" SOURCE_ROOT "/include' -L'" BUILD_ROOT "/.libs' -Wl,-rpath,'" BUILD_ROOT                 \
    "/.libs' -lfoldjit"

static void need_program(const char *check, const char *package)
{
    skip_if_emulated();
    if (getenv("FOLDJIT_TEST_SANITIZED") || shell_run("%s", check).status != 0)
        cr_skip_test("needs %s, the right to use it, and no sanitizers", package);
}

static void need_gdb(void)
{
    unsetenv("DEBUGINFOD_URLS");
    need_program("gdb -nx -batch -ex run --args true | grep 'exited normally'", "gdb");
}

/* Runs the lines of the manual that start with `command`. */
static const char *run_page(const char *command)
{
    const char *lines = shell_output(
        "sed -n '/^```sh$/,/^```$/p' '" SOURCE_ROOT "/docs/debugging.md' | grep '^%s'", command);
    return shell_output("cc -g '" SOURCE_ROOT "/examples/crash.c' -o crash " LINK "\n"
                        "export FOLDJIT_CACHE_DIR=$PWD/cache; set -e; exec 2>&1\n%s",
                        lines);
}

Test(debugging, has_a_page_on_which_gdb_shows_the_line_of_a_crash)
{
    need_gdb();
    const char *output = run_page("gdb");
    ASSERT_CONTAINS(output, "SIGSEGV");
    ASSERT_CONTAINS(output, "/total.c:5\n5\t        sum += x[i];");
    ASSERT_CONTAINS(output, " in main (");
    ASSERT_CONTAINS(output, "Breakpoint 1, total (x=0x0, n=4096) at ");
    ASSERT_CONTAINS(output, "$1 = 4096");
}

Test(debugging, has_a_page_on_which_perf_names_a_kernel)
{
    need_program("perf record -o probe.data true", "linux-perf");
    const char *output = run_page("perf");
    shell_run("rm -f $(perf script -i perf.data -F pid,comm | awk '$1 == \"crash\" "
              "{ print \"/tmp/perf-\" $2 \".map\" }' | sort -u)");
    ASSERT_CONTAINS(output, "[.] total");
}

Test(debugging, has_a_page_that_shows_the_assembly)
{
    need_program("true", "nothing");
    ASSERT_CONTAINS(run_page("./crash"), " total.c:5: sum += x[i];\n");
}

/* Two units, as GCC treats vector and scalar code apart, with a file each. */
static const char header[] = "typedef struct { int count; const float *weights; } Table;\n"
                             "__attribute__((noinline)) static float\n"
                             "weigh(const Table *t, const float *x, int n) {\n"
                             "    float s = 0;\n"
                             "    for (int i = 0; i < n; i++)\n"
                             "        s = s * s + x[i];\n"
                             "    return s * t->weights[t->count + n];\n"
                             "}\n";
static const char kernel[] = "#include \"weigh.h\"\n"
                             "float outer(const Table *t, const int *x, int n) {\n"
                             "    int s = 0;\n"
                             "    for (int i = 0; i < n; i++)\n"
                             "        s += x[i];\n"
                             "    return weigh(t, (const float *)x, n) + s;\n"
                             "}\n";

/* It frees a module, and gives the descriptors that loading used to a pipe. */
static const char host[] =
    "#include <foldjit.h>\n#include <stdio.h>\n#include <unistd.h>\n"
    "struct { int count; const float *weights; } table = {-7};\n"
    "int x[40];\n"
    "int main(int count, char **words) {\n"
    "    static char source[999];\n"
    "    fread(source, 1, 998, fopen(\"k.c\", \"r\"));\n"
    "    fj_engine *engine = fj_engine_new(0);\n"
    "    fj_module *first = fj_compile(engine, source, (const char **)words + 1, 0);\n"
    "    fj_module *second = fj_compile(engine, source, (const char **)words + 1, 0);\n"
    "    fj_module_free(first);\n"
    "    pipe((int[2]){0});\n"
    "    pipe((int[2]){0});\n"
    "    return ((float (*)(void *, int *, int))fj_module_function(second, \"outer\"))(&table, x, "
    "40);\n"
    "}\n";

static const char *debug(const char *commands, const char *arguments)
{
    need_gdb();
    text_write("weigh.h", header);
    text_write("k.c", kernel);
    text_write("host.c", host);
    const char *output = shell_output(
        "cc -g -w host.c -o host " LINK " && gdb -nx -batch %s %s 2>&1", commands, arguments);
    cr_assert(!strstr(output, "/fd/") && !strstr(output, "Cannot") && !strstr(output, "??") &&
                  !strstr(output, "BFD"),
              "%s", output);
    return output;
}

Test(debugging, names_kernels_in_a_backtrace_without_being_asked)
{
    const char *output = debug("-ex run -ex bt -ex 'gcore core'", "--args ./host --name=k.c");
    for (int from_core = 0; from_core < 2; from_core++) {
        ASSERT_CONTAINS(output, " in weigh ()\n#1 ");
        ASSERT_CONTAINS(output, " in outer ()\n#2 ");
        ASSERT_CONTAINS(output, " in main (");
        output = from_core ? output : debug("-ex bt", "./host core");
    }
}

Test(debugging, shows_included_files_and_typed_arguments)
{
    const char *output =
        debug("-ex 'set breakpoint pending on' -ex 'break outer' -ex run "
              "-ex 'print *t' -ex 'print x[1]@2' -ex continue -ex bt -ex 'info locals'",
              "--args ./host --name=k.c -g");
    ASSERT_CONTAINS(output, "$1 = {count = -7, weights = 0x0}");
    ASSERT_CONTAINS(output, "$2 = {0, 0}");
    ASSERT_CONTAINS(output, "/work/weigh.h:7\n7\t    return s * t->weights");
    ASSERT_CONTAINS(output, " in weigh (t=");
    ASSERT_CONTAINS(output, "/work/k.c:6\n#2 ");
    ASSERT_CONTAINS(output, "No locals.");
}

Test(debugging, shows_the_line_in_code_that_was_built_ahead)
{
    need_gdb();
    text_write("weigh.h", header);
    text_write("k.c", kernel);
    text_write("main.c",
               "float outer(void *, int *, int); int main(void) { return outer(0, 0, 99); }");
    ASSERT_CONTAINS(
        shell_output(
            "foldjit build -g k.c -o k.o && cc main.c k.o && gdb -nx -batch -ex run ./a.out"),
        "/k.c:5\n5\t        s += x[i];");
}

Test(debugging, changes_no_instruction)
{
    shell_output(
        "for k in $(ls '" SOURCE_ROOT "'/bench/kernels/real/*/*.c | awk 'NR %% 12 == 1'); do\n"
        "  for g in -g -g0; do\n"
        "    foldjit build --fp=fast $g \"$k\" -o k.o && objcopy -O binary -j .text k.o text$g\n"
        "  done && test -s text-g && cmp text-g text-g0 || exit\n"
        "done");
    text_write("weigh.h", header);
    fj_module *plain = jit_compile(NULL, kernel, "-I."),
              *debugged = jit_compile(NULL, kernel, "-I. -g");
    cr_assert_str_eq(fj_module_assembly(plain), fj_module_assembly(debugged));
    ASSERT_CONTAINS(fj_module_assembly(plain), "weigh.h:6: s = s * s + x[i];\n");
    ASSERT_CONTAINS(fj_module_assembly(plain), " <source>:5: s += x[i];\n");
    text_write("listing.s", fj_module_assembly(plain));
    shell_output("as listing.s");
    fj_module_free(plain);
    fj_module_free(debugged);
}

Test(debugging, keeps_names_and_lines_as_text)
{
    const char *options[] = {"-g", "--name=a\"b\\\n.err\n.c", NULL};
    fj_engine *engine = fj_engine_new(NULL);
    fj_module *module =
        fj_compile(engine, "int f(void) { return 3; } // \" /* \f.err\v", options, NULL);
    cr_assert_eq(jit_call(module, "f"), 3);
    ASSERT_CONTAINS(fj_module_assembly(module), "a\"b\\\\012.err\\012.c:1: int f(void)");
    fj_module_free(module);
    fj_engine_free(engine);
}

Test(debugging, lets_dladdr_name_a_kernel)
{
    fj_module *module = jit_compile(NULL, "int f(void) { return 3; }", "");
    Dl_info found;
    cr_assert(dladdr(__extension__(void *) jit_function(module, "f"), &found));
    cr_assert(strcmp(found.dli_sname, "f") == 0 && *found.dli_fname);
    fj_module_free(module);
}

static const char *map_path(void)
{
    return text_format("/tmp/perf-%ld.map", (long)getpid());
}

static void remove_map(void)
{
    unlink(map_path());
}

#define SEVEN                                                                                      \
    "__attribute__((noinline)) static int own(int x) { return x + 1; }"                            \
    "int six = 6; int f(void) { return own(six); }"

Test(debugging, writes_a_perf_map_only_when_asked, .fini = remove_map)
{
    remove_map();
    fj_module_free(jit_compile(NULL, SEVEN, "-g"));
    cr_assert_neq(access(map_path(), F_OK), 0);

    fj_module *first = jit_compile(NULL, SEVEN, "--perf-map");
    fj_function freed = jit_function(first, "f");
    cr_assert_eq(jit_call(first, "f"), 7);
    fj_module_free(first);
    setenv("FOLDJIT_PERF_MAP", "1", true);
    fj_module *second = jit_compile(NULL, SEVEN, "");
    cr_assert_neq(jit_function(second, "f"), freed);
    const char *map = text_read(map_path());
    ASSERT_CONTAINS(map, text_format("%" PRIxPTR " ", (uintptr_t)freed));
    ASSERT_CONTAINS(map, text_format("%" PRIxPTR " ", (uintptr_t)jit_function(second, "f")));
    ASSERT_CONTAINS(map, " own");
    fj_module_free(second);
}

Test(debugging, writes_no_perf_map_through_a_link, .fini = remove_map)
{
    char victim[] = "/tmp/foldjit-test-XXXXXX";
    close(mkstemp(victim));
    for (int kind = 0; kind < 3; kind++) {
        remove_map();
        cr_assert_eq(kind == 0   ? symlink(victim, map_path())
                     : kind == 1 ? link(victim, map_path())
                                 : mkfifo(map_path(), 0600),
                     0);
        ASSERT_CONTAINS(jit_failure(NULL, SEVEN, "--perf-map"),
                        "it is a link, or is not this user's");
    }
    const char *written = text_read(victim);
    unlink(victim);
    cr_assert_str_eq(written, "");
}
