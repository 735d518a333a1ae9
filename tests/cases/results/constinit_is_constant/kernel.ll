; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.parts = type { i32, [5 x <2 x i32>] }

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @k(i32 addrspace(1)* noundef %0) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %2 = alloca i32 addrspace(1)*, align 8
  %3 = alloca i32, align 4
  %4 = alloca %struct.parts, align 8
  store i32 addrspace(1)* %0, i32 addrspace(1)** %2, align 8
  %5 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %6 = trunc i64 %5 to i32
  store i32 %6, i32* %3, align 4
  %7 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 0
  %8 = load i32, i32* %3, align 4
  store i32 %8, i32* %7, align 8
  %9 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 1
  %10 = getelementptr inbounds [5 x <2 x i32>], [5 x <2 x i32>]* %9, i64 0, i64 0
  store <2 x i32> <i32 2, i32 2>, <2 x i32>* %10, align 8
  %11 = getelementptr inbounds <2 x i32>, <2 x i32>* %10, i64 1
  store <2 x i32> <i32 4, i32 4>, <2 x i32>* %11, align 8
  %12 = getelementptr inbounds <2 x i32>, <2 x i32>* %11, i64 1
  %13 = getelementptr inbounds <2 x i32>, <2 x i32>* %10, i64 5
  br label %14

14:                                               ; preds = %14, %1
  %15 = phi <2 x i32>* [ %12, %1 ], [ %16, %14 ]
  store <2 x i32> zeroinitializer, <2 x i32>* %15, align 8
  %16 = getelementptr inbounds <2 x i32>, <2 x i32>* %15, i64 1
  %17 = icmp eq <2 x i32>* %16, %13
  br i1 %17, label %18, label %14

18:                                               ; preds = %14
  %19 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 0
  %20 = load i32, i32* %19, align 8
  %21 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 1
  %22 = load i32, i32* %3, align 4
  %23 = sext i32 %22 to i64
  %24 = getelementptr inbounds [5 x <2 x i32>], [5 x <2 x i32>]* %21, i64 0, i64 %23
  %25 = load <2 x i32>, <2 x i32>* %24, align 8
  %26 = extractelement <2 x i32> %25, i64 1
  %27 = add nsw i32 %20, %26
  %28 = load i32 addrspace(1)*, i32 addrspace(1)** %2, align 8
  %29 = load i32, i32* %3, align 4
  %30 = sext i32 %29 to i64
  %31 = getelementptr inbounds i32, i32 addrspace(1)* %28, i64 %30
  store i32 %27, i32 addrspace(1)* %31, align 4
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind readnone willreturn }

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
