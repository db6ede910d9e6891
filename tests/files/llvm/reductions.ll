; Each reduction reads eight lanes. The predicated ones take the odd lanes below a length.
; RUN: foldjit build %s -o %t.o
; RUN: cc -ffp-contract=off %S/inputs/reductions.c %t.o -lm -o %t && %t

define void @reduce_ints(ptr %p, i32 %start, i32 %n, ptr %out) {
  %v = load <8 x i32>, ptr %p
  %m = bitcast i8 170 to <8 x i1>
  %add = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %v)
  %vp.add = call i32 @llvm.vp.reduce.add.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %mul = call i32 @llvm.vector.reduce.mul.v8i32(<8 x i32> %v)
  %vp.mul = call i32 @llvm.vp.reduce.mul.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %and = call i32 @llvm.vector.reduce.and.v8i32(<8 x i32> %v)
  %vp.and = call i32 @llvm.vp.reduce.and.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %or = call i32 @llvm.vector.reduce.or.v8i32(<8 x i32> %v)
  %vp.or = call i32 @llvm.vp.reduce.or.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %xor = call i32 @llvm.vector.reduce.xor.v8i32(<8 x i32> %v)
  %vp.xor = call i32 @llvm.vp.reduce.xor.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %smin = call i32 @llvm.vector.reduce.smin.v8i32(<8 x i32> %v)
  %vp.smin = call i32 @llvm.vp.reduce.smin.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %smax = call i32 @llvm.vector.reduce.smax.v8i32(<8 x i32> %v)
  %vp.smax = call i32 @llvm.vp.reduce.smax.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %umin = call i32 @llvm.vector.reduce.umin.v8i32(<8 x i32> %v)
  %vp.umin = call i32 @llvm.vp.reduce.umin.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)
  %umax = call i32 @llvm.vector.reduce.umax.v8i32(<8 x i32> %v)
  %vp.umax = call i32 @llvm.vp.reduce.umax.v8i32(i32 %start, <8 x i32> %v, <8 x i1> %m, i32 %n)

  %at.add = getelementptr [2 x i32], ptr %out, i64 0
  %at.vp.add = getelementptr i32, ptr %at.add, i64 1
  store i32 %add, ptr %at.add
  store i32 %vp.add, ptr %at.vp.add

  %at.mul = getelementptr [2 x i32], ptr %out, i64 1
  %at.vp.mul = getelementptr i32, ptr %at.mul, i64 1
  store i32 %mul, ptr %at.mul
  store i32 %vp.mul, ptr %at.vp.mul

  %at.and = getelementptr [2 x i32], ptr %out, i64 2
  %at.vp.and = getelementptr i32, ptr %at.and, i64 1
  store i32 %and, ptr %at.and
  store i32 %vp.and, ptr %at.vp.and

  %at.or = getelementptr [2 x i32], ptr %out, i64 3
  %at.vp.or = getelementptr i32, ptr %at.or, i64 1
  store i32 %or, ptr %at.or
  store i32 %vp.or, ptr %at.vp.or

  %at.xor = getelementptr [2 x i32], ptr %out, i64 4
  %at.vp.xor = getelementptr i32, ptr %at.xor, i64 1
  store i32 %xor, ptr %at.xor
  store i32 %vp.xor, ptr %at.vp.xor

  %at.smin = getelementptr [2 x i32], ptr %out, i64 5
  %at.vp.smin = getelementptr i32, ptr %at.smin, i64 1
  store i32 %smin, ptr %at.smin
  store i32 %vp.smin, ptr %at.vp.smin

  %at.smax = getelementptr [2 x i32], ptr %out, i64 6
  %at.vp.smax = getelementptr i32, ptr %at.smax, i64 1
  store i32 %smax, ptr %at.smax
  store i32 %vp.smax, ptr %at.vp.smax

  %at.umin = getelementptr [2 x i32], ptr %out, i64 7
  %at.vp.umin = getelementptr i32, ptr %at.umin, i64 1
  store i32 %umin, ptr %at.umin
  store i32 %vp.umin, ptr %at.vp.umin

  %at.umax = getelementptr [2 x i32], ptr %out, i64 8
  %at.vp.umax = getelementptr i32, ptr %at.umax, i64 1
  store i32 %umax, ptr %at.umax
  store i32 %vp.umax, ptr %at.vp.umax
  ret void
}

