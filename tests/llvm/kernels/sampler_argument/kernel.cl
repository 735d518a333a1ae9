// Samplers that the launch chooses, passed on through a call.
__attribute__((noinline)) float4 look(read_only image2d_t image, sampler_t sampler, float2 at) {
  return read_imagef(image, sampler, at);
}

kernel void sampler_argument(read_only image2d_t one, read_only image2d_t other, sampler_t smooth, sampler_t plain,
                             global const float2 *real, global float4 *out) {
  int i = get_global_id(0);
  out[i * 2] = i & 1 ? look(one, smooth, real[i]) : look(other, smooth, real[i]);
  out[i * 2 + 1] = read_imagef(one, plain, convert_int2(real[i]));
}
