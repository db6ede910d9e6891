; As rustc writes it for a function that cannot unwind.
; RUN: foldjit build %s -o %t.so && foldjit opt %s | FileCheck %s

; CHECK: define i32 @same(i32 %0) {
define i32 @same(i32 %x) unnamed_addr personality ptr @rust_eh_personality {
  ret i32 %x
}

declare i32 @rust_eh_personality(i32, i32, i64, ptr, ptr) unnamed_addr
