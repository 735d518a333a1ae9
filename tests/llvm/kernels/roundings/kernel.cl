// Conversions and stores of halves in each direction of rounding.
#define EACH(o, function, x) o[0] = function##_rte(x), o[1] = function##_rtz(x), o[2] = function##_rtp(x), o[3] = function##_rtn(x)

kernel void roundings(global const ulong *in, global const float4 *real, global float *out, global ushort *halves,
                      global long *whole) {
  size_t i = get_global_id(0);
  ulong a = i == 0 ? ULONG_MAX : i == 1 ? LONG_MAX : i == 2 ? LONG_MIN : i == 3 ? INT_MAX : in[i] >> i;
  float4 x = real[i] * (float4)(1, 1e4f, 1e-5f, 1e-9f);
  global float *o = out + i * 20;
  EACH(o, convert_float, a);
  EACH((o + 4), convert_float, (long)a);
  EACH((o + 8), convert_float, (uint)a);
  EACH((o + 12), convert_float, (int)a);
  EACH((whole + i * 8), convert_long_sat, x.y * (i & 1 ? 1e15f : 1));
  EACH((whole + i * 8 + 4), convert_uchar_sat, x.x * 40);
  global half *h = (global half *)halves + i * 24;
  vstore_half4_rte(x, 0, h);
  vstore_half4_rtz(x, 1, h);
  vstorea_half4_rtp(x, 2, h);
  vstore_half4_rtn(x, 3, h);
  vstore_half3(x.xyz, 6, h);
  vstore_half_rtz(x.y, 17, h);
  vstore4((float4)(vloada_half3(1, h), vload_half(13, h)), 4, o);
}
