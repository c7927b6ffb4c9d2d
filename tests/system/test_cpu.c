// The RV32 CPU, through the system's pins. Each test writes a program in assembly, and beside it
// works out in C what the program must report.
#include <stdbool.h>

#include "regmap.h"
#include "support/rv32.h"

enum {
  SCRATCH = 0x17000, // RAM beyond any test program
  SCRATCH_BYTES = 16,
};

static const uint32_t edges[] = {0,          1,          2,          31,
                                 32,         0x7fffffff, 0x80000000, 0x80000001,
                                 0xfffffff9, 0xffffffff, 0x0000ffff, 0x9abcdef1};

typedef enum {
  ADD,
  SUB,
  SLL,
  SLT,
  SLTU,
  XOR,
  SRL,
  SRA,
  OR,
  AND,
  MUL,
  MULH,
  MULHSU,
  MULHU,
  DIV,
  DIVU,
  REM,
  REMU,
  OPERATIONS,
} operation;

static const char *const operation_names[] = {"add",    "sub",   "sll", "slt",  "sltu", "xor",
                                              "srl",    "sra",   "or",  "and",  "mul",  "mulh",
                                              "mulhsu", "mulhu", "div", "divu", "rem",  "remu"};

static const char *const immediate_names[OPERATIONS] = {
    [ADD] = "addi", [SLL] = "slli", [SLT] = "slti", [SLTU] = "sltiu", [XOR] = "xori",
    [SRL] = "srli", [SRA] = "srai", [OR] = "ori",   [AND] = "andi"};

static const char *const branch_names[] = {"beq", "bne", "blt", "bge", "bltu", "bgeu"};

// In 64 bits, -2^31 / -1 needs no special case.
static uint32_t compute(operation op, uint32_t a, uint32_t b) {
  int64_t sa = (int32_t)a;
  int64_t sb = (int32_t)b;
  const uint64_t results[OPERATIONS] = {
      [ADD] = a + b,
      [SUB] = a - b,
      [SLL] = a << b % 32,
      [SLT] = sa<sb, [SLTU] = a<b, [XOR] = a ^ b, [SRL] = a>> b % 32,
      [SRA] = (uint64_t)sa >> b % 32,
      [OR] = a | b,
      [AND] = a & b,
      [MUL] = (uint64_t)a * b,
      [MULH] = (uint64_t)(sa * sb) >> 32,
      [MULHSU] = (uint64_t)(sa * (int64_t)b) >> 32,
      [MULHU] = (uint64_t)a * b >> 32,
      [DIV] = b == 0 ? UINT32_MAX : (uint64_t)(sa / sb),
      [DIVU] = b == 0 ? UINT32_MAX : a / b,
      [REM] = b == 0 ? a : (uint64_t)(sa % sb),
      [REMU] = b == 0 ? a : a % b,
  };
  return (uint32_t)results[op];
}

static bool is_taken(size_t branch, uint32_t a, uint32_t b) {
  const bool conditions[] = {a == b, (int32_t)a < (int32_t)b, a < b};
  return conditions[branch / 2] != (branch % 2 == 1);
}

// The immediate that an instruction can hold of `bits`.
static int32_t immediate_for(operation op, uint32_t bits) {
  bool is_shift = op == SLL || op == SRL || op == SRA;
  return is_shift ? (int32_t)(bits % 32) : (int32_t)((bits + 2048) % 4096) - 2048;
}

static void test_register_operations_at_the_edges(void **state) {
  (void)state;
  rv32_begin();
  for (size_t i = 0; i < OK_COUNT(edges) * OK_COUNT(edges); i++) {
    uint32_t a = edges[i / OK_COUNT(edges)];
    uint32_t b = edges[i % OK_COUNT(edges)];
    rv32_emit("li a0, %u; li a1, %u", a, b);
    for (operation op = 0; op < OPERATIONS; op++) {
      rv32_emit("%s a2, a0, a1", operation_names[op]);
      rv32_expect("a2", compute(op, a, b));
    }
  }
  rv32_run();
}

