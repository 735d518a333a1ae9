; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.parts = type { i32, [3 x <2 x i32>] }

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @k(i32 addrspace(1)* noundef %0) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %2 = alloca i32 addrspace(1)*, align 8
  %3 = alloca i32, align 4
  %4 = alloca %struct.parts, align 8
  %5 = alloca <2 x i32>, align 8
  %6 = alloca <2 x i32>, align 8
  store i32 addrspace(1)* %0, i32 addrspace(1)** %2, align 8
  %7 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %8 = trunc i64 %7 to i32
  store i32 %8, i32* %3, align 4
  %9 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 0
  %10 = load i32, i32* %3, align 4
  store i32 %10, i32* %9, align 8
  %11 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 1
  %12 = getelementptr inbounds [3 x <2 x i32>], [3 x <2 x i32>]* %11, i64 0, i64 0
  store <2 x i32> <i32 1, i32 2>, <2 x i32>* %5, align 8
  %13 = load <2 x i32>, <2 x i32>* %5, align 8
  store <2 x i32> %13, <2 x i32>* %12, align 8
  %14 = getelementptr inbounds <2 x i32>, <2 x i32>* %12, i64 1
  store <2 x i32> <i32 3, i32 4>, <2 x i32>* %6, align 8
  %15 = load <2 x i32>, <2 x i32>* %6, align 8
  store <2 x i32> %15, <2 x i32>* %14, align 8
  %16 = getelementptr inbounds <2 x i32>, <2 x i32>* %14, i64 1
  %17 = getelementptr inbounds <2 x i32>, <2 x i32>* %12, i64 3
  br label %18

18:                                               ; preds = %18, %1
  %19 = phi <2 x i32>* [ %16, %1 ], [ %20, %18 ]
  store <2 x i32> zeroinitializer, <2 x i32>* %19, align 8
  %20 = getelementptr inbounds <2 x i32>, <2 x i32>* %19, i64 1
  %21 = icmp eq <2 x i32>* %20, %17
  br i1 %21, label %22, label %18

22:                                               ; preds = %18
  %23 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 0
  %24 = load i32, i32* %23, align 8
  %25 = getelementptr inbounds %struct.parts, %struct.parts* %4, i32 0, i32 1
  %26 = load i32, i32* %3, align 4
  %27 = sext i32 %26 to i64
  %28 = getelementptr inbounds [3 x <2 x i32>], [3 x <2 x i32>]* %25, i64 0, i64 %27
  %29 = load <2 x i32>, <2 x i32>* %28, align 8
  %30 = extractelement <2 x i32> %29, i64 1
  %31 = add nsw i32 %24, %30
  %32 = load i32 addrspace(1)*, i32 addrspace(1)** %2, align 8
  %33 = load i32, i32* %3, align 4
  %34 = sext i32 %33 to i64
  %35 = getelementptr inbounds i32, i32 addrspace(1)* %32, i64 %34
  store i32 %31, i32 addrspace(1)* %35, align 4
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
!3 = !{!"clang version 14.0.6"}
!4 = !{i32 1}
!5 = !{!"none"}
!6 = !{!"int*"}
!7 = !{!""}
