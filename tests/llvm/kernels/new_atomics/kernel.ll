; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@new_atomics.cells = internal addrspace(3) global [2 x i32] undef, align 4
@new_atomics.taken = internal addrspace(3) global i32 undef, align 4
@new_atomics.reals = internal addrspace(3) global [32 x float] undef, align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @new_atomics(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(1) nocapture noundef writeonly align 4 %2) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %4 = alloca i32, align 4
  %5 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %6 = icmp ult i64 %5, 2
  br i1 %6, label %7, label %12

7:                                                ; preds = %3
  %8 = getelementptr inbounds i32, ptr addrspace(3) @new_atomics.cells, i64 %5
  %9 = addrspacecast ptr addrspace(3) %8 to ptr addrspace(4)
  tail call spir_func void @_Z11atomic_initPU3AS4VU7_Atomicjj(ptr addrspace(4) noundef %9, i32 noundef 1073741824) #5
  %10 = icmp eq i64 %5, 0
  br i1 %10, label %11, label %12

11:                                               ; preds = %7
  tail call spir_func void @_Z17atomic_flag_clearPU3AS4VU7_Atomici(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) @new_atomics.taken to ptr addrspace(4))) #5
  br label %12

12:                                               ; preds = %3, %11, %7
  %13 = getelementptr inbounds float, ptr addrspace(3) @new_atomics.reals, i64 %5
  %14 = addrspacecast ptr addrspace(3) %13 to ptr addrspace(4)
  %15 = uitofp i64 %5 to float
  tail call spir_func void @_Z12atomic_storePU3AS4VU7_Atomicff(ptr addrspace(4) noundef %14, float noundef %15) #5
  tail call spir_func void @_Z18work_group_barrierj12memory_scope(i32 noundef 1, i32 noundef 1) #5
  %16 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %5
  %17 = load i32, ptr addrspace(1) %16, align 4, !tbaa !8
  %18 = addrspacecast ptr addrspace(1) %1 to ptr addrspace(4)
  %19 = ashr i32 %17, 8
  %20 = tail call spir_func i32 @_Z16atomic_fetch_addPU3AS4VU7_Atomicii(ptr addrspace(4) noundef %18, i32 noundef %19) #5
  %21 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 4
  %22 = addrspacecast ptr addrspace(1) %21 to ptr addrspace(4)
  %23 = and i32 %17, 255
  %24 = tail call spir_func i32 @_Z25atomic_fetch_sub_explicitPU3AS4VU7_Atomicii12memory_order(ptr addrspace(4) noundef %22, i32 noundef %23, i32 noundef 0) #5
  %25 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 8
  %26 = addrspacecast ptr addrspace(1) %25 to ptr addrspace(4)
  %27 = tail call spir_func i32 @_Z25atomic_fetch_min_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(ptr addrspace(4) noundef %26, i32 noundef %17, i32 noundef 4, i32 noundef 2) #5
  %28 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 12
  %29 = addrspacecast ptr addrspace(1) %28 to ptr addrspace(4)
  %30 = tail call spir_func i32 @_Z16atomic_fetch_maxPU3AS4VU7_Atomicii(ptr addrspace(4) noundef %29, i32 noundef %17) #5
  %31 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 16
  %32 = addrspacecast ptr addrspace(1) %31 to ptr addrspace(4)
  %33 = tail call spir_func i32 @_Z16atomic_fetch_xorPU3AS4VU7_Atomicii(ptr addrspace(4) noundef %32, i32 noundef %17) #5
  %34 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 20
  %35 = addrspacecast ptr addrspace(1) %34 to ptr addrspace(4)
  %36 = and i32 %17, 17
  %37 = tail call spir_func i32 @_Z15atomic_fetch_orPU3AS4VU7_Atomicii(ptr addrspace(4) noundef %35, i32 noundef %36) #5
  %38 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 24
  %39 = addrspacecast ptr addrspace(1) %38 to ptr addrspace(4)
  %40 = or i32 %17, 267448335
  %41 = tail call spir_func i32 @_Z16atomic_fetch_andPU3AS4VU7_Atomicii(ptr addrspace(4) noundef %39, i32 noundef %40) #5
  %42 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 28
  %43 = addrspacecast ptr addrspace(1) %42 to ptr addrspace(4)
  %44 = tail call spir_func zeroext i1 @_Z24atomic_flag_test_and_setPU3AS4VU7_Atomici(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) @new_atomics.taken to ptr addrspace(4))) #5
  %45 = xor i1 %44, true
  %46 = zext i1 %45 to i32
  %47 = tail call spir_func i32 @_Z16atomic_fetch_addPU3AS4VU7_Atomicii(ptr addrspace(4) noundef %43, i32 noundef %46) #5
  %48 = tail call spir_func i32 @_Z16atomic_fetch_minPU3AS4VU7_Atomicjj(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) @new_atomics.cells to ptr addrspace(4)), i32 noundef %17) #5
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %4) #6
  %49 = tail call spir_func i32 @_Z20atomic_load_explicitPU3AS4VU7_Atomicj12memory_order12memory_scope(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @new_atomics.cells, i64 4) to ptr addrspace(4)), i32 noundef 2, i32 noundef 1) #5
  store i32 %49, ptr %4, align 4, !tbaa !8
  %50 = addrspacecast ptr %4 to ptr addrspace(4)
  %51 = and i32 %17, 1023
  br label %52

