; RUN: foldjit opt %s --passes=simplify-cfg | FileCheck %s --implicit-check-not=cold

; A check that always fails leaves the loop behind it as the usual path.
; CHECK: phi i32
define i32 @count(i32 %n) {
entry:
  br i1 false, label %done, label %loop.cold
loop.cold:
  %i = phi i32 [ 0, %entry ], [ %next, %loop.cold ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop.cold, label %done
done:
  ret i32 %n
}
