; LLVM's own atomic instructions.

; gives -7 0x40e00000 -6 1
define spir_kernel void @instructions(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %seven) {
  %real = getelementptr i32, ptr addrspace(1) %out, i32 1
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  %a = atomicrmw volatile sub ptr addrspace(1) %out, i32 %seven syncscope("device") seq_cst, align 4
  %b = atomicrmw min ptr addrspace(1) %out, i32 3 monotonic
  %c = atomicrmw fadd ptr addrspace(1) %real, float 2.5 acquire
  %d = atomicrmw fsub ptr addrspace(1) %real, float -4.5 release
  store atomic i32 13, ptr addrspace(1) %third unordered, align 4
  %e = atomicrmw nand ptr addrspace(1) %third, i32 %seven monotonic
  fence syncscope("workgroup") acq_rel
  %seen = load atomic i32, ptr addrspace(1) %fourth acquire, align 4
  %pair = cmpxchg weak ptr addrspace(1) %fourth, i32 %seen, i32 5 acq_rel monotonic, align 4
  %done = extractvalue { i32, i1 } %pair, 1
  %flag = zext i1 %done to i32
  %f = atomicrmw xchg ptr addrspace(1) %fourth, i32 %flag monotonic
  ret void
}
