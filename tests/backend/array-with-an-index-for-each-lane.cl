// Lanes that are off must write nothing, and those that wait must keep their elements.
// skl has: r[a0.15]
// skl lacks: surface 1
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), cells[14];
  for (uint j = 0; j < 2 * n + 4; j++) cells[j] = in[i + j];
  for (uint j = 0; j < (in[i] & 7); j++)
    if (in[i + j] & 16) cells[in[i + j + 1] % 14] += cells[(j + n) % 14];
  uint sum = 0;
  for (uint j = 0; j < 2 * n + 4; j++) sum = 31 * sum + cells[j];
  out[i] = sum;
}
