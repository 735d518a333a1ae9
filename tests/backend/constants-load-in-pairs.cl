// skl has: :uq
// tgl lacks: :uq
kernel void k(global uint *in, global float *out, uint n) {
  float x = in[get_global_id(0)] & 255;
  out[get_global_id(0)] = fma(fma(fma(fma(x, 0.25f, 3.0f), x, -7.5f), x, 11.0f), x, 1.5f);
}
