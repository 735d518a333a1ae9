// Functions that clang leaves out of line: with structures by value, early returns and pointers.
#define APART __attribute__((noinline))
typedef struct { int low, high; float4 colour; } Range;

APART Range widened(Range range, int by) {
  range.low -= by;
  range.high += by;
  range.colour = range.colour.wzyx;
  return range;
}

APART void order(int *a, int *b) {
  if (*a <= *b) return;
  int kept = *a;
  *a = *b, *b = kept;
}

APART global const uint *find(global const uint *from, global const uint *end, uint mask) {
  for (; from != end; from++)
    if ((*from & mask) == mask) return from;
  return 0;
}

APART int3 digits(uint a) {
  char places[10];
  for (int k = 0; k < 10; k++, a /= 10) places[k] = a % 10;
  return (int3)(places[0], places[places[1]], places[places[2]]);
}

kernel void helper(global int *out, int value) { *out = value; }

kernel void calls(global const uint *in, global int *out) {
  size_t i = get_global_id(0);
  Range range = {in[i] >> 8, in[i + 1] >> 8, (float4)(1, 2, 3, i)};
  order(&range.low, &range.high);
  Range wider = widened(widened(range, 3), i);
  global const uint *found = find(in + i, in + i + 6, 7);
  int3 both = digits(in[i]) * digits(in[i + 2]);
  vstore4((int4)(wider.low, wider.high + range.high, wider.colour.w, found ? found - in : -1), i * 2, out);
  vstore3(both, 0, out + i * 8 + 4);
  helper(out + i * 8 + 7, found ? *found : 0);
}
