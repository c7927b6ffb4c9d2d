#include "link/tcp.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "link/deadline.h"
#include "util/number.h"

typedef struct {
  char host[256];
  char port[8];
} endpoint;

static ok_status parse_address(const char *address, endpoint *where, ok_error *error) {
  const char *colon = strrchr(address, ':');
  const char *host = address;
  size_t length = colon != NULL ? (size_t)(colon - address) : 0;
  if (length >= 2 && host[0] == '[' && host[length - 1] == ']') {
    host++;
    length -= 2;
  }
  uint64_t port = 0;
  if (length == 0 || length >= sizeof where->host ||
      !ok_parse_unsigned(colon + 1, UINT16_MAX, &port) || port == 0) {
    return OK_FAIL(error, OK_BAD_INPUT,
                   "'tcp:%s' needs a host and a port from 1 to 65535, as in tcp:localhost:7000",
                   address);
  }
  snprintf(where->host, sizeof where->host, "%.*s", (int)length, host);
  snprintf(where->port, sizeof where->port, "%u", (unsigned)port);
  return OK_SUCCESS;
}

// getaddrinfo alone would wait for as long as the name servers like.
static ok_status look_up(const endpoint *where, double deadline, struct addrinfo **found,
                         ok_error *error) {
  static const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  struct {
    struct gaicb request;
    endpoint where;
  } *lookup = calloc(1, sizeof *lookup);
  if (lookup == NULL) {
    return OK_FAIL(error, OK_LINK, "out of memory");
  }
  lookup->where = *where;
  struct gaicb *request = &lookup->request;
  request->ar_name = lookup->where.host;
  request->ar_service = lookup->where.port;
  request->ar_request = &hints;

  int cause = getaddrinfo_a(GAI_NOWAIT, &request, 1, NULL);
  if (cause == 0) {
    while ((cause = gai_error(request)) == EAI_INPROGRESS && ok_now() < deadline) {
      gai_suspend((const struct gaicb *const *)&request, 1, &(struct timespec){0, 10000000});
    }
  }
  if (cause == EAI_INPROGRESS) {
    // The resolver's thread cannot be stopped and will still write to `lookup`, so it keeps that.
    return OK_FAIL(error, OK_LINK, "looking up the host %s timed out", where->host);
  }
  *found = request->ar_result;
  free(lookup);
  if (cause != 0) {
    return OK_FAIL(error, OK_LINK, "cannot find the host %s: %s", where->host, gai_strerror(cause));
  }
  return OK_SUCCESS;
}

// Returns 0 or an errno.
static int finish_connecting(int fd, double deadline) {
  struct pollfd socket = {fd, POLLOUT, 0};
  while (poll(&socket, 1, ok_ms_until(deadline)) <= 0) {
    if (ok_now() >= deadline) {
      return ETIMEDOUT;
    }
  }
  int cause = 0;
  socklen_t size = sizeof cause;
  return getsockopt(fd, SOL_SOCKET, SO_ERROR, &cause, &size) == 0 ? cause : errno;
}

static int connect_to(const struct addrinfo *address, double deadline, int *fd) {
  int attempt = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (attempt < 0) {
    return errno;
  }
  int cause = connect(attempt, address->ai_addr, address->ai_addrlen) == 0 ? 0 : errno;
  if (cause == EINPROGRESS) {
    cause = finish_connecting(attempt, deadline);
  }
  if (cause == 0) {
    ok_tcp_no_delay(attempt);
    *fd = attempt;
  } else {
    close(attempt);
  }
  return cause;
}

ok_status ok_tcp_connect(const char *address, double deadline, int *fd, ok_error *error) {
  endpoint where;
  struct addrinfo *found = NULL;
  OK_TRY(parse_address(address, &where, error));
  OK_TRY(look_up(&where, deadline, &found, error));
  int cause = EHOSTUNREACH;
  for (const struct addrinfo *next = found; next != NULL && cause != 0; next = next->ai_next) {
    cause = connect_to(next, deadline, fd);
  }
  freeaddrinfo(found);
  if (cause == ECONNREFUSED) {
    return OK_FAIL(error, OK_LINK, "nothing is listening at tcp:%s; is its server running?",
                   address);
  }
  if (cause != 0) {
    return OK_FAIL(error, OK_LINK, "cannot connect to tcp:%s: %s", address, strerror(cause));
  }
  return OK_SUCCESS;
}

void ok_tcp_no_delay(int fd) {
  setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}
