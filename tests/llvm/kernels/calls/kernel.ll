; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Range = type { i32, i32, <4 x float> }

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func void @widened(ptr dead_on_unwind noalias nocapture writable writeonly sret(%struct.Range) align 16 %0, ptr nocapture noundef byval(%struct.Range) align 16 %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = load i32, ptr %1, align 16, !tbaa !3
  %5 = sub nsw i32 %4, %2
  store i32 %5, ptr %1, align 16, !tbaa !3
  %6 = getelementptr inbounds i8, ptr %1, i64 4
  %7 = load i32, ptr %6, align 4, !tbaa !8
  %8 = add nsw i32 %7, %2
  store i32 %8, ptr %6, align 4, !tbaa !8
  %9 = getelementptr inbounds i8, ptr %1, i64 16
  %10 = load <4 x float>, ptr %9, align 16
  %11 = shufflevector <4 x float> %10, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x float> %11, ptr %9, align 16, !tbaa !9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(32) %0, ptr noundef nonnull align 16 dereferenceable(32) %1, i64 32, i1 false), !tbaa.struct !10
  ret void
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local spir_func void @order(ptr addrspace(4) nocapture noundef %0, ptr addrspace(4) nocapture noundef %1) local_unnamed_addr #0 {
  %3 = load i32, ptr addrspace(4) %0, align 4, !tbaa !11
  %4 = load i32, ptr addrspace(4) %1, align 4, !tbaa !11
  %5 = icmp sgt i32 %3, %4
  br i1 %5, label %6, label %7

6:                                                ; preds = %2
  store i32 %4, ptr addrspace(4) %0, align 4, !tbaa !11
  store i32 %3, ptr addrspace(4) %1, align 4, !tbaa !11
  br label %7

7:                                                ; preds = %2, %6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(read, inaccessiblemem: none)
define dso_local spir_func noundef ptr addrspace(1) @find(ptr addrspace(1) noundef readonly %0, ptr addrspace(1) noundef readnone %1, i32 noundef %2) local_unnamed_addr #3 {
  %4 = icmp eq ptr addrspace(1) %0, %1
  br i1 %4, label %13, label %5

5:                                                ; preds = %3, %10
  %6 = phi ptr addrspace(1) [ %11, %10 ], [ %0, %3 ]
  %7 = load i32, ptr addrspace(1) %6, align 4, !tbaa !11
  %8 = and i32 %7, %2
  %9 = icmp eq i32 %8, %2
  br i1 %9, label %13, label %10

10:                                               ; preds = %5
  %11 = getelementptr inbounds i8, ptr addrspace(1) %6, i64 4
  %12 = icmp eq ptr addrspace(1) %11, %1
  br i1 %12, label %13, label %5

