// Wrong on purpose: the index runs from one table into the next.
constant int primes[4] = {2, 3, 5, 7};
constant int squares[4] = {0, 1, 4, 9};

kernel void k(global const int *at, global int *out) {
  int me = get_global_id(0);
  out[me] = primes[at[me]] + squares[me];
}
