// Loops and initialisers that become memset, memcpy and memmove, of fixed and variable lengths.
typedef struct { uint words[45]; } Block;

kernel void memory_transfers(global const uint *in, global uint *out, global uchar *bytes) {
  size_t i = get_global_id(0);
  uint a = in[i], n = a % 9, zeros[40] = {0};
  Block block = *(global const Block *)(in + i);
  zeros[a % 40] = block.words[a % 45];
  __builtin_memmove(block.words + (a >> 30), block.words + 2, 4 * n);
  __builtin_memmove(zeros + 1, zeros, 4 * 36);
  uint sum = 0;
  for (int k = 0; k < 40; k++) sum = sum * 31 + zeros[k] + block.words[k];
  out[i * 4] = sum;
  __builtin_memcpy(out + i * 4 + 1, in + n, 12);
  global uchar *own = bytes + i * 23;
  __builtin_memset(own, a, n);
  __builtin_memcpy(own + 9, (global const uchar *)in + a % 50, 7);
  __builtin_memset(own + 16, 0xa5, 5);
  __builtin_memmove(own + 1, own + 5, n + 3);
}
