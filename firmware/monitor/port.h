// Carries whole messages to and from the host. The rest of the monitor does not know how.
#pragma once

#include <stddef.h>

#include "crc32.h"

void port_init(const crc32_table *table);

// Returns the size of the next message and where it lies (word-aligned, until the next call), or 0
// if no whole one has come. Does not wait.
size_t port_receive(const void **message);

// Sleeps until port_receive may have more.
void port_wait(void);

void port_send(const void *message, size_t size);
