// saturate.zebin is this kernel from IGC 1.0.12504:
// ocloc compile -device skl --format zebin -file saturate.cl
kernel void saturate(global const long *a,
                     global const long *b,
                     global long *sum) {
  int i = get_global_id(0);
  sum[i] = add_sat(a[i], b[i]);
}
