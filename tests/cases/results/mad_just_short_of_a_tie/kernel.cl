kernel void k(global const float *a, global const float *b, global float *c) {
  int i = get_global_id(0);
  c[i] = fma(a[i], b[i], c[i]);
}
