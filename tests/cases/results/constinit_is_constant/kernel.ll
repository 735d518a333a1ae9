; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.parts = type { [2 x i32], [5 x <2 x i32>] }

@constinit = private global [5 x <2 x i32>] [<2 x i32> <i32 2, i32 2>, <2 x i32> <i32 4, i32 4>, <2 x i32> zeroinitializer, <2 x i32> zeroinitializer, <2 x i32> zeroinitializer], align 8

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @k(i32 addrspace(1)* noundef %0) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %2 = alloca i32 addrspace(1)*, align 8
  %3 = alloca i32, align 4
  %4 = alloca %struct.parts, align 8
  store i32 addrspace(1)* %0, i32 addrspace(1)** %2, align 8
  %5 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %6 = trunc i64 %5 to i32
  store i32 %6, i32* %3, align 4
  %7 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 0
  %8 = getelementptr inbounds [2 x i32], [2 x i32]* %7, i64 0, i64 0
  %9 = load i32, i32* %3, align 4
  store i32 %9, i32* %8, align 4
  %10 = getelementptr inbounds i32, i32* %8, i64 1
  %11 = load i32, i32* %3, align 4
  store i32 %11, i32* %10, align 4
  %12 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 1
  %13 = getelementptr inbounds [5 x <2 x i32>], [5 x <2 x i32>]* %12, i64 0, i64 0
  %14 = bitcast [5 x <2 x i32>]* %12 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 8 %14, i8* align 8 bitcast ([5 x <2 x i32>]* @constinit to i8*), i64 40, i1 false)
  %15 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 0
  %16 = getelementptr inbounds [2 x i32], [2 x i32]* %15, i64 0, i64 1
  %17 = load i32, i32* %16, align 4
  %18 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 1
  %19 = load i32, i32* %3, align 4
  %20 = sext i32 %19 to i64
  %21 = getelementptr inbounds [5 x <2 x i32>], [5 x <2 x i32>]* %18, i64 0, i64 %20
  %22 = load <2 x i32>, <2 x i32>* %21, align 8
  %23 = extractelement <2 x i32> %22, i64 1
  %24 = add nsw i32 %17, %23
  %25 = load i32 addrspace(1)*, i32 addrspace(1)** %2, align 8
  %26 = load i32, i32* %3, align 4
  %27 = sext i32 %26 to i64
  %28 = getelementptr inbounds i32, i32 addrspace(1)* %25, i64 %27
  store i32 %24, i32 addrspace(1)* %28, align 4
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #2

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { argmemonly nofree nounwind willreturn }
attributes #3 = { convergent nounwind readnone willreturn }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!"Debian clang version 14.0.6"}
!4 = !{i32 1}
!5 = !{!"none"}
!6 = !{!"int*"}
!7 = !{!""}
