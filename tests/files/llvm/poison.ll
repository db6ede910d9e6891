; An overflow under `nsw` is ruled out only where its poison would be undefined behaviour.
; RUN: foldjit opt %s --passes=none | FileCheck %s
; RUN: foldjit build %s -o %t.o && cc %t.o -lm -o %t && %t

; The product overflows from i = 3 on, where it is not chosen.
; CHECK-LABEL: @speculated(
; CHECK: mul i32
; CHECK: add nsw i32
define double @speculated(i32 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi double [ 0.0, %entry ], [ %sum, %loop ]
  %product = mul nsw i32 %i, 1000000000
  %early = icmp ult i32 %i, 3
  %term = select i1 %early, i32 %product, i32 1
  %real = sitofp i32 %term to double
  %sum = fadd double %s, %real
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret double %sum
}

; The first sum must not stand for the second, which wraps.
; CHECK-LABEL: @shared(
; CHECK-NOT: nsw
define i1 @shared(i32 %x) noinline {
  %unused = add nsw i32 %x, 1
  %wrapped = add i32 %x, 1
  %grew = icmp sgt i32 %wrapped, %x
  %small = icmp slt i32 %x, 9
  %odd = trunc i32 %unused to i1
  %r = select i1 %small, i1 %odd, i1 %grew
  ret i1 %r
}

; CHECK-LABEL: @index(
; CHECK: add nsw i32 %1, 1
; CHECK: add nsw i32 %1, 2
; CHECK: add i32 %1, 3
; CHECK: add i32 %1, 4
; CHECK: add i32 %1, 5
define void @index(ptr %p, i32 %i, i1 %c, ptr %may_exit) {
entry:
  %at_once = add nsw i32 %i, 1
  %through_phi = add nsw i32 %i, 2
  %frozen = add nsw i32 %i, 3
  %after_call = add nsw i32 %i, 4
  %under_condition = add nsw i32 %i, 5
  %p1 = getelementptr i8, ptr %p, i32 %at_once
  store i32 %under_condition, ptr %p1
  br label %on
on:
  %j = phi i32 [ %through_phi, %entry ]
  %p2 = getelementptr i8, ptr %p, i32 %j
  store i8 0, ptr %p2
  %thawed = freeze i32 %frozen
  %p3 = getelementptr i8, ptr %p, i32 %thawed
  store i8 0, ptr %p3
  call void %may_exit()
  %p4 = getelementptr i8, ptr %p, i32 %after_call
  store i8 0, ptr %p4
  br i1 %c, label %then, label %exit
then:
  %p5 = getelementptr i8, ptr %p, i32 %under_condition
  store i8 0, ptr %p5
  br label %exit
exit:
  ret void
}

define i32 @main() {
  %s = call double @speculated(i32 10)
  %wrong_sum = fcmp une double %s, 3000000007.0
  %grew = call i1 @shared(i32 2147483647)
  %wrong = or i1 %wrong_sum, %grew
  %status = zext i1 %wrong to i32
  ret i32 %status
}
