; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Node = type { ptr addrspace(3), ptr addrspace(1) }

@stored_pointers.nodes = internal addrspace(3) global [32 x %struct.Node] undef, align 8

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @stored_pointers(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) nocapture noundef writeonly align 4 %3) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %5 = alloca [2 x i32], align 4
  %6 = alloca [4 x ptr addrspace(1)], align 8
  %7 = alloca i64, align 8
  %8 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %9 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %8
  %10 = load i32, ptr addrspace(1) %9, align 4, !tbaa !7
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %5) #5
  store i32 %10, ptr %5, align 4, !tbaa !7
  %11 = getelementptr inbounds i8, ptr %5, i64 4
  %12 = xor i32 %10, -1
  store i32 %12, ptr %11, align 4, !tbaa !7
  %13 = mul i64 %8, 24
  %14 = getelementptr inbounds i8, ptr addrspace(1) %3, i64 %13
  %15 = and i32 %10, 3
  %16 = icmp eq i32 %15, 0
  br i1 %16, label %20, label %17

17:                                               ; preds = %4
  %18 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %8
  %19 = load i32, ptr addrspace(1) %18, align 4, !tbaa !7
  br label %33

20:                                               ; preds = %33, %4
  %21 = phi ptr addrspace(1) [ %1, %4 ], [ %36, %33 ]
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %6) #5
  %22 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 20
  store ptr addrspace(1) %22, ptr %6, align 8, !tbaa !11
  %23 = getelementptr inbounds i8, ptr %6, i64 8
  %24 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %8
  store ptr addrspace(1) %24, ptr %23, align 8, !tbaa !11
  %25 = getelementptr inbounds i8, ptr %6, i64 16
  %26 = getelementptr inbounds i32, ptr addrspace(1) %2, i64 %8
  store ptr addrspace(1) %26, ptr %25, align 8, !tbaa !11
  %27 = getelementptr inbounds i8, ptr %6, i64 24
  store ptr addrspace(1) null, ptr %27, align 8, !tbaa !11
  %28 = lshr i32 %10, 30
  %29 = zext nneg i32 %28 to i64
  %30 = getelementptr inbounds [4 x ptr addrspace(1)], ptr %6, i64 0, i64 %29
  %31 = load ptr addrspace(1), ptr %30, align 8, !tbaa !11
  %32 = icmp eq ptr addrspace(1) %31, null
  br i1 %32, label %45, label %43

33:                                               ; preds = %17, %33
  %34 = phi i32 [ %39, %33 ], [ %19, %17 ]
  %35 = phi ptr addrspace(1) [ %36, %33 ], [ %1, %17 ]
  %36 = phi ptr addrspace(1) [ %35, %33 ], [ %2, %17 ]
  %37 = phi i32 [ %41, %33 ], [ 0, %17 ]
  %38 = mul i32 %34, 3
  %39 = add i32 %38, %37
  %40 = getelementptr inbounds i32, ptr addrspace(1) %36, i64 %8
  store i32 %39, ptr addrspace(1) %40, align 4, !tbaa !7
  %41 = add nuw nsw i32 %37, 1
  %42 = icmp ult i32 %41, %15
  br i1 %42, label %33, label %20

43:                                               ; preds = %20
  %44 = load i32, ptr addrspace(1) %31, align 4, !tbaa !7
  br label %48

45:                                               ; preds = %20
  %46 = icmp eq ptr addrspace(1) %21, %1
  %47 = zext i1 %46 to i32
  br label %48

