// Holding the addresses round the loop would spill them.
// skl lacks: scratch
kernel void k(global uint *in, global uint *out, uint n) {
  local uint tile[32 * 64];
  uint me = get_local_id(0), sum = 0;
  for (uint j = 0; j < 64; j++) tile[me + 32 * j] = in[me + j];
  for (uint round = 0; round < n; round++) {
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint j = 0; j < 64; j++) sum = sum * sum + tile[me + 32 * j];
    tile[me] = sum;
  }
  out[get_global_id(0)] = sum;
}
