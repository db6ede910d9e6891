/* A macro that a built-in header lacks is silently 0 in #if, so they are held against gcc's. */
#include "support/jit.h"
#include "support/shell.h"

#include <criterion/criterion.h>

TestSuite(preprocess_headers, .init = sandbox_enter);

/* The macros that describe types, arithmetic and byte order. */
#define WANTED                                                                                     \
    "_(MIN|MAX|WIDTH|DIG|EXP|BIT|RADIX|SUBNORM|ENDIAN|ORDER)(__)?$|^__SIZEOF_.*__$|^__WORDSIZE$|^" \
    "FP_|^MATH_"

/* Other types and processors, the operating system's limits, glibc's insides, and what is no
 * integer. */
#define UNWANTED                                                                                   \
    "^_*(DEC|B?FLT)[0-9]|FLOAT[0-9]|BITINT|^FP_(FAST|INT|LLOGB)|^__(ARM|FP_|GCC|GLIBC|WCHAR_M..$)" \
    "|"                                                                                            \
    "^_(POSIX|XOPEN|SC)|^__IOV|^(__)?(FLT|L?DBL)_(\\w+_)?M(IN|AX)(__)?$|^MB_CUR|"                  \
    "^(AIO|BC|CHARCLASS|COLL|DELAYTIMER|EXPR|HOST|IOV|LINE|LOGIN|MQ|NAME|NGROUPS|NL|PATH|PTHREAD|" \
    "RE|RTSIG|SEM|TTY|XATTR)_"

/* Makes gcc's value of each macro into an #if that foldjit must agree with. */
static void expect_as_in_gcc(const char *header, const char *options)
{
    shell_output("echo '#include <%s>' >k.c; cp k.c values.c\n"
                 "names=$(gcc -std=gnu11 %s -dM -E k.c | cut -d' ' -f2 | grep -E '" WANTED "' |"
                 " grep -vE '" UNWANTED "') || exit\n"
                 "for name in $names; do echo \"@\\\"$name\\\" $name\"; done >>values.c\n"
                 "gcc -std=gnu11 %s -E -P values.c | sed -nE 's/^@\"(\\w+)\" *(.*)/"
                 "#if !defined \\1 || \\1 != (\\2)\\n#error \\1\\n#endif/p' >>k.c\n"
                 "grep -q '#error __INT_MAX__' k.c && foldjit explain -nostdinc %s k.c",
                 header, options, options, options);
}

Test(preprocess_headers, give_macros_the_values_that_gcc_and_glibc_do)
{
    for (const char *const *header = (const char *[]){"float.h", "inttypes.h", "limits.h", "math.h",
                                                      "stdlib.h", "string.h", NULL};
         *header; header++)
        expect_as_in_gcc(*header, "");
    expect_as_in_gcc("limits.h", "-D_GNU_SOURCE");
    expect_as_in_gcc("stdint.h", "-D_GNU_SOURCE");
}

Test(preprocess_headers, leave_the_names_of_extensions_to_the_program)
{
    const char *source = "#include <math.h>\n"
                         "static const int exp10[] = {1, 10};\n"
                         "static int roundeven(int x) { return x & ~1; }\n"
                         "static float y1, j0;\n"
                         "int f(void) { return exp10[1] + roundeven(5); }";
    cr_assert_eq(jit_call(jit_compile(NULL, source, ""), "f"), 14);
}

static const char EVERY_HEADER[] =
    "for h in assert complex ctype errno fenv float inttypes limits locale math setjmp signal "
    "stdarg stdatomic stddef stdio stdlib string threads time wchar unistd pthread sys/socket "
    "sys/stat; do echo \"#include <$h.h>\"; done >k.c\n"
    "echo 'int main(void) { return printf(\"%d %.1f\", isdigit(49) > 0, sqrt(6.25)) < 0; }' "
    ">>k.c\n";

Test(preprocess_headers, come_from_the_system_or_from_gcc_s_output)
{
    skip_if_emulated();
    cr_assert_str_eq(shell_output("%s gcc -O2 -D_GNU_SOURCE -E k.c -o k.i\n"
                                  "for input in k.c '-D_GNU_SOURCE k.c' k.i; do\n"
                                  "foldjit build $input -o k.o && gcc k.o -lm && ./a.out; done",
                                  EVERY_HEADER),
                     "1 2.51 2.51 2.5");
}

static const char *headers_read(const char *source)
{
    text_write("k.c", source);
    return shell_output(
        "foldjit build k.c -o k.o -MD && tr ' ' '\\n' <k.d | grep -c '\\.h$' || true");
}

Test(preprocess_headers, of_the_system_are_read_only_if_that_could_matter)
{
    cr_assert_str_eq(headers_read("#include <math.h>\nfloat f(float x) { return expf(x); }"),
                     "0\n");
    cr_assert_str_neq(headers_read("#include <math.h>\ndouble f(double x) { return j0(x); }"),
                      "0\n");
    static const char *const bodies[] = {
        "#ifdef PATH_MAX\nreturn 1;\n#endif",
        "#if __GLIBC__\nreturn 1;\n#endif",
        "return PATH_MAX > 0;",
        "#define TEXT(x) #x\n#define VALUE(x) TEXT(x)\nreturn *VALUE(PATH_MAX) != 'P';",
    };
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        const char *source =
            text_format("#include <limits.h>\nint f(void) {\n%s\nreturn 0; }", bodies[i]);
        cr_assert_eq(jit_call(jit_compile(NULL, source, ""), "f"), 1, "%s", source);
    }
}
