// TCP connections with a bounded wait.
#pragma once

#include "util/error.h"

// Connects to "HOST:PORT" or "[IPV6]:PORT" by the deadline (util/deadline.h), looking up the name
// included. The descriptor does not block.
ok_status ok_tcp_connect(const char *address, double deadline, int *fd, ok_error *error);

// Has small frames sent at once.
void ok_tcp_no_delay(int fd);
