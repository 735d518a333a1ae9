// Reductions, lanes chosen by a variable, masks of a few bits, and comparisons that hold for NaN.
kernel void idioms_vector(global const int4 *in, global const float *real, global int *out) {
  size_t i = get_global_id(0);
  int4 v = in[i], w = in[i + 1];
  float x = i % 5 == 0 ? NAN : real[i], y = i % 7 == 0 ? real[i] : real[i + 1];
  global int *o = out + i * 10;
  uint4 u = as_uint4(v);
  o[0] = u.x + u.y + u.z + u.w;
  o[1] = (v.x & v.y & v.z & v.w) + __builtin_reduce_xor(w);
  o[2] = __builtin_reduce_max(v) ^ __builtin_reduce_min(as_uint4(w));
  o[3] = v[w.x & 3];
  v[w.y & 3] = 77;
  o[4] = v.x ^ v.y >> 1 ^ v.z >> 2 ^ v.w >> 3;
  int4 above = v > w;
  o[5] = (above.x | above.y | above.z | above.w) ? 3 : 4;
  o[6] = (above.x & above.y) + 2 * (above.z & above.w);
  o[7] = !(x < y) + 2 * !(x >= y) + 4 * (x != y) + 8 * !(x < y || x > y) + 16 * (x != x || y != y) +
         32 * !(x <= y) + 64 * !(x > y) + 128 * (x < y || x > y);
  o[8] = as_uchar16(w)[u.x & 15];
  o[9] = __builtin_isinf(x / (y - y)) + 2 * __builtin_isnormal(x - y);
}
