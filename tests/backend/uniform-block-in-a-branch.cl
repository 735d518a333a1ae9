// Its guard must cover the sixteen channels of the message, at SIMD8 too.
// tgl has: any16h) send
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), x = in[i];
  if (x & 1) {
#pragma unroll
    for (uint j = 0; j < 16; j++) x = x * x + in[n + j];
    for (uint j = 0; j < n; j++) out[8 * i + j] = x + j;
  }
}
