#include "cfront/front.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

/* The source is one line, and a `$` in it stands before the place of the error. */
typedef struct {
    const char *source, *message;
} Fault;

static void expect_faults(const Fault *faults, size_t count)
{
    for (const Fault *fault = faults; fault < faults + count; fault++) {
        int place = (int)strcspn(fault->source, "$");
        const char *source = text_format("%.*s%s", place, fault->source, fault->source + place + 1);
        ASSERT_CONTAINS(front_failure(source),
                        text_format("k.c:1:%d: error: %s", place + 1, fault->message));
    }
}

#define EXPECT_FAULTS(...)                                                                         \
    do {                                                                                           \
        static const Fault faults[] = {__VA_ARGS__};                                               \
        expect_faults(faults, COUNT_OF(faults));                                                   \
    } while (0)

Test(c_errors, refuse_what_is_not_supported_by_name)
{
    EXPECT_FAULTS(
        {"void f(int n, ...) { __builtin_va_list l; $__builtin_va_start(l, n); }",
         "functions that read variable arguments are not supported"},
        {"void f(_Float128 *p) { $*p + 1; }", "'_Float128' is not supported"},
        {"void f(void) { $__asm__(\"nop\"); }", "'asm' is not supported"},
        {"int $setjmp(void *); void f(void) { setjmp(0); }", "'setjmp' is not supported"},
        {"$_Thread_local int x;", "'_Thread_local' is not supported"},
        {"static __attribute__(($constructor)) void f(void) {}", "the attribute 'constructor' is"},
        {"__m256 $v;", "intrinsics are not supported: '__m256'"},
        {"void f(void) { $_mm512_setzero_ps(); }", "intrinsics are not supported"},
        {"void f(int n) { struct { int a[n]; } $s; }", "variable-length arrays are not supported"},
        {"_Atomic int x; void f(void) { $x++; }", "'_Atomic' is not supported"},
        {"int f(void) { return $__builtin_apply_args(); }", "'__builtin_apply_args' is not"},
        {"void f(void) { int $g(void) { return 1; } }", "nested functions are not supported"},
        {"void f(void *p) { $goto *p; }", "a computed goto is not supported"},
        {"_Complex int $z;", "'int _Complex' is not supported"},
        {"__attribute__(($optimize(\"wrapv\"))) void f(void) {}",
         "the attribute 'optimize' is not"});
}

Test(c_errors, never_ignore_a_layout_attribute)
{
    EXPECT_FAULTS(
        {"typedef int v __attribute__((vector_size(16))); void f(v $x) {}", "vector types are not"},
        {"typedef float v __attribute__((__mode__(DF))); v $x;", "the attribute 'mode' is not"},
        {"$enum __attribute__((aligned(8))) e { A }; int x = A + sizeof(enum e);",
         "an enum with an"},
        {"typedef struct { int a; } $t __attribute__((packed)); t x;", "'packed' is not supported"},
        {"struct s { __m512 v; int n; }; int f(struct s *p) { return p->$n; }",
         "intrinsics are not supported: '__m512', in 'struct s' at k.c:1"},
        {"__attribute__((packed)) struct s { int a; }$;", "a layout attribute must follow"},
        {"int $*__attribute__((aligned(32))) p = 0;", "layout attributes are not supported after"},
        {"_Alignas($3) int x;", "an alignment must be a power of two"},
        {"struct s { char c; int i; } __attribute__((packed)); void f(struct s $x) {}",
         "passing or returning 'struct s' by value is not supported"});
}

