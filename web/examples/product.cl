// A product of 32 by 32 matrices. With TILED 1, a group reads each element once, into local memory.
#define TILED 0

kernel void product(global const float *a, global const float *b, global float *c, int n) {
  local float ta[8][8], tb[8][8];
  int x = get_global_id(0), y = get_global_id(1), u = get_local_id(0), v = get_local_id(1);
  float sum = 0;
  for (int k = 0; k < n; k += 8) {
    if (TILED) {
      barrier(CLK_LOCAL_MEM_FENCE);
      ta[v][u] = a[y * n + k + u];
      tb[v][u] = b[(k + v) * n + x];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j < 8; j++)
      sum += TILED ? ta[v][j] * tb[j][u] : a[y * n + k + j] * b[(k + j) * n + x];
  }
  c[y * n + x] = sum;
}
