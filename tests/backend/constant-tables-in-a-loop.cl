// Each lane looks up its own element, and no message is sent for it.
// skl has: r[a0.0
// skl lacks: surface 0
constant uint wide[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 4000000000};
constant char narrow[4] = {1, -4, 9, -16};
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), x = in[i];
  for (uint j = 0; j < n; j++) x = x * wide[x >> 28] + narrow[x & 3];
  out[i] = x;
}