Test(c_errors, refuse_wrong_and_unsupported_openmp)
{
    EXPECT_FAULTS(
        {"void f(int t, float *a) { $_Pragma(\"omp critical\") ; }",
         "the OpenMP directive 'critical' is not supported"},
        {"void f(int t, float *a) { $_Pragma(\"omp parallel sections\") ; }",
         "the OpenMP directive 'parallel sections' is not"},
        {"$_Pragma(\"omp declare simd\") void f(void);",
         "the OpenMP directive 'declare simd' is not"},
        {"void f(int t, float *a) { $_Pragma(\"omp for ordered\") for (int i = 0; i < 9; i++); }",
         "the OpenMP clause 'ordered' is not supported"},
        {"void f(int t, float *a) { $_Pragma(\"omp for lastprivate(conditional : t)\") for (int i "
         "= 0; i < 9; i++); }",
         "the modifier 'conditional' of 'lastprivate' is not"},
        {"void f(int t, float *a) { $_Pragma(\"omp parallel default(private)\") ; }",
         "'default(private)' is not supported"},
        {"void f(int t, float *a) { $_Pragma(\"omp simd schedule(static)\") for (int i = 0; i < 9; "
         "i++); }",
         "'simd' cannot take the clause 'schedule'"},
        {"void f(int t, float *a) { $_Pragma(\"omp parallel for nowait\") for (int i = 0; i < 9; "
         "i++); }",
         "'parallel for' cannot take the clause 'nowait'"},
        {"void f(int t, float *a) { $_Pragma(\"omp parallel if(t) if(t)\") ; }",
         "a second 'if' clause"},
        {"void f(int t, float *a) { $_Pragma(\"omp simd reduction(join : t)\") for (int i = 0; i < "
         "9; i++); }",
         "the OpenMP reduction 'join' is not declared"},
        {"void f(int t, float *a) { $_Pragma(\"omp simd reduction(& : a[:2])\") for (int i = 0; i "
         "< 9; i++); }",
         "the OpenMP reduction '&' does not take 'float'"},
        {"void f(int t, float *a) { $_Pragma(\"omp for reduction(+ : a[1:])\") for (int i = 0; i < "
         "9; i++); }",
         "the section needs a length"},
        {"void f(int t, float *a) { $_Pragma(\"omp simd reduction(+ : s)\") for (int i = 0; i < 9; "
         "i++); }",
         "'s' is not a variable"},
        {"void f(int t, float *a) { $_Pragma(\"omp parallel private(t) shared(t)\") ; }",
         "'t' is in more than one data-sharing clause"},
        {"void f(int t, float *a) { $_Pragma(\"omp declare reduction(r : int : omp_out += t)\")  }",
         "a declared reduction cannot use the local variable 't'"},
        {"void f(int t, float *a) { $_Pragma(\"omp simd\") return; }",
         "'#pragma omp simd' must be followed by a for loop"},
        {"void f(int t, float *a) { _Pragma(\"omp single\") $_Pragma(\"omp for\") for (int i = 0; "
         "i < 9; i++); }",
         "'for' cannot be inside 'single'"},
        {"void f(int t, float *a) { _Pragma(\"omp parallel default(none)\") $t++; }",
         "'t' must be in a data-sharing clause"},
        {"void f(int t, float *a) { _Pragma(\"omp parallel\") $return; }",
         "'return' cannot leave an OpenMP 'parallel'"},
        {"void f(int t, float *a) { _Pragma(\"omp for\") for (t = 0; t < 9; t++) $break; }",
         "'break' cannot leave an OpenMP 'for'"},
        {"void f(int t, float *a) { _Pragma(\"omp task\") goto $out; out:; }",
         "cannot jump into or out of an OpenMP construct"},
        {"void f(int t, float *a) { _Pragma(\"omp for\") for (t = 1; t < 9; t $*= 2); }",
         "the step of an OpenMP loop must have the form"},
        {"void f(int t, float *a) { _Pragma(\"omp for\") for (t = 1; t < 9 $&& *a; t++); }",
         "the test of an OpenMP loop must have the form"},
        {"void f(int t, float *a) { _Pragma(\"omp for collapse(2)\") for (t = 0; t < 9; t++) for "
         "(int j = $t; j < 9; j++); }",
         "the bounds and steps of OpenMP loops cannot use the counter 't'"});
}

Test(c_errors, place_faults_of_syntax)
{
    EXPECT_FAULTS(
        {"int f(void) { return 1 $}", "expected ';' before '}'"},
        {"int f(void) { return 1 + $; }", "expected an expression before ';'"},
        {"int f(void) { return 1;$", "expected '}' at the end of the input"},
        {"static void g(void) ${ { } int f(void) { return 1; }", "this '{' has no matching"},
        {"static int x = 1 $int f(void) { return 1; };", "expected ';' before 'int'"},
        {"int x = 1 $@ 2;", "stray '@' in the program"},
        {"int x =$\xc2\xa0 1;",
         "stray byte 0xc2 in the program: retype this space, quote or sign in ASCII"},
        {"int $while;", "expected a name before 'while'"},
        {"$short long x;", "these type specifiers do not go together"},
        {"$unsigned signed x;", "these type specifiers do not go together"},
        {"struct s { int a; } $int x;", "a second type in one declaration"},
        {"int x = $08;", "'08' is not a valid number"},
        {"int x = $1lL;", "'1lL' is not a valid number"},
        {"double x = $1e;", "'1e' is not a valid number"},
        {"double x = $0x1.8;", "'0x1.8' is not a valid number"},
        {"long x = $18446744073709551616;", "the integer is too large"},
        {"int x = $'\\q';", "unknown escape sequence"},
        {"int x = $'\\x100';", "the escape sequence is out of range"});
}