static void test_immediates_and_branches_at_the_edges(void **state) {
  (void)state;
  static const uint32_t immediates[] = {0, 1, 31, 0x400, 0x7ff, 0x800, 0xfff};
  rv32_begin();
  for (size_t i = 0; i < OK_COUNT(edges); i++) {
    rv32_emit("li a0, %u", edges[i]);
    for (operation op = 0; op < OPERATIONS; op++) {
      for (size_t j = 0; j < OK_COUNT(immediates) && immediate_names[op] != NULL; j++) {
        int32_t immediate = immediate_for(op, immediates[j]);
        rv32_emit("%s a2, a0, %d", immediate_names[op], immediate);
        rv32_expect("a2", compute(op, edges[i], (uint32_t)immediate));
      }
    }
    for (size_t j = 0; j < OK_COUNT(edges); j++) {
      uint32_t fell_through = 0;
      rv32_emit("li a1, %u; li a2, 0", edges[j]);
      for (size_t branch = 0; branch < OK_COUNT(branch_names); branch++) {
        rv32_emit("%s a0, a1, 1f; ori a2, a2, %u; 1:", branch_names[branch], 1U << branch);
        fell_through |= is_taken(branch, edges[i], edges[j]) ? 0 : 1U << branch;
      }
      rv32_expect("a2", fell_through);
    }
  }
  rv32_run();
}

static void test_jumps_and_upper_immediates(void **state) {
  (void)state;
  rv32_begin();
  rv32_emit("lui a0, 0xfffff");
  rv32_expect("a0", 0xfffff000);
  rv32_emit("j 1f; .org 0x1000; 1: auipc a0, 0x80001; jal a1, 2f; li a0, 0; .org 0xb7fc");
  rv32_emit("2: li a2, 0xc009; jalr a2, -8(a2); li a0, 0; .org 0xc000"); // bit 0 is dropped
  rv32_expect("a0", 0x80002000);
  rv32_expect("a1", 0x1008);
  rv32_expect("a2", 0xb808);
  rv32_emit("li a0, 0; li a1, 3; 1: addi a0, a0, 5; addi a1, a1, -1; beqz a1, 2f");
  rv32_emit("j 3f; .skip 3000; 3: bnez a1, 1b; 2: jal zero, 4f; 5: addi a0, a0, 100; j 6f");
  rv32_emit(".skip 6000; 4: j 5b; 6:");
  rv32_expect("a0", 115);
  rv32_expect("zero", 0);
  // After fence.i, the next instruction is the one just stored.
  rv32_emit(
      "la a0, 1f; lw a1, 2f; sw a1, 0(a0); fence.i; 1: li a2, 1; j 3f; 2: li a2, 7; 3: fence");
  rv32_expect("a2", 7);
  rv32_run();
}

typedef struct {
  uint32_t random;
  uint32_t x[5]; // so few registers that most instructions depend on those just before
  uint8_t memory[SCRATCH_BYTES];
} machine;

static uint32_t draw(machine *m, uint32_t choices) {
  m->random = m->random * 1664525 + 1013904223;
  return (m->random >> 8) % choices;
}

// Emits an instruction that is no branch, and unless it is `skipped` applies it to the machine.
static void emit_random(machine *m, bool skipped) {
  static const char *const loads[] = {"lb", "lh", "lw", "lbu", "lhu"};
  uint32_t rd = draw(m, 5), rs1 = draw(m, 5), rs2 = draw(m, 5), kind = draw(m, 8);
  operation op = draw(m, OPERATIONS);
  uint32_t form = draw(m, 5);
  uint32_t size = 1U << form % 3;
  uint32_t offset = draw(m, SCRATCH_BYTES / size) * size;
  uint32_t value = 0;
  if (kind < 2) {
    rv32_emit("%s x%u, %d(s0)", loads[form], rd, (int)offset - 8);
    for (uint32_t i = 0; i < size; i++) {
      value |= (uint32_t)m->memory[offset + i] << 8 * i;
    }
    uint32_t sign = form < 2 ? 1U << (8 * size - 1) : 0;
    value = (value ^ sign) - sign;
  } else if (kind == 2) {
    rv32_emit("s%c x%u, %d(s0)", "bhw"[form % 3], rs2, (int)offset - 8);
    for (uint32_t i = 0; i < size && !skipped; i++) {
      m->memory[offset + i] = (uint8_t)(m->x[rs2] >> 8 * i);
    }
    rd = 0;
  } else if (kind == 3) {
    value = draw(m, 1 << 20) << 12;
    rv32_emit("lui x%u, %u", rd, value >> 12);
  } else if (kind < 6 && immediate_names[op] != NULL) {
    int32_t immediate = immediate_for(op, draw(m, 4096));
    rv32_emit("%s x%u, x%u, %d", immediate_names[op], rd, rs1, immediate);
    value = compute(op, m->x[rs1], (uint32_t)immediate);
  } else {
    rv32_emit("%s x%u, x%u, x%u", operation_names[op], rd, rs1, rs2);
    value = compute(op, m->x[rs1], m->x[rs2]);
  }
  if (rd != 0 && !skipped) {
    m->x[rd] = value;
  }
}

