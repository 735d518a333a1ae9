; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Block = type { [45 x i32] }

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: readwrite)
define dso_local spir_kernel void @memory_transfers(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef writeonly align 4 %1, ptr addrspace(1) nocapture noundef align 1 %2) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %4 = alloca [40 x i32], align 4
  %5 = alloca %struct.Block, align 4
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %7 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %6
  %8 = load i32, ptr addrspace(1) %7, align 4, !tbaa !7
  %9 = urem i32 %8, 9
  call void @llvm.lifetime.start.p0(i64 160, ptr nonnull %4) #6
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(160) %4, i8 0, i64 160, i1 false)
  call void @llvm.lifetime.start.p0(i64 180, ptr nonnull %5) #6
  call void @llvm.memcpy.p0.p1.i64(ptr noundef nonnull align 4 dereferenceable(180) %5, ptr addrspace(1) noundef align 4 dereferenceable(180) %7, i64 180, i1 false), !tbaa.struct !11
  %10 = urem i32 %8, 45
  %11 = zext nneg i32 %10 to i64
  %12 = getelementptr inbounds [45 x i32], ptr %5, i64 0, i64 %11
  %13 = load i32, ptr %12, align 4, !tbaa !7
  %14 = urem i32 %8, 40
  %15 = zext nneg i32 %14 to i64
  %16 = getelementptr inbounds [40 x i32], ptr %4, i64 0, i64 %15
  store i32 %13, ptr %16, align 4, !tbaa !7
  %17 = lshr i32 %8, 30
  %18 = zext nneg i32 %17 to i64
  %19 = getelementptr inbounds i32, ptr %5, i64 %18
  %20 = getelementptr inbounds i8, ptr %5, i64 8
  %21 = shl nuw nsw i32 %9, 2
  %22 = zext nneg i32 %21 to i64
  call void @llvm.memmove.p0.p0.i64(ptr nonnull align 4 %19, ptr nonnull align 4 %20, i64 %22, i1 false)
  %23 = getelementptr inbounds i8, ptr %4, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(144) %23, ptr noundef nonnull align 4 dereferenceable(144) %4, i64 144, i1 false)
  br label %42

24:                                               ; preds = %42
  %25 = shl i64 %6, 4
  %26 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %25
  store i32 %52, ptr addrspace(1) %26, align 4, !tbaa !7
  %27 = getelementptr inbounds i8, ptr addrspace(1) %26, i64 4
  %28 = zext nneg i32 %9 to i64
  %29 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %28
  tail call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) noundef align 4 dereferenceable(12) %27, ptr addrspace(1) noundef align 4 dereferenceable(12) %29, i64 12, i1 false)
  %30 = mul i64 %6, 23
  %31 = getelementptr inbounds i8, ptr addrspace(1) %2, i64 %30
  %32 = trunc i32 %8 to i8
  tail call void @llvm.memset.p1.i64(ptr addrspace(1) align 1 %31, i8 %32, i64 %28, i1 false)
  %33 = getelementptr inbounds i8, ptr addrspace(1) %31, i64 9
  %34 = urem i32 %8, 50
  %35 = zext nneg i32 %34 to i64
  %36 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %35
  tail call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) noundef align 1 dereferenceable(7) %33, ptr addrspace(1) noundef align 1 dereferenceable(7) %36, i64 7, i1 false)
  %37 = getelementptr inbounds i8, ptr addrspace(1) %31, i64 16
  tail call void @llvm.memset.p1.i64(ptr addrspace(1) noundef align 1 dereferenceable(5) %37, i8 -91, i64 5, i1 false)
  %38 = getelementptr inbounds i8, ptr addrspace(1) %31, i64 1
  %39 = getelementptr inbounds i8, ptr addrspace(1) %31, i64 5
  %40 = add nuw nsw i32 %9, 3
  %41 = zext nneg i32 %40 to i64
  tail call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) noundef align 1 %38, ptr addrspace(1) noundef align 1 %39, i64 %41, i1 false)
  call void @llvm.lifetime.end.p0(i64 180, ptr nonnull %5) #6
  call void @llvm.lifetime.end.p0(i64 160, ptr nonnull %4) #6
  ret void

42:                                               ; preds = %3, %42
  %43 = phi i32 [ 0, %3 ], [ %52, %42 ]
  %44 = phi i32 [ 0, %3 ], [ %53, %42 ]
  %45 = mul i32 %43, 31
  %46 = zext nneg i32 %44 to i64
  %47 = getelementptr inbounds [40 x i32], ptr %4, i64 0, i64 %46
  %48 = load i32, ptr %47, align 4, !tbaa !7
  %49 = add i32 %48, %45
  %50 = getelementptr inbounds [45 x i32], ptr %5, i64 0, i64 %46
  %51 = load i32, ptr %50, align 4, !tbaa !7
  %52 = add i32 %49, %51
  %53 = add nuw nsw i32 %44, 1
  %54 = icmp ult i32 %44, 39
  br i1 %54, label %42, label %24
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr nocapture writeonly, i8, i64, i1 immarg) #3

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p1.i64(ptr noalias nocapture writeonly, ptr addrspace(1) noalias nocapture readonly, i64, i1 immarg) #4

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr nocapture writeonly, ptr nocapture readonly, i64, i1 immarg) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) noalias nocapture writeonly, ptr addrspace(1) noalias nocapture readonly, i64, i1 immarg) #4

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p1.i64(ptr addrspace(1) nocapture writeonly, i8, i64, i1 immarg) #3

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1) nocapture writeonly, ptr addrspace(1) nocapture readonly, i64, i1 immarg) #4

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { convergent nounwind willreturn memory(none) }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"uint*", !"uint*", !"uchar*"}
!6 = !{!"const", !"", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{i64 0, i64 180, !12}
!12 = !{!9, !9, i64 0}
