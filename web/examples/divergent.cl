// Half the items take each loop. With RUN 32, whole threads agree, and run only one of the two.
#define RUN 1

kernel void divergent(global float *v, int rounds) {
  int i = get_global_id(0);
  float x = v[i];
  if (i / RUN % 2)
    for (int n = 0; n < rounds; n++) x = x * 0.5f + 1;
  else
    for (int n = 0; n < rounds; n++) x = native_sqrt(x) + 2;
  v[i] = x;
}
