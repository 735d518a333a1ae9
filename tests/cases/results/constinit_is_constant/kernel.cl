typedef struct { int first[2]; int2 rest[5]; } parts;

kernel void k(global int *out) {
  int i = get_global_id(0);
  parts p = {{i, i}, {(int2)2, (int2)4, (int2)0}};
  out[i] = p.first[1] + p.rest[i].y;
}