48:                                               ; preds = %45, %43
  %49 = phi i32 [ %44, %43 ], [ %47, %45 ]
  store i32 %49, ptr addrspace(1) %14, align 4, !tbaa !7
  %50 = getelementptr inbounds [32 x %struct.Node], ptr addrspace(3) @stored_pointers.nodes, i64 0, i64 %8
  %51 = urem i64 %8, 5
  %52 = icmp eq i64 %51, 0
  %53 = getelementptr inbounds i8, ptr addrspace(3) %50, i64 -16
  %54 = select i1 %52, ptr addrspace(3) null, ptr addrspace(3) %53
  %55 = and i32 %10, 4
  %56 = icmp eq i32 %55, 0
  %57 = select i1 %56, ptr addrspace(1) %26, ptr addrspace(1) %9
  store ptr addrspace(3) %54, ptr addrspace(3) %50, align 8, !tbaa !11
  %58 = getelementptr inbounds i8, ptr addrspace(3) %50, i64 8
  store ptr addrspace(1) %57, ptr addrspace(3) %58, align 8, !tbaa !11
  tail call spir_func void @_Z7barrierj(i32 noundef 3) #6
  %59 = getelementptr inbounds i8, ptr addrspace(1) %14, i64 4
  store i32 0, ptr addrspace(1) %59, align 4, !tbaa !7
  %60 = icmp eq ptr addrspace(3) %50, null
  br i1 %60, label %61, label %91

61:                                               ; preds = %91, %48
  %62 = urem i32 %10, 100
  %63 = zext nneg i32 %62 to i64
  %64 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %63
  %65 = ptrtoint ptr addrspace(1) %64 to i64
  %66 = add i64 %65, 15
  %67 = and i64 %66, -16
  %68 = inttoptr i64 %67 to ptr addrspace(1)
  %69 = load i32, ptr addrspace(1) %68, align 16, !tbaa !7
  %70 = trunc i64 %65 to i32
  %71 = and i32 %70, 15
  %72 = add i32 %69, %71
  %73 = getelementptr inbounds i8, ptr addrspace(1) %14, i64 8
  store i32 %72, ptr addrspace(1) %73, align 4, !tbaa !7
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %7)
  %74 = lshr i32 %10, 5
  %75 = and i32 %74, 1
  %76 = zext nneg i32 %75 to i64
  %77 = getelementptr inbounds i32, ptr %5, i64 %76
  %78 = ptrtoint ptr %77 to i64
  store volatile i64 %78, ptr %7, align 8, !tbaa !13
  %79 = load volatile i64, ptr %7, align 8, !tbaa !13
  %80 = inttoptr i64 %79 to ptr
  %81 = load i32, ptr %80, align 4, !tbaa !7
  %82 = getelementptr inbounds i8, ptr addrspace(1) %14, i64 12
  store i32 %81, ptr addrspace(1) %82, align 4, !tbaa !7
  %83 = trunc i64 %8 to i32
  %84 = getelementptr inbounds i8, ptr addrspace(1) %14, i64 16
  store i32 %83, ptr addrspace(1) %84, align 4, !tbaa !7
  %85 = icmp eq ptr addrspace(1) %31, %24
  %86 = zext i1 %85 to i32
  %87 = icmp sgt i64 %8, 0
  %88 = select i1 %87, i32 2, i32 0
  %89 = or disjoint i32 %88, %86
  %90 = getelementptr inbounds i8, ptr addrspace(1) %14, i64 20
  store i32 %89, ptr addrspace(1) %90, align 4, !tbaa !7
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %7)
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %6) #5
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %5) #5
  ret void

91:                                               ; preds = %48, %91
  %92 = phi i32 [ %98, %91 ], [ 0, %48 ]
  %93 = phi ptr addrspace(3) [ %99, %91 ], [ %50, %48 ]
  %94 = mul i32 %92, 7
  %95 = getelementptr inbounds i8, ptr addrspace(3) %93, i64 8
  %96 = load ptr addrspace(1), ptr addrspace(3) %95, align 8, !tbaa !15
  %97 = load i32, ptr addrspace(1) %96, align 4, !tbaa !7
  %98 = add i32 %97, %94
  store i32 %98, ptr addrspace(1) %59, align 4, !tbaa !7
  %99 = load ptr addrspace(3), ptr addrspace(3) %93, align 8, !tbaa !17
  %100 = icmp eq ptr addrspace(3) %99, null
  br i1 %100, label %61, label %91
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { nounwind }
attributes #6 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none", !"none"}
!5 = !{!"uint*", !"uint*", !"uint*", !"uint*"}
!6 = !{!"const", !"", !"", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{!12, !12, i64 0}
!12 = !{!"any pointer", !9, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"long", !9, i64 0}
!15 = !{!16, !12, i64 8}
!16 = !{!"Node", !12, i64 0, !12, i64 8}
!17 = !{!16, !12, i64 0}
