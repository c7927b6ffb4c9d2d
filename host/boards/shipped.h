// The bitstreams that come with the kit, as bitstreams/manifest.json describes them.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/error.h"

enum {
  OK_SHA256_DIGITS = 64,
};

typedef struct {
  bool exists; // if not, the rest is zero
  char path[PATH_MAX];
  char sha256[OK_SHA256_DIGITS + 1];
  uint32_t build_id;
  uint32_t firmware_hash;
  double clock_mhz;
  bool stale; // the hardware's or the monitor's sources have changed since it was built
} ok_shipped;

// A board without a bitstream is no failure. A manifest that cannot be read is OK_BAD_INPUT.
ok_status ok_shipped_find(const char *board, ok_shipped *shipped, ok_error *error);
