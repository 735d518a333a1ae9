// The built-in functions of random kernels, in OpenCL C for this machine. host.rs adds a line of
// `TYPE` or `VECTOR` for each type, and the functions that go through `apply`.

#include <opencl-c-base.h>

size_t get_global_id(uint), get_local_id(uint), get_group_id(uint);
uint get_work_dim(void);
void barrier(uint);
ulong builtin(int function, int bits, int is_signed, ulong x, ulong y);

#define OVERLOADED static inline __attribute__((overloadable))

#define TYPE(T) \
  OVERLOADED T apply(int function, T x, T y) { \
    return builtin(function, 8 * sizeof x, (T)-1 < 0, x, y); \
  }

#define VECTOR(T, N) \
  OVERLOADED T##N apply(int function, T##N x, T##N y) { \
    for (int i = 0; i < N; i++) x[i] = apply(function, x[i], y[i]); \
    return x; \
  } \
  OVERLOADED T##N vload##N(size_t at, const T *from) { \
    T##N x = 0; \
    for (int i = 0; i < N; i++) x[i] = from[N * at + i]; \
    return x; \
  } \
  OVERLOADED void vstore##N(T##N x, size_t at, T *to) { \
    for (int i = 0; i < N; i++) to[N * at + i] = x[i]; \
  }

#define select(no, yes, condition) ((condition) ? (yes) : (no))
#define convert_int(x) ((int)(x))
#define convert_float(x) ((float)(x))

// Items take turns only at barriers.
static void atomic_add(global uint *to, uint x) { *to += x; }
static void atomic_xor(global uint *to, uint x) { *to ^= x; }
static void atomic_max(global uint *to, uint x) { *to = *to > x ? *to : x; }
static void atomic_or(global uint *to, uint x) { *to |= x; }