13:                                               ; preds = %5, %10, %3
  %14 = phi ptr addrspace(1) [ null, %3 ], [ null, %10 ], [ %6, %5 ]
  ret ptr addrspace(1) %14
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define dso_local spir_func <3 x i32> @digits(i32 noundef %0) local_unnamed_addr #4 {
  %2 = alloca [10 x i8], align 1
  call void @llvm.lifetime.start.p0(i64 10, ptr nonnull %2) #9
  %3 = udiv i32 %0, 10
  %4 = mul i32 %3, 10
  %5 = sub i32 %0, %4
  %6 = trunc nuw nsw i32 %5 to i8
  store i8 %6, ptr %2, align 1, !tbaa !9
  %7 = urem i32 %3, 10
  %8 = trunc nuw nsw i32 %7 to i8
  %9 = getelementptr inbounds i8, ptr %2, i64 1
  store i8 %8, ptr %9, align 1, !tbaa !9
  %10 = udiv i32 %0, 100
  %11 = urem i32 %10, 10
  %12 = trunc nuw nsw i32 %11 to i8
  %13 = getelementptr inbounds i8, ptr %2, i64 2
  store i8 %12, ptr %13, align 1, !tbaa !9
  %14 = udiv i32 %0, 1000
  %15 = urem i32 %14, 10
  %16 = trunc nuw nsw i32 %15 to i8
  %17 = getelementptr inbounds i8, ptr %2, i64 3
  store i8 %16, ptr %17, align 1, !tbaa !9
  %18 = udiv i32 %0, 10000
  %19 = urem i32 %18, 10
  %20 = trunc nuw nsw i32 %19 to i8
  %21 = getelementptr inbounds i8, ptr %2, i64 4
  store i8 %20, ptr %21, align 1, !tbaa !9
  %22 = udiv i32 %0, 100000
  %23 = trunc nuw i32 %22 to i16
  %24 = urem i16 %23, 10
  %25 = trunc nuw nsw i16 %24 to i8
  %26 = getelementptr inbounds i8, ptr %2, i64 5
  store i8 %25, ptr %26, align 1, !tbaa !9
  %27 = udiv i32 %0, 1000000
  %28 = trunc nuw nsw i32 %27 to i16
  %29 = urem i16 %28, 10
  %30 = trunc nuw nsw i16 %29 to i8
  %31 = getelementptr inbounds i8, ptr %2, i64 6
  store i8 %30, ptr %31, align 1, !tbaa !9
  %32 = udiv i32 %0, 10000000
  %33 = trunc nuw nsw i32 %32 to i16
  %34 = urem i16 %33, 10
  %35 = trunc nuw nsw i16 %34 to i8
  %36 = getelementptr inbounds i8, ptr %2, i64 7
  store i8 %35, ptr %36, align 1, !tbaa !9
  %37 = udiv i32 %0, 100000000
  %38 = trunc nuw nsw i32 %37 to i8
  %39 = urem i8 %38, 10
  %40 = getelementptr inbounds i8, ptr %2, i64 8
  store i8 %39, ptr %40, align 1, !tbaa !9
  %41 = udiv i32 %0, 1000000000
  %42 = trunc nuw nsw i32 %41 to i8
  %43 = getelementptr inbounds i8, ptr %2, i64 9
  store i8 %42, ptr %43, align 1, !tbaa !9
  %44 = insertelement <3 x i32> poison, i32 %5, i64 0
  %45 = zext nneg i32 %7 to i64
  %46 = getelementptr inbounds [10 x i8], ptr %2, i64 0, i64 %45
  %47 = load i8, ptr %46, align 1, !tbaa !9
  %48 = zext nneg i32 %11 to i64
  %49 = getelementptr inbounds [10 x i8], ptr %2, i64 0, i64 %48
  %50 = load i8, ptr %49, align 1, !tbaa !9
  %51 = insertelement <2 x i8> poison, i8 %47, i64 0
  %52 = insertelement <2 x i8> %51, i8 %50, i64 1
  %53 = sext <2 x i8> %52 to <2 x i32>
  %54 = shufflevector <2 x i32> %53, <2 x i32> poison, <3 x i32> <i32 0, i32 1, i32 poison>
  %55 = shufflevector <3 x i32> %44, <3 x i32> %54, <3 x i32> <i32 0, i32 3, i32 4>
  call void @llvm.lifetime.end.p0(i64 10, ptr nonnull %2) #9
  ret <3 x i32> %55
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
define dso_local spir_kernel void @helper(ptr addrspace(1) nocapture noundef writeonly align 4 %0, i32 noundef %1) local_unnamed_addr #5 !kernel_arg_addr_space !12 !kernel_arg_access_qual !13 !kernel_arg_type !14 !kernel_arg_base_type !14 !kernel_arg_type_qual !15 {
  store i32 %1, ptr addrspace(1) %0, align 4, !tbaa !11
  ret void
}

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @calls(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1) local_unnamed_addr #6 !kernel_arg_addr_space !16 !kernel_arg_access_qual !13 !kernel_arg_type !17 !kernel_arg_base_type !17 !kernel_arg_type_qual !18 {
  %3 = alloca %struct.Range, align 16
  %4 = alloca %struct.Range, align 16
  %5 = alloca %struct.Range, align 16
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #10
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %3) #9
  %7 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %6
  %8 = load i32, ptr addrspace(1) %7, align 4, !tbaa !11
  %9 = lshr i32 %8, 8
  store i32 %9, ptr %3, align 16, !tbaa !3
  %10 = getelementptr inbounds i8, ptr %3, i64 4
  %11 = getelementptr i8, ptr addrspace(1) %7, i64 4
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !11
  %13 = lshr i32 %12, 8
  store i32 %13, ptr %10, align 4, !tbaa !8
  %14 = getelementptr inbounds i8, ptr %3, i64 16
  %15 = uitofp i64 %6 to float
  %16 = insertelement <4 x float> <float 1.000000e+00, float 2.000000e+00, float 3.000000e+00, float poison>, float %15, i64 3
  store <4 x float> %16, ptr %14, align 16, !tbaa !9
  %17 = addrspacecast ptr %3 to ptr addrspace(4)
  %18 = addrspacecast ptr %10 to ptr addrspace(4)
  call spir_func void @order(ptr addrspace(4) noundef %17, ptr addrspace(4) noundef %18) #9
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %4) #9
  call spir_func void @widened(ptr dead_on_unwind nonnull writable sret(%struct.Range) align 16 %5, ptr noundef nonnull byval(%struct.Range) align 16 %3, i32 noundef 3) #9
  %19 = trunc i64 %6 to i32
  call spir_func void @widened(ptr dead_on_unwind nonnull writable sret(%struct.Range) align 16 %4, ptr noundef nonnull byval(%struct.Range) align 16 %5, i32 noundef %19) #9
  %20 = getelementptr inbounds i8, ptr addrspace(1) %7, i64 24
  %21 = tail call spir_func ptr addrspace(1) @find(ptr addrspace(1) noundef %7, ptr addrspace(1) noundef %20, i32 noundef 7) #9
  %22 = tail call spir_func <3 x i32> @digits(i32 noundef %8) #9
  %23 = getelementptr i8, ptr addrspace(1) %7, i64 8
  %24 = load i32, ptr addrspace(1) %23, align 4, !tbaa !11
  %25 = tail call spir_func <3 x i32> @digits(i32 noundef %24) #9
  %26 = mul <3 x i32> %25, %22
  %27 = load <4 x i32>, ptr %4, align 16
  %28 = extractelement <4 x i32> %27, i64 1
  %29 = load i32, ptr %10, align 4, !tbaa !8
  %30 = add nsw i32 %29, %28
  %31 = insertelement <4 x i32> %27, i32 %30, i64 1
  %32 = getelementptr inbounds i8, ptr %4, i64 28
  %33 = load float, ptr %32, align 4
  %34 = fptosi float %33 to i32
  %35 = insertelement <4 x i32> %31, i32 %34, i64 2
  %36 = icmp eq ptr addrspace(1) %21, null
  br i1 %36, label %43, label %37

