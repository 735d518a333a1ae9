; ModuleID = 'kernel.cl'
source_filename = "kernel.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite)
define dso_local spir_kernel void @integers(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) nocapture noundef writeonly align 16 %1) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %3 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %4 = getelementptr inbounds <2 x i64>, ptr addrspace(1) %0, i64 %3
  %5 = load <2 x i64>, ptr addrspace(1) %4, align 16, !tbaa !8
  %6 = insertelement <2 x i64> poison, i64 %3, i64 0
  %7 = shl i64 %3, 1
  %8 = insertelement <2 x i64> %6, i64 %7, i64 1
  %9 = and <2 x i64> %8, <i64 63, i64 63>
  %10 = lshr <2 x i64> %5, %9
  %11 = getelementptr i8, ptr addrspace(1) %4, i64 16
  %12 = load <2 x i64>, ptr addrspace(1) %11, align 16, !tbaa !8
  %13 = bitcast <2 x i64> %10 to <16 x i8>
  %14 = bitcast <2 x i64> %12 to <16 x i8>
  %15 = bitcast <2 x i64> %10 to <8 x i16>
  %16 = bitcast <2 x i64> %12 to <8 x i16>
  %17 = mul i64 %3, 112
  %18 = getelementptr inbounds i8, ptr addrspace(1) %1, i64 %17
  %19 = tail call spir_func <2 x i64> @_Z3clzDv2_m(<2 x i64> noundef %10) #2
  %20 = tail call spir_func <2 x i64> @_Z8popcountDv2_m(<2 x i64> noundef %12) #2
  %21 = mul <2 x i64> %20, <i64 3, i64 3>
  %22 = add <2 x i64> %21, %19
  %23 = tail call spir_func <2 x i64> @_Z6rotateDv2_mS_(<2 x i64> noundef %10, <2 x i64> noundef %12) #2
  %24 = mul <2 x i64> %23, <i64 5, i64 5>
  %25 = add <2 x i64> %22, %24
  %26 = tail call spir_func <2 x i64> @_Z6mad_hiDv2_mS_S_(<2 x i64> noundef %10, <2 x i64> noundef %12, <2 x i64> noundef %10) #2
  %27 = mul <2 x i64> %26, <i64 7, i64 7>
  %28 = add <2 x i64> %25, %27
  store <2 x i64> %28, ptr addrspace(1) %18, align 16, !tbaa !8
  %29 = tail call spir_func <16 x i8> @_Z3clzDv16_h(<16 x i8> noundef %13) #2
  %30 = tail call spir_func <16 x i8> @_Z8popcountDv16_h(<16 x i8> noundef %14) #2
  %31 = shl <16 x i8> %30, <i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4>
  %32 = xor <16 x i8> %31, %29
  %33 = tail call spir_func <16 x i8> @_Z6rotateDv16_hS_(<16 x i8> noundef %13, <16 x i8> noundef %14) #2
  %34 = xor <16 x i8> %32, %33
  %35 = tail call spir_func <16 x i8> @_Z6mad_hiDv16_hS_S_(<16 x i8> noundef %13, <16 x i8> noundef %14, <16 x i8> noundef %13) #2
  %36 = xor <16 x i8> %34, %35
  %37 = getelementptr inbounds i8, ptr addrspace(1) %18, i64 16
  store <16 x i8> %36, ptr addrspace(1) %37, align 16, !tbaa !8
  %38 = tail call spir_func <8 x i16> @_Z3clzDv8_t(<8 x i16> noundef %15) #2
  %39 = tail call spir_func <8 x i16> @_Z8popcountDv8_t(<8 x i16> noundef %16) #2
  %40 = shl <8 x i16> %39, <i16 8, i16 8, i16 8, i16 8, i16 8, i16 8, i16 8, i16 8>
  %41 = xor <8 x i16> %40, %38
  %42 = tail call spir_func <8 x i16> @_Z6rotateDv8_sS_(<8 x i16> noundef %15, <8 x i16> noundef %16) #2
  %43 = xor <8 x i16> %41, %42
  %44 = getelementptr inbounds i8, ptr addrspace(1) %18, i64 32
  store <8 x i16> %43, ptr addrspace(1) %44, align 16, !tbaa !8
  %45 = tail call spir_func <16 x i8> @_Z3absDv16_c(<16 x i8> noundef %13) #2
  %46 = tail call spir_func <16 x i8> @_Z8abs_diffDv16_cS_(<16 x i8> noundef %13, <16 x i8> noundef %14) #2
  %47 = xor <16 x i8> %46, %45
  %48 = tail call spir_func <16 x i8> @_Z3maxDv16_hh(<16 x i8> noundef %13, i8 noundef zeroext 9) #2
  %49 = xor <16 x i8> %47, %48
  %50 = getelementptr inbounds i8, ptr addrspace(1) %18, i64 48
  store <16 x i8> %49, ptr addrspace(1) %50, align 16, !tbaa !8
  %51 = bitcast <2 x i64> %10 to <4 x i32>
  %52 = shufflevector <4 x i32> %51, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %53 = bitcast <2 x i64> %12 to <4 x i32>
  %54 = shufflevector <4 x i32> %53, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
  %55 = tail call spir_func <2 x i64> @_Z8upsampleDv2_iDv2_j(<2 x i32> noundef %52, <2 x i32> noundef %54) #2
  %56 = shufflevector <16 x i8> %13, <16 x i8> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %57 = shufflevector <16 x i8> %14, <16 x i8> poison, <8 x i32> <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %58 = tail call spir_func <8 x i16> @_Z8upsampleDv8_cDv8_h(<8 x i8> noundef %56, <8 x i8> noundef %57) #2
  %59 = bitcast <8 x i16> %58 to <2 x i64>
  %60 = xor <2 x i64> %55, %59
  %61 = getelementptr inbounds i8, ptr addrspace(1) %18, i64 64
  store <2 x i64> %60, ptr addrspace(1) %61, align 16, !tbaa !8
  %62 = ashr <4 x i32> %51, <i32 9, i32 9, i32 9, i32 9>
  %63 = ashr <4 x i32> %53, <i32 9, i32 9, i32 9, i32 9>
  %64 = tail call spir_func <4 x i32> @_Z5mad24Dv4_iS_S_(<4 x i32> noundef %62, <4 x i32> noundef %63, <4 x i32> noundef <i32 7, i32 7, i32 7, i32 7>) #2
  %65 = tail call spir_func <4 x i32> @_Z6mul_hiDv4_iS_(<4 x i32> noundef %51, <4 x i32> noundef %53) #2
  %66 = add <4 x i32> %65, %64
  %67 = getelementptr inbounds i8, ptr addrspace(1) %18, i64 80
  store <4 x i32> %66, ptr addrspace(1) %67, align 16, !tbaa !8
  %68 = shl <2 x i64> %10, <i64 7, i64 7>
  %69 = tail call spir_func <2 x i64> @_Z3ctzDv2_m(<2 x i64> noundef %68) #2
  %70 = tail call spir_func <16 x i8> @_Z3ctzDv16_h(<16 x i8> noundef %13) #2
  %71 = shl <16 x i8> %70, <i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4>
  %72 = bitcast <16 x i8> %71 to <2 x i64>
  %73 = add <2 x i64> %69, %72
  %74 = tail call spir_func <8 x i16> @_Z3ctzDv8_t(<8 x i16> noundef %15) #2
  %75 = shl <8 x i16> %74, <i16 8, i16 8, i16 8, i16 8, i16 8, i16 8, i16 8, i16 8>
  %76 = bitcast <8 x i16> %75 to <2 x i64>
  %77 = add <2 x i64> %73, %76
  %78 = getelementptr inbounds i8, ptr addrspace(1) %18, i64 96
  store <2 x i64> %77, ptr addrspace(1) %78, align 16, !tbaa !8
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i64> @_Z3clzDv2_m(<2 x i64> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i64> @_Z8popcountDv2_m(<2 x i64> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i64> @_Z6rotateDv2_mS_(<2 x i64> noundef, <2 x i64> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i64> @_Z6mad_hiDv2_mS_S_(<2 x i64> noundef, <2 x i64> noundef, <2 x i64> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z3clzDv16_h(<16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z8popcountDv16_h(<16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z6rotateDv16_hS_(<16 x i8> noundef, <16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z6mad_hiDv16_hS_S_(<16 x i8> noundef, <16 x i8> noundef, <16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <8 x i16> @_Z3clzDv8_t(<8 x i16> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <8 x i16> @_Z8popcountDv8_t(<8 x i16> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <8 x i16> @_Z6rotateDv8_sS_(<8 x i16> noundef, <8 x i16> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z3absDv16_c(<16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z8abs_diffDv16_cS_(<16 x i8> noundef, <16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z3maxDv16_hh(<16 x i8> noundef, i8 noundef zeroext) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i64> @_Z8upsampleDv2_iDv2_j(<2 x i32> noundef, <2 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <8 x i16> @_Z8upsampleDv8_cDv8_h(<8 x i8> noundef, <8 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z5mad24Dv4_iS_S_(<4 x i32> noundef, <4 x i32> noundef, <4 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x i32> @_Z6mul_hiDv4_iS_(<4 x i32> noundef, <4 x i32> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <2 x i64> @_Z3ctzDv2_m(<2 x i64> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <16 x i8> @_Z3ctzDv16_h(<16 x i8> noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <8 x i16> @_Z3ctzDv8_t(<8 x i16> noundef) local_unnamed_addr #1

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
!5 = !{!"ulong2*", !"ulong2*"}
!6 = !{!"ulong __attribute__((ext_vector_type(2)))*", !"ulong __attribute__((ext_vector_type(2)))*"}
!7 = !{!"const", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