Test(c_errors, put_a_missing_semicolon_at_the_end_of_its_line)
{
    ASSERT_CONTAINS(front_failure("int f(int x)\n{\n    x++\n    return x;\n}"),
                    "k.c:3:8: error: expected ';' before 'return'");
}

Test(c_errors, place_faults_of_names)
{
    EXPECT_FAULTS(
        {"int f(void) { return $y; }", "undeclared name 'y'"},
        {"float f(float x) { return $sqrtf(x); }", "undeclared function 'sqrtf'; include <math.h>"},
        {"void f(void) { $static_assert(1); }",
         "undeclared function 'static_assert'; include <assert.h>"},
        {"void f($uint8_t x);", "unknown type name 'uint8_t'; include <stdint.h>"},
        {"void f(void) { $size_t n; }", "unknown type name 'size_t'; include <stddef.h>"},
        {"void f(int a) { int $a; }", "redefinition of 'a'"},
        {"int x = 1, $x = 2;", "redefinition of 'x'"},
        {"void f(void) {} void $f(void) {}", "redefinition of 'f'"},
        {"struct s { int a; }; struct $s { int b; };", "redefinition of 'struct s'"},
        {"struct s; union $s *p;", "'s' was declared with 'struct'"},
        {"struct s { int a; union { int $a; }; };", "duplicate member 'a'"},
        {"int f(int); int $f(int *const p);",
         "conflicting types for 'f': 'int (int *const)' here, 'int (int)' before"},
        {"int x; static int $x;", "'x' is static here"},
        {"static int $g(void); int f(void) { return g(); }", "the static function 'g' is used but"},
        {"struct s { int a; } v; int *p = &v.$b;", "'struct s' has no member 'b'"});
}

Test(c_errors, place_faults_of_types)
{
    EXPECT_FAULTS(
        {"float f(float x) { return x $% 2; }", "invalid operands to '%': 'float' and 'int'"},
        {"int f(int *p) { return p $+ p; }", "invalid operands to '+': 'int *' and 'int *'"},
        {"int f(int x) { return $*x; }", "invalid operand to unary '*': 'int'"},
        {"int f(int x) { return x$[0]; }", "only an array or a pointer can be indexed"},
        {"int f(int *p) { return p$[1.0]; }", "an index must be an integer, not 'double'"},
        {"int f(int *p) { $return p; }", "cannot convert 'int *' to 'int' in a return"},
        {"void g(float *); void f(int *p) { g($p); }",
         "cannot convert 'int *' to 'float *' in argument 1 of 'g'"},
        {"void g(int); void f(void) { $g(); }", "'g' takes 1 argument, not 0"},
        {"void f(int x) { $x(); }", "only a function can be called"},
        {"void f(const int *p) { *p $= 1; }", "cannot assign to a read-only object"},
        {"struct s { const int a; } x, y; void f(void) { x $= y; }",
         "cannot assign to a read-only"},
        {"void f(int x) { (x + 1)$++; }", "cannot assign to a value that is not an object"},
        {"void f(int x) { (int)x $= 1; }", "cannot assign to a value that is not an object"},
        {"int a[2]; void f(void) { a $= 0; }", "cannot assign to an object of type 'int[2]'"},
        {"int *p = $&1;", "cannot take the address"},
        {"float f(int *p) { return $(float)p; }", "cannot cast 'int *' to 'float'"},
        {"int f(int x, int *p) { return x $? p : 1.0; }", "the arms of '?:' do not match"},
        {"struct s { int a; } v; void f(void) { if ($v); }", "a condition must be a number"},
        {"struct s *p; void f(void) { p$++; }", "arithmetic on a pointer to 'struct s'"},
        {"struct s $v;", "an object cannot have the type 'struct s'"},
        {"int n = $sizeof(struct s);", "'struct s' has no size"},
        {"void f(void) { $return 1; }", "'f' is void, so it cannot return a value"},
        {"int f(void) { $return; }", "'f' must return a value"},
        {"int a$[-1];", "the length of the array is negative"},
        {"int a$[1L << 60];", "the array is too large"},
        {"int n = $_Generic(1, float: 2);", "no case of '_Generic' matches 'int'"},
        {"$_Static_assert(1 > 2, \"no\");", "static assertion failed: no"});
}

Test(c_errors, place_faults_of_initialisers)
{
    EXPECT_FAULTS(
        {"int a[2] = {1, 2, $3};", "too many initialisers for 'int[2]'"},
        {"int a[2] = {$[2] = 1};", "the index is outside 'int[2]'"},
        {"struct { int n, a[]; } s[] = {{1, $2}};", "only a static struct's own flexible"},
        {"int a[2] = $1;", "an array's initialiser must be in braces"},
        {"char s[2] = $\"abc\";", "the string is too long"},
        {"struct s { int a; } v = {.$b = 1};", "'struct s' has no member 'b'"},
        {"int x, y = $x;", "the initialiser of a static object must be a constant"},
        {"int x = 1 $/ 0;", "the initialiser of a static object must be a constant"});
}