define void @reduce_floats(ptr %p, float %start, i32 %n, ptr %out) {
  %v = load <8 x float>, ptr %p
  %m = bitcast i8 170 to <8 x i1>
  %fadd = call float @llvm.vector.reduce.fadd.v8f32(float %start, <8 x float> %v)
  %vp.fadd = call float @llvm.vp.reduce.fadd.v8f32(float %start, <8 x float> %v, <8 x i1> %m, i32 %n)
  %fmul = call float @llvm.vector.reduce.fmul.v8f32(float %start, <8 x float> %v)
  %vp.fmul = call float @llvm.vp.reduce.fmul.v8f32(float %start, <8 x float> %v, <8 x i1> %m, i32 %n)
  %fmin = call float @llvm.vector.reduce.fmin.v8f32(<8 x float> %v)
  %vp.fmin = call float @llvm.vp.reduce.fmin.v8f32(float %start, <8 x float> %v, <8 x i1> %m, i32 %n)
  %fmax = call float @llvm.vector.reduce.fmax.v8f32(<8 x float> %v)
  %vp.fmax = call float @llvm.vp.reduce.fmax.v8f32(float %start, <8 x float> %v, <8 x i1> %m, i32 %n)
  %fminimum = call float @llvm.vector.reduce.fminimum.v8f32(<8 x float> %v)
  %vp.fminimum = call float @llvm.vp.reduce.fminimum.v8f32(float %start, <8 x float> %v, <8 x i1> %m, i32 %n)
  %fmaximum = call float @llvm.vector.reduce.fmaximum.v8f32(<8 x float> %v)
  %vp.fmaximum = call float @llvm.vp.reduce.fmaximum.v8f32(float %start, <8 x float> %v, <8 x i1> %m, i32 %n)

  %at.fadd = getelementptr [2 x float], ptr %out, i64 0
  %at.vp.fadd = getelementptr float, ptr %at.fadd, i64 1
  store float %fadd, ptr %at.fadd
  store float %vp.fadd, ptr %at.vp.fadd

  %at.fmul = getelementptr [2 x float], ptr %out, i64 1
  %at.vp.fmul = getelementptr float, ptr %at.fmul, i64 1
  store float %fmul, ptr %at.fmul
  store float %vp.fmul, ptr %at.vp.fmul

  %at.fmin = getelementptr [2 x float], ptr %out, i64 2
  %at.vp.fmin = getelementptr float, ptr %at.fmin, i64 1
  store float %fmin, ptr %at.fmin
  store float %vp.fmin, ptr %at.vp.fmin

  %at.fmax = getelementptr [2 x float], ptr %out, i64 3
  %at.vp.fmax = getelementptr float, ptr %at.fmax, i64 1
  store float %fmax, ptr %at.fmax
  store float %vp.fmax, ptr %at.vp.fmax

  %at.fminimum = getelementptr [2 x float], ptr %out, i64 4
  %at.vp.fminimum = getelementptr float, ptr %at.fminimum, i64 1
  store float %fminimum, ptr %at.fminimum
  store float %vp.fminimum, ptr %at.vp.fminimum

  %at.fmaximum = getelementptr [2 x float], ptr %out, i64 5
  %at.vp.fmaximum = getelementptr float, ptr %at.fmaximum, i64 1
  store float %fmaximum, ptr %at.fmaximum
  store float %vp.fmaximum, ptr %at.vp.fmaximum
  ret void
}

; Moves the positive lanes of `from`, or -1 for the others, to the first three lanes of `to`.
define void @move_masked(ptr %from, ptr %to) {
  %all = load <4 x i32>, ptr %from
  %m = icmp sgt <4 x i32> %all, zeroinitializer
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %from, i32 4, <4 x i1> %m, <4 x i32> splat (i32 -1))
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr align 4 %to, <4 x i1> <i1 1, i1 1, i1 1, i1 0>)
  ret void
}
