; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Body = type { i8, <3 x float>, [3 x i16], i64 }
%struct.Settings = type { i32, %struct.Header, [5 x i32] }
%struct.Header = type <{ i8, i32, i16 }>

@bodies = dso_local addrspace(2) constant [2 x %struct.Body] [%struct.Body { i8 97, <3 x float> <float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, [3 x i16] [i16 4, i16 5, i16 -6], i64 -7 }, %struct.Body { i8 98, <3 x float> <float 8.000000e+00, float 9.000000e+00, float 1.000000e+01>, [3 x i16] [i16 11, i16 0, i16 0], i64 1099511627776 }], align 16
@greeting = dso_local local_unnamed_addr addrspace(2) constant [18 x i8] c"a \22quoted\22\\ text\0A\00", align 1
@rows = dso_local local_unnamed_addr addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @bodies, i64 88), ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @bodies, i64 44)], align 8
@structures.shared = internal unnamed_addr addrspace(3) global [32 x %struct.Body] undef, align 16
@__const.structures.primes = private unnamed_addr addrspace(2) constant [7 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11, i32 13, i32 17], align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @structures(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef writeonly align 8 %1, ptr nocapture noundef readonly byval(%struct.Settings) align 4 %2) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %4 = alloca %struct.Body, align 16
  %5 = alloca [7 x i32], align 4
  %6 = alloca %struct.Settings, align 4
  %7 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #6
  %8 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %7
  %9 = load i32, ptr addrspace(1) %8, align 4, !tbaa !7
  call void @llvm.lifetime.start.p0(i64 48, ptr nonnull %4) #7
  %10 = and i32 %9, 1
  %11 = zext nneg i32 %10 to i64
  %12 = getelementptr inbounds [2 x %struct.Body], ptr addrspace(2) @bodies, i64 0, i64 %11
  call void @llvm.memcpy.p0.p2.i64(ptr noundef nonnull align 16 dereferenceable(48) %4, ptr addrspace(2) noundef align 16 dereferenceable(48) %12, i64 48, i1 false), !tbaa.struct !11
  %13 = getelementptr inbounds i8, ptr %4, i64 32
  %14 = urem i32 %9, 3
  %15 = zext nneg i32 %14 to i64
  %16 = getelementptr inbounds [3 x i16], ptr %13, i64 0, i64 %15
  %17 = load i16, ptr %16, align 2, !tbaa !15
  %18 = trunc i64 %7 to i16
  %19 = add i16 %17, %18
  store i16 %19, ptr %16, align 2, !tbaa !15
  %20 = getelementptr inbounds [32 x %struct.Body], ptr addrspace(3) @structures.shared, i64 0, i64 %7
  %21 = and i32 %9, 2
  %22 = icmp eq i32 %21, 0
  br i1 %22, label %24, label %23

23:                                               ; preds = %3
  call void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) noundef align 16 dereferenceable(48) %20, ptr noundef nonnull align 16 dereferenceable(48) %4, i64 48, i1 false), !tbaa.struct !11
  br label %25

24:                                               ; preds = %3
  tail call void @llvm.memset.p3.i64(ptr addrspace(3) noundef align 16 dereferenceable(48) %20, i8 0, i64 48, i1 false)
  br label %25

