// The functions that applications use most, on small and on very large arguments.
kernel void precise_math(global const float *real, global float *out) {
  size_t i = get_global_id(0);
  float x = real[i], y = real[i + 32], a = fabs(x), far = x * (i & 1 ? 1e30f : 3e4f);
  float results[] = {
    sqrt(a), rsqrt(a), exp(x), exp2(x), exp10(x), expm1(x), log(a), log2(a), log10(a), log1p(a),
    pow(a, y), pow(x, rint(y)), sin(x), cos(x), tan(x), sin(far), cos(far), atan(x), fmod(x, y),
    fmod(far, y), x / y, x * 1e37f / (copysign(1.2e38f, y) + y * 1e37f),
  };
  for (int k = 0; k < 22; k++) out[i * 22 + k] = results[k];
}
