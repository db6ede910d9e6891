#include "support/runners.h"

#include "support/jit.h"
#include "support/shell.h"

#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define TESTS SOURCE_ROOT "/tests"

#define SHELL_PRELUDE                                                                              \
    "FileCheck() { '" FILECHECK "' \"$@\"; }\n"                                                    \
    "not() { \"$@\"; [ $? -eq 1 ]; }\n"

/* What follows the next `keyword` on its line, or NULL. Moves `*text` past it. */
static char *next_directive(const char **text, const char *keyword)
{
    const char *start = strstr(*text, keyword);
    if (!start)
        return NULL;
    start += strlen(keyword);
    start += strspn(start, " ");
    *text = start + strcspn(start, "\n");
    return text_format("%.*s", (int)(*text - start), start);
}

static const char *current_path(void)
{
    return text_format(TESTS "/%s/%s", criterion_current_test->category,
                       criterion_current_test->name);
}

static const char *read_or_skip(const char *path)
{
    const char *text = text_read(path), *rest = text;
    const char *machine = next_directive(&rest, "REQUIRES:");
    cr_assert(!machine || strcmp(machine, "x86_64") == 0 || strcmp(machine, "aarch64") == 0,
              "%s: REQUIRES takes x86_64 or aarch64", path);
    struct utsname host;
    if (machine && uname(&host) == 0 && strcmp(machine, host.machine) != 0)
        cr_skip_test("needs %s", machine);
    return text;
}

static void run_program(void)
{
    const char *path = current_path();
    const char *source = read_or_skip(path), *rest = source;
    const char *options = next_directive(&rest, "OPTIONS:");
    cr_assert(chdir(TESTS "/programs") == 0);
    fj_engine *engine = fj_engine_new(NULL);
    for (options = options ? options : ""; options; options = next_directive(&rest, "OPTIONS:")) {
        fj_module *module = jit_compile(
            engine, source, text_format("--name=%s %s", criterion_current_test->name, options));
        int result = jit_call(module, "check");
        cr_expect(result == 0, "%s: check() returned %d with '%s'", path, result, options);
        fj_module_free(module);
    }
    fj_engine_free(engine);
}

static const char *substitute(const char *command, const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (const char *c = command; *c; c++) {
        char letter = c[0] == '%' && c[1] && strchr("sSt%", c[1]) ? *++c : 0;
        if (letter == 's' || letter == 'S')
            fprintf(out, "'%.*s'", (int)(strrchr(path, letter == 's' ? 0 : '/') - path), path);
        else if (letter == 't')
            fputs("./t", out);
        else
            fputc(*c, out);
    }
    fclose(out);
    return text;
}

static void run_file(void)
{
    const char *path = current_path();
    const char *rest = read_or_skip(path);
    cr_assert(strstr(rest, "RUN:"), "%s has no RUN: line", path);
    sandbox_enter();
    for (const char *command; (command = next_directive(&rest, "RUN:"));) {
        for (const char *more; *command && command[strlen(command) - 1] == '\\' &&
                               (more = next_directive(&rest, "RUN:"));)
            command = text_format("%s\n%s", command, more);
        shell_output("%s%s", SHELL_PRELUDE, substitute(command, path));
    }
}

/* What the Test macro wraps around a test's body. */
static void start_test(void (*body)(void))
{
    criterion_internal_test_setup();
    criterion_internal_test_main(body);
    criterion_internal_test_teardown();
}

static void start_program(void)
{
    start_test(run_program);
}

static void start_file(void)
{
    start_test(run_file);
}

static void register_test(struct criterion_test_set *tests, const char *folder, const char *name,
                          void (*start)(void))
{
    struct criterion_test_extra_data *data = malloc(sizeof *data);
    if (!data)
        abort();
    const char *path = text_format("%s/%s", folder, name);
    *data = (struct criterion_test_extra_data){.identifier_ = path, .file_ = path, .line_ = 1};
    criterion_register_test(tests,
                            &(struct criterion_test){text_format("%s", name), folder, start, data});
}

/* `pattern` says which files are tests. */
static void register_folder(struct criterion_test_set *tests, const char *folder,
                            const char *pattern, void (*start)(void))
{
    char *root = text_format(TESTS "/%s", folder);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        abort();
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && strcmp(entry->fts_name, "inputs") == 0)
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F && fnmatch(pattern, entry->fts_name, FNM_EXTMATCH) == 0)
            register_test(tests, folder, entry->fts_path + strlen(root) + 1, start);
    }
    fts_close(walk);
}

void runners_register(struct criterion_test_set *tests)
{
    register_folder(tests, "programs", "*.c", start_program);
    register_folder(tests, "files", "*.@(c|ll|test)", start_file);
}
