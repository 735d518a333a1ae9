; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @precise_math(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef writeonly align 4 %1) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %4 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %3
  %5 = load float, ptr addrspace(1) %4, align 4, !tbaa !7
  %6 = getelementptr i8, ptr addrspace(1) %4, i64 128
  %7 = load float, ptr addrspace(1) %6, align 4, !tbaa !7
  %8 = tail call spir_func float @_Z4fabsf(float noundef %5) #3
  %9 = and i64 %3, 1
  %10 = icmp eq i64 %9, 0
  %11 = select i1 %10, float 3.000000e+04, float 0x46293E5940000000
  %12 = fmul float %5, %11
  %13 = tail call spir_func float @_Z4sqrtf(float noundef %8) #3, !fpmath !11
  %14 = tail call spir_func float @_Z5rsqrtf(float noundef %8) #3
  %15 = tail call spir_func float @_Z3expf(float noundef %5) #3
  %16 = tail call spir_func float @_Z4exp2f(float noundef %5) #3
  %17 = tail call spir_func float @_Z5exp10f(float noundef %5) #3
  %18 = tail call spir_func float @_Z5expm1f(float noundef %5) #3
  %19 = tail call spir_func float @_Z3logf(float noundef %8) #3
  %20 = tail call spir_func float @_Z4log2f(float noundef %8) #3
  %21 = tail call spir_func float @_Z5log10f(float noundef %8) #3
  %22 = tail call spir_func float @_Z5log1pf(float noundef %8) #3
  %23 = tail call spir_func float @_Z3powff(float noundef %8, float noundef %7) #3
  %24 = tail call spir_func float @_Z4rintf(float noundef %7) #3
  %25 = tail call spir_func float @_Z3powff(float noundef %5, float noundef %24) #3
  %26 = tail call spir_func float @_Z3sinf(float noundef %5) #3
  %27 = tail call spir_func float @_Z3cosf(float noundef %5) #3
  %28 = tail call spir_func float @_Z3tanf(float noundef %5) #3
  %29 = tail call spir_func float @_Z3sinf(float noundef %12) #3
  %30 = tail call spir_func float @_Z3cosf(float noundef %12) #3
  %31 = tail call spir_func float @_Z4atanf(float noundef %5) #3
  %32 = tail call spir_func float @_Z4fmodff(float noundef %5, float noundef %7) #3
  %33 = tail call spir_func float @_Z4fmodff(float noundef %12, float noundef %7) #3
  %34 = fdiv float %5, %7, !fpmath !12
  %35 = fmul float %5, 0x479E17B840000000
  %36 = tail call spir_func float @_Z8copysignff(float noundef 0x47D691CA40000000, float noundef %7) #3
  %37 = tail call float @llvm.fmuladd.f32(float %7, float 0x479E17B840000000, float %36)
  %38 = fdiv float %35, %37, !fpmath !12
  %39 = mul i64 %3, 88
  %40 = getelementptr i8, ptr addrspace(1) %1, i64 %39
  store float %13, ptr addrspace(1) %40, align 4, !tbaa !7
  %41 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 4
  store float %14, ptr addrspace(1) %41, align 4, !tbaa !7
  %42 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 8
  store float %15, ptr addrspace(1) %42, align 4, !tbaa !7
  %43 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 12
  store float %16, ptr addrspace(1) %43, align 4, !tbaa !7
  %44 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 16
  store float %17, ptr addrspace(1) %44, align 4, !tbaa !7
  %45 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 20
  store float %18, ptr addrspace(1) %45, align 4, !tbaa !7
  %46 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 24
  store float %19, ptr addrspace(1) %46, align 4, !tbaa !7
  %47 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 28
  store float %20, ptr addrspace(1) %47, align 4, !tbaa !7
  %48 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 32
  store float %21, ptr addrspace(1) %48, align 4, !tbaa !7
  %49 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 36
  store float %22, ptr addrspace(1) %49, align 4, !tbaa !7
  %50 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 40
  store float %23, ptr addrspace(1) %50, align 4, !tbaa !7
  %51 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 44
  store float %25, ptr addrspace(1) %51, align 4, !tbaa !7
  %52 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 48
  store float %26, ptr addrspace(1) %52, align 4, !tbaa !7
  %53 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 52
  store float %27, ptr addrspace(1) %53, align 4, !tbaa !7
  %54 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 56
  store float %28, ptr addrspace(1) %54, align 4, !tbaa !7
  %55 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 60
  store float %29, ptr addrspace(1) %55, align 4, !tbaa !7
  %56 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 64
  store float %30, ptr addrspace(1) %56, align 4, !tbaa !7
  %57 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 68
  store float %31, ptr addrspace(1) %57, align 4, !tbaa !7
  %58 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 72
  store float %32, ptr addrspace(1) %58, align 4, !tbaa !7
  %59 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 76
  store float %33, ptr addrspace(1) %59, align 4, !tbaa !7
  %60 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 80
  store float %34, ptr addrspace(1) %60, align 4, !tbaa !7
  %61 = getelementptr inbounds i8, ptr addrspace(1) %40, i64 84
  store float %38, ptr addrspace(1) %61, align 4, !tbaa !7
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4fabsf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4sqrtf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z5rsqrtf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3expf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4exp2f(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z5exp10f(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z5expm1f(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3logf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4log2f(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z5log10f(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z5log1pf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3powff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4rintf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3sinf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3cosf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z3tanf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4atanf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z4fmodff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z8copysignff(float noundef, float noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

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
!3 = !{i32 1, i32 1}
!4 = !{!"none", !"none"}
!5 = !{!"float*", !"float*"}
!6 = !{!"const", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"float", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{float 3.000000e+00}
!12 = !{float 2.500000e+00}
