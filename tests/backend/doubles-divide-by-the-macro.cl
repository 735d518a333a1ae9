// The quotients are of any bits at all, of a scalar, and by one.
// needs: wide types
// skl has: math.invm
// chv lacks: invm
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0);
  double a = as_double(vload2(i, in)), b = as_double(vload2(i + 1, in)), scalar = n;
  double4 quotients = (double4)(a / b, in[i] / (double)in[i + 1], scalar / 3, a / scalar);
  if (in[i] & 3) vstore8(as_uint8(isnan(quotients) ? 0 : quotients), i, out);
}
