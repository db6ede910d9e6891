; Each of LLVM's flags gives its own part of --fp=fast, unless the mode promises otherwise.
; REQUIRES: x86_64
; RUN: foldjit opt %s --target=x86-64-v3 | FileCheck %s
; RUN: foldjit opt %s --target=x86-64-v3 --fp=reproducible | FileCheck %s --check-prefix=KEPT
; RUN: foldjit opt %s --target=x86-64-v3 --fp=fast | FileCheck %s --check-prefix=FAST
; KEPT-NOT: @llvm.fma
; FAST-NOT: call {{.*}}@expf

; CHECK-LABEL: @fused(
; CHECK: @llvm.fma
define float @fused(float %x, float %y) {
  %p = fmul contract float %x, %y
  %s = fadd contract float %p, %y
  ret float %s
}

; CHECK-LABEL: @by_constant(
; CHECK: fmul double %0, 2.000000e-01
define double @by_constant(double %x) {
  %q = fdiv arcp double %x, 5.0
  ret double %q
}

; CHECK-LABEL: @approximate(
; CHECK-NOT: @expf
; CHECK: ret
define float @approximate(float %x) {
  %a = call afn float @llvm.exp.f32(float %x)
  %b = call afn float @expf(float %a)
  ret float %b
}

; CHECK-LABEL: @without_flags(
; CHECK-NEXT: :
; CHECK-NEXT: fdiv
; CHECK-NEXT: fmul
; CHECK-NEXT: fadd
; CHECK-NEXT: call float @expf
define float @without_flags(float %x) {
  %q = fdiv float %x, 5.0
  %p = fmul float %q, %x
  %s = fadd float %p, %x
  %e = call float @expf(float %s)
  ret float %e
}

declare float @expf(float)
declare float @llvm.exp.f32(float)