static void test_random_hazards(void **state) {
  (void)state;
  static const char *const registers[] = {"x0", "x1", "x2", "x3", "x4"};
  for (uint32_t seed = 1; seed <= 3; seed++) {
    machine m = {.random = seed};
    rv32_begin();
    rv32_emit("li s0, %d; li x1, 0; li x2, 0; li x3, 0; li x4, 0", SCRATCH + 8);
    rv32_emit("sw x0, -8(s0); sw x0, -4(s0); sw x0, 0(s0); sw x0, 4(s0)");
    for (int step = 0; step < 6000; step++) {
      bool skipped = false;
      if (draw(&m, 5) == 0) {
        uint32_t branch = draw(&m, 6), rs1 = draw(&m, 5), rs2 = draw(&m, 5);
        rv32_emit("%s x%u, x%u, 1f", branch_names[branch], rs1, rs2);
        skipped = is_taken(branch, m.x[rs1], m.x[rs2]);
      }
      emit_random(&m, skipped);
      rv32_emit("1:");
      if (draw(&m, 3) == 0) {
        uint32_t shown = 1 + draw(&m, 4);
        rv32_expect(registers[shown], m.x[shown]);
      }
    }
    rv32_run();
  }
}

static void test_loaded_addresses(void **state) {
  (void)state;
  rv32_begin();
  rv32_emit("li s0, %d; addi a0, s0, 4; sw a0, 0(s0); la a0, 1f; sw a0, 4(s0); li a2, 1", SCRATCH);
  rv32_emit("lw a0, 0(s0); lw a0, 0(a0); jr a0; li a2, 0; 1: lw a0, 0(s0); sw a0, 4(a0)");
  rv32_emit("lw a1, 8(s0)");
  rv32_expect("a1", SCRATCH + 4);
  rv32_expect("a2", 1);
  rv32_run();
}

// The handler leaves mcause in s2 and mepc in s3, and returns to s4. The instruction must have no
// effect on a2 or on the word at s0, and nor must the one after it.
static void expect_trap(const char *instruction, uint32_t cause) {
  rv32_emit("la s4, 2f; li s2, -1; li a2, 77; sw a2, 0(s0); 1: %s; sw zero, 0(s0)", instruction);
  rv32_emit("2: la a3, 1b; sub s3, s3, a3; lw a3, 0(s0)");
  rv32_expect("s2", cause);
  rv32_expect("s3", 0);
  rv32_expect("a2", 77);
  rv32_expect("a3", 77);
}

