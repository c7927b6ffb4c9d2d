// The entropy source, and RND and URND behind it: "Randomness" in docs/otbn.md.
#pragma once

#include <stdbool.h>

#include "model/wide.h"

typedef struct {
  uint32_t source[4];

  uint64_t urnd_a[2]; // Bivium's two registers as they are at urnd_cycle, bit 0 first
  uint64_t urnd_b[2];
  uint64_t urnd_cycle;

  ok_wide rnd;
  bool rnd_requested;
  uint64_t rnd_full_at;
} ok_random;

// Seeds URND, whose stream begins in first_cycle.
void ok_random_start(ok_random *random, const uint32_t seed[4], uint64_t first_cycle);

// Eight outputs of the source.
ok_wide ok_random_draw(ok_random *random);

// `cycle` is never less than in the call before.
ok_wide ok_random_urnd(ok_random *random, uint64_t cycle);

void ok_random_prefetch(ok_random *random, uint64_t cycle);

// A read of RND that begins in *cycle, which it moves on to the cycle in which the read ends. False
// if the value fails the repetition check.
bool ok_random_read_rnd(ok_random *random, uint64_t *cycle, ok_wide *value);
