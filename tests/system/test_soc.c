// The system's own registers and the copy engine, as firmware sees them.
#include "regmap.h"
#include "support/rv32.h"

enum {
  SOURCE = 0x17000,
  TARGET = 0x17800,
};

// Leaves the system's registers at s0 and OTBN's at s1, once OTBN is idle after the reset.
static void begin(void) {
  rv32_begin();
  rv32_emit("li s0, %u; li s1, %u", SOC_REGS_BASE, SOC_OTBN_BASE);
  rv32_emit("1: lw a0, %u(s1); bnez a0, 1b", OTBN_STATUS);
}

static void emit_write(uint32_t offset, uint32_t value) {
  rv32_emit("li a0, %u; sw a0, %u(s0)", value, offset);
}

static void expect_read(uint32_t offset, uint32_t value) {
  rv32_emit("lw a0, %u(s0)", offset);
  rv32_expect("a0", value);
}

static uint32_t rotate_left(uint32_t word, int bits) {
  return word << bits | word >> (32 - bits);
}

static void test_random_source(void **state) {
  (void)state;
  uint32_t s[] = {0x01234567, 0x89abcdef, 0xfedcba98, 0x76543210};
  begin();
  for (uint32_t i = 0; i < 4; i++) {
    emit_write(SOC_RANDOM_STATE + 4 * i, s[i]);
  }
  for (int i = 0; i < 50; i++) {
    expect_read(SOC_RANDOM_DATA, rotate_left(s[0] + s[3], 7) + s[0]);
    uint32_t shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 11);
  }
  rv32_run();
}

// The store that starts a copy and the load that waits for it take a cycle each, and so does
// rdcycle.
static void emit_timed_copy(uint32_t direction, uint32_t words) {
  rv32_emit("li a0, %u; rdcycle a1; sw a0, %u(s0); lw a0, 0(s0); rdcycle a2", words, direction);
  rv32_emit("sub a0, a2, a1");
  rv32_expect("a0", 3 + (words == 0 ? 0 : words + 2));
}

static void test_copies_exactly_its_words_at_one_a_cycle(void **state) {
  (void)state;
  static const uint32_t counts[] = {0, 1, 2, 40};
  const uint32_t total = 43;
  begin();
  for (uint32_t i = 0; i < total + 2; i++) {
    rv32_emit(
        "li a0, %u; li a1, %u; sw a0, 0(a1); li a1, %u; sw zero, 0(a1); li a1, %u; sw s0, 0(a1)",
        1000 + i, SOURCE + 4 * i, SOC_OTBN_BASE + OTBN_DMEM + 4 * i, TARGET + 4 * i);
  }
  emit_write(SOC_COPY_RAM_ADDR, SOURCE);
  emit_write(SOC_COPY_OTBN_ADDR, OTBN_DMEM);
  for (size_t i = 0; i < OK_COUNT(counts); i++) {
    emit_timed_copy(SOC_COPY_TO_OTBN, counts[i]);
  }
  emit_write(SOC_COPY_RAM_ADDR, TARGET);
  emit_write(SOC_COPY_OTBN_ADDR, OTBN_DMEM);
  for (size_t i = 0; i < OK_COUNT(counts); i++) {
    emit_timed_copy(SOC_COPY_FROM_OTBN, counts[i]);
  }
  emit_timed_copy(SOC_COPY_FROM_OTBN, 1);
  for (uint32_t i = 0; i < total + 2; i++) {
    rv32_emit("li a0, %u; lw a0, 0(a0)", TARGET + 4 * i);
    rv32_expect("a0", i < total ? 1000 + i : i == total ? 0 : SOC_REGS_BASE);
  }
  rv32_run();
}

static void test_last_busy_times_a_wipe(void **state) {
  (void)state;
  begin();
  rv32_emit("li a0, %u; rdcycle a1; sw a0, %u(s1)", OTBN_CMD_WIPE_DMEM, OTBN_CMD);
  rv32_emit("li a0, 1000; 1: addi a0, a0, -1; bnez a0, 1b");
  rv32_emit("lw a0, %u(s0); sub a0, a0, a1", SOC_OTBN_LAST_BUSY);
  rv32_expect("a0", 1 + 1024);
  rv32_run();
}

static void test_idle_registers(void **state) {
  (void)state;
  begin();
  expect_read(SOC_UART_DATA, SOC_UART_DATA_EMPTY);
  expect_read(SOC_UART_STATUS, 0);
  expect_read(SOC_ERROR_LED, 0);
  expect_read(SOC_BOARD_NAME + 12, 't' << 24 | 'u' << 16 | 'a' << 8 | 'l');
  expect_read(0xfc, 0);
  rv32_run();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_random_source),
      cmocka_unit_test(test_copies_exactly_its_words_at_one_a_cycle),
      cmocka_unit_test(test_last_busy_times_a_wipe),
      cmocka_unit_test(test_idle_registers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
