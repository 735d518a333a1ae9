// Reads, writes and queries of 1D, 3D and array images.
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void image_kinds(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_array_t planes,
                        read_only image3d_t volume, write_only image3d_t written, write_only image1d_array_t rows,
                        global float4 *out, global int4 *whole) {
  int i = get_global_id(0);
  int4 at = (int4)(i & 3, i >> 2 & 3, i >> 4, 0);
  out[i * 3] = read_imagef(line, border, i - 9) + read_imagef(line, i & 7);
  out[i * 3 + 1] = read_imagef(volume, edge, convert_float4(at) + (float4)(1.5f, -0.5f, 0.25f, 0));
  out[i * 3 + 2] = read_imagef(volume, at);
  whole[i * 5] = read_imagei(lines, edge, (float2)(i - 3, i * 0.13f - 1));
  whole[i * 5 + 1] = as_int4(read_imageui(planes, at) + read_imageui(planes, border, at - (int4)(1, 0, 0, 0)));
  whole[i * 5 + 2] = get_image_dim(volume) + (int4)(0, 0, 0, get_image_depth(written));
  whole[i * 5 + 3] = (int4)(get_image_dim(planes), get_image_array_size(planes), get_image_array_size(lines));
  whole[i * 5 + 4] = (int4)(get_image_width(line), get_image_channel_order(planes), get_image_channel_data_type(lines), 0);
  write_imagef(written, at, (float4)(i, -i, 0.5f, at.y));
  write_imagei(rows, (int2)(i & 7, i >> 3), at - 2);
}
