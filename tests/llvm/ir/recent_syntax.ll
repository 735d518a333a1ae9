; Forms that clang 20 to 22 print, and attributes and metadata that no clang has yet.
target triple = "spirv64-unknown-unknown"

%"struct.with spaces" = type <{ i8, %inner }>
%inner = type { [2 x i32] }
$shared = comdat any
@table = private unnamed_addr addrspace(2) constant %"struct.with spaces" <{ i8 1, %inner { [2 x i32] [i32 20, i32 -30] } }>, section "x", align 1, !dbg !0
@llvm.used = appending global [1 x ptr] [ptr @flags], section "llvm.metadata"

; gives 14 9 1 3 -30 7 -1
define dso_local spir_kernel void @flags(ptr addrspace(1) noundef writeonly align 4 captures(none) initializes((0, 28)) %0, ptr addrspace(1) dead_on_return captures(address_is_null, ret: address) yet_to_come(a: (b)) %1, i32 range(i32 0, 8) "key"="value" %2) local_unnamed_addr #0 comdat($shared) !unheard_of !{!"x"} {
    #dbg_value(i32 %2, !0, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !0)
  %4 = insertelement <2 x i32> splat (i32 2), i32 %2, i64 0
  %5 = add nuw nsw <2 x i32> %4, splat (i32 7), !annotation !0
  store <2 x i32> %5, ptr addrspace(1) %0, align 4, !DIAssignID !0
  %6 = icmp samesign ult i32 %2, 9
  %7 = zext nneg i1 %6 to i32
  %8 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8
  %9 = trunc nuw nsw i32 %2 to i2
  %10 = uitofp nneg i2 %9 to float
  %11 = call fast nofpclass(nan inf) float @llvm.fabs.f32(float nofpclass(nan) %10) #1 [ "bundle"(i32 1) ]
  %12 = fptoui float %11 to i32
  %13 = or disjoint i32 %12, 0
  br i1 %6, label %14, label %14, !prof !0

14:
  %15 = phi i32 [ %13, %3 ], [ %13, %3 ]
  call void @llvm.lifetime.start.p0(ptr poison)
  call void @llvm.dbg.value(metadata <2 x float> <float 0.0, float undef>, metadata !0, metadata !DIExpression())
  call void @llvm.dbg.value(metadata !DIArgList(i32 %2, i32 %15), metadata !0, metadata !DIExpression())
  %16 = load i32, ptr addrspace(2) getelementptr inbounds nuw inrange(-5, 4) (i8, ptr addrspace(2) @table, i64 5), align 1
  %17 = call i32 @llvm.scmp.i32.i32(i32 %16, i32 %2)
  %18 = ptrtoaddr ptr addrspace(1) %8 to i64
  store { i32, i32, i32 } { i32 1, i32 0, i32 0 }, ptr addrspace(1) %8
  %19 = getelementptr nusw i32, ptr addrspace(1) %8, i32 1
  %20 = insertelement <4 x i32> poison, i32 %15, i8 0
  %21 = insertelement <4 x i32> %20, i32 %16, i8 1
  %22 = insertelement <4 x i32> %21, i32 %2, i8 2
  %23 = insertelement <4 x i32> %22, i32 %17, i8 3
  store <4 x i32> %23, ptr addrspace(1) %19, align 4
  ret void
}

; The body of a kernel is a function of its own from clang 21 on.
; gives 7
define spir_kernel void @stub(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  call spir_func void @__clang_ocl_kern_imp_stub(ptr addrspace(1) align 4 %out, i32 %seven) #2
  ret void
}

define spir_func void @__clang_ocl_kern_imp_stub(ptr addrspace(1) %out, i32 %seven) {
  store i32 %seven, ptr addrspace(1) %out
  ret void
}

attributes #0 = { memory(argmem: write, errnomem: none) denormal_fpenv(preservesign) }
!0 = distinct !DISubprogram(name: "a; b", flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
