// Edit this, or paste your own kernel.
// Pick a line to follow it in every view.
kernel void saxpy(global const float *x,
                  global float *y,
                  float a, int n) {
  int i = get_global_id(0);
  if (i < n) {
    float sum = a * x[i] + y[i];
    y[i] = sum;
  }
}
