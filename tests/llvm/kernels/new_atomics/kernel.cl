// OpenCL 2.0's atomics, with and without orders and scopes.
kernel void new_atomics(global const uint *in, global atomic_int *totals, global uint *out) {
  local atomic_uint cells[2];
  local atomic_flag taken;
  local atomic_float reals[32];
  size_t i = get_global_id(0);
  if (i < 2) atomic_init(cells + i, 1 << 30);
  if (i == 0) atomic_flag_clear(&taken);
  atomic_store(reals + i, (float)i);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  int a = in[i];
  atomic_fetch_add(totals, a >> 8);
  atomic_fetch_sub_explicit(totals + 1, a & 255, memory_order_relaxed);
  atomic_fetch_min_explicit(totals + 2, a, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_max(totals + 3, a), atomic_fetch_xor(totals + 4, a);
  atomic_fetch_or(totals + 5, a & 0x11), atomic_fetch_and(totals + 6, a | 0x0ff0f00f);
  atomic_fetch_add(totals + 7, !atomic_flag_test_and_set(&taken));
  atomic_fetch_min(cells, (uint)a);
  uint seen = atomic_load_explicit(cells + 1, memory_order_acquire, memory_scope_work_group);
  while (!atomic_compare_exchange_weak(cells + 1, &seen, seen + (a & 1023))) {}
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[i * 2] = atomic_load(cells + (i & 1));
  out[i * 2 + 1] = atomic_exchange(reals + (31 - i), 0.5f);
}