25:                                               ; preds = %24, %23
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #8
  %26 = sub i64 31, %7
  %27 = getelementptr inbounds [32 x %struct.Body], ptr addrspace(3) @structures.shared, i64 0, i64 %26
  %28 = load i8, ptr addrspace(3) %27, align 16, !tbaa !12
  %29 = getelementptr inbounds i8, ptr addrspace(3) %27, i64 32
  %30 = load i16, ptr addrspace(3) %29, align 16
  %31 = getelementptr inbounds i8, ptr addrspace(3) %27, i64 34
  %32 = load i16, ptr addrspace(3) %31, align 2
  %33 = getelementptr inbounds i8, ptr addrspace(3) %27, i64 36
  %34 = load i16, ptr addrspace(3) %33, align 4, !tbaa !12
  %35 = getelementptr inbounds i8, ptr addrspace(3) %27, i64 40
  %36 = load i64, ptr addrspace(3) %35, align 8, !tbaa !13
  %37 = mul i64 %7, 48
  %38 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %37
  %39 = sext i8 %28 to i64
  %40 = getelementptr inbounds i8, ptr addrspace(3) %27, i64 24
  %41 = load float, ptr addrspace(3) %40, align 8
  %42 = fptosi float %41 to i64
  %43 = sext i16 %30 to i32
  %44 = sext i16 %32 to i32
  %45 = mul nsw i32 %44, %43
  %46 = sext i32 %45 to i64
  %47 = sext i16 %34 to i64
  %48 = add i64 %42, %39
  %49 = add i64 %48, %36
  %50 = add i64 %49, %47
  %51 = add i64 %50, %46
  store i64 %51, ptr addrspace(1) %38, align 8, !tbaa !13
  %52 = getelementptr inbounds %struct.Header, ptr addrspace(1) %0, i64 %7
  %53 = load i8, ptr addrspace(1) %52, align 1, !tbaa !12
  %54 = getelementptr inbounds i8, ptr addrspace(1) %52, i64 1
  %55 = load i32, ptr addrspace(1) %54, align 1, !tbaa !7
  %56 = getelementptr inbounds i8, ptr addrspace(1) %52, i64 5
  %57 = load i16, ptr addrspace(1) %56, align 1, !tbaa !15
  %58 = zext i8 %53 to i64
  %59 = zext i32 %55 to i64
  %60 = zext i16 %57 to i64
  %61 = mul nuw nsw i64 %60, %59
  %62 = add nuw nsw i64 %61, %58
  %63 = getelementptr inbounds i8, ptr %2, i64 5
  %64 = load i32, ptr %63, align 1, !tbaa !17
  %65 = zext i32 %64 to i64
  %66 = add nuw nsw i64 %62, %65
  %67 = getelementptr inbounds i8, ptr addrspace(1) %38, i64 8
  store i64 %66, ptr addrspace(1) %67, align 8, !tbaa !13
  %68 = lshr i32 %9, 16
  %69 = and i32 %68, 65280
  %70 = xor i32 %69, %9
  %71 = zext i32 %70 to i64
  %72 = getelementptr inbounds i8, ptr addrspace(1) %38, i64 16
  store i64 %71, ptr addrspace(1) %72, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(i64 28, ptr nonnull %5) #7
  call void @llvm.memcpy.p0.p2.i64(ptr noundef nonnull align 4 dereferenceable(28) %5, ptr addrspace(2) noundef align 4 dereferenceable(28) @__const.structures.primes, i64 28, i1 false)
  %73 = urem i64 %7, 18
  %74 = getelementptr inbounds [18 x i8], ptr addrspace(2) @greeting, i64 0, i64 %73
  %75 = load i8, ptr addrspace(2) %74, align 1, !tbaa !12
  %76 = sext i8 %75 to i32
  %77 = urem i32 %9, 7
  %78 = zext nneg i32 %77 to i64
  %79 = getelementptr inbounds [7 x i32], ptr %5, i64 0, i64 %78
  store i32 %76, ptr %79, align 4, !tbaa !7
  %80 = urem i64 %7, 7
  %81 = getelementptr inbounds [7 x i32], ptr %5, i64 0, i64 %80
  %82 = load i32, ptr %81, align 4, !tbaa !7
  %83 = lshr i32 %9, 31
  %84 = zext nneg i32 %83 to i64
  %85 = getelementptr inbounds [2 x ptr addrspace(2)], ptr addrspace(2) @rows, i64 0, i64 %84
  %86 = load ptr addrspace(2), ptr addrspace(2) %85, align 8, !tbaa !20
  %87 = load i32, ptr addrspace(2) %86, align 4, !tbaa !7
  %88 = add nsw i32 %87, %82
  %89 = sext i32 %88 to i64
  %90 = getelementptr inbounds i8, ptr addrspace(1) %38, i64 24
  store i64 %89, ptr addrspace(1) %90, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %6) #7
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(32) %6, ptr noundef nonnull align 4 dereferenceable(32) %2, i64 32, i1 false), !tbaa.struct !22
  %91 = load i32, ptr %2, align 4, !tbaa !23
  %92 = getelementptr inbounds i8, ptr %6, i64 12
  %93 = urem i32 %9, 5
  %94 = zext nneg i32 %93 to i64
  %95 = getelementptr inbounds [5 x i32], ptr %92, i64 0, i64 %94
  %96 = load i32, ptr %95, align 4, !tbaa !7
  %97 = mul nsw i32 %96, %91
  store i32 %97, ptr %95, align 4, !tbaa !7
  %98 = urem i64 %7, 5
  %99 = getelementptr inbounds [5 x i32], ptr %92, i64 0, i64 %98
  %100 = load i32, ptr %99, align 4, !tbaa !7
  %101 = getelementptr inbounds i8, ptr %2, i64 12
  %102 = getelementptr inbounds [5 x i32], ptr %101, i64 0, i64 %94
  %103 = load i32, ptr %102, align 4, !tbaa !7
  %104 = add nsw i32 %103, %100
  %105 = sext i32 %104 to i64
  %106 = getelementptr inbounds i8, ptr addrspace(1) %38, i64 32
  store i64 %105, ptr addrspace(1) %106, align 8, !tbaa !13
  %107 = getelementptr inbounds i8, ptr %2, i64 9
  %108 = load i16, ptr %107, align 1, !tbaa !24
  %109 = zext i16 %108 to i32
  %110 = load i8, ptr %4, align 16, !tbaa !25
  %111 = sext i8 %110 to i32
  %112 = add nsw i32 %111, %109
  %113 = sext i32 %112 to i64
  %114 = getelementptr inbounds i8, ptr addrspace(1) %38, i64 40
  store i64 %113, ptr addrspace(1) %114, align 8, !tbaa !13
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %6) #7
  call void @llvm.lifetime.end.p0(i64 28, ptr nonnull %5) #7
  call void @llvm.lifetime.end.p0(i64 48, ptr nonnull %4) #7
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p2.i64(ptr noalias nocapture writeonly, ptr addrspace(2) noalias nocapture readonly, i64, i1 immarg) #3

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p3.p0.i64(ptr addrspace(3) noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #3

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p3.i64(ptr addrspace(3) nocapture writeonly, i8, i64, i1 immarg) #5

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #6 = { convergent nounwind willreturn memory(none) }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1, i32 0}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"uint*", !"long*", !"Settings"}
!6 = !{!"const", !"", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{i64 0, i64 1, !12, i64 16, i64 16, !12, i64 32, i64 6, !12, i64 40, i64 8, !13}
!12 = !{!9, !9, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"long", !9, i64 0}
!15 = !{!16, !16, i64 0}
!16 = !{!"short", !9, i64 0}
!17 = !{!18, !8, i64 5}
!18 = !{!"", !8, i64 0, !19, i64 4, !9, i64 12}
!19 = !{!"", !9, i64 0, !8, i64 1, !16, i64 5}
!20 = !{!21, !21, i64 0}
!21 = !{!"any pointer", !9, i64 0}
!22 = !{i64 0, i64 4, !7, i64 4, i64 1, !12, i64 5, i64 4, !7, i64 9, i64 2, !15, i64 12, i64 20, !12}
!23 = !{!18, !8, i64 0}
!24 = !{!18, !16, i64 9}
!25 = !{!26, !9, i64 0}
!26 = !{!"", !9, i64 0, !9, i64 16, !9, i64 32, !14, i64 40}
