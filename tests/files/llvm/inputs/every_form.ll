%overlay.0 = type { i32, [2 x float] }
@zeros = internal global [16 x i8] zeroinitializer, align 16
@"odd name" = internal constant [4 x i8] c"a\22\5C\00", align 1
@table = constant <{ [8 x i8], ptr, ptr }> <{ [8 x i8] c"12345678", ptr getelementptr (i8, ptr @zeros, i64 4), ptr @scalars }>, align 8
@outside = external global [4 x i8], align 4

define void @compress(<4 x i32> %0) {
b0:
  %1 = call <4 x i32> @fj.compress(<4 x i32> %0, i64 5)
  %2 = call <4 x i32> @fj.permute(<4 x i32> %0, <4 x i32> %1)
  ret void
}

define void @math(float %0) {
b0:
  %1 = fdiv contract arcp float %0, %0
  %2 = call float @fj.scale(float %0, float %0)
  %3 = call float @fj.mantissa(float %0)
  %4 = call afn float @fj.exp(float %0)
  %5 = call float @fj.exp2(float %0)
  %6 = call float @fj.expm1(float %0)
  %7 = call float @fj.tanh(float %0)
  %8 = call float @fj.erf(float %0)
  %9 = call float @fj.log(float %0)
  %10 = call float @fj.log2(float %0)
  %11 = call float @fj.log10(float %0)
  %12 = call float @fj.log1p(float %0)
  %13 = call float @fj.pow(float %0, float %0)
  %14 = call float @fj.sin(float %0)
  %15 = call float @fj.cos(float %0)
  %16 = call float @fj.tan(float %0)
  %17 = call float @fj.asin(float %0)
  %18 = call float @fj.acos(float %0)
  %19 = call float @fj.atan(float %0)
  %20 = call float @fj.atan2(float %0, float %0)
  %21 = call float @fj.sinh(float %0)
  %22 = call float @fj.cosh(float %0)
  %23 = call float @fj.asinh(float %0)
  %24 = call float @fj.acosh(float %0)
  %25 = call float @fj.atanh(float %0)
  %26 = call float @fj.exp10(float %0)
  %27 = call float @fj.cbrt(float %0)
  %28 = call float @fj.hypot(float %0, float %0)
  %29 = call float @fj.erfc(float %0)
  %30 = call float @fj.lgamma(float %0)
  %31 = call float @fj.tgamma(float %0)
  %32 = call float @fj.logb(float %0)
  %33 = call float @fj.fmod(float %0, float %0)
  %34 = call float @fj.remainder(float %0, float %0)
  %35 = call float @fj.nextafter(float %0, float %0)
  %36 = call float @fj.fdim(float %0, float %0)
  %37 = call float @fj.rsqrt.estimate(float %0)
  ret void
}

declare double @sin(double) memory(none)

declare void @by_value(ptr sret({ i64, double }) align 8 "fj.as.in.c", ptr byval({ i8, %overlay.0 }) align 4)

