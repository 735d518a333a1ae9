// A narrow element is read and written within its dword.
// skl lacks: surface 1
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), sum = 0;
  uchar bytes[12] = {0};
  short shorts[10] = {0};
  for (uint j = 0; j < 3 * n; j++) {
    uint x = in[i + j];
    bytes[x % 12] += x >> 8;
    if (x & 64) shorts[(x >> 20) % 10] -= x;
  }
  for (uint j = 0; j < 2 * n; j++) sum = 31 * sum + bytes[j + 2] + shorts[j];
  out[i] = sum;
}
