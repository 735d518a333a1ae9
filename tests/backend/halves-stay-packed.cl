// needs: wide types
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0);
  half2 step = convert_half2(as_uchar4(in[i]).xy) / 256, x = step, y = 1;
  for (uint j = 0; j < (in[i + 1] & 7); j++) {
    x = fma(x, step, -y);
    if (in[i + j] & 1) y = x.yx;
  }
  vstore2(as_uint2((half4)(x, y)), i, out);
}
