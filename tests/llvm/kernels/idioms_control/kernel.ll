; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @idioms_control(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef align 8 %1) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %4 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %3
  %5 = load i32, ptr addrspace(1) %4, align 4, !tbaa !7
  %6 = lshr i32 %5, 26
  %7 = mul i64 %3, 40
  %8 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %7
  %9 = and i32 %5, 3
  switch i32 %9, label %22 [
    i32 0, label %10
    i32 1, label %13
    i32 2, label %15
    i32 3, label %18
  ]

10:                                               ; preds = %2
  %11 = getelementptr i8, ptr addrspace(1) %4, i64 4
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !7
  br label %23

13:                                               ; preds = %2
  %14 = udiv i32 %5, 7
  br label %23

15:                                               ; preds = %2
  %16 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 8
  store i64 5, ptr addrspace(1) %16, align 8, !tbaa !11
  %17 = mul i32 %5, %5
  br label %23

18:                                               ; preds = %2
  %19 = getelementptr i8, ptr addrspace(1) %4, i64 8
  %20 = load i32, ptr addrspace(1) %19, align 4, !tbaa !7
  %21 = xor i32 %20, 9
  br label %23

22:                                               ; preds = %2
  unreachable

23:                                               ; preds = %18, %15, %13, %10
  %24 = phi i32 [ %21, %18 ], [ %17, %15 ], [ %14, %13 ], [ %12, %10 ]
  %25 = zext i32 %24 to i64
  store i64 %25, ptr addrspace(1) %8, align 8, !tbaa !11
  %26 = lshr i32 %5, 4
  %27 = and i32 %26, 15
  switch i32 %27, label %49 [
    i32 1, label %31
    i32 9, label %31
    i32 14, label %31
    i32 2, label %28
    i32 11, label %43
    i32 15, label %43
  ]

28:                                               ; preds = %23
  %29 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 8
  %30 = load i64, ptr addrspace(1) %29, align 8, !tbaa !11
  br label %38

31:                                               ; preds = %23, %23, %23
  %32 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 12
  %33 = load i32, ptr addrspace(1) %32, align 4, !tbaa !7
  %34 = zext i32 %33 to i64
  %35 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 8
  %36 = load i64, ptr addrspace(1) %35, align 8, !tbaa !11
  %37 = add i64 %36, %34
  br label %38

38:                                               ; preds = %28, %31
  %39 = phi i64 [ %30, %28 ], [ %37, %31 ]
  %40 = zext i32 %5 to i64
  %41 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 8
  %42 = xor i64 %39, %40
  store i64 %42, ptr addrspace(1) %41, align 8, !tbaa !11
  br label %49

43:                                               ; preds = %23, %23
  %44 = zext nneg i32 %6 to i64
  %45 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %44
  %46 = load i32, ptr addrspace(1) %45, align 4, !tbaa !7
  %47 = zext i32 %46 to i64
  %48 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 8
  store i64 %47, ptr addrspace(1) %48, align 8, !tbaa !11
  br label %49

49:                                               ; preds = %23, %43, %38
  %50 = icmp ult i32 %5, 67108864
  br i1 %50, label %70, label %51

51:                                               ; preds = %49
  %52 = add nsw i32 %6, -1
  %53 = zext i32 %52 to i33
  %54 = add nsw i32 %6, -2
  %55 = zext i32 %54 to i33
  %56 = add nsw i32 %6, -3
  %57 = zext i32 %56 to i33
  %58 = mul i33 %53, %55
  %59 = mul i33 %58, %57
  %60 = insertelement <2 x i33> poison, i33 %59, i64 0
  %61 = insertelement <2 x i33> %60, i33 %58, i64 1
  %62 = lshr <2 x i33> %61, <i33 1, i33 1>
  %63 = trunc nuw <2 x i33> %62 to <2 x i32>
  %64 = mul <2 x i32> %63, <i32 1431655766, i32 3>
  %65 = extractelement <2 x i32> %64, i64 0
  %66 = add i32 %6, %65
  %67 = extractelement <2 x i32> %64, i64 1
  %68 = add i32 %66, %67
  %69 = add i32 %68, -1
  br label %70

70:                                               ; preds = %51, %49
  %71 = phi i32 [ 0, %49 ], [ %69, %51 ]
  %72 = zext i32 %71 to i64
  %73 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 16
  store i64 %72, ptr addrspace(1) %73, align 8, !tbaa !11
  %74 = zext nneg i32 %6 to i64
  %75 = mul i64 %3, 3
  %76 = add i64 %75, %74
  %77 = icmp eq i64 %76, 0
  br i1 %77, label %98, label %78

78:                                               ; preds = %70
  %79 = add i64 %76, -1
  %80 = zext i64 %79 to i65
  %81 = add i64 %76, -2
  %82 = zext i64 %81 to i65
  %83 = mul i65 %80, %82
  %84 = add i64 %76, -3
  %85 = zext i64 %84 to i65
  %86 = mul i65 %83, %85
  %87 = lshr i65 %86, 1
  %88 = trunc nuw i65 %87 to i64
  %89 = lshr i65 %83, 1
  %90 = trunc nuw i65 %89 to i64
  %91 = insertelement <4 x i64> poison, i64 %88, i64 0
  %92 = insertelement <4 x i64> %91, i64 %3, i64 1
  %93 = insertelement <4 x i64> %92, i64 %90, i64 2
  %94 = insertelement <4 x i64> %93, i64 %74, i64 3
  %95 = mul <4 x i64> %94, <i64 6148914691236517206, i64 14660155038, i64 4886718348, i64 4886718346>
  %96 = tail call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %95)
  %97 = add i64 %96, -4886718346
  br label %98

98:                                               ; preds = %78, %70
  %99 = phi i64 [ 0, %70 ], [ %97, %78 ]
  %100 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 24
  store i64 %99, ptr addrspace(1) %100, align 8, !tbaa !11
  %101 = icmp eq i32 %6, 3
  br i1 %101, label %106, label %102, !prof !13

102:                                              ; preds = %98
  %103 = add nuw nsw i32 %6, 1
  %104 = srem i32 %5, %103
  %105 = sext i32 %104 to i64
  br label %106

106:                                              ; preds = %98, %102
  %107 = phi i64 [ %105, %102 ], [ 1, %98 ]
  %108 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 32
  store i64 %107, ptr addrspace(1) %108, align 8, !tbaa !11
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.vector.reduce.add.v4i64(<4 x i64>) #2

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1}
!4 = !{!"none", !"none"}
!5 = !{!"uint*", !"ulong*"}
!6 = !{!"const", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{!12, !12, i64 0}
!12 = !{!"long", !9, i64 0}
!13 = !{!"branch_weights", !"expected", i32 1, i32 2000}
