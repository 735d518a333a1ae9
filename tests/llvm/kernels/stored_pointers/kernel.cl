// Pointers in arrays, in lists and in integers, and buffers that swap roles.
typedef struct Node { local struct Node *next; global const uint *value; } Node;

kernel void stored_pointers(global const uint *in, global uint *first, global uint *second, global uint *out) {
  local Node nodes[32];
  size_t i = get_global_id(0);
  uint a = in[i], own[2] = {a, ~a};
  global uint *o = out + i * 6, *from = first, *to = second;
  for (uint k = 0; k < (a & 3); k++) {
    to[i] = from[i] * 3 + k;
    global uint *kept = from;
    from = to, to = kept;
  }
  global const uint *choices[4] = {in + 5, first + i, second + i, 0};
  o[0] = choices[a >> 30] ? *choices[a >> 30] : from == first;
  nodes[i] = (Node){i % 5 ? nodes + i - 1 : 0, a & 4 ? in + i : second + i};
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  o[1] = 0;
  for (local Node *node = nodes + i; node; node = node->next) o[1] = o[1] * 7 + *node->value;
  uintptr_t address = (uintptr_t)((global const uchar *)in + a % 100);
  o[2] = *(global const uint *)(address + 15 & ~(uintptr_t)15) + address % 16;
  volatile uintptr_t hidden = (uintptr_t)(own + (a >> 5 & 1));
  o[3] = *(private uint *)hidden;
  o[4] = ((uintptr_t)(nodes + i) - (uintptr_t)nodes) / sizeof(Node);
  o[5] = (choices[a >> 30] == first + i) + 2 * (to < to + i);
}
