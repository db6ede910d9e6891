#include "preprocess/expanded.h"
#include "support/shell.h"

TestSuite(preprocess_include, .init = sandbox_enter);

Test(preprocess_include, looks_beside_the_includer_and_then_in_each_folder)
{
    shell_output("mkdir one two; echo here >a.h; echo one >one/a.h; echo two >two/a.h;"
                 "echo '#include \"a.h\"' >two/b.h");
    const char *folders[] = {"one", "two"};
    Run run = {.text = "#include \"a.h\"\n#include <a.h>\n#include \"b.h\"\nend",
               .options.include_dirs = {folders, COUNT_OF(folders), 0}};
    cr_assert_str_eq(expanded(&run), "here one two end");
    cr_assert_str_eq(run.tokens.items[2].loc.file->name, "two/a.h");
}

Test(preprocess_include, searches_folders_in_the_order_that_gcc_does)
{
    shell_output("for d in quote named system late; do mkdir $d;"
                 "printf '%%s\\n#if __has_include_next(<a.h>)\\n#include_next <a.h>\\n#endif' $d"
                 ">$d/a.h; done; echo mine >named/iso646.h; echo '#error' >late/stdbool.h");
    Run run = {.text = "#include \"a.h\"\n#include <a.h>\n#include <iso646.h>\n"
                       "#include <stdbool.h>\nbool",
               .options = {.quote_dirs = {(const char *[]){"quote"}, 1, 0},
                           .include_dirs = {(const char *[]){"named"}, 1, 0},
                           .system_dirs = {(const char *[]){"system"}, 1, 0},
                           .late_dirs = {(const char *[]){"late"}, 1, 0}}};
    cr_assert_str_eq(expanded(&run), "quote named system late named system late mine _Bool");
}

Test(preprocess_include, reads_forced_headers_after_the_definitions)
{
    shell_output("echo A B >a.h; echo second >b.h");
    Run run = {.text = "?\?( __STRICT_ANSI__",
               .options = {.defines = {(const char *[]){"A=1", "B=2", "-B"}, 3, 0},
                           .forced_includes = {(const char *[]){"a.h", "b.h"}, 2, 0},
                           .is_strict = true}};
    cr_assert_str_eq(expanded(&run), "1 B second [ 1");
}

Test(preprocess_include, names_the_processor_only_to_the_system)
{
    Run run = {.text = "#include <limits.h>\n"
                       "#if defined __x86_64__ || defined __aarch64__ || defined __AVX2__\n"
                       "intrinsics\n#elif __WORDSIZE == 64 && PATH_MAX > 255 && __GLIBC__ >= 2\n"
                       "portable\n#endif"};
    cr_assert_str_eq(expanded(&run), "portable");
}

Test(preprocess_include, reads_a_header_again_unless_a_guard_is_around_it_all)
{
    shell_output("printf '#ifndef A\\n#define A\\na\\n#endif' >a.h;"
                 "printf '#ifndef B\\n#define B\\n#else\\nb\\n#endif' >b.h;"
                 "printf '#ifndef C\\n#define C\\n#endif\\nc' >c.h");
    ASSERT_EXPANDS("#include \"a.h\"\n#include \"a.h\"\n#undef A\n#include \"a.h\"\n"
                   "#include \"b.h\"\n#include \"b.h\"\n#include \"c.h\"\n#include \"c.h\"",
                   "a a b c c");
}

Test(preprocess_include, expands_macros_only_where_they_give_the_name)
{
    text_write("a.h", "a");
    ASSERT_EXPANDS("#define Q(x) #x\n#include Q(a.h)\n#define H <iso646.h>\n#include H\n"
                   "#define stdbool no\n#include <stdbool.h>\nnot true",
                   "a ! 1");
}

Test(preprocess_include, reads_a_file_once_by_any_path_if_it_asks)
{
    shell_output("mkdir d; printf '#pragma once\\r\\nonce' >a.h; echo again >b.h");
    ASSERT_EXPANDS("#include \"a.h\"\n#include \"d/../a.h\"\n#include \"b.h\"\n#include \"b.h\"",
                   "once again again");
}

Test(preprocess_include, lists_each_path_that_it_tried)
{
    shell_output("mkdir d; printf x >d/a.h");
    const char *folders[] = {"d"};
    Run run = {.text = "#include \"a.h\"\n#include \"a.h\"",
               .options.include_dirs = {folders, 1, 0}};
    expanded(&run);
    cr_assert_eq(run.dependencies.count, 2);
    cr_assert_str_eq(run.dependencies.items[0].path, "a.h");
    cr_assert(!run.dependencies.items[0].exists);
    cr_assert_str_eq(run.dependencies.items[1].path, "d/a.h");
    cr_assert(hash_equal(run.dependencies.items[1].hash, hash_bytes(bytes_of("x"))));
}

Test(preprocess_include, says_what_it_cannot_include)
{
    ASSERT_REFUSED("#include <absent.h>", "k.c:1:10: error: header 'absent.h' not found");
    ASSERT_REFUSED("#include", "expected \"FILE\" or <FILE>");
    ASSERT_REFUSED("#include <math.h", "no closing '>'");
    ASSERT_REFUSED("#include <math.h> int", "unexpected 'int'");
    shell_output("mkfifo pipe.h; echo '#if 1' >open.h");
    ASSERT_REFUSED("#include \"pipe.h\"", "cannot read 'pipe.h': not a regular file");
    ASSERT_REFUSED("#include \"open.h\"\n#endif", "open.h:1:2: error: #if without #endif");
}