37:                                               ; preds = %2
  %38 = ptrtoint ptr addrspace(1) %21 to i64
  %39 = ptrtoint ptr addrspace(1) %0 to i64
  %40 = sub i64 %38, %39
  %41 = lshr exact i64 %40, 2
  %42 = trunc i64 %41 to i32
  br label %43

43:                                               ; preds = %2, %37
  %44 = phi i32 [ %42, %37 ], [ -1, %2 ]
  %45 = insertelement <4 x i32> %35, i32 %44, i64 3
  %46 = shl i64 %6, 1
  %47 = addrspacecast ptr addrspace(1) %1 to ptr addrspace(4)
  tail call spir_func void @_Z7vstore4Dv4_imPU3AS4i(<4 x i32> noundef %45, i64 noundef %46, ptr addrspace(4) noundef %47) #11
  %48 = shl i64 %6, 5
  %49 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %48
  %50 = getelementptr inbounds i8, ptr addrspace(1) %49, i64 16
  %51 = addrspacecast ptr addrspace(1) %50 to ptr addrspace(4)
  tail call spir_func void @_Z7vstore3Dv3_imPU3AS4i(<3 x i32> noundef %26, i64 noundef 0, ptr addrspace(4) noundef %51) #11
  br i1 %36, label %54, label %52

52:                                               ; preds = %43
  %53 = load i32, ptr addrspace(1) %21, align 4, !tbaa !11
  br label %54

54:                                               ; preds = %43, %52
  %55 = phi i32 [ %53, %52 ], [ 0, %43 ]
  %56 = getelementptr inbounds i8, ptr addrspace(1) %49, i64 28
  store i32 %55, ptr addrspace(1) %56, align 4, !tbaa !11
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %4) #9
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %3) #9
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #7

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7vstore4Dv4_imPU3AS4i(<4 x i32> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #8

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7vstore3Dv3_imPU3AS4i(<3 x i32> noundef, i64 noundef, ptr addrspace(4) noundef) local_unnamed_addr #8

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(read, inaccessiblemem: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #6 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #7 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #8 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #9 = { nounwind }
attributes #10 = { convergent nounwind willreturn memory(none) }
attributes #11 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!4, !5, i64 0}
!4 = !{!"", !5, i64 0, !5, i64 4, !6, i64 16}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!4, !5, i64 4}
!9 = !{!6, !6, i64 0}
!10 = !{i64 0, i64 4, !11, i64 4, i64 4, !11, i64 16, i64 16, !9}
!11 = !{!5, !5, i64 0}
!12 = !{i32 1, i32 0}
!13 = !{!"none", !"none"}
!14 = !{!"int*", !"int"}
!15 = !{!"", !""}
!16 = !{i32 1, i32 1}
!17 = !{!"uint*", !"int*"}
!18 = !{!"const", !""}
