// Ninety-six sums do not fit in the registers of sixteen lanes. With AT_ONCE 24, four rounds do.
#define AT_ONCE 96

__attribute__((intel_reqd_sub_group_size(16)))
kernel void spilling(global const float *in, global float *out, int n) {
  int i = get_global_id(0);
  float total = 0;
#pragma nounroll
  for (int first = 0; first < 96; first += AT_ONCE) {
    float sums[AT_ONCE] = {0};
    for (int k = 0; k < n; k++)
#pragma unroll
      for (int j = 0; j < AT_ONCE; j++) sums[j] = sums[j] * in[i + k] + (first + j);
#pragma unroll
    for (int j = 0; j < AT_ONCE; j++) total += sums[j];
  }
  out[i] = total;
}
