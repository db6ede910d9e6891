; What clang writes around the code is skipped, and what matters of it is kept.
; RUN: foldjit opt %s --passes=none | FileCheck %s
; RUN: foldjit build %s -o %t.so

source_filename = "k.c"
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

%struct.row = type { i8, [4 x float] }
%struct.never_used = type { x86_fp80 }

; CHECK: @__const.at.weights = internal constant [8 x i8] c"\00\00\00?\00\00\80\BF", align 4
@__const.at.weights = private unnamed_addr constant [2 x float] [float 5.000000e-01, float -1.000000e+00], align 4

; CHECK-LABEL: define float @at(ptr noalias dereferenceable(40) %0, i32 %1)
; CHECK:      [[I:%[0-9]+]] = sext i32 %1 to i64
; CHECK-NEXT: [[J:%[0-9]+]] = add nsw i64 [[I]], 1
; CHECK-NEXT: [[BYTES:%[0-9]+]] = mul nsw i64 [[J]], 20
; CHECK-NEXT: [[ROW:%[0-9]+]] = getelementptr i8, ptr %0, i64 [[BYTES]]
; CHECK-NEXT: getelementptr i8, ptr [[ROW]], i64 12
; CHECK:      [[PRODUCT:%[0-9]+]] = fmul float
; CHECK-NEXT: fadd float [[PRODUCT]], 1.0
; CHECK-NEXT: fsub reassoc contract float
; CHECK-NEXT: call float @expf(
; CHECK:      declare float @expf(float) memory(none)
define dso_local nofpclass(nan) float @at(ptr noalias noundef readonly align 4 captures(none) dereferenceable(40) %rows, i32 noundef range(i32 0, 9) %n) local_unnamed_addr #0 !dbg !3 {
entry:
    #dbg_value(ptr %rows, !3, !DIExpression(), !3)
  call void @llvm.dbg.value(metadata i32 %n, metadata !3, metadata !DIExpression()), !dbg !3
  call void @llvm.assume(i1 true) [ "align"(ptr %rows, i64 4) ]
  %i = zext nneg i32 %n to i64
  %j = or disjoint i64 %i, 1
  %p = getelementptr inbounds nuw %struct.row, ptr %rows, i64 %j, i32 1, i64 2
  %x = load float, ptr %p, align 4, !tbaa !1, !noundef !{}
  %w = load float, ptr getelementptr inbounds nuw (i8, ptr @__const.at.weights, i64 4), align 4
  %y = tail call float @llvm.fmuladd.f32(float %x, float %w, float 1.000000e+00) #1
  %z = fsub fast float %y, %x
  %e = tail call noundef float @llvm.exp.f32(float %z)
  br label %exit, !llvm.loop !0

exit:                                             ; preds = %entry
  ret float %e
}

; RUN: foldjit opt %s --passes=none --fp=reassoc | FileCheck %s --check-prefix=REASSOC
; REASSOC:      fmul reassoc contract float
; REASSOC-NEXT: fadd reassoc contract float

declare void @llvm.dbg.value(metadata, metadata, metadata) #1
declare void @llvm.assume(i1 noundef) #1
declare float @llvm.fmuladd.f32(float, float, float) #1
declare float @llvm.exp.f32(float) #1

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "target-cpu"="generic" }
attributes #1 = { nocallback nounwind speculatable memory(none) }

!llvm.ident = !{!1}
!0 = distinct !{!0, !2}
!1 = !{!"a } in a string", i64 0}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = distinct !DISubprogram(name: "at", line: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
