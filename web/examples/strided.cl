// Each item reads one float. With STRIDE 1, a message touches one cache line and not sixteen.
#define STRIDE 16

kernel void strided(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = in[i * STRIDE];
}
