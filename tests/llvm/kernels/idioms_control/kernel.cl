// Narrow switches, code that cannot be reached, and loops that become sums in 33 and 65 bits.
kernel void idioms_control(global const uint *in, global ulong *out) {
  size_t i = get_global_id(0);
  uint a = in[i], n = a >> 26, total = 0;
  global ulong *o = out + i * 5;
  switch (a & 3) {
    case 0: o[0] = in[i + 1]; break;
    case 1: o[0] = a / 7; break;
    case 2: o[1] = 5; o[0] = a * a; break;
    case 3: o[0] = in[i + 2] ^ 9; break;
    default: __builtin_unreachable();
  }
  switch (a >> 4 & 15) {
    case 1: case 9: case 14: o[1] += in[3];
    case 2: o[1] ^= a; break;
    case 11: case 15: o[1] = in[n]; break;
  }
  for (uint k = 0; k < n; k++) total += k * k;
  o[2] = total;
  ulong sum = 0;
  for (ulong k = 0; k < n + 3 * i; k++) sum += k * 0x123456789 + k * k;
  o[3] = sum;
  if (n > 63) __builtin_unreachable();
  __builtin_assume(n < 64);
  o[4] = __builtin_expect(n == 3, 0) ? 1 : (long)(int)a % (long)(n + 1);
}
