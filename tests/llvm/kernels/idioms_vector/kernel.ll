; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @idioms_vector(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) nocapture noundef readonly align 4 %1, ptr addrspace(1) nocapture noundef writeonly align 4 %2) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %4 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %5 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %0, i64 %4
  %6 = load <4 x i32>, ptr addrspace(1) %5, align 16, !tbaa !8
  %7 = add i64 %4, 1
  %8 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %0, i64 %7
  %9 = load <4 x i32>, ptr addrspace(1) %8, align 16, !tbaa !8
  %10 = urem i64 %4, 5
  %11 = icmp eq i64 %10, 0
  br i1 %11, label %15, label %12

12:                                               ; preds = %3
  %13 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %4
  %14 = load float, ptr addrspace(1) %13, align 4, !tbaa !11
  br label %15

15:                                               ; preds = %3, %12
  %16 = phi float [ %14, %12 ], [ 0x7FFFFFFFE0000000, %3 ]
  %17 = urem i64 %4, 7
  %18 = icmp eq i64 %17, 0
  %19 = select i1 %18, i64 %4, i64 %7
  %20 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %19
  %21 = load float, ptr addrspace(1) %20, align 4, !tbaa !11
  %22 = mul i64 %4, 40
  %23 = getelementptr inbounds i8, ptr addrspace(1) %2, i64 %22
  %24 = extractelement <4 x i32> %6, i64 0
  %25 = extractelement <4 x i32> %6, i64 1
  %26 = add i32 %24, %25
  %27 = extractelement <4 x i32> %6, i64 2
  %28 = add i32 %26, %27
  %29 = extractelement <4 x i32> %6, i64 3
  %30 = add i32 %28, %29
  store i32 %30, ptr addrspace(1) %23, align 4, !tbaa !13
  %31 = and i32 %24, %25
  %32 = and i32 %31, %27
  %33 = and i32 %32, %29
  %34 = tail call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> %9)
  %35 = add nsw i32 %33, %34
  %36 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 4
  store i32 %35, ptr addrspace(1) %36, align 4, !tbaa !13
  %37 = tail call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> %6)
  %38 = tail call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> %9)
  %39 = xor i32 %38, %37
  %40 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 8
  store i32 %39, ptr addrspace(1) %40, align 4, !tbaa !13
  %41 = extractelement <4 x i32> %9, i64 0
  %42 = and i32 %41, 3
  %43 = extractelement <4 x i32> %6, i32 %42
  %44 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 12
  store i32 %43, ptr addrspace(1) %44, align 4, !tbaa !13
  %45 = extractelement <4 x i32> %9, i64 1
  %46 = and i32 %45, 3
  %47 = insertelement <4 x i32> %6, i32 77, i32 %46
  %48 = extractelement <4 x i32> %47, i64 0
  %49 = extractelement <4 x i32> %47, i64 1
  %50 = ashr i32 %49, 1
  %51 = xor i32 %50, %48
  %52 = extractelement <4 x i32> %47, i64 2
  %53 = ashr i32 %52, 2
  %54 = xor i32 %51, %53
  %55 = extractelement <4 x i32> %47, i64 3
  %56 = ashr i32 %55, 3
  %57 = xor i32 %54, %56
  %58 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 16
  store i32 %57, ptr addrspace(1) %58, align 4, !tbaa !13
  %59 = icmp sgt <4 x i32> %47, %9
  %60 = sext <4 x i1> %59 to <4 x i32>
  %61 = bitcast <4 x i1> %59 to i4
  %62 = icmp eq i4 %61, 0
  %63 = select i1 %62, i32 4, i32 3
  %64 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 20
  store i32 %63, ptr addrspace(1) %64, align 4, !tbaa !13
  %65 = shufflevector <4 x i32> %60, <4 x i32> poison, <4 x i32> <i32 1, i32 poison, i32 poison, i32 poison>
  %66 = select <4 x i1> %59, <4 x i32> %65, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %67 = extractelement <4 x i32> %66, i64 0
  %68 = shufflevector <4 x i32> %60, <4 x i32> poison, <4 x i32> <i32 poison, i32 poison, i32 3, i32 poison>
  %69 = select <4 x i1> %59, <4 x i32> %68, <4 x i32> <i32 poison, i32 poison, i32 0, i32 poison>
  %70 = extractelement <4 x i32> %69, i64 2
  %71 = shl nsw i32 %70, 1
  %72 = add nsw i32 %71, %67
  %73 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 24
  store i32 %72, ptr addrspace(1) %73, align 4, !tbaa !13
  %74 = fcmp uge float %16, %21
  %75 = zext i1 %74 to i32
  %76 = fcmp ult float %16, %21
  %77 = select i1 %76, i32 2, i32 0
  %78 = fcmp une float %16, %21
  %79 = select i1 %78, i32 4, i32 0
  %80 = fcmp ule float %16, %21
  %81 = fcmp one float %16, %21
  %82 = select i1 %81, i32 0, i32 8
  %83 = fcmp uno float %16, 0.000000e+00
  %84 = fcmp uno float %21, 0.000000e+00
  %85 = select i1 %83, i1 true, i1 %84
  %86 = select i1 %85, i32 16, i32 0
  %87 = fcmp ugt float %16, %21
  %88 = select i1 %87, i32 32, i32 0
  %89 = select i1 %80, i32 64, i32 0
  %90 = select i1 %81, i32 128, i32 0
  %91 = or disjoint i32 %77, %75
  %92 = or disjoint i32 %91, %79
  %93 = or disjoint i32 %92, %82
  %94 = or disjoint i32 %93, %88
  %95 = or disjoint i32 %94, %89
  %96 = or disjoint i32 %95, %90
  %97 = add nuw nsw i32 %96, %86
  %98 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 28
  store i32 %97, ptr addrspace(1) %98, align 4, !tbaa !13
  %99 = bitcast <4 x i32> %9 to <16 x i8>
  %100 = and i32 %24, 15
  %101 = extractelement <16 x i8> %99, i32 %100
  %102 = zext i8 %101 to i32
  %103 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 32
  store i32 %102, ptr addrspace(1) %103, align 4, !tbaa !13
  %104 = fsub float %21, %21
  %105 = fdiv float %16, %104, !fpmath !15
  %106 = tail call float @llvm.fabs.f32(float %105)
  %107 = fcmp oeq float %106, 0x7FF0000000000000
  %108 = zext i1 %107 to i32
  %109 = fsub float %16, %21
  %110 = tail call i1 @llvm.is.fpclass.f32(float %109, i32 264)
  %111 = select i1 %110, i32 2, i32 0
  %112 = or disjoint i32 %111, %108
  %113 = getelementptr inbounds i8, ptr addrspace(1) %23, i64 36
  store i32 %112, ptr addrspace(1) %113, align 4, !tbaa !13
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.xor.v4i32(<4 x i32>) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.smax.v4i32(<4 x i32>) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.umin.v4i32(<4 x i32>) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i1 @llvm.is.fpclass.f32(float, i32 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #3

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"int4*", !"float*", !"int*"}
!6 = !{!"int __attribute__((ext_vector_type(4)))*", !"float*", !"int*"}
!7 = !{!"const", !"const", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{!12, !12, i64 0}
!12 = !{!"float", !9, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"int", !9, i64 0}
!15 = !{float 2.500000e+00}
