; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@old_atomics.cells = internal addrspace(3) global [4 x i32] undef, align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @old_atomics(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(1) noundef align 4 %2, ptr addrspace(1) noundef align 4 %3) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %5 = alloca i32, align 4
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %7 = icmp ult i64 %6, 4
  br i1 %7, label %8, label %12

8:                                                ; preds = %4
  %9 = trunc nuw i64 %6 to i32
  %10 = mul nuw nsw i32 %9, 1000
  %11 = getelementptr inbounds [4 x i32], ptr addrspace(3) @old_atomics.cells, i64 0, i64 %6
  store volatile i32 %10, ptr addrspace(3) %11, align 4, !tbaa !7
  br label %12

12:                                               ; preds = %8, %4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  %13 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %6
  %14 = load i32, ptr addrspace(1) %13, align 4, !tbaa !7
  %15 = ashr i32 %14, 8
  %16 = tail call spir_func i32 @_Z8atom_addPU3AS1Vii(ptr addrspace(1) noundef %1, i32 noundef %15) #5
  %17 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 4
  %18 = and i32 %14, 255
  %19 = tail call spir_func i32 @_Z8atom_subPU3AS1Vii(ptr addrspace(1) noundef %17, i32 noundef %18) #5
  %20 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 8
  %21 = tail call spir_func i32 @_Z8atom_incPU3AS1Vi(ptr addrspace(1) noundef %20) #5
  %22 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 12
  %23 = tail call spir_func i32 @_Z8atom_decPU3AS1Vi(ptr addrspace(1) noundef %22) #5
  %24 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 16
  %25 = tail call spir_func i32 @_Z8atom_minPU3AS1Vii(ptr addrspace(1) noundef %24, i32 noundef %14) #5
  %26 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 20
  %27 = tail call spir_func i32 @_Z8atom_maxPU3AS1Vii(ptr addrspace(1) noundef %26, i32 noundef %14) #5
  %28 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 24
  %29 = or i32 %14, 267448335
  %30 = tail call spir_func i32 @_Z8atom_andPU3AS1Vii(ptr addrspace(1) noundef %28, i32 noundef %29) #5
  %31 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 28
  %32 = and i32 %14, 17
  %33 = tail call spir_func i32 @_Z7atom_orPU3AS1Vii(ptr addrspace(1) noundef %31, i32 noundef %32) #5
  %34 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 32
  %35 = tail call spir_func i32 @_Z8atom_xorPU3AS1Vii(ptr addrspace(1) noundef %34, i32 noundef %14) #5
  %36 = tail call spir_func i32 @_Z8atom_maxPU3AS3Vjj(ptr addrspace(3) noundef @old_atomics.cells, i32 noundef %14) #5
  %37 = lshr i32 %14, 20
  %38 = tail call spir_func i32 @_Z8atom_minPU3AS3Vjj(ptr addrspace(3) noundef getelementptr inbounds (i8, ptr addrspace(3) @old_atomics.cells, i64 4), i32 noundef %37) #5
  %39 = tail call spir_func i32 @_Z8atom_incPU3AS3Vj(ptr addrspace(3) noundef getelementptr inbounds (i8, ptr addrspace(3) @old_atomics.cells, i64 8)) #5
  %40 = tail call spir_func i32 @_Z12atom_cmpxchgPU3AS3Vjjj(ptr addrspace(3) noundef getelementptr inbounds (i8, ptr addrspace(3) @old_atomics.cells, i64 12), i32 noundef 3000, i32 noundef 5) #5
  %41 = and i32 %14, 15
  %42 = uitofp nneg i32 %41 to float
  br label %43

43:                                               ; preds = %43, %12
  %44 = phi i32 [ 0, %12 ], [ %48, %43 ]
  %45 = bitcast i32 %44 to float
  %46 = fadd float %42, %45
  %47 = bitcast float %46 to i32
  %48 = tail call spir_func i32 @_Z12atom_cmpxchgPU3AS1Vjjj(ptr addrspace(1) noundef %2, i32 noundef %44, i32 noundef %47) #5
  %49 = icmp eq i32 %48, %44
  br i1 %49, label %50, label %43

50:                                               ; preds = %43
  %51 = shl i64 %6, 1
  %52 = getelementptr inbounds i32, ptr addrspace(1) %3, i64 %51
  %53 = getelementptr inbounds i8, ptr addrspace(1) %52, i64 4
  %54 = tail call spir_func i32 @_Z9atom_xchgPU3AS1Vjj(ptr addrspace(1) noundef %53, i32 noundef %14) #5
  %55 = getelementptr inbounds i8, ptr addrspace(1) %2, i64 4
  %56 = getelementptr inbounds float, ptr addrspace(1) %55, i64 %6
  %57 = tail call spir_func float @_Z11atomic_xchgPU3AS1Vff(ptr addrspace(1) noundef %56, float noundef 2.500000e+00) #5
  %58 = bitcast float %57 to i32
  %59 = add i32 %54, %58
  store i32 %59, ptr addrspace(1) %52, align 4, !tbaa !7
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #5
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %5)
  %60 = and i64 %6, 3
  %61 = getelementptr inbounds [4 x i32], ptr addrspace(3) @old_atomics.cells, i64 0, i64 %60
  %62 = load volatile i32, ptr addrspace(3) %61, align 4, !tbaa !7
  store volatile i32 %62, ptr %5, align 4, !tbaa !7
  %63 = load volatile i32, ptr %5, align 4, !tbaa !7
  %64 = load volatile i32, ptr %5, align 4, !tbaa !7
  %65 = add i32 %64, %63
  store volatile i32 %65, ptr %5, align 4, !tbaa !7
  %66 = load volatile i32, ptr %5, align 4, !tbaa !7
  %67 = or disjoint i64 %51, 1
  %68 = getelementptr inbounds i32, ptr addrspace(1) %3, i64 %67
  %69 = load i32, ptr addrspace(1) %68, align 4, !tbaa !7
  %70 = add i32 %69, %66
  store i32 %70, ptr addrspace(1) %68, align 4, !tbaa !7
  call void @llvm.lifetime.end.p0(i64 4, ptr nonnull %5)
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_addPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_subPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_incPU3AS1Vi(ptr addrspace(1) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_decPU3AS1Vi(ptr addrspace(1) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_minPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_maxPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_andPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z7atom_orPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_xorPU3AS1Vii(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_maxPU3AS3Vjj(ptr addrspace(3) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_minPU3AS3Vjj(ptr addrspace(3) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z8atom_incPU3AS3Vj(ptr addrspace(3) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z12atom_cmpxchgPU3AS3Vjjj(ptr addrspace(3) noundef, i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z12atom_cmpxchgPU3AS1Vjjj(ptr addrspace(1) noundef, i32 noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z9atom_xchgPU3AS1Vjj(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func float @_Z11atomic_xchgPU3AS1Vff(ptr addrspace(1) noundef, float noundef) local_unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 1, i32 1}
!4 = !{!"none", !"none", !"none", !"none"}
!5 = !{!"uint*", !"int*", !"float*", !"uint*"}
!6 = !{!"const", !"volatile", !"", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
