/* Branches, phis and memory. */
#include "backend/from_text.h"

#include <string.h>
#include <sys/mman.h>

Test(backend_control, phis_change_all_at_once)
{
    void *library = text_load("define i64 @fibonacci(i32 %n) {\n"
                              "entry:\n"
                              "  br label %loop\n"
                              "loop:\n"
                              "  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n"
                              "  %b = phi i64 [ 1, %entry ], [ %sum, %loop ]\n"
                              "  %a = phi i64 [ 0, %entry ], [ %b, %loop ]\n"
                              "  %sum = add i64 %a, %b\n"
                              "  %next = add nsw i32 %i, 1\n"
                              "  %more = icmp slt i32 %i, %n\n"
                              "  br i1 %more, label %loop, label %done.cold\n"
                              "never:\n"
                              "  unreachable\n"
                              "done.cold:\n"
                              "  ret i64 %a\n"
                              "}\n");
    cr_assert_eq(FUNCTION(library, "fibonacci", long, int)(0), 0);
    cr_assert_eq(FUNCTION(library, "fibonacci", long, int)(50), 12586269025);
}

#define SWITCH_ON(type, large)                                                                     \
    "define i32 @on_" type "(i64 %wide) {\n"                                                       \
    "entry:\n"                                                                                     \
    "  %all = sext i64 %wide to i128\n"                                                            \
    "  %bits = bitcast i128 %all to i128\n"                                                        \
    "  %x = " large " i128 %bits to " type "\n"                                                    \
    "  switch " type " %x, label %other [ " type " -1, label %join " type " 0, label %zero " type  \
    " 100, label %join ]\n"                                                                        \
    "zero:\n"                                                                                      \
    "  br label %join\n"                                                                           \
    "other:\n"                                                                                     \
    "  switch " type " %x, label %join [ ]\n"                                                      \
    "join:\n"                                                                                      \
    "  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %zero ], [ 3, %other ]\n"                   \
    "  ret i32 %r\n"                                                                               \
    "}\n"

Test(backend_control, switches_on_every_width)
{
    void *library = text_load(SWITCH_ON("i8", "trunc") SWITCH_ON("i32", "trunc")
                                  SWITCH_ON("i64", "trunc") SWITCH_ON("i128", "bitcast"));
    static const char *const names[] = {"on_i8", "on_i32", "on_i64", "on_i128"};
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        int (*choose)(long) = FUNCTION(library, names[i], int, long);
        cr_expect(choose(-1) == 1 && choose(100) == 1 && choose(0) == 2 && choose(7) == 3);
        cr_expect_eq(choose(1L << 32), i < 2 ? 2 : 3);
    }
}

Test(backend_control, arithmetic_wraps_unless_it_says_otherwise)
{
    void *library = text_load("define i1 @grows(i32 %x) {\n"
                              "  %y = add i32 %x, 1\n"
                              "  %r = icmp sgt i32 %y, %x\n"
                              "  ret i1 %r\n"
                              "}\n");
    cr_assert(FUNCTION(library, "grows", bool, int)(1));
    cr_assert(!FUNCTION(library, "grows", bool, int)(INT32_MAX));
}

Test(backend_control, memory_has_no_types)
{
    void *library = text_load("define i32 @pun(ptr %p, ptr %q) {\n"
                              "  store i32 1, ptr %p\n"
                              "  store float 2.0, ptr %q\n"
                              "  %r = load i32, ptr %p\n"
                              "  ret i32 %r\n"
                              "}\n");
    char bytes[8];
    cr_assert_eq(FUNCTION(library, "pun", int, void *, void *)(bytes + 1, bytes + 1), 0x40000000);
}

Test(backend_control, moves_may_overlap)
{
    void *library =
        text_load("define void @move(ptr %p, i64 %n) {\n"
                  "  %q = getelementptr i8, ptr %p, i64 1\n"
                  "  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 47, i1 false)\n"
                  "  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 200, i1 false)\n"
                  "  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false)\n"
                  "  call void @llvm.memset.p0.i64(ptr %q, i8 -2, i64 3, i1 false)\n"
                  "  ret void\n"
                  "}\n");
    uint8_t got[256], want[256];
    for (unsigned i = 0; i < sizeof got; i++)
        got[i] = want[i] = (uint8_t)i;
    FUNCTION(library, "move", void, void *, long)(got, 90);
    memmove(want + 1, want, 47);
    memmove(want, want + 1, 200);
    memmove(want + 1, want, 90);
    memset(want + 1, -2, 3);
    cr_assert_arr_eq(got, want, sizeof got);
}

/* Stores x and 2x in %o, which has 8 bytes, and copies 16 from its element k on. */
#define READ_PAST_OBJECT                                                                           \
    "  %y = add i32 %x, %x\n"                                                                      \
    "  %second = getelementptr i8, ptr %o, i64 4\n"                                                \
    "  store i32 %x, ptr %o\n"                                                                     \
    "  store i32 %y, ptr %second\n"                                                                \
    "  %p = getelementptr i32, ptr %o, i64 %k\n"                                                   \
    "  %all = load <4 x i32>, ptr %p, align 4\n"                                                   \
    "  store i32 0, ptr %o\n"                                                                      \
    "  store i32 0, ptr %second\n"                                                                 \
    "  store <4 x i32> %all, ptr %out, align 4\n"                                                  \
    "  ret void\n}\n"

