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

Test(preprocess_include, prefers_a_built_in_header_to_one_in_a_folder)
{
    text_write("stdbool.h", "#error not this one");
    const char *folders[] = {"."};
    Run run = {.text = "#include <stdbool.h>\nbool", .options.include_dirs = {folders, 1, 0}};
    cr_assert_str_eq(expanded(&run), "_Bool");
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
    Run run = {.text = "#include \"a.h\"\n#include \"a.h\"\n#include <stdbool.h>",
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
    ASSERT_REFUSED("#include <stdio.h>", "k.c:1:10: error: header 'stdio.h' not found");
    ASSERT_REFUSED("#include <immintrin.h>", "'immintrin.h' is not supported: write scalar C");
    ASSERT_REFUSED("#include <arm_neon.h>", "'arm_neon.h' is not supported");
    ASSERT_REFUSED("#include", "expected \"FILE\" or <FILE>");
    ASSERT_REFUSED("#include <math.h", "no closing '>'");
    ASSERT_REFUSED("#include <math.h> int", "unexpected 'int'");
    shell_output("mkfifo pipe.h; echo '#if 1' >open.h");
    ASSERT_REFUSED("#include \"pipe.h\"", "cannot read 'pipe.h': not a regular file");
    ASSERT_REFUSED("#include \"open.h\"\n#endif", "open.h:1:2: error: #if without #endif");
}
