// The `atom_` spellings, volatile accesses, and a sum of floats by compare and exchange.
kernel void old_atomics(global const uint *in, global volatile int *totals, global float *sum, global uint *out) {
  local volatile uint cells[4];
  size_t i = get_global_id(0);
  if (i < 4) cells[i] = i * 1000;
  barrier(CLK_LOCAL_MEM_FENCE);
  int a = in[i];
  atom_add(totals, a >> 8), atom_sub(totals + 1, a & 255), atom_inc(totals + 2), atom_dec(totals + 3);
  atom_min(totals + 4, a), atom_max(totals + 5, a), atom_and(totals + 6, a | 0x0ff0f00f);
  atom_or(totals + 7, a & 0x11), atom_xor(totals + 8, a);
  atom_max(cells, (uint)a), atom_min(cells + 1, (uint)a >> 20), atom_inc(cells + 2);
  atom_cmpxchg(cells + 3, 3000, 5);
  uint seen = 0, old;
  while ((old = atom_cmpxchg((global uint *)sum, seen, as_uint(as_float(seen) + (a & 15)))) != seen) seen = old;
  out[i * 2] = atom_xchg(out + i * 2 + 1, a) + as_uint(atomic_xchg(sum + 1 + i, 2.5f));
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile uint own = cells[i & 3];
  own += own;
  out[i * 2 + 1] += own;
}
