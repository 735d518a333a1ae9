// Open Run to see what this prints.
kernel void hello(global const float *x) {
  int i = get_global_id(0);
  float2 pair = vload2(i, x);
  printf("item %d has %.1v2hlf\n", i, pair);
}