/* GCC takes it that an access which is wider than an object cannot touch it. */
Test(backend_control, vectors_see_what_is_stored_in_small_objects)
{
    typedef struct {
        int first, second;
    } Pair;
    void *library = text_load("@o = internal global [2 x i32] zeroinitializer\n"
                              "define void @in_local(ptr %out, i64 %k, i32 %x) {\n"
                              "  %o = alloca [2 x i32]\n" READ_PAST_OBJECT
                              "define void @in_global(ptr %out, i64 %k, i32 %x) {\n"
                              "  %o = getelementptr i8, ptr @o, i64 0\n" READ_PAST_OBJECT
                              "define void @in_argument(ptr %out, i64 %k, i32 %x, ptr byval({ i32, "
                              "i32 }) \"fj.as.in.c\" %o) {\n" READ_PAST_OBJECT);
    for (long k = 0; k < 2; k++) {
        int out[3][4] = {{0}};
        FUNCTION(library, "in_local", void, int *, long, int)(out[0], k, 21);
        FUNCTION(library, "in_global", void, int *, long, int)(out[1], k, 21);
        FUNCTION(library, "in_argument", void, int *, long, int, Pair)(out[2], k, 21, (Pair){7, 8});
        for (unsigned i = 0; i < COUNT_OF(out); i++)
            cr_expect_eq(out[i][0], 21 * (k + 1), "object %u, element %ld", i, k);
    }
}

Test(backend_control, locals_are_aligned_as_asked)
{
    void *library = text_load("define i64 @place() {\n"
                              "  %small = alloca [1 x i8], align 1\n"
                              "  %slot = alloca [3 x i8], align 256\n"
                              "  store volatile i8 1, ptr %small\n"
                              "  %address = ptrtoint ptr %slot to i64\n"
                              "  store volatile i16 1, ptr %slot\n"
                              "  ret i64 %address\n"
                              "}\n");
    long address = FUNCTION(library, "place", long, void)();
    cr_assert(address != 0 && address % 256 == 0);
}

Test(backend_control, compiles_what_gcc_would_warn_of)
{
    const char *assembly = text_assembly("define ptr @dangle() {\n"
                                         "  %slot = alloca [4 x i8], align 4\n"
                                         "  ret ptr %slot\n"
                                         "}\n",
                                         NULL);
    ASSERT_CONTAINS(assembly, "dangle:");
}

Test(backend_control, volatile_accesses_all_stay)
{
    const char *assembly = text_assembly("define void @poke(ptr %p) {\n"
                                         "  store volatile i32 1234, ptr %p\n"
                                         "  store volatile i32 4321, ptr %p\n"
                                         "  ret void\n"
                                         "}\n",
                                         NULL);
    ASSERT_CONTAINS(assembly, "1234");
}

/* GCC 12 takes bytes that are stored one by one at a small constant address for unrelated to the
 * word that is then loaded there. */
Test(backend_control, keeps_stores_to_a_constant_address)
{
    enum { ADDRESS = 0x340000, SIZE = 4096 };
    char *page =
        mmap((void *)ADDRESS, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != (char *)ADDRESS)
        cr_skip_test("the address is taken");
    void *library =
        text_load("define i64 @refill(i64 %n) {\n"
                  "entry:\n"
                  "  br label %turn\n"
                  "turn:\n"
                  "  %i = phi i64 [ 0, %entry ], [ %next, %read ]\n"
                  "  %s = phi i64 [ 0, %entry ], [ %sum, %read ]\n"
                  "  br label %clear\n"
                  "clear:\n"
                  "  %p = phi ptr [ inttoptr (i64 3407872 to ptr), %turn ], [ %q, %clear ]\n"
                  "  store i8 0, ptr %p\n"
                  "  %q = getelementptr i8, ptr %p, i64 1\n"
                  "  %more = icmp ult ptr %q, inttoptr (i64 3407880 to ptr)\n"
                  "  br i1 %more, label %clear, label %read\n"
                  "read:\n"
                  "  %word = load i64, ptr inttoptr (i64 3407872 to ptr)\n"
                  "  %sum = add i64 %s, %word\n"
                  "  store i64 5, ptr inttoptr (i64 3407872 to ptr)\n"
                  "  %next = add i64 %i, 1\n"
                  "  %again = icmp ult i64 %next, %n\n"
                  "  br i1 %again, label %turn, label %done\n"
                  "done:\n"
                  "  ret i64 %sum\n"
                  "}\n");
    memset(page, 1, SIZE);
    cr_assert_eq(FUNCTION(library, "refill", long, long)(3), 0);
    munmap(page, SIZE);
}
