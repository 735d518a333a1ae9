// The exact values that the accuracy test measures against, from the C library's `long double`.
//
// `reference NAME` reads pairs of doubles. For each it writes the nearest double to the result, the
// rest in units of that double's last place, and the function's second result.

#define _GNU_SOURCE
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double must have more digits than double");

typedef long double real;

// C lacks these, so they follow the definitions and the edge cases of the OpenCL specification.

static real sine_pi(real x) {
  real r = remainderl(x, 2);
  if (fabsl(r) > 0.5L) r = copysignl(1, r) - r;
  return r == 0 ? copysignl(0, x) : sinl(M_PIl * r);
}

static real cosine_pi(real x) { return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2)))); }

static real power_of_positive(real x, real y) {
  int is_undefined = x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) ||
                     (x == 1 && isinf(y));
  return is_undefined ? NAN : powl(fabsl(x), y);
}

static real root(real x, real n) {
  int is_odd = fmodl(n, 2) != 0;
  if (n == 0 || (x < 0 && !is_odd)) return NAN;
  int e = 0;
  real m = isfinite(x) ? frexpl(fabsl(x), &e) : fabsl(x);
  real size = ldexpl(powl(ldexpl(m, fmodl(e, n)), 1 / n), truncl(e / n));
  return is_odd ? copysignl(size, x) : size;
}

static real evaluate(const char *name, real x, real y, double *second) {
  int whole = 0;
  real part = 0;
#define IS(function, value) if (!strcmp(name, #function)) return value;
#define SAME(function) IS(function, function##l(x))
#define SAME2(function) IS(function, function##l(x, y))
  SAME(acos) SAME(acosh) SAME(asin) SAME(asinh) SAME(atan) SAME(atanh) SAME(cbrt) SAME(ceil)
  SAME(cos) SAME(cosh) SAME(erf) SAME(erfc) SAME(exp) SAME(exp2) SAME(exp10) SAME(expm1)
  SAME(floor) SAME(log) SAME(log2) SAME(log10) SAME(log1p) SAME(logb) SAME(rint) SAME(round)
  SAME(sin) SAME(sinh) SAME(sqrt) SAME(tan) SAME(tanh) SAME(tgamma) SAME(trunc)
  SAME2(atan2) SAME2(fdim) SAME2(fmod) SAME2(hypot) SAME2(ldexp) SAME2(pow) SAME2(remainder)
  IS(acospi, acosl(x) / M_PIl) IS(asinpi, asinl(x) / M_PIl) IS(atanpi, atanl(x) / M_PIl)
  IS(atan2pi, atan2l(x, y) / M_PIl) IS(sinpi, sine_pi(x)) IS(cospi, cosine_pi(x))
  IS(tanpi, sine_pi(x) / cosine_pi(x)) IS(rsqrt, 1 / sqrtl(x)) IS(divide, x / y) IS(recip, 1 / x)
  IS(pown, powl(x, y)) IS(powr, power_of_positive(x, y)) IS(rootn, root(x, y))
  IS(frexp, (part = frexpl(x, &whole), *second = isfinite(x) ? whole : 0, part))
  IS(modf, (x = modfl(x, &part), *second = part, x))
  IS(remquo, (part = remquol(x, y, &whole), *second = isnan(part) ? 0 : whole, part))
  IS(lgamma_r, (part = lgammal_r(x, &whole), *second = isfinite(part) ? whole : NAN, part))
  IS(sincos, (*second = cosl(x), sinl(x)))
  fprintf(stderr, "there is no reference for %s\n", name);
  return NAN;
}

int main(int count, char **arguments) {
  double in[2];
  while (count == 2 && fread(in, sizeof in, 1, stdin)) {
    double out[3] = {0, 0, 0};
    real exact = evaluate(arguments[1], in[0], in[1], &out[2]);
    out[0] = exact;
    if (isfinite(out[0])) {
      int e = fabs(out[0]) < DBL_MIN ? DBL_MIN_EXP - 1 : ilogb(out[0]);
      out[1] = ldexpl(exact - out[0], DBL_MANT_DIG - 1 - e);
    }
    fwrite(out, sizeof out, 1, stdout);
  }
}
