// The double functions that applications use, and rounding.
kernel void double_math(global const double *real, global double *out) {
  size_t i = get_global_id(0);
  double x = real[i], y = real[i + 32], a = fabs(x), far = x * (i & 1 ? 1e200 : 1e7);
  double results[] = {
    sqrt(a), rsqrt(a), exp(x), log(a), pow(a, y), cos(x), sin(far), cos(far), x / y, floor(x * 1e3),
    ceil(x), trunc(far), rint(x * 1e14), round(x), fmod(far, y), atan2(x, y), erfc(x), cbrt(far),
    convert_float_rtp(x), convert_float_rtz(y), convert_double_rtn(as_long(x)) - as_long(x), convert_long_rte(x * 1e9),
  };
  for (int k = 0; k < 22; k++) out[i * 22 + k] = results[k];
}
