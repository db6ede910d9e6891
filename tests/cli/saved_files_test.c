/* However an editor saves a source and its header, and wherever, the code is the same. */
#include "base/vec.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(saved_files, .init = sandbox_enter);

/* Each one is a filter. */
static const char *const editors[] = {
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "sed '1s/^/\\xef\\xbb\\xbf/'",
    "sed 's/NOTE/caf\\xe9 \\xff/'",
    "sed 's/NOTE/caf\\xc3\\xa9 \\xe2\\x88\\x91/'",
    "head -c -1",
};

static void expect_same_code(const char *name, const char *source, const char *header)
{
    text_write("source", source);
    text_write("header", header);
    const char *plain =
        shell_output("cp source %s && cp header 'a b.h' && foldjit build %s -o -", name, name);
    cr_assert(strstr(plain, "total:"));
    for (size_t i = 0; i < COUNT_OF(editors); i++) {
        const char *code =
            shell_output("export LC_ALL=C; mkdir -p 'my files' && %s <source >'my files/my %s' &&"
                         "%s <header >'my files/a b.h' &&"
                         "foldjit build 'my files/my %s' -o 'my files/a b.s' && cat my*/*.s",
                         editors[i], name, editors[i], name);
        cr_expect_str_eq(code, plain, "the code differs after %s", editors[i]);
    }
}

Test(saved_files, of_c)
{
    expect_same_code("k.c",
                     "#include \"a b.h\" // NOTE\n"
                     "int total(const int *a) { /* NOTE */\n"
                     "    return PAIR(a) + sizeof \"x\\\ny\" + __LINE__;\n"
                     "} // NOTE\n",
                     "#ifndef PAIR /* NOTE */\n"
                     "#define PAIR(a) a[0] + \\\n a[1]\n"
                     "#endif\n");
}

Test(saved_files, of_llvm_ir)
{
    expect_same_code("k.ll", "define i32 @total(i32 %x) { ; NOTE\n  ret i32 %x\n} ; NOTE\n", "");
}

Test(saved_files, may_be_linked_in_a_temporary_folder_with_spaces)
{
    text_write("k.c", "int total(int x) { return x; }");
    shell_output("mkdir 'a b' && TMPDIR=\"$PWD/a b\" foldjit build k.c -o 'c d.so' &&"
                 "nm -D 'c d.so' | grep total");
}
