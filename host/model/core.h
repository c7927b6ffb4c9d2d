// The model's state, and what its parts share. Not for use outside host/model.
//
// An instruction runs in two steps. Its `check` finds its faults and changes nothing; only if there
// are none does its `execute` follow. model.c adds what all instructions have in common: the two
// stacks, the program counter and the counts.
#pragma once

#include "isa/isa.h"
#include "model/kmac.h"
#include "model/model.h"

enum {
  OK_STACK_DEPTH = 8, // of calls, and of loops
  OK_IMEM_WORDS = OTBN_IMEM_BYTES / 4,
  OK_CALL_STACK_GPR = 1,

  OK_FLAG_C = 1,
  OK_FLAG_M = 2,
  OK_FLAG_L = 4,
  OK_FLAG_Z = 8,
};

typedef struct {
  void (*execute)(ok_model *model, const int32_t *operand);         // operand[ok_role]
  uint32_t (*check)(const ok_model *model, const int32_t *operand); // OTBN_ERR_*; may be NULL
  uint8_t stalls;                                                   // cycles after the first
  bool steers; // a branch, jump or loop, which may not end a loop's body
} ok_semantics;

// Each opcode has an entry in one of these, or is illegal.
extern const ok_semantics ok_base_semantics[OK_OP_COUNT];
extern const ok_semantics ok_wide_semantics[OK_OP_COUNT];
extern const ok_semantics ok_vector_semantics[OK_OP_COUNT];
extern const ok_semantics ok_special_semantics[OK_OP_COUNT];

// A word of IMEM, decoded when it is loaded.
typedef struct {
  ok_semantics does; // without `execute` if the word is illegal
  bool pops;         // reads x1
  bool pushes;       // writes x1
  bool can_fault;
  ok_insn insn;
} ok_decoded;

typedef struct {
  uint32_t first; // addresses of the body's instructions
  uint32_t last;
  uint32_t left; // iterations, counting this one
} ok_loop;

struct ok_model {
  ok_wide wdr[32];
  ok_wide acc;
  ok_wide mod;
  uint32_t gpr[32]; // gpr[1] is a copy of the call stack's top
  uint32_t flags[2];

  uint32_t pc;
  uint32_t next_pc;
  uint64_t cycle; // the first of the current instruction, or later if that has had to wait
  uint64_t instructions;
  uint32_t err_bits;
  bool finished;

  uint32_t calls[OK_STACK_DEPTH];
  unsigned call_depth;
  ok_loop loops[OK_STACK_DEPTH + 1]; // loops[loop_depth] is the innermost; loops[0] is none
  unsigned loop_depth;

  uint32_t seed[4];
  ok_random random;
  ok_kmac kmac;

  uint8_t dmem[OTBN_DMEM_BYTES];
  ok_decoded imem[OK_IMEM_WORDS];
};

// Whether a check can rely on this GPR, which it cannot on x1 with an empty stack.
static inline bool ok_core_has_value(const ok_model *model, int32_t gpr) {
  return gpr != OK_CALL_STACK_GPR || model->call_depth > 0;
}

static inline uint32_t ok_core_data_address(const ok_model *model, const int32_t *operand) {
  return model->gpr[operand[OK_RS1]] + (uint32_t)operand[OK_IMM];
}

static inline uint32_t ok_core_check_data(const ok_model *model, const int32_t *operand,
                                          uint32_t bytes) {
  uint32_t address = ok_core_data_address(model, operand);
  bool bad = address % bytes != 0 || address >= OTBN_DMEM_BYTES;
  return bad && ok_core_has_value(model, operand[OK_RS1]) ? OTBN_ERR_BAD_DATA_ADDR : 0;
}

static inline ok_wide ok_core_urnd(ok_model *model, uint64_t cycle) {
  ok_kmac_catch_up(&model->kmac, cycle);
  return ok_random_urnd(&model->random, cycle);
}

static inline uint32_t ok_core_insn_cnt(const ok_model *model) {
  return model->instructions < UINT32_MAX ? (uint32_t)model->instructions : UINT32_MAX;
}

// Whether the instruction is a jump, or a branch that is taken.
bool ok_core_branches(const ok_model *model, const ok_insn *insn);

// False if the instruction names a CSR or WSR that this OTBN does not have.
bool ok_core_names_known_register(const ok_insn *insn);
