; Forms that only LLVM's optimiser makes.

@table = private constant [2 x i32] [i32 5, i32 6]

; An access through null has the greatest alignment of all.
; gives 7
define spir_kernel void @null_on_a_dead_path(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
entry:
  %is_zero = icmp eq i32 %seven, 0
  br i1 %is_zero, label %read, label %end
read:
  %loaded = load i32, ptr addrspace(1) null, align 4294967296
  br label %end
end:
  %value = phi i32 [ %seven, %entry ], [ %loaded, %read ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; A private pointer may lead to a constant or to the stack.
; gives 6 9
define spir_kernel void @private_constant(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %own = alloca [2 x i32]
  store [2 x i32] [i32 8, i32 9], ptr %own
  %is_odd = trunc i32 %seven to i1
  %p = select i1 %is_odd, ptr @table, ptr %own
  %q = select i1 %is_odd, ptr %own, ptr @table
  %x = load [2 x i32], ptr %p
  %y = load [2 x i32], ptr %q
  %first = extractvalue [2 x i32] %x, 1
  %both = insertvalue [2 x i32] %y, i32 %first, 0
  store [2 x i32] %both, ptr addrspace(1) %out
  ret void
}

; With -2.5: 3 × 2⁻⁷, the tangent of -0, and rounding to even and away from zero.
; gives 0x3cc00000 0x80000000 -2 -1 -3
define spir_kernel void @c_library(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %power = sub i32 0, %seven
  %real = sitofp i32 %seven to float
  %x = fsub float 4.5, %real
  %zero = fmul float %x, 0.0
  %scaled = call float @ldexpf(float 3.0, i32 %power)
  %tangent = call float @tanf(float %zero)
  %even = call i64 @llvm.lrint.i64.f32(float %x)
  %away = call i32 @llvm.lround.i32.f32(float %x)
  %a = insertvalue <{ float, float, i64, i32 }> poison, float %scaled, 0
  %b = insertvalue <{ float, float, i64, i32 }> %a, float %tangent, 1
  %c = insertvalue <{ float, float, i64, i32 }> %b, i64 %even, 2
  %d = insertvalue <{ float, float, i64, i32 }> %c, i32 %away, 3
  store <{ float, float, i64, i32 }> %d, ptr addrspace(1) %out
  ret void
}
