// The second address looks uniform, but lanes leave the loop with different ones.
// skl has: block read of 64 bytes
// dg2 has: block read
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), x = in[i], at = 0;
  while (at < 9 && in[at] > x) at++;
#pragma unroll
  for (uint j = 0; j < 27; j++) x = x * 5 + in[n + j];
#pragma unroll
  for (uint j = 0; j < 8; j++) x = x * 3 + in[at + j];
  out[i] = x;
}
