// The server's end of OpenOCD's remote_bitbang protocol, for one client at a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  bool tck, tms, tdi;
} bitbang_pins;

typedef struct {
  int listener; // does not block; -1 for a server that is off
  int client;   // or -1

  // OpenOCD 0.12 gives up on a full socket, so requests wait here instead.
  char *requests;
  size_t next, size, capacity;
  char replies[4096];
  size_t reply_count;
} bitbang_server;

void bitbang_init(bitbang_server *server, int listener);

// The descriptor that becomes readable when there is more to do, or -1.
int bitbang_descriptor(const bitbang_server *server);

// Sends the replies so far, and takes in a client or its requests. Does not wait for either.
void bitbang_exchange(bitbang_server *server);

// Answers requests for `tdo` up to the next that sets the pins. False if there is none yet.
bool bitbang_next(bitbang_server *server, bool tdo, bitbang_pins *pins);

bool bitbang_idle(const bitbang_server *server);
