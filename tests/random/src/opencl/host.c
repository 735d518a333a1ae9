// Runs kernels on this machine, each item as a coroutine that gives way at a barrier. Standard
// input has a launch for each kernel, and standard output gets its buffers afterwards.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { A, B, IN, TABLE, OUT, BUFFERS, MAX_ITEMS = 32 };

static struct { uint64_t items, group, u0, u1, bytes[BUFFERS]; } launch;
static _Alignas(128) char buffers[BUFFERS][1 << 16], local[1 << 16], stacks[MAX_ITEMS][1 << 18];
static ucontext_t scheduler, contexts[MAX_ITEMS];
static int kernel, group, item, running;

void run(int kernel, void *a, void *b, void *in, void *table, void *out, void *given, uint32_t u0,
         uint64_t u1);

size_t get_global_id(unsigned axis) { return group * launch.group + item; }
size_t get_local_id(unsigned axis) { return item; }
size_t get_group_id(unsigned axis) { return group; }
unsigned get_work_dim(void) { return 1; }
void barrier(unsigned flags) { swapcontext(&contexts[item], &scheduler); }

// One lane of a built-in function. The operands have been extended to 64 bits.
uint64_t builtin(int function, int bits, int is_signed, uint64_t x, uint64_t y) {
  __int128 a = is_signed ? (__int128)(int64_t)x : x, b = is_signed ? (__int128)(int64_t)y : y;
  __int128 least = is_signed ? -((__int128)1 << (bits - 1)) : 0;
  __int128 most = least + ((__int128)1 << bits) - 1, exact = function == 2 ? a + b : a - b;
  uint64_t own = x & UINT64_MAX >> (64 - bits), turn = y % bits;
  switch (function) {
    case 0: return a < b ? a : b;
    case 1: return a > b ? a : b;
    case 2: case 3: return exact < least ? least : exact > most ? most : exact;
    case 4: return (a + b) >> 1;
    case 5: return (a + b + 1) >> 1;
    case 6: return (unsigned __int128)a * b >> bits;
    case 7: return own << turn | own >> (bits - turn) % bits;
    case 8: return __builtin_popcountll(own);
    case 9: return own ? __builtin_clzll(own) - (64 - bits) : bits;
  }
  abort();
}

static void start(void) {
  // An empty `b` stands for `a` again.
  run(kernel, buffers[A], buffers[launch.bytes[B] ? B : A], buffers[IN], buffers[TABLE],
      buffers[OUT], local, launch.u0, launch.u1);
  running--;
}

static void run_group(void) {
  for (item = 0; item < launch.group; item++) {
    getcontext(&contexts[item]);
    contexts[item].uc_stack = (stack_t){.ss_sp = stacks[item], .ss_size = sizeof stacks[item]};
    contexts[item].uc_link = &scheduler;
    makecontext(&contexts[item], start, 0);
  }
  // All items meet the same barriers, so they end in the same round.
  for (running = launch.group; running;)
    for (item = 0; item < launch.group; item++) swapcontext(&scheduler, &contexts[item]);
}

int main(void) {
  for (; fread(&launch, sizeof launch, 1, stdin); kernel++) {
    for (int i = 0; i < BUFFERS; i++) fread(buffers[i], 1, launch.bytes[i], stdin);
    for (group = 0; group < launch.items / launch.group; group++) run_group();
    for (int i = 0; i < BUFFERS; i++) fwrite(buffers[i], 1, launch.bytes[i], stdout);
  }
}
