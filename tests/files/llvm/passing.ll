; Structs and vectors are passed and returned as C passes them.
; RUN: foldjit build %s -o %t.o
; RUN: cc %S/inputs/passing.c %t.o -lm -o %t && %t
; RUN: if [[ $(cc -dumpmachine) = x86_64* ]]; then foldjit build %s --target=x86-64 -o %t.s; fi

define { i64, double } @count_and_halve(i64 %n, double %x) {
  %more = add i64 %n, 1
  %half = fmul double %x, 0.5
  %first = insertvalue { i64, double } poison, i64 %more, 0
  %both = insertvalue { i64, double } %first, double %half, 1
  ret { i64, double } %both
}

; Goes on from a constant pair until the count is reached.
define double @halve_times(i64 %n) {
entry:
  br label %loop
loop:
  %pair = phi { i64, double } [ { i64 0, double 64.0 }, %entry ], [ %next, %loop ]
  %count = extractvalue { i64, double } %pair, 0
  %x = extractvalue { i64, double } %pair, 1
  %next = call { i64, double } @count_and_halve(i64 %count, double %x)
  %done = icmp eq i64 %count, %n
  br i1 %done, label %exit, label %loop
exit:
  ret double %x
}

define float @last_of_three([3 x float] %v) {
  %z = extractvalue [3 x float] %v, 2
  ret float %z
}

define <2 x float> @swap_pair(<2 x float> %v) {
  %r = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x float> %r
}

declare <4 x i32> @doubled(<4 x i32>)

define <4 x i32> @with_lane(<4 x i32> %v, i32 %from, i64 %to) {
  %x = extractelement <4 x i32> %v, i32 %from
  %w = insertelement <4 x i32> %v, i32 %x, i64 %to
  %r = call <4 x i32> @doubled(<4 x i32> %w)
  ret <4 x i32> %r
}

; Where a vector this wide goes depends on the target, so C calls neither side.
define internal <8 x i32> @squares(<8 x i32> %v) noinline {
  %r = mul <8 x i32> %v, %v
  ret <8 x i32> %r
}

define i32 @sum_of_squares(ptr %p) {
  %v = load <8 x i32>, ptr %p
  %s = call <8 x i32> @squares(<8 x i32> %v)
  %r = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %s)
  ret i32 %r
}

define { double, i32 } @split_fraction(double %x) {
  %parts = call { double, double } @llvm.modf.f64(double %x)
  %whole = extractvalue { double, double } %parts, 1
  %r = call { double, i32 } @llvm.frexp.f64.i32(double %whole)
  ret { double, i32 } %r
}

; A struct of three bytes, as clang passes it.
define i24 @exchange_three(ptr %p, i24 %new) {
  %old = load i24, ptr %p
  %shifted = lshr i24 %new, 8
  store i24 %shifted, ptr %p
  ret i24 %old
}
