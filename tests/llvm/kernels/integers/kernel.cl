// The integer functions, in narrow and wide vectors.
kernel void integers(global const ulong2 *in, global ulong2 *out) {
  size_t i = get_global_id(0);
  ulong2 a = in[i] >> (ulong2)(i, 2 * i), b = in[i + 1];
  uchar16 c = as_uchar16(a), d = as_uchar16(b);
  ushort8 s = as_ushort8(a), t = as_ushort8(b);
  global ulong2 *o = out + i * 7;
  o[0] = clz(a) + 3 * popcount(b) + 5 * rotate(a, b) + 7 * mad_hi(a, b, a);
  o[1] = as_ulong2(clz(c) ^ popcount(d) << (uchar)4 ^ rotate(c, d) ^ mad_hi(c, d, c));
  o[2] = as_ulong2(clz(s) ^ popcount(t) << (ushort)8 ^ as_ushort8(rotate(as_short8(s), as_short8(t))));
  o[3] = as_ulong2(abs(as_char16(a)) ^ abs_diff(as_char16(a), as_char16(b)) ^ max(c, (uchar)9));
  o[4] = as_ulong2(upsample(as_int4(a).xy, as_uint4(b).zw) ^ as_long2(upsample(as_char16(a).lo, d.hi)));
  o[5] = as_ulong2(mad24(as_int4(a) >> 9, as_int4(b) >> 9, 7) + mul_hi(as_int4(a), as_int4(b)));
  o[6] = ctz(a << 7) + as_ulong2(ctz(c) << (uchar)4) + as_ulong2(ctz(s) << (ushort)8);
}
