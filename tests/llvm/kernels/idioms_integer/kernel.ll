; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @idioms_integer(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef writeonly align 4 %1) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %4 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %3
  %5 = load i32, ptr addrspace(1) %4, align 4, !tbaa !7
  %6 = freeze i32 %5
  %7 = getelementptr i8, ptr addrspace(1) %4, i64 128
  %8 = load i32, ptr addrspace(1) %7, align 4, !tbaa !7
  %9 = trunc i64 %3 to i32
  %10 = and i32 %9, 31
  %11 = lshr i32 %8, %10
  %12 = mul i64 %3, 56
  %13 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %12
  %14 = tail call i32 @llvm.smin.i32(i32 %6, i32 %11)
  store i32 %14, ptr addrspace(1) %13, align 4, !tbaa !7
  %15 = tail call i32 @llvm.smax.i32(i32 %6, i32 -1000)
  %16 = tail call i32 @llvm.umax.i32(i32 %6, i32 %11)
  %17 = xor i32 %16, %15
  %18 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 4
  store i32 %17, ptr addrspace(1) %18, align 4, !tbaa !7
  %19 = tail call i32 @llvm.usub.sat.i32(i32 %6, i32 %11)
  %20 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 8
  store i32 %19, ptr addrspace(1) %20, align 4, !tbaa !7
  %21 = tail call i32 @llvm.uadd.sat.i32(i32 %6, i32 %11)
  %22 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 12
  store i32 %21, ptr addrspace(1) %22, align 4, !tbaa !7
  %23 = tail call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %11, i32 %6)
  %24 = extractvalue { i32, i1 } %23, 1
  %25 = icmp slt i32 %6, %11
  %26 = zext i1 %24 to i32
  %27 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 16
  store i32 %26, ptr addrspace(1) %27, align 4, !tbaa !7
  %28 = tail call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %6, i32 %11)
  %29 = extractvalue { i32, i1 } %28, 1
  %30 = extractvalue { i32, i1 } %28, 0
  %31 = zext i1 %29 to i32
  %32 = ashr i32 %6, 14
  %33 = tail call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %32, i32 %11)
  %34 = extractvalue { i32, i1 } %33, 1
  %35 = extractvalue { i32, i1 } %33, 0
  %36 = select i1 %34, i32 2, i32 0
  %37 = or disjoint i32 %36, %31
  %38 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 20
  store i32 %37, ptr addrspace(1) %38, align 4, !tbaa !7
  %39 = xor i32 %30, %35
  %40 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 24
  store i32 %39, ptr addrspace(1) %40, align 4, !tbaa !7
  %41 = tail call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %6, i32 %11)
  %42 = extractvalue { i32, i1 } %41, 1
  %43 = extractvalue { i32, i1 } %41, 0
  %44 = zext i1 %42 to i32
  %45 = tail call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %6, i32 %11)
  %46 = extractvalue { i32, i1 } %45, 1
  %47 = select i1 %46, i32 2, i32 0
  %48 = or disjoint i32 %47, %44
  %49 = shl i32 %43, 2
  %50 = or disjoint i32 %48, %49
  %51 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 28
  store i32 %50, ptr addrspace(1) %51, align 4, !tbaa !7
  %52 = tail call i32 @llvm.fshl.i32(i32 %6, i32 %11, i32 7)
  %53 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 32
  store i32 %52, ptr addrspace(1) %53, align 4, !tbaa !7
  %54 = tail call i32 @llvm.fshr.i32(i32 %6, i32 %6, i32 %11)
  %55 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 36
  store i32 %54, ptr addrspace(1) %55, align 4, !tbaa !7
  %56 = tail call i32 @llvm.abs.i32(i32 %6, i1 true)
  %57 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 40
  store i32 %56, ptr addrspace(1) %57, align 4, !tbaa !7
  %58 = trunc i32 %6 to i16
  %59 = trunc i32 %11 to i16
  %60 = tail call i16 @llvm.sadd.sat.i16(i16 %58, i16 %59)
  %61 = sext i16 %60 to i32
  %62 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 44
  store i32 %61, ptr addrspace(1) %62, align 4, !tbaa !7
  %63 = tail call i32 @llvm.bitreverse.i32(i32 %6)
  %64 = trunc i32 %11 to i8
  %65 = tail call i8 @llvm.bitreverse.i8(i8 %64)
  %66 = zext i8 %65 to i32
  %67 = add i32 %63, %66
  %68 = zext i32 %6 to i64
  %69 = zext i32 %11 to i64
  %70 = mul nuw i64 %69, %68
  %71 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %70)
  %72 = trunc nuw nsw i64 %71 to i32
  %73 = add i32 %67, %72
  %74 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 48
  store i32 %73, ptr addrspace(1) %74, align 4, !tbaa !7
  %75 = or i32 %11, 1
  %76 = tail call range(i32 0, 32) i32 @llvm.ctlz.i32(i32 %75, i1 true)
  %77 = or i32 %6, 256
  %78 = zext i32 %77 to i64
  %79 = shl nuw nsw i64 %78, 20
  %80 = tail call range(i64 20, 29) i64 @llvm.cttz.i64(i64 %79, i1 true)
  %81 = trunc nuw nsw i64 %80 to i32
  %82 = shl nuw nsw i32 %81, 6
  %83 = or disjoint i32 %82, %76
  %84 = icmp sgt i32 %6, %11
  %85 = zext i1 %84 to i32
  %86 = sext i1 %25 to i32
  %87 = add nsw i32 %86, %85
  %88 = shl nsw i32 %87, 12
  %89 = or disjoint i32 %83, %88
  %90 = getelementptr inbounds i8, ptr addrspace(1) %13, i64 52
  store i32 %89, ptr addrspace(1) %90, align 4, !tbaa !7
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.bitreverse.i32(i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i8 @llvm.bitreverse.i8(i8) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.ctpop.i64(i64) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.ctlz.i32(i32, i1 immarg) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.cttz.i64(i64, i1 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umax.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.usub.sat.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.uadd.sat.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fshl.i32(i32, i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fshr.i32(i32, i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.abs.i32(i32, i1 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.sadd.sat.i16(i16, i16) #3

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
!3 = !{i32 1, i32 1}
!4 = !{!"none", !"none"}
!5 = !{!"uint*", !"uint*"}
!6 = !{!"const", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
