// Structures in every address space, with initialisers, padding, unions and copies.
typedef struct { char tag; float3 place; short steps[3]; long key; } Body;
typedef struct __attribute__((packed)) { uchar kind; uint size; ushort flags; } Header;
typedef union { uint word; uchar bytes[4]; float real; } Pun;
typedef struct { int scale; Header header; int table[5]; } Settings;

constant Body bodies[2] = {{'a', {1, 2, 3}, {4, 5, -6}, -7}, {'b', {8, 9, 10}, {11}, 1L << 40}};
constant char greeting[] = "a \"quoted\"\\ text\n";
constant int *constant rows[2] = {(constant int *)&bodies[1].key, (constant int *)&bodies[0].key + 1};

kernel void structures(global const uint *in, global long *out, Settings settings) {
  local Body shared[32];
  size_t i = get_global_id(0);
  uint a = in[i];
  Body body = bodies[a & 1], blank = {0};
  body.steps[a % 3] += i;
  shared[i] = a & 2 ? body : blank;
  barrier(CLK_LOCAL_MEM_FENCE);
  Body other = shared[31 - i];
  global long *o = out + i * 6;
  o[0] = other.tag + other.key + (long)other.place.z + other.steps[0] * other.steps[1] + other.steps[2];
  Header header = ((global const Header *)in)[i];
  o[1] = header.kind + (long)header.size * header.flags + settings.header.size;
  Pun pun = {a};
  pun.bytes[1] ^= pun.bytes[3];
  o[2] = pun.word;
  int primes[7] = {2, 3, 5, 7, 11, 13, 17};
  primes[a % 7] = greeting[i % sizeof greeting];
  o[3] = primes[i % 7] + *rows[a >> 31];
  Settings changed = settings;
  changed.table[a % 5] *= settings.scale;
  o[4] = changed.table[i % 5] + settings.table[a % 5];
  o[5] = settings.header.flags + body.tag;
}
