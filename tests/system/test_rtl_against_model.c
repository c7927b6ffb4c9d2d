// The RTL, on the virtual board, against the C model, over random programs. Set OTBNKIT_ROUNDS to
// run that many times as many.
#include <stdlib.h>
#include <string.h>

#include "model/model.h"
#include "ref/sha3.h"
#include "support/bus.h"
#include "support/random_program.h"

enum {
  CYCLE_LIMIT = 500000
};

static ok_model *model;
static ok_error error;
static otbn_program program;

static int open_both(void **state) {
  model = ok_model_new();
  return model == NULL || bus_open(state);
}

static int close_both(void **state) {
  ok_model_free(model);
  return bus_close(state);
}

static uint64_t scaled(uint64_t programs) {
  const char *rounds = getenv("OTBNKIT_ROUNDS");
  return programs * (rounds ? strtoull(rounds, NULL, 10) : 1);
}

// Runs `program` on both, unless the model finds that it does not end.
static ok_model_result compare(uint64_t seed, size_t result_bytes) {
  uint8_t expected[RANDOM_PROGRAM_RESULT_BYTES];
  uint8_t actual[RANDOM_PROGRAM_RESULT_BYTES];
  ok_board_job job = {
      .imem = program.text,
      .imem_size = program.size,
      .dmem = program.data,
      .dmem_size = sizeof program.data,
      .force_load = true,
      .outputs = &(ok_board_output){.size = result_bytes, .data = actual},
      .output_count = 1,
      .seed = {1 + choose(&program, UINT32_MAX), (uint32_t)seed, 0x9e3779b9, 0x7f4a7c15},
      .cycle_limit = 2 * CYCLE_LIMIT,
  };

  ok_sha3(256, &program, sizeof program, job.app_hash);

  ok_model_load(model, job.imem, job.imem_size, job.dmem, job.dmem_size);
  ok_model_seed(model, job.seed);
  ok_model_result predicted = ok_model_run(model, CYCLE_LIMIT);
  if (!predicted.finished) {
    return predicted;
  }
  ok_model_read_dmem(model, 0, expected, result_bytes);

  ok_board_result result;
  assert_ok(ok_board_run(bus_board, &job, &result, &error), error);
  if (result.err_bits != predicted.err_bits || result.instructions != predicted.instructions ||
      result.otbn_cycles != predicted.cycles || memcmp(actual, expected, result_bytes) != 0) {
    fail_test("program %lu, RTL against model: errors %#x, %#x; instructions %u, %u; cycles %u, "
              "%lu; DMEM %s; the model ended at %#x on %08x",
              seed, result.err_bits, predicted.err_bits, result.instructions,
              predicted.instructions, result.otbn_cycles, predicted.cycles,
              memcmp(actual, expected, result_bytes) == 0 ? "agrees" : "differs", predicted.pc,
              ok_load_le32(program.text + predicted.pc));
  }
  return predicted;
}

static void compare_sound_programs(void (*make)(otbn_program *, uint64_t), uint64_t count) {
  for (uint64_t seed = 0; seed < scaled(count); seed++) {
    make(&program, seed);
    ok_model_result result = compare(seed, RANDOM_PROGRAM_RESULT_BYTES);
    assert_true(result.finished);
    assert_int_equal(result.err_bits, 0);
  }
}

static void arithmetic_agrees(void **state) {
  (void)state;
  compare_sound_programs(make_arithmetic_program, 30);
}

static void hashing_agrees(void **state) {
  (void)state;
  uint8_t prefix[KMAC_HEADER_BYTES];
  uint8_t key[KMAC_HEADER_BYTES];
  for (size_t i = 0; i < KMAC_HEADER_BYTES; i++) {
    prefix[i] = (uint8_t)(7 * i + 1);
    key[i] = (uint8_t)(11 * i + 2);
  }
  bus_write_bytes(SOC_KMAC_BASE + KMAC_PREFIX, prefix, sizeof prefix);
  bus_write_bytes(SOC_KMAC_BASE + KMAC_KEY, key, sizeof key);
  ok_model_set_kmac_prefix(model, prefix);
  ok_model_set_kmac_key(model, key);
  compare_sound_programs(make_hashing_program, 50);
}

static void faults_agree(void **state) {
  (void)state;
  uint32_t seen = 0;
  for (uint64_t seed = 0; seed < scaled(400); seed++) {
    make_reckless_program(&program, seed);
    seen |= compare(seed, 64).err_bits;
  }
  assert_int_equal(seen, OTBN_ERR_BAD_DATA_ADDR | OTBN_ERR_BAD_INSN_ADDR | OTBN_ERR_CALL_STACK |
                             OTBN_ERR_ILLEGAL_INSN | OTBN_ERR_LOOP | OTBN_ERR_KEY_INVALID);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_agrees),
      cmocka_unit_test(hashing_agrees),
      cmocka_unit_test(faults_agree),
  };
  return cmocka_run_group_tests(tests, open_both, close_both);
}