Test(c_errors, place_faults_of_jumps)
{
    EXPECT_FAULTS({"void f(void) { $break; }", "'break' outside a loop or switch"},
                  {"void f(int x) { switch (x) $continue; }", "'continue' outside a loop"},
                  {"void f(void) { $case 1:; }", "'case' outside a switch"},
                  {"void f(int x) { switch (x) case 1: case $2 - 1:; }", "duplicate case value"},
                  {"void f(int x) { switch (x) case 3: case $-9 ... 3:; }", "duplicate case value"},
                  {"void f(int x) { switch (x) case 0 ... 5: case $5 ... 9:; }", "duplicate case"},
                  {"void f(int x) { switch (x) case $1 ... -1:; }", "this case range is empty"},
                  {"void f(int x) { switch (x) case $x:; }", "a case must be a constant"},
                  {"void f(int x) { switch (x) default: $default:; }", "a second 'default'"},
                  {"void f(void) { goto $out; }", "undefined label 'out'"},
                  {"void f(void) { a: $a:; }", "redefinition of the label 'a'"},
                  {"void f(void) { goto $a; ({ a: 1; }); }", "cannot jump into a statement"});
}

Test(c_errors, place_faults_of_bit_fields)
{
    EXPECT_FAULTS(
        {"struct s { int a : $33; };", "the width of this bit-field must be from 1 to 32"},
        {"struct s { float $a : 3; };", "a bit-field cannot have the type 'float'"},
        {"struct { int a : 3; } s; int *p = $&s.a;", "cannot take the address of a bit"},
        {"struct { int a : 3; } s; int n = $sizeof s.a;", "a bit-field has no size"});
}

Test(c_errors, pass_over_what_nothing_exported_needs)
{
    const IrModule *module = front_compile(
        "#include <immintrin.h>\n"
        "typedef struct { __m256 v[2]; _BitInt(7) b; } wide;\n"
        "typedef char check[sizeof(wide) == 96 ? 1 : -1];\n"
        "_Static_assert(sizeof(wide) == 96, \"\");\n"
        "struct node { wide *rest; _Atomic long count; _Float128 big; int value; };\n"
        "typedef __Float32x4_t quad; quad sines(quad, __SVBool_t);\n"
        "extern _Thread_local int state;\n"
        "static const void *table[] = {&&label};\n"
        "static inline __m256 twice(__m256 x) { return _mm256_add_ps(x, x); }\n"
        "static int cycles(void) { int t; asm(\"rdtsc\" : \"=a\"(t)); return t + state; }\n"
        "static int later(void) { return cycles() + undeclared(); }\n"
        "_Static_assert(__builtin_offsetof(struct node, value) == 32, \"\");\n"
        "int f(struct node *p) { return p->value + sizeof later(); }",
        FP_MODE_EXACT);
    cr_assert_eq(module->functions.count, 1);
}

static unsigned count_errors(const char *message)
{
    unsigned count = 0;
    for (; (message = strstr(message, "error:")); message++)
        count++;
    return count;
}

Test(c_errors, come_together_in_order_without_their_consequences)
{
    const char *message = front_failure("typedef unknown length;\n"
                                        "static int helper(void) { asm(\"\"); return 0; }\n"
                                        "static int unused(void) { return nowhere; }\n"
                                        "int f(length n) { return n; }\n"
                                        "int g(int *p) {\n"
                                        "    mystery x = 1;\n"
                                        "    if (p) { p = 1.5; } else x++;\n"
                                        "    return x + helper() + *p;\n"
                                        "}\n"
                                        "int h(void) { return helper(1) + helper(); }");
    cr_assert_eq(count_errors(message), 5, "%s", message);
    static const char *const places[] = {
        "k.c:1:9:", "k.c:2:27:", "k.c:6:5:", "k.c:7:16:", "k.c:10:22:"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        ASSERT_CONTAINS(message, places[i]);
        message = strstr(message, places[i]);
    }
}

Test(c_errors, stop_at_a_limit)
{
    const char *source = "";
    for (int i = 0; i < 200; i++)
        source = text_format("%sint f%d(void) { return y; }\n", source, i);
    const char *message = front_failure(source);
    cr_assert_eq(count_errors(message), DIAG_ERROR_LIMIT + 1);
    ASSERT_CONTAINS(message, "stopping after 20 errors");
}
