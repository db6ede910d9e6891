; LLVM's `byval` and `sret` are in memory however small they are.
; REQUIRES: x86_64
; RUN: foldjit build %s -o %t.o
; RUN: cc %S/inputs/in_memory.c %t.o -o %t && %t

; As clang passes a pair when one register is left.
define i64 @crowded(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, ptr byval({ double, i64 }) align 8 %v) {
  %first = load i64, ptr %v
  %at = getelementptr i8, ptr %v, i64 8
  %second = load i64, ptr %at
  %both = add i64 %first, %second
  %r = add i64 %both, %e
  ret i64 %r
}

define i64 @call_crowded(ptr %f, ptr %v) {
  %r = call i64 %f(i64 1, i64 2, i64 3, i64 4, i64 5, ptr byval({ double, i64 }) align 8 %v)
  ret i64 %r
}

; As C++ returns a class with a copy constructor. This one points to itself.
define void @make(ptr sret({ ptr, i64 }) align 8 %r, i64 %x) {
  %at = getelementptr i8, ptr %r, i64 8
  store ptr %at, ptr %r
  store i64 %x, ptr %at
  ret void
}

define i64 @call_make(ptr %f) {
  %r = alloca { ptr, i64 }
  call void %f(ptr sret({ ptr, i64 }) align 8 %r, i64 7)
  %at = load ptr, ptr %r
  store i64 8, ptr %at
  %second = getelementptr i8, ptr %r, i64 8
  %x = load i64, ptr %second
  ret i64 %x
}
