// icl has: rol
// icl has: mad (16|M0) r
// icl lacks: dp4a
// tgl has: dp4a
// tgl lacks: add3
// dg2 has: add3
// dg2 has: bfn
// dg2 lacks: math.irem
kernel void k(global uint *in, global uint *out, uint n) {
  uint i = get_global_id(0), a = in[i], b = in[i + 1], c = in[i + 2];
  int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
  uint dot = c + products.x + products.y + products.z + products.w;
  uint chosen = (a & b) | (~a & c);
  vstore8((uint8)(rotate(a, b), a * (ushort)b + c, dot, a + b + c, chosen, a % (b | 1), (int)a / (int)(c >> 9 | 1), a % 50), i, out);
}
