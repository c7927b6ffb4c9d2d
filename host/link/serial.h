// Serial ports and ptys: raw, 8N1, without flow control, and for one program at a time.
#pragma once

#include "util/error.h"

enum {
  OK_DEFAULT_BAUD = 1000000,
};

// Opens "DEVICE" or "DEVICE@BAUD". The descriptor does not block.
ok_status ok_serial_open(const char *address, int *fd, ok_error *error);

// Drops what is still to be sent, for which close() alone could wait.
void ok_serial_close(int fd);
