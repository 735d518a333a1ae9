// What the optimiser makes into minimums, saturation, overflow tests, funnel shifts and bit counts.
kernel void idioms_integer(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  uint a = in[i], b = in[i + 32] >> (i & 31);
  int s = a, t = b;
  global uint *o = out + i * 14;
  o[0] = s < t ? s : t;
  o[1] = (s > -1000 ? s : -1000) ^ (a > b ? a : b);
  o[2] = a > b ? a - b : 0;
  o[3] = a + b < a ? ~0u : a + b;
  o[4] = b != 0 && a * b / b != a;
  int sum, product;
  o[5] = __builtin_add_overflow(s, t, &sum) + 2 * __builtin_mul_overflow(s >> 14, t, &product);
  o[6] = sum ^ product;
  uint less;
  o[7] = __builtin_sub_overflow(a, b, &less) + 2 * __builtin_sub_overflow(s, t, &sum) + 4 * less;
  o[8] = a << 7 | b >> 25;
  o[9] = a >> (b & 31) | a << (-b & 31);
  o[10] = s < 0 ? -s : s;
  int wide = (short)a + (short)b;
  o[11] = wide > 32767 ? 32767 : wide < -32768 ? -32768 : wide;
  o[12] = __builtin_bitreverse32(a) + __builtin_bitreverse8(b) + __builtin_popcountl((ulong)a * b);
  o[13] = __builtin_clz(b | 1) + 64 * __builtin_ctzl((ulong)(a | 256) << 20) + 4096 * ((s > t) - (s < t));
}
