/* Globals, names, libraries, and what the back end refuses. */
#include "backend/from_text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

Test(backend_symbols, globals_hold_bytes_and_addresses)
{
    void *library = text_load(
        "@table = constant <{ ptr, [8 x i8], ptr, [1 x i8] }> <{ ptr getelementptr (i8, ptr "
        "@\"a text\", i64 2), [8 x i8] c\"1234567\\00\", ptr @count.up, [1 x i8] c\"z\" }>, align "
        "8\n"
        "@\"a text\" = internal constant [6 x i8] c\"hello\\00\", align 128\n"
        "@counter = internal global [4 x i8] zeroinitializer, align 4\n"
        "define internal i32 @count.up() {\n"
        "  %old = load i32, ptr @counter\n"
        "  %new = add i32 %old, 1\n"
        "  store i32 %new, ptr @counter\n"
        "  ret i32 %new\n"
        "}\n");
    const struct {
        const char *text;
        char digits[8];
        int (*count)(void);
        char last;
    } *table = dlsym(library, "table");
    cr_assert_str_eq(table->text, "llo");
    cr_assert_eq((uintptr_t)table->text % 128, 2);
    cr_assert_str_eq(table->digits, "1234567");
    cr_assert_eq(table->count(), 1);
    cr_assert_eq(table->count(), 2);
    cr_assert_eq(table->last, 'z');
    cr_assert_null(dlsym(library, "counter"));
}

Test(backend_symbols, constant_tables_are_read_only)
{
    const char *assembly = text_assembly("@t = internal constant [3 x i8] c\"abc\", align 1\n"
                                         "define ptr @get() {\n"
                                         "  ret ptr @t\n"
                                         "}\n",
                                         NULL);
    ASSERT_CONTAINS(assembly, ".rodata");
}

Test(backend_symbols, reaches_the_c_libraries)
{
    void *library = text_load("@environ = external global [8 x i8], align 8\n"
                              "declare double @cbrt(double) memory(none)\n"
                              "declare i64 @strlen(ptr)\n"
                              "define double @root(ptr %text) {\n"
                              "  %length = call i64 @strlen(ptr %text)\n"
                              "  %x = uitofp i64 %length to double\n"
                              "  %r = call double @cbrt(double %x)\n"
                              "  ret double %r\n"
                              "}\n"
                              "define ptr @variables() {\n"
                              "  %r = load ptr, ptr @environ\n"
                              "  ret ptr %r\n"
                              "}\n");
    cr_assert_eq(FUNCTION(library, "root", double, const char *)("12345678"), 2);
    cr_assert_eq(FUNCTION(library, "variables", void *, void)(),
                 *(void **)dlsym(RTLD_DEFAULT, "environ"));
}

#define RETURNS(linkage, name, value)                                                              \
    "define " linkage " i32 @" name "() {\n  ret i32 " value "\n}\n"

Test(backend_symbols, names_are_only_text)
{
    void *library =
        text_load(RETURNS("", "rax", "1") RETURNS("", "x0", "2") RETURNS("", "__builtin_trap", "4")
                      RETURNS("", "rand", "8") RETURNS("internal", "memmove", "16") //
                  "define i32 @all(ptr %to, ptr %from, i64 %n) {\n"
                  "  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 0)\n"
                  "  %a = call i32 @rax()\n"
                  "  %b = call i32 @x0()\n"
                  "  %c = call i32 @__builtin_trap()\n"
                  "  %d = call i32 @rand()\n"
                  "  %e = call i32 @memmove()\n"
                  "  %ab = or i32 %a, %b\n"
                  "  %cd = or i32 %c, %d\n"
                  "  %abcd = or i32 %ab, %cd\n"
                  "  %r = or i32 %abcd, %e\n"
                  "  ret i32 %r\n"
                  "}\n");
    char text[4] = "";
    cr_assert_eq(FUNCTION(library, "all", int, void *, const void *, long)(text, "abc", 4), 31);
    cr_assert_str_eq(text, "abc");
}

Test(backend_symbols, an_undefined_function_is_reported_at_its_call)
{
    ASSERT_CONTAINS(text_failure("declare void @nowhere()\n"
                                 "define void @f() {\n"
                                 "  call void @nowhere()\n"
                                 "  ret void\n"
                                 "}\n"),
                    "k.ll:3:3: error: 'nowhere' is not defined here or in the C library");
}

Test(backend_symbols, refuses_what_it_cannot_emit)
{
    static const char *const cases[][2] = {
        {RETURNS("", "\"a b\"", "0"), "'a b' cannot be exported or imported"},
        {"@g = global [4294967296 x i8] zeroinitializer, align 1", "'g' is too large"},
        {"@g = global <{ [1 x i8], ptr }> <{ [1 x i8] c\"a\", ptr @g }>, align 1",
         "an address that is not aligned"},
        {"define void @f(<4 x i32> %x) {\n  ret void\n}", "vectors cannot be passed"},
        {"define i32 @f() {\n  %r = call i32 @fj.m.wrong(i32 1)\n  ret i32 %r\n}",
         "has no 'wrong'"},
    };
    for (unsigned i = 0; i < COUNT_OF(cases); i++)
        ASSERT_CONTAINS(text_failure(cases[i][0]), cases[i][1]);
}

Test(backend_symbols, names_the_package_of_a_missing_assembler)
{
    setenv("PATH", "/nonexistent", true);
    ASSERT_CONTAINS(text_failure(RETURNS("", "f", "0")), "install binutils");
}
