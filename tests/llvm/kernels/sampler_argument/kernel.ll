; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree noinline norecurse nounwind willreturn memory(read)
define dso_local spir_func <4 x float> @look(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x float> noundef %2) local_unnamed_addr #0 {
  %4 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %1, <2 x float> noundef %2) #4
  ret <4 x float> %4
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite)
define dso_local spir_kernel void @sampler_argument(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %2, target("spirv.Sampler") %3, ptr addrspace(1) nocapture noundef readonly align 8 %4, ptr addrspace(1) nocapture noundef writeonly align 16 %5) local_unnamed_addr #2 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %7 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %8 = trunc i64 %7 to i32
  %9 = and i32 %8, 1
  %10 = icmp eq i32 %9, 0
  %11 = sext i32 %8 to i64
  %12 = getelementptr inbounds <2 x float>, ptr addrspace(1) %4, i64 %11
  %13 = load <2 x float>, ptr addrspace(1) %12, align 8, !tbaa !8
  br i1 %10, label %16, label %14

14:                                               ; preds = %6
  %15 = tail call spir_func <4 x float> @look(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %2, <2 x float> noundef %13) #6
  br label %18

16:                                               ; preds = %6
  %17 = tail call spir_func <4 x float> @look(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %2, <2 x float> noundef %13) #6
  br label %18

18:                                               ; preds = %16, %14
  %19 = phi <4 x float> [ %17, %16 ], [ %15, %14 ]
  %20 = shl nsw i32 %8, 1
  %21 = sext i32 %20 to i64
  %22 = getelementptr inbounds <4 x float>, ptr addrspace(1) %5, i64 %21
  store <4 x float> %19, ptr addrspace(1) %22, align 16, !tbaa !8
  %23 = getelementptr inbounds <2 x float>, ptr addrspace(1) %4, i64 %11
  %24 = load <2 x float>, ptr addrspace(1) %23, align 8, !tbaa !8
  %25 = tail call spir_func <2 x i32> @_Z12convert_int2Dv2_f(<2 x float> noundef %24) #5
  %26 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %3, <2 x i32> noundef %25) #4
  %27 = or disjoint i32 %20, 1
  %28 = sext i32 %27 to i64
  %29 = getelementptr inbounds <4 x float>, ptr addrspace(1) %5, i64 %28
  store <4 x float> %26, ptr addrspace(1) %29, align 16, !tbaa !8
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i32> @_Z12convert_int2Dv2_f(<2 x float> noundef) local_unnamed_addr #3

attributes #0 = { convergent mustprogress nofree noinline norecurse nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent mustprogress nofree norecurse nounwind willreturn memory(read, argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(read) }
attributes #5 = { convergent nounwind willreturn memory(none) }
attributes #6 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 0, i32 0, i32 1, i32 1}
!4 = !{!"read_only", !"read_only", !"none", !"none", !"none", !"none"}
!5 = !{!"image2d_t", !"image2d_t", !"sampler_t", !"sampler_t", !"float2*", !"float4*"}
!6 = !{!"image2d_t", !"image2d_t", !"sampler_t", !"sampler_t", !"float __attribute__((ext_vector_type(2)))*", !"float __attribute__((ext_vector_type(4)))*"}
!7 = !{!"", !"", !"", !"", !"const", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