static void test_traps(void **state) {
  (void)state;
  static const struct {
    const char *instruction;
    uint32_t cause;
  } cases[] = {
      {"jalr a2, 2(zero)", 0},
      {"jal a2, .+6", 0},
      {"beq a2, a2, .+6", 0},
      {"csrr a2, 0x7c0", 2},
      {"csrrw a2, cycle, a2", 2},
      {"csrrsi a2, mhartid, 1", 2},
      {"sret", 2},
      {"ebreak", 3},
      {"lw a2, 2(s0)", 4},
      {"lhu a2, 1(s0)", 4},
      {"lw a2, 0(s1)", 5},
      {"lw a2, -4(zero)", 5},
      {"lb a2, 0(s5)", 5},
      {"lw a2, 256(s5)", 5},
      {"sw zero, 1(s0)", 6},
      {"sh zero, 3(s0)", 6},
      {"sw zero, 0(s1)", 7},
      {"sh zero, 0(s5)", 7},
      {"ecall", 11},
  };
  // Zeros, ones, a compressed instruction, ld, lwu, sd, an amo, addw, and reserved values of funct3
  // or funct7 in slli, srai, xor, add, a branch, jalr, a fence and two system instructions.
  static const uint32_t illegal[] = {0x00000000, 0xffffffff, 0x00010001, 0x00043603, 0x00046603,
                                     0x00043023, 0x0004262f, 0x0000063b, 0x40001613, 0x42005613,
                                     0x40004633, 0x04000633, 0x00002463, 0x00001667, 0x0000200f,
                                     0x00004673, 0x00000673};
  rv32_begin();
  rv32_emit("la a0, 1f; csrw mtvec, a0; j 2f");
  rv32_emit("1: csrr s2, mcause; csrr s3, mepc; csrw mepc, s4; mret; li s2, -2");
  rv32_emit("2: li s0, %d; li s1, %u; li s5, %u", SCRATCH, SOC_RAM_BYTES, SOC_REGS_BASE);
  for (size_t i = 0; i < OK_COUNT(cases); i++) {
    expect_trap(cases[i].instruction, cases[i].cause);
  }
  for (size_t i = 0; i < OK_COUNT(illegal); i++) {
    expect_trap(format_text(".word 0x%08x", illegal[i]), 2);
  }
  for (int base = 1; base <= 5; base += 4) {
    rv32_emit("la s4, 1f; jr s%d; 1:", base);
    rv32_expect("s2", 1);
    rv32_expect("s3", base == 1 ? SOC_RAM_BYTES : SOC_REGS_BASE);
  }
  rv32_emit("li s2, -1; la s4, 1f; bne a2, a2, .+6; j 1f; .word 0; 1: lw a2, -4(s1)"); // no traps
  rv32_expect("s2", UINT32_MAX);
  rv32_run();
}

static void test_csr_operations(void **state) {
  (void)state;
  rv32_begin();
  rv32_emit("li a0, 0xf0f0; csrw mepc, a0; li a0, 0x0ff0; csrrs a1, mepc, a0; csrrc a2, mepc, a0");
  rv32_emit("csrrsi a3, mepc, 28; csrrci a4, mepc, 8; csrrwi a5, mepc, 7; csrr a6, mepc");
  rv32_emit("csrr a7, misa; rdcycleh a0");
  rv32_expect("a1", 0xf0f0);
  rv32_expect("a2", 0xfff0);
  rv32_expect("a3", 0xf000);
  rv32_expect("a4", 0xf01c);
  rv32_expect("a5", 0xf014);
  rv32_expect("a6", 4);
  rv32_expect("a7", 1U << 30 | 1U << ('I' - 'A') | 1U << ('M' - 'A'));
  rv32_expect("a0", 0);
  rv32_run();
}

static void test_cycles_per_instruction(void **state) {
  (void)state;
  static const struct {
    const char *code;
    uint32_t cycles;
  } cases[] = {
      {"add a2, a2, a2; sll a2, a2, a2; sw a2, 0(s0)", 3},
      {"lw a2, 0(s0); nop; add a2, a2, a2", 3},
      {"lw a2, 0(s0); add a2, a2, a2", 3},
      {"bnez zero, 1f; 1:", 1},
      {"beqz zero, 1f; 1:", 2},
      {"j 1f; 1:", 2},
      {"mul a2, a2, a2; mulhu a2, a2, a2", 4},
      {"div a2, a2, zero; remu a2, s0, a2", 68},
  };
  rv32_begin();
  rv32_emit("li s0, %d", SCRATCH);
  for (size_t i = 0; i < OK_COUNT(cases); i++) {
    rv32_emit("rdcycle a0; %s; rdcycle a1; sub a0, a1, a0; addi a0, a0, -1", cases[i].code);
    rv32_expect("a0", cases[i].cycles);
  }
  rv32_run();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_register_operations_at_the_edges),
      cmocka_unit_test(test_immediates_and_branches_at_the_edges),
      cmocka_unit_test(test_jumps_and_upper_immediates),
      cmocka_unit_test(test_random_hazards),
      cmocka_unit_test(test_loaded_addresses),
      cmocka_unit_test(test_traps),
      cmocka_unit_test(test_csr_operations),
      cmocka_unit_test(test_cycles_per_instruction),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
