// Where `m` is 0 the remainder may be anything, so it must not pick a register.
// skl lacks: r[a0
constant uchar table[8] = {3, 14, 15, 92, 65, 35, 89, 79};
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), x = in[i], sum = 0;
  for (uint j = 0; j < n; j++) {
    uint m = x >> j & 7;
    sum += m ? table[x % m] : sum ^ j;
  }
  out[8 * i] = sum;
}
