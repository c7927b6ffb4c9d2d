#include "support/bus.h"

ok_board *bus_board;
static ok_error error;

int bus_open(void **state) {
  (void)state;
  assert_ok(ok_board_open("sim", 120, &bus_board, &error), error);
  return 0;
}

int bus_close(void **state) {
  (void)state;
  ok_board_close(bus_board);
  return 0;
}

uint32_t bus_read(uint32_t address) {
  uint32_t word;
  assert_ok(ok_board_peek(bus_board, address, &word, 1, &error), error);
  return word;
}

void bus_write(uint32_t address, uint32_t word) {
  assert_ok(ok_board_poke(bus_board, address, &word, 1, &error), error);
}

void bus_write_bytes(uint32_t address, const uint8_t *bytes, size_t size) {
  uint32_t words[64];
  assert_true(size <= sizeof words);
  for (size_t i = 0; i < size / 4; i++) {
    words[i] = ok_load_le32(bytes + 4 * i);
  }
  assert_ok(ok_board_poke(bus_board, address, words, size / 4, &error), error);
}

void bus_await(uint32_t address, uint32_t mask, uint32_t value) {
  for (int tries = 0; tries < 20; tries++) {
    if ((bus_read(address) & mask) == value) {
      return;
    }
  }
  fail_test("%#x reads %#x; expected %#x under the mask %#x", address, bus_read(address), value,
            mask);
}
