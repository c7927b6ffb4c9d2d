// Framing and checksums, which the monitor and the host compile from the same headers.
#include <string.h>

#include "frame.h"
#include "load_checksum.h"
#include "support/test.h"

enum {
  ROOM = 256, // for a message
};

typedef struct {
  uint8_t bytes[4 * FRAME_WIRE_BYTES(ROOM)];
  size_t size;
} wire;

static crc32_table table;
static uint8_t decoded[ROOM + FRAME_CRC_BYTES];

static void put(void *context, uint8_t byte) {
  wire *line = context;
  line->bytes[line->size++] = byte;
}

// Returns the number of messages. The last is in `decoded`, and its size in *size.
static int decode_all(const wire *line, size_t *size) {
  frame_decoder decoder = frame_decoder_over(decoded, sizeof decoded);
  int count = 0;
  for (size_t i = 0; i < line->size; i++) {
    size_t found = frame_decode(&decoder, &table, line->bytes[i]);
    if (found != 0) {
      *size = found;
      count++;
    }
  }
  return count;
}

// The CRCs in this file are zlib's.
static void test_bytes_on_the_wire(void **state) {
  (void)state;
  wire line = {0};
  frame_encode(&table, "123456789", 9, put, &line);
  frame_encode(&table, "\x7e\x7d", 2, put, &line);
  static const char expected[] = "\x7e"
                                 "123456789\x26\x39\xf4\xcb\x7e"
                                 "\x7e\x7d\x5e\x7d\x5d\x06\x4b\xd1\xde\x7e";
  assert_int_equal(line.size, sizeof expected - 1);
  assert_memory_equal(line.bytes, expected, line.size);
}

static void test_load_checksum(void **state) {
  (void)state;
  // Of 78 56 34 12 01 80 and then ef be ad de ff 0f.
  uint32_t crc = load_checksum_add(&table, CRC32_START, OTBN_IMEM + 4, 0x12345678);
  crc = load_checksum_add(&table, crc, OTBN_DMEM + 0x3ffc, 0xdeadbeef);
  assert_int_equal(~crc, 0x1d62a2f8);
}

static void test_every_size_and_byte_survives(void **state) {
  (void)state;
  uint8_t message[ROOM + 1];
  for (size_t i = 0; i < sizeof message; i++) {
    message[i] = (uint8_t)(i * 7);
  }
  for (size_t size = 1; size <= sizeof message; size++) {
    wire line = {0};
    size_t found = 0;
    frame_encode(&table, message, size, put, &line);
    assert_int_equal(decode_all(&line, &found), size <= ROOM ? 1 : 0);
    assert_int_equal(found, size <= ROOM ? size : 0);
    assert_memory_equal(decoded, message, found);
  }
}

static void expect_only_the_next_frame(wire line) {
  size_t size = 0;
  frame_encode(&table, "next", 4, put, &line);
  assert_int_equal(decode_all(&line, &size), 1);
  assert_int_equal(size, 4);
  assert_memory_equal(decoded, "next", 4);
}

static void test_damage_costs_only_its_own_frame(void **state) {
  (void)state;
  wire sound = {0};
  frame_encode(&table, "a\x7e-\x7d-\x5e\x5d-\0z", 10, put, &sound);
  for (size_t at = 1; at < sound.size - 1; at++) {
    for (int bit = 0; bit < 8; bit++) {
      wire flipped = sound;
      flipped.bytes[at] ^= 1 << bit;
      expect_only_the_next_frame(flipped);
    }
    wire lost = sound;
    memmove(&lost.bytes[at], &lost.bytes[at + 1], --lost.size - at);
    expect_only_the_next_frame(lost);
    wire cut = sound;
    cut.size = at;
    expect_only_the_next_frame(cut);
  }
}

// Its first bytes are a whole sound frame's, and they fill the buffer exactly.
static void test_a_long_frame_is_not_cut_to_fit(void **state) {
  (void)state;
  static const uint8_t message[ROOM];
  wire line = {0};
  frame_encode(&table, message, sizeof message, put, &line);
  line.bytes[line.size - 1] = 'x';
  expect_only_the_next_frame(line);
}

int main(void) {
  crc32_fill(&table);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_bytes_on_the_wire),
      cmocka_unit_test(test_load_checksum),
      cmocka_unit_test(test_every_size_and_byte_survives),
      cmocka_unit_test(test_damage_costs_only_its_own_frame),
      cmocka_unit_test(test_a_long_frame_is_not_cut_to_fit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
