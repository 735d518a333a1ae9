typedef struct { int first; int2 rest[3]; } parts;

kernel void k(global int *out) {
  int i = get_global_id(0);
  parts p = {i, {(int2)(1, 2), (int2)(3, 4)}};
  out[i] = p.first + p.rest[i].y;
}