52:                                               ; preds = %52, %12
  %53 = load i32, ptr %4, align 4, !tbaa !8
  %54 = add i32 %53, %51
  %55 = call spir_func zeroext i1 @_Z28atomic_compare_exchange_weakPU3AS4VU7_AtomicjPU3AS4jj(ptr addrspace(4) noundef addrspacecast (ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @new_atomics.cells, i64 4) to ptr addrspace(4)), ptr addrspace(4) noundef %50, i32 noundef %54) #5
  br i1 %55, label %56, label %52

56:                                               ; preds = %52
  call spir_func void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 noundef 2, i32 noundef 3, i32 noundef 1) #5
  call spir_func void @_Z18work_group_barrierj(i32 noundef 1) #5
  %57 = and i64 %5, 1
  %58 = getelementptr inbounds i32, ptr addrspace(3) @new_atomics.cells, i64 %57
  %59 = addrspacecast ptr addrspace(3) %58 to ptr addrspace(4)
  %60 = call spir_func i32 @_Z11atomic_loadPU3AS4VU7_Atomicj(ptr addrspace(4) noundef %59) #5
  %61 = shl i64 %5, 1
  %62 = getelementptr inbounds i32, ptr addrspace(1) %2, i64 %61
  store i32 %60, ptr addrspace(1) %62, align 4, !tbaa !8
  %63 = sub i64 31, %5
  %64 = getelementptr inbounds float, ptr addrspace(3) @new_atomics.reals, i64 %63
  %65 = addrspacecast ptr addrspace(3) %64 to ptr addrspace(4)
  %66 = call spir_func float @_Z15atomic_exchangePU3AS4VU7_Atomicff(ptr addrspace(4) noundef %65, float noundef 5.000000e-01) #5
  %67 = fptoui float %66 to i32
  %68 = or disjoint i64 %61, 1
  %69 = getelementptr inbounds i32, ptr addrspace(1) %2, i64 %68
  store i32 %67, ptr addrspace(1) %69, align 4, !tbaa !8
  call void @llvm.lifetime.end.p0(i64 4, ptr nonnull %4) #6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z11atomic_initPU3AS4VU7_Atomicjj(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z17atomic_flag_clearPU3AS4VU7_Atomici(ptr addrspace(4) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12atomic_storePU3AS4VU7_Atomicff(ptr addrspace(4) noundef, float noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z18work_group_barrierj12memory_scope(i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z16atomic_fetch_addPU3AS4VU7_Atomicii(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z25atomic_fetch_sub_explicitPU3AS4VU7_Atomicii12memory_order(ptr addrspace(4) noundef, i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z25atomic_fetch_min_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(ptr addrspace(4) noundef, i32 noundef, i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z16atomic_fetch_maxPU3AS4VU7_Atomicii(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z16atomic_fetch_xorPU3AS4VU7_Atomicii(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z15atomic_fetch_orPU3AS4VU7_Atomicii(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z16atomic_fetch_andPU3AS4VU7_Atomicii(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func zeroext i1 @_Z24atomic_flag_test_and_setPU3AS4VU7_Atomici(ptr addrspace(4) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z16atomic_fetch_minPU3AS4VU7_Atomicjj(ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z20atomic_load_explicitPU3AS4VU7_Atomicj12memory_order12memory_scope(ptr addrspace(4) noundef, i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func zeroext i1 @_Z28atomic_compare_exchange_weakPU3AS4VU7_AtomicjPU3AS4jj(ptr addrspace(4) noundef, ptr addrspace(4) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 noundef, i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z18work_group_barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z11atomic_loadPU3AS4VU7_Atomicj(ptr addrspace(4) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func float @_Z15atomic_exchangePU3AS4VU7_Atomicff(ptr addrspace(4) noundef, float noundef) local_unnamed_addr #3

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
!3 = !{i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"uint*", !"atomic_int*", !"uint*"}
!6 = !{!"uint*", !"_Atomic(int)*", !"uint*"}
!7 = !{!"const", !"", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
