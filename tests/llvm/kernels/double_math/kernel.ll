; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @double_math(ptr addrspace(1) nocapture noundef readonly align 8 %0, ptr addrspace(1) nocapture noundef writeonly align 8 %1) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %4 = getelementptr inbounds double, ptr addrspace(1) %0, i64 %3
  %5 = load double, ptr addrspace(1) %4, align 8, !tbaa !7
  %6 = getelementptr i8, ptr addrspace(1) %4, i64 256
  %7 = load double, ptr addrspace(1) %6, align 8, !tbaa !7
  %8 = tail call spir_func double @_Z4fabsd(double noundef %5) #2
  %9 = and i64 %3, 1
  %10 = icmp eq i64 %9, 0
  %11 = select i1 %10, double 1.000000e+07, double 0x6974E718D7D7625A
  %12 = fmul double %5, %11
  %13 = tail call spir_func double @_Z4sqrtd(double noundef %8) #2
  %14 = tail call spir_func double @_Z5rsqrtd(double noundef %8) #2
  %15 = tail call spir_func double @_Z3expd(double noundef %5) #2
  %16 = tail call spir_func double @_Z3logd(double noundef %8) #2
  %17 = tail call spir_func double @_Z3powdd(double noundef %8, double noundef %7) #2
  %18 = tail call spir_func double @_Z3cosd(double noundef %5) #2
  %19 = tail call spir_func double @_Z3sind(double noundef %12) #2
  %20 = tail call spir_func double @_Z3cosd(double noundef %12) #2
  %21 = fdiv double %5, %7
  %22 = fmul double %5, 1.000000e+03
  %23 = tail call spir_func double @_Z5floord(double noundef %22) #2
  %24 = tail call spir_func double @_Z4ceild(double noundef %5) #2
  %25 = tail call spir_func double @_Z5truncd(double noundef %12) #2
  %26 = fmul double %5, 1.000000e+14
  %27 = tail call spir_func double @_Z4rintd(double noundef %26) #2
  %28 = tail call spir_func double @_Z5roundd(double noundef %5) #2
  %29 = tail call spir_func double @_Z4fmoddd(double noundef %12, double noundef %7) #2
  %30 = tail call spir_func double @_Z5atan2dd(double noundef %5, double noundef %7) #2
  %31 = tail call spir_func double @_Z4erfcd(double noundef %5) #2
  %32 = tail call spir_func double @_Z4cbrtd(double noundef %12) #2
  %33 = tail call spir_func float @_Z17convert_float_rtpd(double noundef %5) #2
  %34 = fpext float %33 to double
  %35 = tail call spir_func float @_Z17convert_float_rtzd(double noundef %7) #2
  %36 = fpext float %35 to double
  %37 = bitcast double %5 to i64
  %38 = tail call spir_func double @_Z18convert_double_rtnl(i64 noundef %37) #2
  %39 = sitofp i64 %37 to double
  %40 = fsub double %38, %39
  %41 = fmul double %5, 1.000000e+09
  %42 = tail call spir_func i64 @_Z16convert_long_rted(double noundef %41) #2
  %43 = sitofp i64 %42 to double
  %44 = mul i64 %3, 176
  %45 = getelementptr i8, ptr addrspace(1) %1, i64 %44
  store double %13, ptr addrspace(1) %45, align 8, !tbaa !7
  %46 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 8
  store double %14, ptr addrspace(1) %46, align 8, !tbaa !7
  %47 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 16
  store double %15, ptr addrspace(1) %47, align 8, !tbaa !7
  %48 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 24
  store double %16, ptr addrspace(1) %48, align 8, !tbaa !7
  %49 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 32
  store double %17, ptr addrspace(1) %49, align 8, !tbaa !7
  %50 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 40
  store double %18, ptr addrspace(1) %50, align 8, !tbaa !7
  %51 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 48
  store double %19, ptr addrspace(1) %51, align 8, !tbaa !7
  %52 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 56
  store double %20, ptr addrspace(1) %52, align 8, !tbaa !7
  %53 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 64
  store double %21, ptr addrspace(1) %53, align 8, !tbaa !7
  %54 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 72
  store double %23, ptr addrspace(1) %54, align 8, !tbaa !7
  %55 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 80
  store double %24, ptr addrspace(1) %55, align 8, !tbaa !7
  %56 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 88
  store double %25, ptr addrspace(1) %56, align 8, !tbaa !7
  %57 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 96
  store double %27, ptr addrspace(1) %57, align 8, !tbaa !7
  %58 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 104
  store double %28, ptr addrspace(1) %58, align 8, !tbaa !7
  %59 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 112
  store double %29, ptr addrspace(1) %59, align 8, !tbaa !7
  %60 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 120
  store double %30, ptr addrspace(1) %60, align 8, !tbaa !7
  %61 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 128
  store double %31, ptr addrspace(1) %61, align 8, !tbaa !7
  %62 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 136
  store double %32, ptr addrspace(1) %62, align 8, !tbaa !7
  %63 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 144
  store double %34, ptr addrspace(1) %63, align 8, !tbaa !7
  %64 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 152
  store double %36, ptr addrspace(1) %64, align 8, !tbaa !7
  %65 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 160
  store double %40, ptr addrspace(1) %65, align 8, !tbaa !7
  %66 = getelementptr inbounds i8, ptr addrspace(1) %45, i64 168
  store double %43, ptr addrspace(1) %66, align 8, !tbaa !7
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4fabsd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4sqrtd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z5rsqrtd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z3expd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z3logd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z3powdd(double noundef, double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z3cosd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z3sind(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z5floord(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4ceild(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z5truncd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4rintd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z5roundd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4fmoddd(double noundef, double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z5atan2dd(double noundef, double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4erfcd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z4cbrtd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtpd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func float @_Z17convert_float_rtzd(double noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func double @_Z18convert_double_rtnl(i64 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z16convert_long_rted(double noundef) local_unnamed_addr #1

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{i32 1, i32 1}
!4 = !{!"none", !"none"}
!5 = !{!"double*", !"double*"}
!6 = !{!"const", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"double", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
