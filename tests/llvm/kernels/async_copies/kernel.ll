; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@async_copies.shorts = internal addrspace(3) global [50 x i16] undef, align 2

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @async_copies(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(3) noundef align 16 %2) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %4 = alloca target("spirv.Event"), align 8
  %5 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #4
  %6 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #4
  tail call spir_func void @_Z8prefetchPU3AS1Kjm(ptr addrspace(1) noundef %0, i64 noundef 16) #5
  call void @llvm.lifetime.start.p0(i64 8, ptr nonnull %4) #6
  %7 = getelementptr inbounds i16, ptr addrspace(1) %0, i64 %6
  %8 = tail call spir_func target("spirv.Event") @_Z29async_work_group_strided_copyPU3AS3tPU3AS1Ktmm9ocl_event(ptr addrspace(3) noundef @async_copies.shorts, ptr addrspace(1) noundef %7, i64 noundef 50, i64 noundef 3, target("spirv.Event") zeroinitializer) #5
  %9 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %0, i64 %6
  %10 = tail call spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3Dv4_jPU3AS1KS_m9ocl_event(ptr addrspace(3) noundef %2, ptr addrspace(1) noundef %9, i64 noundef 16, target("spirv.Event") %8) #5
  store target("spirv.Event") %10, ptr %4, align 8, !tbaa !8
  %11 = addrspacecast ptr %4 to ptr addrspace(4)
  call spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32 noundef 1, ptr addrspace(4) noundef %11) #5
  %12 = getelementptr inbounds <4 x i32>, ptr addrspace(3) %2, i64 %5
  %13 = load <4 x i32>, ptr addrspace(3) %12, align 16
  %14 = shufflevector <4 x i32> %13, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %15 = mul i64 %5, -3
  %16 = add i64 %15, 49
  %17 = getelementptr inbounds [50 x i16], ptr addrspace(3) @async_copies.shorts, i64 0, i64 %16
  %18 = load i16, ptr addrspace(3) %17, align 2, !tbaa !12
  %19 = zext i16 %18 to i32
  %20 = insertelement <4 x i32> poison, i32 %19, i64 0
  %21 = shufflevector <4 x i32> %20, <4 x i32> poison, <4 x i32> zeroinitializer
  %22 = add <4 x i32> %21, %14
  store <4 x i32> %22, ptr addrspace(3) %12, align 16, !tbaa !14
  call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %23 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %1, i64 %6
  %24 = call spir_func target("spirv.Event") @_Z29async_work_group_strided_copyPU3AS1Dv4_jPU3AS3KS_mm9ocl_event(ptr addrspace(1) noundef %23, ptr addrspace(3) noundef %2, i64 noundef 15, i64 noundef 2, target("spirv.Event") zeroinitializer) #5
  store target("spirv.Event") %24, ptr %4, align 8, !tbaa !8
  call spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32 noundef 1, ptr addrspace(4) noundef %11) #5
  call void @llvm.lifetime.end.p0(i64 8, ptr nonnull %4) #6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z8prefetchPU3AS1Kjm(ptr addrspace(1) noundef, i64 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func target("spirv.Event") @_Z29async_work_group_strided_copyPU3AS3tPU3AS1Ktmm9ocl_event(ptr addrspace(3) noundef, ptr addrspace(1) noundef, i64 noundef, i64 noundef, target("spirv.Event")) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3Dv4_jPU3AS1KS_m9ocl_event(ptr addrspace(3) noundef, ptr addrspace(1) noundef, i64 noundef, target("spirv.Event")) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32 noundef, ptr addrspace(4) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func target("spirv.Event") @_Z29async_work_group_strided_copyPU3AS1Dv4_jPU3AS3KS_mm9ocl_event(ptr addrspace(1) noundef, ptr addrspace(3) noundef, i64 noundef, i64 noundef, target("spirv.Event")) local_unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 3}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"uint*", !"uint*", !"uint4*"}
!6 = !{!"uint*", !"uint*", !"uint __attribute__((ext_vector_type(4)))*"}
!7 = !{!"const", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"event_t", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = !{!13, !13, i64 0}
!13 = !{!"short", !10, i64 0}
!14 = !{!10, !10, i64 0}