define internal void @scalars(ptr %0, i32 %1, float %2) alwaysinline {
b0:
  %3 = add nsw i32 %1, -7
  %4 = sub i32 %1, -7
  %5 = mul nsw i32 %1, -7
  %6 = sdiv i32 %1, -7
  %7 = udiv i32 %1, -7
  %8 = srem i32 %1, -7
  %9 = urem i32 %1, -7
  %10 = and i32 %1, -7
  %11 = or i32 %1, -7
  %12 = xor i32 %1, -7
  %13 = shl nsw i32 %1, -7
  %14 = lshr i32 %1, -7
  %15 = ashr i32 %1, -7
  %16 = call i32 @llvm.smin.i32(i32 %1, i32 1)
  %17 = call i32 @llvm.smax.i32(i32 %1, i32 1)
  %18 = call i32 @llvm.umin.i32(i32 %1, i32 1)
  %19 = call i32 @llvm.umax.i32(i32 %1, i32 1)
  %20 = call i32 @llvm.abs.i32(i32 %1, i1 false)
  %21 = call i32 @llvm.ctlz.i32(i32 %1, i1 false)
  %22 = call i32 @llvm.cttz.i32(i32 %1, i1 false)
  %23 = call i32 @llvm.ctpop.i32(i32 %1)
  %24 = call i32 @llvm.bswap.i32(i32 %1)
  %25 = add i128 -170141183460469231731687303715884105728, undef
  %26 = fadd reassoc contract float %2, -0.000000e+00
  %27 = fsub float %2, 0x3FB99999A0000000
  %28 = fmul float %2, 0xFFF0000000000000
  %29 = fdiv float %2, 0x7FF4000020000000
  %30 = fneg float %2
  %31 = call float @llvm.fabs.f32(float %2)
  %32 = call float @llvm.sqrt.f32(float %2)
  %33 = call float @llvm.floor.f32(float %2)
  %34 = call float @llvm.ceil.f32(float %2)
  %35 = call float @llvm.trunc.f32(float %2)
  %36 = call float @llvm.rint.f32(float %2)
  %37 = call float @llvm.round.f32(float %2)
  %38 = call float @llvm.roundeven.f32(float %2)
  %39 = call float @llvm.copysign.f32(float %2, float 1.500000e+00)
  %40 = call float @llvm.minnum.f32(float %2, float 1.500000e+00)
  %41 = call float @llvm.maxnum.f32(float %2, float 1.500000e+00)
  %42 = call float @fj.lesser(float %2, float 1.500000e+00)
  %43 = call float @fj.greater(float %2, float 1.500000e+00)
  %44 = call reassoc double @llvm.fma.f64(double 1.000000e-01, double 4.940656e-324, double 1.000000e+300)
  %45 = icmp sle i32 %1, 0
  %46 = icmp ne ptr %0, null
  %47 = fcmp une float %2, %2
  %48 = select i1 true, half 0xH3C00, half 0xHFE01
  %49 = trunc i32 %1 to i1
  %50 = zext i32 %1 to i64
  %51 = sext i32 %1 to i128
  %52 = fptrunc float %2 to half
  %53 = fpext float %2 to double
  %54 = fptosi float %2 to i8
  %55 = fptoui float %2 to i16
  %56 = sitofp i32 %1 to float
  %57 = uitofp i32 %1 to double
  %58 = ptrtoint ptr @scalars to i64
  %59 = inttoptr i64 8 to ptr
  %60 = bitcast float %2 to i32
  ret void
}

define signext i8 @memory(ptr noalias dereferenceable(64) %0, i16 signext %1, i1 %2) noinline {
b0:
  %3 = alloca [24 x i8], align 32
  %4 = alloca [16 x i8], align 8
  %5 = getelementptr i8, ptr @zeros, i64 0
  %6 = load volatile i8, ptr inttoptr (i64 4096 to ptr), align 1
  store double 2.000000e+00, ptr %5, align 1
  %7 = call i32 @fj.load.if(ptr %0, i1 %2)
  call void @fj.store.if(ptr %0, i32 %7, i1 %2)
  call void @llvm.memmove.p0.p0.i64(ptr %3, ptr %0, i64 24, i1 true)
  call void @llvm.memset.p0.i64(ptr %3, i8 0, i64 24, i1 false)
  call void @by_value(ptr sret({ i64, double }) align 8 "fj.as.in.c" %4, ptr byval({ i8, %overlay.0 }) align 4 %3)
  %8 = call signext i8 %0(i16 signext %1)
  br label %b1
b1:
  %9 = phi i16 [ %1, %b0 ], [ %10, %b2 ], [ %10, %b2 ]
  br i1 %2, label %b2, label %b3.cold
b2:
  %10 = add i16 %9, 1
  switch i16 %10, label %b4 [
    i16 1, label %b1
    i16 -2, label %b1
  ]
b3.cold:
  unreachable
b4:
  ret i8 %6
}

