// A thread that only follows its partner skips a fill, and must then not make the spill.
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define START(k) uint v##k = in[(i + k) % 32];
#define READ(k) sum = sum * 3 + v##k;
#define WRITE(k) READ(k) if (sum >> k & 1) { v##k += atomic_or(out + 8 * i + 1, 0) + sum; sum ^= v##k; } READ(k)
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), sum = i;
  EACH(START)
  for (uint j = 0; j < n; j++)
    if (j == 0 ? i & 1 : i < 16) { EACH(READ) EACH(WRITE) }
  EACH(READ)
  out[8 * i] = sum;
}
