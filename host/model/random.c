#include "model/random.h"

#include <string.h>

enum {
  A_BITS = 93,
  B_BITS = 84,
  SEED_WORDS = 6,
};

static uint32_t rotate_left(uint32_t word, unsigned count) {
  return word << count | word >> (32 - count);
}

static uint32_t xoshiro128_plus_plus(uint32_t s[4]) {
  uint32_t output = rotate_left(s[0] + s[3], 7) + s[0];
  uint32_t shifted = s[1] << 9;
  s[2] ^= s[0];
  s[3] ^= s[1];
  s[1] ^= s[2];
  s[0] ^= s[3];
  s[2] ^= shifted;
  s[3] = rotate_left(s[3], 11);
  return output;
}

static ok_wide draw_words(ok_random *random, unsigned count) {
  ok_wide value = {0};
  for (unsigned i = 0; i < count; i++) {
    value.lane[i] = xoshiro128_plus_plus(random->source);
  }
  return value;
}

ok_wide ok_random_draw(ok_random *random) {
  return draw_words(random, OK_WIDE_LANES);
}

void ok_random_start(ok_random *random, const uint32_t seed[4], uint64_t first_cycle) {
  *random = (ok_random){.urnd_cycle = first_cycle};
  memcpy(random->source, seed, sizeof random->source);
  ok_wide state = draw_words(random, SEED_WORDS);
  ok_wide b = ok_funnel(&(ok_wide){0}, &state, A_BITS);
  random->urnd_a[0] = state.limb[0];
  random->urnd_a[1] = state.limb[1] & ((1ULL << (A_BITS - 64)) - 1);
  random->urnd_b[0] = b.limb[0];
  random->urnd_b[1] = b.limb[1] & ((1ULL << (B_BITS - 64)) - 1);
}

static inline uint64_t tap(const uint64_t bits[2], unsigned offset) {
  return bits[0] >> offset | bits[1] << (64 - offset);
}

// 64 steps at once, which works as no tap is within 64 bits of its register's input.
static inline uint64_t bivium64(uint64_t a[2], uint64_t b[2]) {
  uint64_t from_a = a[0] ^ tap(a, 27);
  uint64_t from_b = b[0] ^ tap(b, 15);
  uint64_t into_a = from_b ^ (tap(b, 1) & tap(b, 2)) ^ tap(a, 24);
  uint64_t into_b = from_a ^ (tap(a, 1) & tap(a, 2)) ^ tap(b, 6);
  a[0] = a[1] | into_a << (A_BITS - 64);
  a[1] = into_a >> (128 - A_BITS);
  b[0] = b[1] | into_b << (B_BITS - 64);
  b[1] = into_b >> (128 - B_BITS);
  return from_a ^ from_b;
}

ok_wide ok_random_urnd(ok_random *random, uint64_t cycle) {
  uint64_t a[2] = {random->urnd_a[0], random->urnd_a[1]};
  uint64_t b[2] = {random->urnd_b[0], random->urnd_b[1]};
  for (uint64_t left = OK_WIDE_LIMBS * (cycle - random->urnd_cycle); left > 0; left--) {
    bivium64(a, b);
  }
  memcpy(random->urnd_a, a, sizeof a);
  memcpy(random->urnd_b, b, sizeof b);
  random->urnd_cycle = cycle;

  ok_wide value;
  for (int i = 0; i < OK_WIDE_LIMBS; i++) {
    value.limb[i] = bivium64(a, b);
  }
  return value;
}

void ok_random_prefetch(ok_random *random, uint64_t cycle) {
  if (!random->rnd_requested) {
    random->rnd = ok_random_draw(random);
    random->rnd_requested = true;
    random->rnd_full_at = cycle + OK_WIDE_LANES + 1;
  }
}

bool ok_random_read_rnd(ok_random *random, uint64_t *cycle, ok_wide *value) {
  ok_random_prefetch(random, *cycle);
  if (*cycle < random->rnd_full_at) {
    *cycle = random->rnd_full_at;
  }
  random->rnd_requested = false;
  *value = random->rnd;
  for (int i = 1; i < OK_WIDE_LANES; i++) {
    if (value->lane[i] == value->lane[i - 1]) {
      return false;
    }
  }
  return true;
}
