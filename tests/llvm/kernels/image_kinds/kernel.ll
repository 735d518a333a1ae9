; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @image_kinds(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %0, target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %1, target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %2, target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %3, target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1) %4, target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 1) %5, ptr addrspace(1) nocapture noundef writeonly align 16 %6, ptr addrspace(1) nocapture noundef writeonly align 16 %7) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %9 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %10 = trunc i64 %9 to i32
  %11 = and i32 %10, 3
  %12 = lshr i32 %10, 2
  %13 = and i32 %12, 3
  %14 = ashr i32 %10, 4
  %15 = insertelement <4 x i32> <i32 poison, i32 poison, i32 poison, i32 0>, i32 %11, i64 0
  %16 = insertelement <4 x i32> %15, i32 %13, i64 1
  %17 = insertelement <4 x i32> %16, i32 %14, i64 2
  %18 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 20) #6
  %19 = add nsw i32 %10, -9
  %20 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %0, target("spirv.Sampler") %18, i32 noundef %19) #7
  %21 = and i32 %10, 7
  %22 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image1d_roi(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %0, i32 noundef %21) #7
  %23 = fadd <4 x float> %20, %22
  %24 = mul nsw i32 %10, 3
  %25 = sext i32 %24 to i64
  %26 = getelementptr inbounds <4 x float>, ptr addrspace(1) %6, i64 %25
  store <4 x float> %23, ptr addrspace(1) %26, align 16, !tbaa !8
  %27 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #6
  %28 = tail call spir_func <4 x float> @_Z14convert_float4Dv4_i(<4 x i32> noundef %17) #5
  %29 = fadd <4 x float> %28, <float 1.500000e+00, float -5.000000e-01, float 2.500000e-01, float 0.000000e+00>
  %30 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %3, target("spirv.Sampler") %27, <4 x float> noundef %29) #7
  %31 = getelementptr i8, ptr addrspace(1) %26, i64 16
  store <4 x float> %30, ptr addrspace(1) %31, align 16, !tbaa !8
  %32 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image3d_roDv4_i(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %3, <4 x i32> noundef %17) #7
  %33 = getelementptr i8, ptr addrspace(1) %26, i64 32
  store <4 x float> %32, ptr addrspace(1) %33, align 16, !tbaa !8
  %34 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #6
  %35 = add nsw i32 %10, -3
  %36 = sitofp i32 %35 to float
  %37 = insertelement <2 x float> poison, float %36, i64 0
  %38 = sitofp i32 %10 to float
  %39 = tail call float @llvm.fmuladd.f32(float %38, float 0x3FC0A3D700000000, float -1.000000e+00)
  %40 = insertelement <2 x float> %37, float %39, i64 1
  %41 = tail call spir_func <4 x i32> @_Z11read_imagei20ocl_image1d_array_ro11ocl_samplerDv2_f(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %1, target("spirv.Sampler") %34, <2 x float> noundef %40) #7
  %42 = mul nsw i32 %10, 5
  %43 = sext i32 %42 to i64
  %44 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %7, i64 %43
  store <4 x i32> %41, ptr addrspace(1) %44, align 16, !tbaa !8
  %45 = tail call spir_func <4 x i32> @_Z12read_imageui20ocl_image2d_array_roDv4_i(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %2, <4 x i32> noundef %17) #7
  %46 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 20) #6
  %47 = add nsw <4 x i32> %17, <i32 -1, i32 0, i32 0, i32 0>
  %48 = tail call spir_func <4 x i32> @_Z12read_imageui20ocl_image2d_array_ro11ocl_samplerDv4_i(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %2, target("spirv.Sampler") %46, <4 x i32> noundef %47) #7
  %49 = add <4 x i32> %48, %45
  %50 = getelementptr i8, ptr addrspace(1) %44, i64 16
  store <4 x i32> %49, ptr addrspace(1) %50, align 16, !tbaa !8
  %51 = tail call spir_func <4 x i32> @_Z13get_image_dim14ocl_image3d_ro(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %3) #5
  %52 = tail call spir_func i32 @_Z15get_image_depth14ocl_image3d_wo(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1) %4) #5
  %53 = insertelement <4 x i32> <i32 0, i32 0, i32 0, i32 poison>, i32 %52, i64 3
  %54 = add <4 x i32> %53, %51
  %55 = getelementptr i8, ptr addrspace(1) %44, i64 32
  store <4 x i32> %54, ptr addrspace(1) %55, align 16, !tbaa !8
  %56 = tail call spir_func <2 x i32> @_Z13get_image_dim20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %2) #5
  %57 = shufflevector <2 x i32> %56, <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %58 = tail call spir_func i64 @_Z20get_image_array_size20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %2) #5
  %59 = trunc i64 %58 to i32
  %60 = insertelement <4 x i32> %57, i32 %59, i64 2
  %61 = tail call spir_func i64 @_Z20get_image_array_size20ocl_image1d_array_ro(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %1) #5
  %62 = trunc i64 %61 to i32
  %63 = insertelement <4 x i32> %60, i32 %62, i64 3
  %64 = getelementptr i8, ptr addrspace(1) %44, i64 48
  store <4 x i32> %63, ptr addrspace(1) %64, align 16, !tbaa !8
  %65 = tail call spir_func i32 @_Z15get_image_width14ocl_image1d_ro(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %0) #5
  %66 = tail call spir_func i32 @_Z23get_image_channel_order20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %2) #5
  %67 = tail call spir_func i32 @_Z27get_image_channel_data_type20ocl_image1d_array_ro(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0) %1) #5
  %68 = insertelement <4 x i32> <i32 poison, i32 poison, i32 poison, i32 0>, i32 %65, i64 0
  %69 = insertelement <4 x i32> %68, i32 %66, i64 1
  %70 = insertelement <4 x i32> %69, i32 %67, i64 2
  %71 = getelementptr i8, ptr addrspace(1) %44, i64 64
  store <4 x i32> %70, ptr addrspace(1) %71, align 16, !tbaa !8
  %72 = sub nsw i32 0, %10
  %73 = sitofp i32 %72 to float
  %74 = insertelement <4 x float> <float poison, float poison, float 5.000000e-01, float poison>, float %38, i64 0
  %75 = insertelement <4 x float> %74, float %73, i64 1
  %76 = uitofp nneg i32 %13 to float
  %77 = insertelement <4 x float> %75, float %76, i64 3
  tail call spir_func void @_Z12write_imagef14ocl_image3d_woDv4_iDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1) %4, <4 x i32> noundef %17, <4 x float> noundef %77) #8
  %78 = insertelement <2 x i32> poison, i32 %21, i64 0
  %79 = ashr i32 %10, 3
  %80 = insertelement <2 x i32> %78, i32 %79, i64 1
  %81 = add nsw <4 x i32> %17, <i32 -2, i32 -2, i32 -2, i32 -2>
  tail call spir_func void @_Z12write_imagei20ocl_image1d_array_woDv2_iDv4_i(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 1) %5, <2 x i32> noundef %80, <4 x i32> noundef %81) #8
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), i32 noundef) local_unnamed_addr #2

