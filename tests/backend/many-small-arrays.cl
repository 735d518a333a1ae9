// Each array in registers takes one more than its elements, and not all of these fit.
#define ARRAY(k) \
  uchar a##k[4]; for (int j = 0; j < 4; j++) a##k[j] = in[(i + j + k) % 32]; a##k[x & 3] = n;
#define READ(k) sum += a##k[x >> 2 & 3];
#define EIGHT(f, k) f(k##0) f(k##1) f(k##2) f(k##3) f(k##4) f(k##5) f(k##6) f(k##7)
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), x = in[i], sum = 0;
  EIGHT(ARRAY, 1) EIGHT(ARRAY, 2) EIGHT(ARRAY, 3)
  EIGHT(READ, 1) EIGHT(READ, 2) EIGHT(READ, 3)
  out[8 * i] = sum;
}
