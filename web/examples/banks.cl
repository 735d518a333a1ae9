// A column of the tile lies in one bank of local memory. With PAD 1, it lies in all sixteen.
#define PAD 0

kernel void banks(global const float *in, global float *out) {
  local float tile[16][16 + PAD];
  int x = get_local_id(0), y = get_local_id(1), first = get_group_id(1) * 256;
  tile[y][x] = in[first + y * 16 + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[first + y * 16 + x] = tile[x][y];
}
