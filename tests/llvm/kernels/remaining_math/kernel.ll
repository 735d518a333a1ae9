; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@remaining_math.shared = internal addrspace(3) global [32 x <2 x float>] undef, align 8

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @remaining_math(ptr addrspace(1) nocapture noundef readonly align 8 %0, ptr addrspace(1) noundef align 8 %1, ptr addrspace(1) noundef align 8 %2) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %4 = alloca <2 x float>, align 8
  %5 = alloca <2 x i32>, align 8
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %7 = getelementptr inbounds <2 x float>, ptr addrspace(1) %0, i64 %6
  %8 = load <2 x float>, ptr addrspace(1) %7, align 8, !tbaa !8
  %9 = getelementptr i8, ptr addrspace(1) %7, i64 256
  %10 = load <2 x float>, ptr addrspace(1) %9, align 8, !tbaa !8
  %11 = fdiv <2 x float> %8, <float 8.500000e+00, float 8.500000e+00>, !fpmath !11
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %4) #6
  %12 = mul i64 %6, 240
  %13 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %12
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %5) #6
  %14 = tail call spir_func <2 x float> @_Z4asinDv2_f(<2 x float> noundef %11) #5
  %15 = tail call spir_func <2 x float> @_Z4acosDv2_f(<2 x float> noundef %11) #5
  %16 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %15, <2 x float> <float 3.000000e+00, float 3.000000e+00>, <2 x float> %14)
  store <2 x float> %16, ptr addrspace(1) %13, align 8, !tbaa !8
  %17 = tail call spir_func <2 x float> @_Z6asinpiDv2_f(<2 x float> noundef %11) #5
  %18 = tail call spir_func <2 x float> @_Z6acospiDv2_f(<2 x float> noundef %11) #5
  %19 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %18, <2 x float> <float 3.000000e+00, float 3.000000e+00>, <2 x float> %17)
  %20 = tail call spir_func <2 x float> @_Z6atanpiDv2_f(<2 x float> noundef %8) #5
  %21 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %20, <2 x float> <float 5.000000e+00, float 5.000000e+00>, <2 x float> %19)
  %22 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 8
  store <2 x float> %21, ptr addrspace(1) %22, align 8, !tbaa !8
  %23 = tail call spir_func <2 x float> @_Z5atan2Dv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %24 = tail call spir_func <2 x float> @_Z7atan2piDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %25 = fadd <2 x float> %23, %24
  %26 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 16
  store <2 x float> %25, ptr addrspace(1) %26, align 8, !tbaa !8
  %27 = tail call spir_func <2 x float> @_Z4sinhDv2_f(<2 x float> noundef %8) #5
  %28 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 24
  store <2 x float> %27, ptr addrspace(1) %28, align 8, !tbaa !8
  %29 = tail call spir_func <2 x float> @_Z4coshDv2_f(<2 x float> noundef %8) #5
  %30 = tail call spir_func <2 x float> @_Z4tanhDv2_f(<2 x float> noundef %10) #5
  %31 = fadd <2 x float> %29, %30
  %32 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 32
  store <2 x float> %31, ptr addrspace(1) %32, align 8, !tbaa !8
  %33 = tail call spir_func <2 x float> @_Z5asinhDv2_f(<2 x float> noundef %8) #5
  %34 = tail call spir_func <2 x float> @_Z4fabsDv2_f(<2 x float> noundef %10) #5
  %35 = fadd <2 x float> %34, <float 1.000000e+00, float 1.000000e+00>
  %36 = tail call spir_func <2 x float> @_Z5acoshDv2_f(<2 x float> noundef %35) #5
  %37 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %36, <2 x float> <float 3.000000e+00, float 3.000000e+00>, <2 x float> %33)
  %38 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 40
  store <2 x float> %37, ptr addrspace(1) %38, align 8, !tbaa !8
  %39 = tail call spir_func <2 x float> @_Z5atanhDv2_f(<2 x float> noundef %11) #5
  %40 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 48
  store <2 x float> %39, ptr addrspace(1) %40, align 8, !tbaa !8
  %41 = tail call spir_func <2 x float> @_Z5sinpiDv2_f(<2 x float> noundef %8) #5
  %42 = tail call spir_func <2 x float> @_Z5cospiDv2_f(<2 x float> noundef %10) #5
  %43 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %42, <2 x float> <float 3.000000e+00, float 3.000000e+00>, <2 x float> %41)
  %44 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 56
  store <2 x float> %43, ptr addrspace(1) %44, align 8, !tbaa !8
  %45 = tail call spir_func <2 x float> @_Z4cbrtDv2_f(<2 x float> noundef %8) #5
  %46 = tail call spir_func <2 x float> @_Z5hypotDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %47 = fadd <2 x float> %45, %46
  %48 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 64
  store <2 x float> %47, ptr addrspace(1) %48, align 8, !tbaa !8
  %49 = tail call spir_func <2 x float> @_Z3erfDv2_f(<2 x float> noundef %11) #5
  %50 = tail call spir_func <2 x float> @_Z4erfcDv2_f(<2 x float> noundef %10) #5
  %51 = fadd <2 x float> %49, %50
  %52 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 72
  store <2 x float> %51, ptr addrspace(1) %52, align 8, !tbaa !8
  %53 = tail call spir_func <2 x float> @_Z4fabsDv2_f(<2 x float> noundef %8) #5
  %54 = tail call spir_func <2 x float> @_Z6tgammaDv2_f(<2 x float> noundef %53) #5
  %55 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 80
  store <2 x float> %54, ptr addrspace(1) %55, align 8, !tbaa !8
  %56 = tail call spir_func <2 x float> @_Z6lgammaDv2_f(<2 x float> noundef %34) #5
  %57 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 88
  store <2 x float> %56, ptr addrspace(1) %57, align 8, !tbaa !8
  %58 = tail call spir_func <2 x float> @_Z4pownDv2_fDv2_i(<2 x float> noundef %8, <2 x i32> noundef <i32 3, i32 -2>) #5
  %59 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 96
  store <2 x float> %58, ptr addrspace(1) %59, align 8, !tbaa !8
  %60 = tail call spir_func <2 x float> @_Z5rootnDv2_fDv2_i(<2 x float> noundef %8, <2 x i32> noundef <i32 3, i32 -5>) #5
  %61 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 104
  store <2 x float> %60, ptr addrspace(1) %61, align 8, !tbaa !8
  %62 = tail call spir_func <2 x float> @_Z4powrDv2_fS_(<2 x float> noundef %53, <2 x float> noundef %11) #5
  %63 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 112
  store <2 x float> %62, ptr addrspace(1) %63, align 8, !tbaa !8
  %64 = tail call spir_func <2 x float> @_Z4fdimDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %65 = tail call spir_func <2 x float> @_Z5roundDv2_f(<2 x float> noundef %8) #5
  %66 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %65, <2 x float> <float 1.000000e+02, float 1.000000e+02>, <2 x float> %64)
  %67 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 120
  store <2 x float> %66, ptr addrspace(1) %67, align 8, !tbaa !8
  %68 = tail call spir_func <2 x float> @_Z6maxmagDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %69 = tail call spir_func <2 x float> @_Z6minmagDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %70 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %69, <2 x float> <float 3.000000e+00, float 3.000000e+00>, <2 x float> %68)
  %71 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 128
  store <2 x float> %70, ptr addrspace(1) %71, align 8, !tbaa !8
  %72 = tail call spir_func <2 x float> @_Z5ldexpDv2_fi(<2 x float> noundef %8, i32 noundef 5) #5
  %73 = tail call spir_func <2 x float> @_Z4logbDv2_f(<2 x float> noundef %10) #5
  %74 = fadd <2 x float> %72, %73
  %75 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 136
  store <2 x float> %74, ptr addrspace(1) %75, align 8, !tbaa !8
  %76 = tail call spir_func <2 x float> @_Z9remainderDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %77 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 144
  store <2 x float> %76, ptr addrspace(1) %77, align 8, !tbaa !8
  %78 = addrspacecast ptr %4 to ptr addrspace(4)
  %79 = call spir_func <2 x float> @_Z5fractDv2_fPU3AS4S_(<2 x float> noundef %8, ptr addrspace(4) noundef %78) #7
  %80 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 152
  store <2 x float> %79, ptr addrspace(1) %80, align 8, !tbaa !8
  %81 = load <2 x float>, ptr %4, align 8, !tbaa !8
  %82 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 160
  store <2 x float> %81, ptr addrspace(1) %82, align 8, !tbaa !8
  %83 = getelementptr inbounds [32 x <2 x float>], ptr addrspace(3) @remaining_math.shared, i64 0, i64 %6
  %84 = addrspacecast ptr addrspace(3) %83 to ptr addrspace(4)
  %85 = call spir_func <2 x float> @_Z4modfDv2_fPU3AS4S_(<2 x float> noundef %8, ptr addrspace(4) noundef %84) #7
  %86 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 168
  store <2 x float> %85, ptr addrspace(1) %86, align 8, !tbaa !8
  %87 = load <2 x float>, ptr addrspace(3) %83, align 8, !tbaa !8
  %88 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 176
  store <2 x float> %87, ptr addrspace(1) %88, align 8, !tbaa !8
  %89 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 192
  %90 = addrspacecast ptr addrspace(1) %89 to ptr addrspace(4)
  %91 = call spir_func <2 x float> @_Z6sincosDv2_fPU3AS4S_(<2 x float> noundef %8, ptr addrspace(4) noundef %90) #7
  %92 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 184
  store <2 x float> %91, ptr addrspace(1) %92, align 8, !tbaa !8
  %93 = shl i64 %6, 2
  %94 = getelementptr inbounds <2 x i32>, ptr addrspace(1) %2, i64 %93
  %95 = addrspacecast ptr addrspace(1) %94 to ptr addrspace(4)
  %96 = call spir_func <2 x float> @_Z5frexpDv2_fPU3AS4Dv2_i(<2 x float> noundef %8, ptr addrspace(4) noundef %95) #7
  %97 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 200
  store <2 x float> %96, ptr addrspace(1) %97, align 8, !tbaa !8
  %98 = addrspacecast ptr %5 to ptr addrspace(4)
  %99 = call spir_func <2 x float> @_Z6remquoDv2_fS_PU3AS4Dv2_i(<2 x float> noundef %8, <2 x float> noundef %10, ptr addrspace(4) noundef %98) #7
  %100 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 208
  store <2 x float> %99, ptr addrspace(1) %100, align 8, !tbaa !8
  %101 = call spir_func <2 x float> @_Z4fminDv2_ff(<2 x float> noundef %8, float noundef 1.000000e+00) #5
  %102 = extractelement <2 x float> %8, i64 0
  %103 = call spir_func <2 x float> @_Z4fmaxDv2_ff(<2 x float> noundef %10, float noundef %102) #5
  %104 = fadd <2 x float> %101, %103
  %105 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 216
  store <2 x float> %104, ptr addrspace(1) %105, align 8, !tbaa !8
  %106 = call spir_func <2 x float> @_Z3nanDv2_j(<2 x i32> noundef <i32 1, i32 2>) #5
  %107 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 224
  store <2 x float> %106, ptr addrspace(1) %107, align 8, !tbaa !8
  %108 = fmul <2 x float> %11, <float 0x3FD99999A0000000, float 0x3FD99999A0000000>
  %109 = call spir_func <2 x float> @_Z5tanpiDv2_f(<2 x float> noundef %108) #5
  %110 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 232
  store <2 x float> %109, ptr addrspace(1) %110, align 8, !tbaa !8
  %111 = load <2 x i32>, ptr %5, align 8, !tbaa !8
  %112 = srem <2 x i32> %111, <i32 8, i32 8>
  %113 = or disjoint i64 %93, 1
  %114 = getelementptr inbounds <2 x i32>, ptr addrspace(1) %2, i64 %113
  store <2 x i32> %112, ptr addrspace(1) %114, align 8, !tbaa !8
  %115 = call spir_func <2 x i32> @_Z5ilogbDv2_f(<2 x float> noundef %8) #5
  %116 = or disjoint i64 %93, 2
  %117 = getelementptr inbounds <2 x i32>, ptr addrspace(1) %2, i64 %116
  store <2 x i32> %115, ptr addrspace(1) %117, align 8, !tbaa !8
  %118 = call spir_func <2 x float> @_Z9nextafterDv2_fS_(<2 x float> noundef %8, <2 x float> noundef %10) #5
  %119 = or disjoint i64 %93, 3
  %120 = getelementptr inbounds <2 x i32>, ptr addrspace(1) %2, i64 %119
  store <2 x float> %118, ptr addrspace(1) %120, align 8, !tbaa !8
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %5) #6
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %4) #6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4asinDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4acosDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>) #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6asinpiDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6acospiDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6atanpiDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5atan2Dv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z7atan2piDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4sinhDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4coshDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4tanhDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5asinhDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5acoshDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4fabsDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5atanhDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5sinpiDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5cospiDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4cbrtDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5hypotDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z3erfDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4erfcDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6tgammaDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6lgammaDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4pownDv2_fDv2_i(<2 x float> noundef, <2 x i32> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5rootnDv2_fDv2_i(<2 x float> noundef, <2 x i32> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4powrDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4fdimDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5roundDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6maxmagDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z6minmagDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5ldexpDv2_fi(<2 x float> noundef, i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4logbDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z9remainderDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func <2 x float> @_Z5fractDv2_fPU3AS4S_(<2 x float> noundef, ptr addrspace(4) noundef) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local spir_func <2 x float> @_Z4modfDv2_fPU3AS4S_(<2 x float> noundef, ptr addrspace(4) noundef) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local spir_func <2 x float> @_Z6sincosDv2_fPU3AS4S_(<2 x float> noundef, ptr addrspace(4) noundef) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local spir_func <2 x float> @_Z5frexpDv2_fPU3AS4Dv2_i(<2 x float> noundef, ptr addrspace(4) noundef) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local spir_func <2 x float> @_Z6remquoDv2_fS_PU3AS4Dv2_i(<2 x float> noundef, <2 x float> noundef, ptr addrspace(4) noundef) local_unnamed_addr #4

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4fminDv2_ff(<2 x float> noundef, float noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z4fmaxDv2_ff(<2 x float> noundef, float noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z3nanDv2_j(<2 x i32> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z5tanpiDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i32> @_Z5ilogbDv2_f(<2 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z9nextafterDv2_fS_(<2 x float> noundef, <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { convergent nounwind willreturn memory(none) }
attributes #6 = { nounwind }
attributes #7 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"float2*", !"float2*", !"int2*"}
!6 = !{!"float __attribute__((ext_vector_type(2)))*", !"float __attribute__((ext_vector_type(2)))*", !"int __attribute__((ext_vector_type(2)))*"}
!7 = !{!"const", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{float 2.500000e+00}