define void @vectors(ptr %0, i8 %1) {
b0:
  %2 = call <16 x i8> @fj.splat(i8 %1)
  %3 = extractelement <16 x i8> %2, i32 15
  %4 = insertelement <16 x i8> splat (i8 -1), i8 %3, i32 0
  %5 = shufflevector <16 x i8> %2, <16 x i8> undef, <4 x i32> <i32 0, i32 undef, i32 31, i32 0>
  %6 = icmp ult <4 x i8> %5, <i8 1, i8 2, i8 3, i8 4>
  %7 = select <4 x i1> %6, <4 x float> zeroinitializer, <4 x float> splat (float 5.000000e-01)
  %8 = call <2 x i64> @fj.sad(<16 x i8> %2, <16 x i8> %4)
  %9 = call <8 x i16> @fj.dot2.bytes(<16 x i8> %2, <16 x i8> %4)
  %10 = call <4 x i32> @fj.dot2(<8 x i16> %9, <8 x i16> %9)
  %11 = call <4 x i32> @fj.dot4(<16 x i8> %2, <16 x i8> %4)
  %12 = call i16 @llvm.vector.reduce.umin.v8i16(<8 x i16> %9)
  %13 = call <4 x i32> @fj.m.add.i32(<4 x i32> %10, <4 x i32> %11)
  %14 = call <4 x i32> @fj.sdot4(<16 x i8> %2, <16 x i8> %4)
  %15 = call <4 x i32> @fj.udot4(<16 x i8> %2, <16 x i8> %4)
  %16 = call <2 x i64> @fj.sdot2(<4 x i32> %10, <4 x i32> %11)
  %17 = call <2 x i64> @fj.udot2(<4 x i32> %10, <4 x i32> %11)
  %18 = call <16 x i8> @fj.lookup(<16 x i8> %2, <16 x i8> %4)
  ret void
}

declare <4 x i32> @fj.compress(<4 x i32>, i64)
declare <4 x i32> @fj.permute(<4 x i32>, <4 x i32>)
declare float @fj.scale(float, float)
declare float @fj.mantissa(float)
declare float @fj.exp(float)
declare float @fj.exp2(float)
declare float @fj.expm1(float)
declare float @fj.tanh(float)
declare float @fj.erf(float)
declare float @fj.log(float)
declare float @fj.log2(float)
declare float @fj.log10(float)
declare float @fj.log1p(float)
declare float @fj.pow(float, float)
declare float @fj.sin(float)
declare float @fj.cos(float)
declare float @fj.tan(float)
declare float @fj.asin(float)
declare float @fj.acos(float)
declare float @fj.atan(float)
declare float @fj.atan2(float, float)
declare float @fj.sinh(float)
declare float @fj.cosh(float)
declare float @fj.asinh(float)
declare float @fj.acosh(float)
declare float @fj.atanh(float)
declare float @fj.exp10(float)
declare float @fj.cbrt(float)
declare float @fj.hypot(float, float)
declare float @fj.erfc(float)
declare float @fj.lgamma(float)
declare float @fj.tgamma(float)
declare float @fj.logb(float)
declare float @fj.fmod(float, float)
declare float @fj.remainder(float, float)
declare float @fj.nextafter(float, float)
declare float @fj.fdim(float, float)
declare float @fj.rsqrt.estimate(float)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.cttz.i32(i32, i1)
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.bswap.i32(i32)
declare float @llvm.fabs.f32(float)
declare float @llvm.sqrt.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.ceil.f32(float)
declare float @llvm.trunc.f32(float)
declare float @llvm.rint.f32(float)
declare float @llvm.round.f32(float)
declare float @llvm.roundeven.f32(float)
declare float @llvm.copysign.f32(float, float)
declare float @llvm.minnum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
declare float @fj.lesser(float, float)
declare float @fj.greater(float, float)
declare double @llvm.fma.f64(double, double, double)
declare i32 @fj.load.if(ptr, i1)
declare void @fj.store.if(ptr, i32, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare <16 x i8> @fj.splat(i8)
declare <2 x i64> @fj.sad(<16 x i8>, <16 x i8>)
declare <8 x i16> @fj.dot2.bytes(<16 x i8>, <16 x i8>)
declare <4 x i32> @fj.dot2(<8 x i16>, <8 x i16>)
declare <4 x i32> @fj.dot4(<16 x i8>, <16 x i8>)
declare i16 @llvm.vector.reduce.umin.v8i16(<8 x i16>)
declare <4 x i32> @fj.m.add.i32(<4 x i32>, <4 x i32>)
declare <4 x i32> @fj.sdot4(<16 x i8>, <16 x i8>)
declare <4 x i32> @fj.udot4(<16 x i8>, <16 x i8>)
declare <2 x i64> @fj.sdot2(<4 x i32>, <4 x i32>)
declare <2 x i64> @fj.udot2(<4 x i32>, <4 x i32>)
declare <16 x i8> @fj.lookup(<16 x i8>, <16 x i8>)
!fj.never.overflows = !{}
