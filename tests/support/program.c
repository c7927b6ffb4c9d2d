#include "support/program.h"

// SplitMix64
static uint32_t next_choice(otbn_program *program) {
  uint64_t z = program->choices += 0x9e3779b97f4a7c15U;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return (uint32_t)(z >> 32);
}

uint32_t choose(otbn_program *program, uint32_t bound) {
  return (uint32_t)((uint64_t)next_choice(program) * bound >> 32);
}

uint32_t choose_word(otbn_program *program) {
  static const uint32_t edges[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 8380416, 8380417};
  return choose(program, 2) ? edges[choose(program, OK_COUNT(edges))] : next_choice(program);
}

ok_insn choose_operands(otbn_program *program, ok_opcode op) {
  ok_insn insn = {.op = op};
  for (const ok_operand *const *operand = ok_isa_spec(op)->operands; *operand; operand++) {
    ok_range range = ok_isa_range(*operand);
    uint32_t steps = (uint32_t)((range.max - range.min) / range.step);
    uint32_t step = choose(program, 4) ? choose(program, steps + 1) : choose(program, 2) * steps;
    insn.value[(*operand)->role] = range.min + (int32_t)step * range.step;
  }
  return insn;
}

void emit_word(otbn_program *program, uint32_t word) {
  assert_true(program->size < sizeof program->text);
  ok_store_le32(program->text + program->size, word);
  program->size += 4;
}

uint32_t encode(ok_insn insn) {
  uint32_t word;
  if (!ok_isa_encode(&insn, &word)) {
    fail_test("an operand of %s is out of range", ok_isa_spec(insn.op)->mnemonic);
  }
  return word;
}

void emit_constant(otbn_program *program, int32_t gpr, uint32_t value) {
  int32_t low = (int32_t)((value & 0xfff) ^ 0x800) - 0x800;
  int32_t high = (int32_t)((value - (uint32_t)low) >> 12);
  if (high != 0) {
    EMIT(program, LUI, [OK_RD] = gpr, [OK_IMM] = high);
  }
  EMIT(program, ADDI, [OK_RD] = gpr, [OK_RS1] = high != 0 ? gpr : 0, [OK_IMM] = low);
}

void patch(otbn_program *program, size_t address, ok_insn insn) {
  ok_store_le32(program->text + address, encode(insn));
}
