// A stream of bytes to and from a board, which may lose, change or add some. Only ok_transport_move
// waits once it is open.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/error.h"
#include "util/process.h"

typedef struct {
  int fd; // does not block
  bool is_serial;
  ok_process simulator; // for "sim"
  char name[256];       // the target, for messages
} ok_transport;

// Opens a target of ok_board_open by the deadline (util/deadline.h). After a failure there is
// nothing to close.
ok_status ok_transport_open(ok_transport *transport, const char *target, double deadline,
                            ok_error *error);

// Starts a virtual board whose RAM holds a $readmemh file, as "sim" does with the monitor.
ok_status ok_transport_simulate(ok_transport *transport, const char *firmware, ok_error *error);

void ok_transport_close(ok_transport *transport);

// Bytes from `next` up to `end`: those still to send, or the room still to fill.
typedef struct {
  uint8_t *next;
  uint8_t *end;
} ok_span;

// Waits until some bytes can go or have come, or the deadline passes, and advances the spans over
// those moved. `in` must have room. Fails only when the other end is gone.
ok_status ok_transport_move(ok_transport *transport, ok_span *out, ok_span *in, double deadline,
                            ok_error *error);
