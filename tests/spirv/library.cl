// The instructions of OpenCL.std that the kernels of tests/llvm do not reach.
#define QUICK(p) p##cos(x), p##divide(x, y), p##exp(x), p##exp10(x), p##exp2(x), p##log(x), \
  p##log10(x), p##log2(x), p##powr(x, y), p##recip(x), p##rsqrt(x), p##sin(x), p##sqrt(x), p##tan(x)
#define INTEGER(a, b, c) add_sat(a, b), sub_sat(a, b), hadd(a, b), rhadd(a, b), clamp(a, min(b, c), max(b, c)), \
  mad_hi(a, b, c), mad_sat(a, b, c), mul_hi(a, b), mul24(a >> 9, b >> 9), mad24(a >> 9, b >> 9, c), \
  abs(a), abs_diff(a, b), popcount(a)

kernel void library(global float *floats, global int *ints, global half *halves, int seed) {
  int i = get_global_id(0), sign;
  float x = 0.25f + i, y = 1.5f;
  float reals[] = {QUICK(half_), QUICK(native_), fma(x, y, x), max(x, y), min(x, y), lgamma_r(x, &sign)};
  for (int at = 0; at < 32; at++) floats[32 * i + at] = reals[at];

  uint p = (i + 1u) * seed, q = p * seed, r = q * seed;
  int a = p, b = q, c = r;
  int wholes[] = {INTEGER(a, b, c), INTEGER(p, q, r), upsample((short)a, (ushort)b), sign};
  for (int at = 0; at < 28; at++) ints[28 * i + at] = wholes[at];

  vstorea_half4(vload4(0, floats + 32 * i), 2 * i, halves);
  vstore_half(vload_half2(4 * i, halves).y, 8 * i + 4, halves);
}
