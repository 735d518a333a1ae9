; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @geometry(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) nocapture noundef readonly align 16 %1, ptr addrspace(1) nocapture noundef writeonly align 16 %2, ptr addrspace(1) nocapture noundef writeonly align 16 %3) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %5 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %6 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %5
  %7 = load <4 x float>, ptr addrspace(1) %6, align 16, !tbaa !8
  %8 = getelementptr i8, ptr addrspace(1) %6, i64 512
  %9 = load <4 x float>, ptr addrspace(1) %8, align 16, !tbaa !8
  %10 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %1, i64 %5
  %11 = load <4 x i32>, ptr addrspace(1) %10, align 16, !tbaa !8
  %12 = mul i64 %5, 160
  %13 = getelementptr inbounds i8, ptr addrspace(1) %2, i64 %12
  %14 = tail call spir_func float @_Z3dotDv4_fS_(<4 x float> noundef %7, <4 x float> noundef %9) #3
  %15 = insertelement <4 x float> poison, float %14, i64 0
  %16 = tail call spir_func float @_Z6lengthDv4_f(<4 x float> noundef %7) #3
  %17 = insertelement <4 x float> %15, float %16, i64 1
  %18 = shufflevector <4 x float> %7, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %19 = shufflevector <4 x float> %9, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %20 = tail call spir_func float @_Z8distanceDv3_fS_(<3 x float> noundef %18, <3 x float> noundef %19) #3
  %21 = insertelement <4 x float> %17, float %20, i64 2
  %22 = extractelement <4 x float> %7, i64 0
  %23 = tail call spir_func float @_Z6lengthf(float noundef %22) #3
  %24 = insertelement <4 x float> %21, float %23, i64 3
  store <4 x float> %24, ptr addrspace(1) %13, align 16, !tbaa !8
  %25 = tail call spir_func <4 x float> @_Z5crossDv4_fS_(<4 x float> noundef %7, <4 x float> noundef %9) #3
  %26 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 16
  store <4 x float> %25, ptr addrspace(1) %26, align 16, !tbaa !8
  %27 = shufflevector <4 x float> %9, <4 x float> poison, <3 x i32> <i32 2, i32 1, i32 0>
  %28 = tail call spir_func <3 x float> @_Z5crossDv3_fS_(<3 x float> noundef %18, <3 x float> noundef %27) #3
  %29 = shufflevector <3 x float> %28, <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  %30 = shufflevector <4 x float> %7, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %31 = tail call spir_func float @_Z11fast_lengthDv2_f(<2 x float> noundef %30) #3
  %32 = tail call spir_func float @_Z13fast_distanceDv4_fS_(<4 x float> noundef %7, <4 x float> noundef %9) #3
  %33 = fadd float %31, %32
  %34 = insertelement <4 x float> %29, float %33, i64 3
  %35 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 32
  store <4 x float> %34, ptr addrspace(1) %35, align 16, !tbaa !8
  %36 = tail call spir_func <4 x float> @_Z9normalizeDv4_f(<4 x float> noundef %7) #3
  %37 = tail call spir_func <4 x float> @_Z14fast_normalizeDv4_f(<4 x float> noundef %9) #3
  %38 = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %37, <4 x float> <float 3.000000e+00, float 3.000000e+00, float 3.000000e+00, float 3.000000e+00>, <4 x float> %36)
  %39 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 48
  store <4 x float> %38, ptr addrspace(1) %39, align 16, !tbaa !8
  %40 = fmul <2 x float> %30, <float 0x46293E5940000000, float 0x46293E5940000000>
  %41 = tail call spir_func <2 x float> @_Z9normalizeDv2_f(<2 x float> noundef %40) #3
  %42 = shufflevector <2 x float> %41, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %43 = fmul <4 x float> %9, <float 0x39B4484C00000000, float 0x39B4484C00000000, float 0x39B4484C00000000, float 0x39B4484C00000000>
  %44 = tail call spir_func float @_Z6lengthDv4_f(<4 x float> noundef %43) #3
  %45 = fmul float %44, 0x46293E5940000000
  %46 = insertelement <4 x float> %42, float %45, i64 2
  %47 = fmul <3 x float> %19, <float 0x46293E5940000000, float 0x46293E5940000000, float 0x46293E5940000000>
  %48 = tail call spir_func float @_Z6lengthDv3_f(<3 x float> noundef %47) #3
  %49 = fdiv float %48, 0x46293E5940000000, !fpmath !11
  %50 = insertelement <4 x float> %46, float %49, i64 3
  %51 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 64
  store <4 x float> %50, ptr addrspace(1) %51, align 16, !tbaa !8
  %52 = tail call spir_func <4 x float> @_Z7degreesDv4_f(<4 x float> noundef %7) #3
  %53 = tail call spir_func <4 x float> @_Z7radiansDv4_f(<4 x float> noundef %9) #3
  %54 = fadd <4 x float> %52, %53
  %55 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 80
  store <4 x float> %54, ptr addrspace(1) %55, align 16, !tbaa !8
  %56 = tail call spir_func <4 x float> @_Z10smoothstepffDv4_f(float noundef -3.000000e+00, float noundef 4.000000e+00, <4 x float> noundef %7) #3
  %57 = tail call spir_func <4 x float> @_Z4stepfDv4_f(float noundef 5.000000e-01, <4 x float> noundef %9) #3
  %58 = fadd <4 x float> %56, %57
  %59 = tail call spir_func <4 x float> @_Z4signDv4_f(<4 x float> noundef %7) #3
  %60 = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %59, <4 x float> <float 4.000000e+00, float 4.000000e+00, float 4.000000e+00, float 4.000000e+00>, <4 x float> %58)
  %61 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 96
  store <4 x float> %60, ptr addrspace(1) %61, align 16, !tbaa !8
  %62 = tail call spir_func <4 x float> @_Z3mixDv4_fS_f(<4 x float> noundef %7, <4 x float> noundef %9, float noundef 2.500000e-01) #3
  %63 = tail call spir_func <4 x float> @_Z5clampDv4_fff(<4 x float> noundef %7, float noundef -2.000000e+00, float noundef 3.000000e+00) #3
  %64 = fadd <4 x float> %62, %63
  %65 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 112
  store <4 x float> %64, ptr addrspace(1) %65, align 16, !tbaa !8
  %66 = tail call spir_func <4 x float> @_Z7shuffleDv4_fDv4_j(<4 x float> noundef %7, <4 x i32> noundef %11) #3
  %67 = shufflevector <4 x float> %9, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %68 = lshr <4 x i32> %11, <i32 8, i32 8, i32 8, i32 8>
  %69 = tail call spir_func <4 x float> @_Z8shuffle2Dv2_fS_Dv4_j(<2 x float> noundef %30, <2 x float> noundef %67, <4 x i32> noundef %68) #3
  %70 = fadd <4 x float> %66, %69
  %71 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 128
  store <4 x float> %70, ptr addrspace(1) %71, align 16, !tbaa !8
  %72 = tail call spir_func <4 x float> @_Z6selectDv4_fS_Dv4_j(<4 x float> noundef %7, <4 x float> noundef %9, <4 x i32> noundef %11) #3
  %73 = tail call spir_func <4 x float> @_Z9bitselectDv4_fS_S_(<4 x float> noundef %7, <4 x float> noundef %9, <4 x float> noundef <float -0.000000e+00, float -0.000000e+00, float -0.000000e+00, float -0.000000e+00>) #3
  %74 = fadd <4 x float> %72, %73
  %75 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 144
  store <4 x float> %74, ptr addrspace(1) %75, align 16, !tbaa !8
  %76 = and i64 %5, 1
  %77 = icmp eq i64 %76, 0
  %78 = extractelement <4 x float> %9, i64 1
  %79 = select i1 %77, float %78, float 0x7FFFFFFFE0000000
  %80 = insertelement <4 x float> %7, float %79, i64 1
  %81 = and i64 %5, 2
  %82 = icmp eq i64 %81, 0
  %83 = select i1 %82, float 0.000000e+00, float 0xFFF0000000000000
  %84 = insertelement <4 x float> %80, float %83, i64 2
  %85 = shufflevector <4 x float> %84, <4 x float> %9, <4 x i32> <i32 0, i32 1, i32 2, i32 7>
  %86 = shl i64 %5, 6
  %87 = getelementptr inbounds i8, ptr addrspace(1) %3, i64 %86
  %88 = tail call spir_func <4 x i32> @_Z7isequalDv4_fS_(<4 x float> noundef %85, <4 x float> noundef %9) #3
  %89 = tail call spir_func <4 x i32> @_Z10isnotequalDv4_fS_(<4 x float> noundef %85, <4 x float> noundef %9) #3
  %90 = shl <4 x i32> %89, <i32 1, i32 1, i32 1, i32 1>
  %91 = add <4 x i32> %90, %88
  %92 = tail call spir_func <4 x i32> @_Z9isgreaterDv4_fS_(<4 x float> noundef %85, <4 x float> noundef %9) #3
  %93 = shl <4 x i32> %92, <i32 2, i32 2, i32 2, i32 2>
  %94 = add <4 x i32> %91, %93
  %95 = tail call spir_func <4 x i32> @_Z11islessequalDv4_fS_(<4 x float> noundef %85, <4 x float> noundef %9) #3
  %96 = shl <4 x i32> %95, <i32 3, i32 3, i32 3, i32 3>
  %97 = add <4 x i32> %94, %96
  store <4 x i32> %97, ptr addrspace(1) %87, align 16, !tbaa !8
  %98 = tail call spir_func <4 x i32> @_Z5isnanDv4_f(<4 x float> noundef %85) #3
  %99 = tail call spir_func <4 x i32> @_Z5isinfDv4_f(<4 x float> noundef %85) #3
  %100 = shl <4 x i32> %99, <i32 1, i32 1, i32 1, i32 1>
  %101 = add <4 x i32> %100, %98
  %102 = tail call spir_func <4 x i32> @_Z8isfiniteDv4_f(<4 x float> noundef %85) #3
  %103 = shl <4 x i32> %102, <i32 2, i32 2, i32 2, i32 2>
  %104 = add <4 x i32> %101, %103
  %105 = tail call spir_func <4 x i32> @_Z8isnormalDv4_f(<4 x float> noundef %85) #3
  %106 = shl <4 x i32> %105, <i32 3, i32 3, i32 3, i32 3>
  %107 = add <4 x i32> %104, %106
  %108 = tail call spir_func <4 x i32> @_Z7signbitDv4_f(<4 x float> noundef %85) #3
  %109 = shl <4 x i32> %108, <i32 4, i32 4, i32 4, i32 4>
  %110 = add <4 x i32> %107, %109
  %111 = getelementptr inbounds i8, ptr addrspace(1) %87, i64 16
  store <4 x i32> %110, ptr addrspace(1) %111, align 16, !tbaa !8
  %112 = extractelement <4 x float> %7, i64 1
  %113 = tail call spir_func i32 @_Z6islessff(float noundef %79, float noundef %112) #3
  %114 = insertelement <4 x i32> poison, i32 %113, i64 0
  %115 = extractelement <4 x float> %7, i64 2
  %116 = tail call spir_func i32 @_Z14isgreaterequalff(float noundef %83, float noundef %115) #3
  %117 = insertelement <4 x i32> %114, i32 %116, i64 1
  %118 = extractelement <4 x i32> %11, i64 0
  %119 = bitcast i32 %118 to <4 x i8>
  %120 = tail call spir_func i32 @_Z3anyDv4_c(<4 x i8> noundef %119) #3
  %121 = insertelement <4 x i32> %117, i32 %120, i64 2
  %122 = extractelement <4 x i32> %11, i64 1
  %123 = bitcast i32 %122 to <2 x i16>
  %124 = tail call spir_func i32 @_Z3allDv2_s(<2 x i16> noundef %123) #3
  %125 = insertelement <4 x i32> %121, i32 %124, i64 3
  %126 = getelementptr inbounds i8, ptr addrspace(1) %87, i64 32
  store <4 x i32> %125, ptr addrspace(1) %126, align 16, !tbaa !8
  %127 = bitcast <4 x i32> %11 to <16 x i8>
  %128 = getelementptr i8, ptr addrspace(1) %10, i64 16
  %129 = load <16 x i8>, ptr addrspace(1) %128, align 16, !tbaa !8
  %130 = tail call spir_func <16 x i8> @_Z7shuffleDv16_hS_(<16 x i8> noundef %127, <16 x i8> noundef %129) #3
  %131 = bitcast <16 x i8> %130 to <4 x i32>
  %132 = and i32 %118, 1
  %133 = tail call spir_func i32 @_Z6selectiij(i32 noundef 1, i32 noundef 2, i32 noundef %132) #3
  %134 = insertelement <4 x i32> poison, i32 %133, i64 0
  %135 = shufflevector <4 x i32> %134, <4 x i32> poison, <4 x i32> zeroinitializer
  %136 = add <4 x i32> %135, %131
  %137 = getelementptr inbounds i8, ptr addrspace(1) %87, i64 48
  store <4 x i32> %136, ptr addrspace(1) %137, align 16, !tbaa !8
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3dotDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z6lengthDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z8distanceDv3_fS_(<3 x float> noundef, <3 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z6lengthf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z5crossDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <3 x float> @_Z5crossDv3_fS_(<3 x float> noundef, <3 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z11fast_lengthDv2_f(<2 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z13fast_distanceDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z9normalizeDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z14fast_normalizeDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x float> @llvm.fmuladd.v4f32(<4 x float>, <4 x float>, <4 x float>) #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x float> @_Z9normalizeDv2_f(<2 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z6lengthDv3_f(<3 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z7degreesDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z7radiansDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z10smoothstepffDv4_f(float noundef, float noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z4stepfDv4_f(float noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z4signDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z3mixDv4_fS_f(<4 x float> noundef, <4 x float> noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z5clampDv4_fff(<4 x float> noundef, float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z7shuffleDv4_fDv4_j(<4 x float> noundef, <4 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z8shuffle2Dv2_fS_Dv4_j(<2 x float> noundef, <2 x float> noundef, <4 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z6selectDv4_fS_Dv4_j(<4 x float> noundef, <4 x float> noundef, <4 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z9bitselectDv4_fS_S_(<4 x float> noundef, <4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z7isequalDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z10isnotequalDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z9isgreaterDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z11islessequalDv4_fS_(<4 x float> noundef, <4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z5isnanDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z5isinfDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z8isfiniteDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z8isnormalDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z7signbitDv4_f(<4 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z6islessff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z14isgreaterequalff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z3anyDv4_c(<4 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z3allDv2_s(<2 x i16> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z7shuffleDv16_hS_(<16 x i8> noundef, <16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z6selectiij(i32 noundef, i32 noundef, i32 noundef) local_unnamed_addr #1

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none", !"none"}
!5 = !{!"float4*", !"uint4*", !"float4*", !"int4*"}
!6 = !{!"float __attribute__((ext_vector_type(4)))*", !"uint __attribute__((ext_vector_type(4)))*", !"float __attribute__((ext_vector_type(4)))*", !"int __attribute__((ext_vector_type(4)))*"}
!7 = !{!"const", !"const", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{float 2.500000e+00}
