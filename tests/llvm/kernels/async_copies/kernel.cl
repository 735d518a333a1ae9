// Copies by a whole group, plain and strided, through fixed local memory and an argument.
kernel void async_copies(global const uint *in, global uint *out, local uint4 *vectors) {
  local ushort shorts[50];
  size_t i = get_local_id(0), group = get_group_id(0);
  prefetch(in, 16);
  event_t copied = async_work_group_strided_copy(shorts, (global const ushort *)in + group, 50, 3, 0);
  copied = async_work_group_copy(vectors, (global const uint4 *)in + group, 16, copied);
  wait_group_events(1, &copied);
  vectors[i] = vectors[i].wzyx + shorts[49 - 3 * i];
  barrier(CLK_LOCAL_MEM_FENCE);
  copied = async_work_group_strided_copy((global uint4 *)out + group, vectors, 15, 2, 0);
  wait_group_events(1, &copied);
}
