#include "link/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "link/serial.h"
#include "link/tcp.h"
#include "util/bytes.h"
#include "util/deadline.h"
#include "util/paths.h"

enum {
  SIMULATOR_EXIT_MS = 100, // how long after closing its socket it may take to show a status
};

ok_status ok_transport_simulate(ok_transport *transport, const char *firmware, ok_error *error) {
  *transport = (ok_transport){.fd = -1, .name = "sim"};
  char program[PATH_MAX];
  OK_TRY(ok_libexec_path("otbnkit-sim", program, error));
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return OK_FAIL(error, OK_LINK, "cannot connect to the virtual board: %s", strerror(errno));
  }
  const int descriptors[] = {ends[1], ends[1]};
  ok_process_spec spec = {
      .argv = (const char *[]){program, firmware, NULL},
      .descriptors = descriptors,
      .descriptor_count = OK_COUNT(descriptors),
  };
  ok_status status = ok_process_start(&transport->simulator, &spec, error);
  close(ends[1]);
  if (status != OK_SUCCESS) {
    close(ends[0]);
    return status;
  }
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  transport->fd = ends[0];
  return OK_SUCCESS;
}

static const char *after_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

ok_status ok_transport_open(ok_transport *transport, const char *target, double deadline,
                            ok_error *error) {
  *transport = (ok_transport){.fd = -1};
  snprintf(transport->name, sizeof transport->name, "%s", target);
  if (strcmp(target, "sim") == 0) {
    char firmware[PATH_MAX];
    OK_TRY(ok_share_path("monitor.hex", firmware, error));
    return ok_transport_simulate(transport, firmware, error);
  }
  const char *device = after_prefix(target, "uart:");
  if (device != NULL) {
    transport->is_serial = true;
    return ok_serial_open(device, &transport->fd, error);
  }
  const char *address = after_prefix(target, "tcp:");
  if (address != NULL) {
    return ok_tcp_connect(address, deadline, &transport->fd, error);
  }
  return OK_FAIL(error, OK_BAD_INPUT,
                 "'%s' is not a target; a board is sim, uart:DEVICE[@BAUD] or tcp:HOST:PORT",
                 target);
}

void ok_transport_close(ok_transport *transport) {
  if (transport->fd >= 0 && transport->is_serial) {
    ok_serial_close(transport->fd);
  } else if (transport->fd >= 0) {
    close(transport->fd);
  }
  transport->fd = -1;
  ok_process_kill(&transport->simulator);
}

static ok_status fail_closed(ok_transport *transport, ok_error *error) {
  if (transport->simulator.pid != 0 && ok_process_wait(&transport->simulator, SIMULATOR_EXIT_MS)) {
    return OK_FAIL(error, OK_LINK, "the virtual board closed the link and ended with status %d",
                   transport->simulator.exit_status);
  }
  return OK_FAIL(error, OK_LINK, "%s was closed at the other end; %s", transport->name,
                 transport->is_serial ? "was the board unplugged?"
                                      : "its server has stopped, or is serving another host");
}

// Advances the span by the result of a read or write. False if that says the stream has ended.
static bool advance(ok_span *span, ssize_t count) {
  if (count > 0) {
    span->next += count;
  }
  return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
}

ok_status ok_transport_move(ok_transport *transport, ok_span *out, ok_span *in, double deadline,
                            ok_error *error) {
  size_t pending = (size_t)(out->end - out->next);
  struct pollfd port = {transport->fd, pending > 0 ? POLLIN | POLLOUT : POLLIN, 0};
  if (poll(&port, 1, ok_ms_until(deadline)) <= 0) {
    return OK_SUCCESS;
  }
  // Reading comes first, so that an answer sent just before the other end closed is not lost.
  ssize_t count = 0;
  if ((port.revents & ~POLLOUT) != 0) {
    count = read(port.fd, in->next, (size_t)(in->end - in->next));
    return advance(in, count) ? OK_SUCCESS : fail_closed(transport, error);
  }
  count = transport->is_serial ? write(port.fd, out->next, pending)
                               : send(port.fd, out->next, pending, MSG_NOSIGNAL);
  return advance(out, count) ? OK_SUCCESS : fail_closed(transport, error);
}
