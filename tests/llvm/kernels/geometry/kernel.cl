// The common, geometric and relational functions, and shuffles.
kernel void geometry(global const float4 *real, global const uint4 *in, global float4 *out, global int4 *whole) {
  size_t i = get_global_id(0);
  float4 a = real[i], b = real[i + 32];
  uint4 mask = in[i];
  global float4 *o = out + i * 10;
  o[0] = (float4)(dot(a, b), length(a), distance(a.xyz, b.xyz), length(a.x));
  o[1] = cross(a, b);
  o[2] = (float4)(cross(a.xyz, b.zyx), fast_length(a.xy) + fast_distance(a, b));
  o[3] = normalize(a) + 3 * fast_normalize(b);
  o[4] = (float4)(normalize(a.xy * 1e30f), length(b * 1e-30f) * 1e30f, length(b.xyz * 1e30f) / 1e30f);
  o[5] = degrees(a) + radians(b);
  o[6] = smoothstep(-3.0f, 4.0f, a) + step(0.5f, b) + 4 * sign(a);
  o[7] = mix(a, b, 0.25f) + clamp(a, -2.0f, 3.0f);
  o[8] = shuffle(a, mask) + shuffle2(a.xy, b.zw, mask >> 8);
  o[9] = select(a, b, mask) + bitselect(a, b, as_float4((uint4)0x80000000));
  float4 odd = (float4)(a.x, i & 1 ? NAN : b.y, i & 2 ? -INFINITY : 0, b.w);
  global int4 *w = whole + i * 4;
  w[0] = isequal(odd, b) + 2 * isnotequal(odd, b) + 4 * isgreater(odd, b) + 8 * islessequal(odd, b);
  w[1] = isnan(odd) + 2 * isinf(odd) + 4 * isfinite(odd) + 8 * isnormal(odd) + 16 * signbit(odd);
  w[2] = (int4)(isless(odd.y, a.y), isgreaterequal(odd.z, a.z), any(as_char4(mask.x)), all(as_short2(mask.y)));
  w[3] = as_int4(shuffle(as_uchar16(mask), as_uchar16(in[i + 1]))) + select(1, 2, mask.x & 1);
}