declare dso_local spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32) local_unnamed_addr

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image1d_roi(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <4 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z14convert_float4Dv4_i(<4 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image3d_roDv4_i(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0), <4 x i32> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x i32> @_Z11read_imagei20ocl_image1d_array_ro11ocl_samplerDv2_f(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float> noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x i32> @_Z12read_imageui20ocl_image2d_array_roDv4_i(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0), <4 x i32> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x i32> @_Z12read_imageui20ocl_image2d_array_ro11ocl_samplerDv4_i(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0), target("spirv.Sampler"), <4 x i32> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z13get_image_dim14ocl_image3d_ro(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z15get_image_depth14ocl_image3d_wo(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i32> @_Z13get_image_dim20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z20get_image_array_size20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z20get_image_array_size20ocl_image1d_array_ro(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z15get_image_width14ocl_image1d_ro(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z23get_image_channel_order20ocl_image2d_array_ro(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i32 @_Z27get_image_channel_data_type20ocl_image1d_array_ro(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 0)) local_unnamed_addr #1

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12write_imagef14ocl_image3d_woDv4_iDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1), <4 x i32> noundef, <4 x float> noundef) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12write_imagei20ocl_image1d_array_woDv2_iDv4_i(target("spirv.Image", void, 0, 0, 1, 0, 0, 0, 1), <2 x i32> noundef, <4 x i32> noundef) local_unnamed_addr #4

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { convergent nounwind willreturn memory(none) }
attributes #6 = { nounwind }
attributes #7 = { convergent nounwind willreturn memory(read) }
attributes #8 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1}
!4 = !{!"read_only", !"read_only", !"read_only", !"read_only", !"write_only", !"write_only", !"none", !"none"}
!5 = !{!"image1d_t", !"image1d_array_t", !"image2d_array_t", !"image3d_t", !"image3d_t", !"image1d_array_t", !"float4*", !"int4*"}
!6 = !{!"image1d_t", !"image1d_array_t", !"image2d_array_t", !"image3d_t", !"image3d_t", !"image1d_array_t", !"float __attribute__((ext_vector_type(4)))*", !"int __attribute__((ext_vector_type(4)))*"}
!7 = !{!"", !"", !"", !"", !"", !"", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
