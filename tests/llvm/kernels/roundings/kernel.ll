; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @roundings(ptr addrspace(1) nocapture noundef readonly align 8 %0, ptr addrspace(1) nocapture noundef readonly align 16 %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) noundef align 2 %3, ptr addrspace(1) nocapture noundef writeonly align 8 %4) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  switch i64 %6, label %7 [
    i64 0, label %15
    i64 1, label %12
    i64 2, label %13
    i64 3, label %14
  ]

7:                                                ; preds = %5
  %8 = getelementptr inbounds i64, ptr addrspace(1) %0, i64 %6
  %9 = load i64, ptr addrspace(1) %8, align 8, !tbaa !8
  %10 = and i64 %6, 63
  %11 = lshr i64 %9, %10
  br label %15

12:                                               ; preds = %5
  br label %15

13:                                               ; preds = %5
  br label %15

14:                                               ; preds = %5
  br label %15

15:                                               ; preds = %5, %14, %13, %12, %7
  %16 = phi i64 [ -1, %5 ], [ %11, %7 ], [ 9223372036854775807, %12 ], [ -9223372036854775808, %13 ], [ 2147483647, %14 ]
  %17 = getelementptr inbounds <4 x float>, ptr addrspace(1) %1, i64 %6
  %18 = load <4 x float>, ptr addrspace(1) %17, align 16, !tbaa !12
  %19 = fmul <4 x float> %18, <float 1.000000e+00, float 1.000000e+04, float 0x3EE4F8B580000000, float 0x3E112E0BE0000000>
  %20 = mul i64 %6, 80
  %21 = getelementptr inbounds i8, ptr addrspace(1) %2, i64 %20
  %22 = tail call spir_func float @_Z17convert_float_rtem(i64 noundef %16) #4
  store float %22, ptr addrspace(1) %21, align 4, !tbaa !13
  %23 = tail call spir_func float @_Z17convert_float_rtzm(i64 noundef %16) #4
  %24 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 4
  store float %23, ptr addrspace(1) %24, align 4, !tbaa !13
  %25 = tail call spir_func float @_Z17convert_float_rtpm(i64 noundef %16) #4
  %26 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 8
  store float %25, ptr addrspace(1) %26, align 4, !tbaa !13
  %27 = tail call spir_func float @_Z17convert_float_rtnm(i64 noundef %16) #4
  %28 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 12
  store float %27, ptr addrspace(1) %28, align 4, !tbaa !13
  %29 = tail call spir_func float @_Z17convert_float_rtel(i64 noundef %16) #4
  %30 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 16
  store float %29, ptr addrspace(1) %30, align 4, !tbaa !13
  %31 = tail call spir_func float @_Z17convert_float_rtzl(i64 noundef %16) #4
  %32 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 20
  store float %31, ptr addrspace(1) %32, align 4, !tbaa !13
  %33 = tail call spir_func float @_Z17convert_float_rtpl(i64 noundef %16) #4
  %34 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 24
  store float %33, ptr addrspace(1) %34, align 4, !tbaa !13
  %35 = tail call spir_func float @_Z17convert_float_rtnl(i64 noundef %16) #4
  %36 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 28
  store float %35, ptr addrspace(1) %36, align 4, !tbaa !13
  %37 = trunc i64 %16 to i32
  %38 = tail call spir_func float @_Z17convert_float_rtej(i32 noundef %37) #4
  %39 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 32
  store float %38, ptr addrspace(1) %39, align 4, !tbaa !13
  %40 = tail call spir_func float @_Z17convert_float_rtzj(i32 noundef %37) #4
  %41 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 36
  store float %40, ptr addrspace(1) %41, align 4, !tbaa !13
  %42 = tail call spir_func float @_Z17convert_float_rtpj(i32 noundef %37) #4
  %43 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 40
  store float %42, ptr addrspace(1) %43, align 4, !tbaa !13
  %44 = tail call spir_func float @_Z17convert_float_rtnj(i32 noundef %37) #4
  %45 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 44
  store float %44, ptr addrspace(1) %45, align 4, !tbaa !13
  %46 = tail call spir_func float @_Z17convert_float_rtei(i32 noundef %37) #4
  %47 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 48
  store float %46, ptr addrspace(1) %47, align 4, !tbaa !13
  %48 = tail call spir_func float @_Z17convert_float_rtzi(i32 noundef %37) #4
  %49 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 52
  store float %48, ptr addrspace(1) %49, align 4, !tbaa !13
  %50 = tail call spir_func float @_Z17convert_float_rtpi(i32 noundef %37) #4
  %51 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 56
  store float %50, ptr addrspace(1) %51, align 4, !tbaa !13
  %52 = tail call spir_func float @_Z17convert_float_rtni(i32 noundef %37) #4
  %53 = getelementptr inbounds i8, ptr addrspace(1) %21, i64 60
  store float %52, ptr addrspace(1) %53, align 4, !tbaa !13
  %54 = extractelement <4 x float> %19, i64 1
  %55 = and i64 %6, 1
  %56 = icmp eq i64 %55, 0
  %57 = select i1 %56, float 1.000000e+00, float 0x430C6BF520000000
  %58 = fmul float %57, %54
  %59 = tail call spir_func i64 @_Z20convert_long_sat_rtef(float noundef %58) #4
  %60 = shl i64 %6, 6
  %61 = getelementptr inbounds i8, ptr addrspace(1) %4, i64 %60
  store i64 %59, ptr addrspace(1) %61, align 8, !tbaa !8
  %62 = tail call spir_func i64 @_Z20convert_long_sat_rtzf(float noundef %58) #4
  %63 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 8
  store i64 %62, ptr addrspace(1) %63, align 8, !tbaa !8
  %64 = tail call spir_func i64 @_Z20convert_long_sat_rtpf(float noundef %58) #4
  %65 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 16
  store i64 %64, ptr addrspace(1) %65, align 8, !tbaa !8
  %66 = tail call spir_func i64 @_Z20convert_long_sat_rtnf(float noundef %58) #4
  %67 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 24
  store i64 %66, ptr addrspace(1) %67, align 8, !tbaa !8
  %68 = extractelement <4 x float> %19, i64 0
  %69 = fmul float %68, 4.000000e+01
  %70 = tail call spir_func zeroext i8 @_Z21convert_uchar_sat_rtef(float noundef %69) #4
  %71 = zext i8 %70 to i64
  %72 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 32
  store i64 %71, ptr addrspace(1) %72, align 8, !tbaa !8
  %73 = tail call spir_func zeroext i8 @_Z21convert_uchar_sat_rtzf(float noundef %69) #4
  %74 = zext i8 %73 to i64
  %75 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 40
  store i64 %74, ptr addrspace(1) %75, align 8, !tbaa !8
  %76 = tail call spir_func zeroext i8 @_Z21convert_uchar_sat_rtpf(float noundef %69) #4
  %77 = zext i8 %76 to i64
  %78 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 48
  store i64 %77, ptr addrspace(1) %78, align 8, !tbaa !8
  %79 = tail call spir_func zeroext i8 @_Z21convert_uchar_sat_rtnf(float noundef %69) #4
  %80 = zext i8 %79 to i64
  %81 = getelementptr inbounds i8, ptr addrspace(1) %61, i64 56
  store i64 %80, ptr addrspace(1) %81, align 8, !tbaa !8
  %82 = mul i64 %6, 48
  %83 = getelementptr inbounds i8, ptr addrspace(1) %3, i64 %82
  %84 = addrspacecast ptr addrspace(1) %83 to ptr addrspace(4)
  tail call spir_func void @_Z16vstore_half4_rteDv4_fmPU3AS4Dh(<4 x float> noundef %19, i64 noundef 0, ptr addrspace(4) noundef %84) #5
  tail call spir_func void @_Z16vstore_half4_rtzDv4_fmPU3AS4Dh(<4 x float> noundef %19, i64 noundef 1, ptr addrspace(4) noundef %84) #5
  tail call spir_func void @_Z17vstorea_half4_rtpDv4_fmPU3AS4Dh(<4 x float> noundef %19, i64 noundef 2, ptr addrspace(4) noundef %84) #5
  tail call spir_func void @_Z16vstore_half4_rtnDv4_fmPU3AS4Dh(<4 x float> noundef %19, i64 noundef 3, ptr addrspace(4) noundef %84) #5
  %85 = shufflevector <4 x float> %19, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  tail call spir_func void @_Z12vstore_half3Dv3_fmPU3AS4Dh(<3 x float> noundef %85, i64 noundef 6, ptr addrspace(4) noundef %84) #5
  tail call spir_func void @_Z15vstore_half_rtzfmPU3AS4Dh(float noundef %54, i64 noundef 17, ptr addrspace(4) noundef %84) #5
  %86 = tail call spir_func <3 x float> @_Z12vloada_half3mPU3AS4KDh(i64 noundef 1, ptr addrspace(4) noundef %84) #6
  %87 = shufflevector <3 x float> %86, <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  %88 = tail call spir_func float @_Z10vload_halfmPU3AS4KDh(i64 noundef 13, ptr addrspace(4) noundef %84) #6
  %89 = insertelement <4 x float> %87, float %88, i64 3
  %90 = addrspacecast ptr addrspace(1) %21 to ptr addrspace(4)
  tail call spir_func void @_Z7vstore4Dv4_fmPU3AS4f(<4 x float> noundef %89, i64 noundef 4, ptr addrspace(4) noundef %90) #5
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtem(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtzm(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtpm(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtnm(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtel(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtzl(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtpl(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtnl(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtej(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtzj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtpj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtnj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtei(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtzi(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtpi(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtni(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z20convert_long_sat_rtef(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z20convert_long_sat_rtzf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z20convert_long_sat_rtpf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z20convert_long_sat_rtnf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func zeroext i8 @_Z21convert_uchar_sat_rtef(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func zeroext i8 @_Z21convert_uchar_sat_rtzf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func zeroext i8 @_Z21convert_uchar_sat_rtpf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func zeroext i8 @_Z21convert_uchar_sat_rtnf(float noundef) local_unnamed_addr #1

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z16vstore_half4_rteDv4_fmPU3AS4Dh(<4 x float> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z16vstore_half4_rtzDv4_fmPU3AS4Dh(<4 x float> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z17vstorea_half4_rtpDv4_fmPU3AS4Dh(<4 x float> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z16vstore_half4_rtnDv4_fmPU3AS4Dh(<4 x float> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12vstore_half3Dv3_fmPU3AS4Dh(<3 x float> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z15vstore_half_rtzfmPU3AS4Dh(float noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7vstore4Dv4_fmPU3AS4f(<4 x float> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <3 x float> @_Z12vloada_half3mPU3AS4KDh(i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func float @_Z10vload_halfmPU3AS4KDh(i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }
attributes #6 = { convergent nounwind willreturn memory(read) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none", !"none", !"none"}
!5 = !{!"ulong*", !"float4*", !"float*", !"ushort*", !"long*"}
!6 = !{!"ulong*", !"float __attribute__((ext_vector_type(4)))*", !"float*", !"ushort*", !"long*"}
!7 = !{!"const", !"const", !"", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"long", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = !{!10, !10, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"float", !10, i64 0}
