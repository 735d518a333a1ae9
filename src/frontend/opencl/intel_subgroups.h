// The functions of cl_intel_subgroups and cl_intel_subgroups_short.

#define GENPLAY_FN __attribute__((overloadable, convergent))

#define GENPLAY_SHUFFLES(T) \
  T GENPLAY_FN intel_sub_group_shuffle(T, uint); \
  T GENPLAY_FN intel_sub_group_shuffle_xor(T, uint); \
  T GENPLAY_FN intel_sub_group_shuffle_down(T, T, uint); \
  T GENPLAY_FN intel_sub_group_shuffle_up(T, T, uint);

#define GENPLAY_BROADCAST(T) T GENPLAY_FN intel_sub_group_broadcast(T, uint);

#define GENPLAY_VECTORS(F, T) F(T) F(T##2) F(T##3) F(T##4) F(T##8) F(T##16)

#define GENPLAY_FOLDS(T, OP) \
  T GENPLAY_FN intel_sub_group_reduce_##OP(T); \
  T GENPLAY_FN intel_sub_group_scan_inclusive_##OP(T); \
  T GENPLAY_FN intel_sub_group_scan_exclusive_##OP(T);

#define GENPLAY_SHORTS(T) \
  GENPLAY_VECTORS(GENPLAY_SHUFFLES, T) GENPLAY_VECTORS(GENPLAY_BROADCAST, T) \
  GENPLAY_FOLDS(T, add) GENPLAY_FOLDS(T, min) GENPLAY_FOLDS(T, max)

#if defined(__OPENCL_CPP_VERSION__) || __OPENCL_C_VERSION__ >= 200
#define GENPLAY_READ_WRITE(DECLARATION) DECLARATION
#else
#define GENPLAY_READ_WRITE(DECLARATION)
#endif

#define GENPLAY_BLOCK(T, S, N) \
  T##N GENPLAY_FN intel_sub_group_block_read##S##N(const __global T *); \
  T##N GENPLAY_FN intel_sub_group_block_read##S##N(__read_only image2d_t, int2); \
  void GENPLAY_FN intel_sub_group_block_write##S##N(__global T *, T##N); \
  void GENPLAY_FN intel_sub_group_block_write##S##N(__write_only image2d_t, int2, T##N); \
  GENPLAY_READ_WRITE( \
    T##N GENPLAY_FN intel_sub_group_block_read##S##N(__read_write image2d_t, int2); \
    void GENPLAY_FN intel_sub_group_block_write##S##N(__read_write image2d_t, int2, T##N);)

#define GENPLAY_BLOCKS(T, S) \
  GENPLAY_BLOCK(T, S, ) GENPLAY_BLOCK(T, S, 2) GENPLAY_BLOCK(T, S, 4) GENPLAY_BLOCK(T, S, 8)

GENPLAY_VECTORS(GENPLAY_SHUFFLES, float)
GENPLAY_VECTORS(GENPLAY_SHUFFLES, int)
GENPLAY_VECTORS(GENPLAY_SHUFFLES, uint)
GENPLAY_SHUFFLES(long)
GENPLAY_SHUFFLES(ulong)
GENPLAY_SHORTS(short)
GENPLAY_SHORTS(ushort)
GENPLAY_BLOCKS(uint, )
GENPLAY_BLOCKS(uint, _ui)
GENPLAY_BLOCKS(ushort, _us)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
GENPLAY_SHUFFLES(double)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
GENPLAY_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
