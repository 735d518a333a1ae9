; What clang makes of sums over loops: products in integers a few bits wider than the sum.

; (7 × 2⁶² × 3 × 1) mod 2⁶⁷ is 21 × 2⁶², and the sum of the lanes is 2⁶² + 11.
; gives 0 0xa8000000 11 0x40000000
define spir_kernel void @wide_reductions(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %wide = zext i32 %seven to i67
  %lanes = insertelement <4 x i67> <i67 0, i67 4611686018427387904, i67 3, i67 1>, i67 %wide, i32 0
  %product = call i67 @llvm.vector.reduce.mul.v4i67(<4 x i67> %lanes)
  %eighth = lshr i67 %product, 3
  %first = trunc i67 %eighth to i64
  store i64 %first, ptr addrspace(1) %out
  %sum = call i67 @llvm.vector.reduce.add.v4i67(<4 x i67> %lanes)
  %second = trunc i67 %sum to i64
  %next = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %second, ptr addrspace(1) %next
  ret void
}
