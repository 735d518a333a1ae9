typedef struct { int first; int2 rest[5]; } parts;

kernel void k(global int *out) {
  int i = get_global_id(0);
  parts p = {i, {(int2)2, (int2)4}};
  out[i] = p.first + p.rest[i].y;
}
