// The monitor's loop: sessions and sequence numbers, which see to it that no request runs twice.
#include "commands.h"
#include "job.h"
#include "port.h"

static crc32_table crc_table __attribute__((section(".noinit")));

// The answer to the session's last request, kept in case that is repeated.
static struct {
  link_header header;
  union {
    command_answer command;
    job_answer job;
  } body;
} last __attribute__((section(".noinit")));

_Static_assert(sizeof last <= LINK_MAX_ANSWER_BYTES, "the host must have room for any answer");

static size_t last_body_size;
static bool in_session;
static bool job_running;

static void address_answer(link_header *answer, const link_header *request, link_status status) {
  answer->version = LINK_VERSION;
  answer->command = request->command | LINK_ANSWER;
  answer->status = (uint16_t)status;
  answer->session = request->session;
  answer->sequence = request->sequence;
}

// An answer that leaves the session as it was.
static void send_status(const link_header *request, link_status status) {
  link_header answer;
  address_answer(&answer, request, status);
  port_send(&answer, sizeof answer);
}

static void send_last(void) {
  port_send(&last, sizeof last.header + last_body_size);
}

static void run_request(const link_header *request, size_t body_size) {
  const uint32_t *body = (const uint32_t *)(request + 1);
  link_status status = LINK_BAD_LENGTH;
  last_body_size = 0;
  if (body_size % 4 == 0 && request->command == LINK_RUN) {
    status = job_start(body, body_size, &crc_table, &last.body.job);
    job_running = status == LINK_OK;
  } else if (body_size % 4 == 0) {
    status = command_run(request->command, body, body_size, &last.body.command, &last_body_size);
  }
  address_answer(&last.header, request, status);
  if (!job_running) {
    send_last();
  }
}

static void handle(const link_header *request, size_t body_size) {
  bool ours = in_session && request->session == last.header.session;
  bool is_new = !ours || request->sequence > last.header.sequence;

  if (request->version != LINK_VERSION) {
    send_status(request, LINK_BAD_VERSION);
  } else if (request->command == LINK_HELLO && is_new) {
    if (job_running) {
      job_abort();
      job_running = false;
    }
    in_session = true;
    run_request(request, body_size);
  } else if (!ours) {
    send_status(request, LINK_BAD_SESSION);
  } else if (job_running || request->command == LINK_POLL) {
    send_status(request, job_running ? LINK_RUNNING : LINK_OK);
  } else if (is_new) {
    run_request(request, body_size);
  } else if (request->sequence == last.header.sequence) {
    send_last();
  }
}

int main(void) {
  crc32_fill(&crc_table);
  port_init(&crc_table);
  for (;;) {
    const void *message = NULL;
    size_t size = port_receive(&message);
    const link_header *request = message;
    // A terminal that echoes sends answers back. To answer those would never end.
    if (size >= sizeof *request && (request->command & LINK_ANSWER) == 0) {
      handle(request, size - sizeof *request);
    }
    if (job_running) {
      last_body_size = job_poll(&last.body.job);
      job_running = last_body_size == 0;
      if (!job_running) {
        send_last();
      }
    } else {
      port_wait();
    }
  }
}
