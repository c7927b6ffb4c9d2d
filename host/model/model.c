// A run: loading, the life of one instruction, and the result.
#include "model/model.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "model/core.h"
#include "util/bytes.h"

enum {
  FIRST_INSTRUCTION_CYCLE = 8,
  WIPE_CYCLES = 206,
  LAST_WORD = OTBN_IMEM_BYTES - 4,
};

static ok_semantics semantics_of(const ok_insn *insn) {
  static const ok_semantics *const tables[] = {ok_base_semantics, ok_wide_semantics,
                                               ok_vector_semantics, ok_special_semantics};
  bool legal =
      ok_core_names_known_register(insn) && !(insn->value[OK_INC1] && insn->value[OK_INC2]);
  for (size_t i = 0; legal && i < OK_COUNT(tables); i++) {
    if (tables[i][insn->op].execute != NULL) {
      return tables[i][insn->op];
    }
  }
  return (ok_semantics){0};
}

static ok_decoded decode(uint32_t word, uint32_t address) {
  ok_decoded decoded = {.insn = ok_isa_decode(word), .can_fault = true};
  decoded.does = semantics_of(&decoded.insn);
  if (decoded.does.execute == NULL) {
    return decoded;
  }
  const int32_t *value = decoded.insn.value;
  for (const ok_operand *const *each = ok_isa_spec(decoded.insn.op)->operands; *each; each++) {
    ok_role role = (*each)->role;
    if ((*each)->kind == OK_OPERAND_GPR && value[role] == OK_CALL_STACK_GPR) {
      decoded.pops |= role != OK_RD;
      decoded.pushes |= role == OK_RD || value[role == OK_RS1 ? OK_INC1 : OK_INC2];
    }
  }
  decoded.can_fault = decoded.does.check || decoded.pops || decoded.pushes || address == LAST_WORD;
  return decoded;
}

static bool runs_off_the_end(const ok_model *model, const ok_insn *insn) {
  const ok_loop *loop = &model->loops[model->loop_depth];
  return model->pc == LAST_WORD && insn->op != OK_OP_ECALL && !ok_core_branches(model, insn) &&
         !(loop->last == model->pc && loop->left > 1);
}

// "Faults" in docs/otbn.md.
static inline uint32_t find_faults(const ok_model *model, const ok_decoded *decoded) {
  if (decoded->does.execute == NULL) {
    return OTBN_ERR_ILLEGAL_INSN;
  }
  uint32_t faults = decoded->does.check ? decoded->does.check(model, decoded->insn.value) : 0;
  if (decoded->pops ? model->call_depth == 0
                    : decoded->pushes && model->call_depth == OK_STACK_DEPTH &&
                          !(faults & OTBN_ERR_BAD_DATA_ADDR)) {
    faults |= OTBN_ERR_CALL_STACK;
  }
  if (decoded->does.steers && model->loops[model->loop_depth].last == model->pc) {
    faults |= OTBN_ERR_LOOP;
  }
  return faults == 0 && runs_off_the_end(model, &decoded->insn) ? OTBN_ERR_BAD_INSN_ADDR : faults;
}

static void move_call_stack(ok_model *model, const ok_decoded *decoded) {
  model->call_depth -= decoded->pops;
  if (decoded->pushes) {
    model->calls[model->call_depth++] = model->gpr[OK_CALL_STACK_GPR];
  }
  if (model->call_depth > 0) {
    model->gpr[OK_CALL_STACK_GPR] = model->calls[model->call_depth - 1];
  }
}

static inline void close_loop_body(ok_model *model) {
  ok_loop *loop = &model->loops[model->loop_depth];
  if (loop->last != model->pc) {
    return;
  }
  if (--loop->left > 0) {
    model->next_pc = loop->first;
  } else {
    model->loop_depth--;
  }
}

static inline void run_instruction(ok_model *model) {
  const ok_decoded *decoded = &model->imem[model->pc / 4];
  if (decoded->can_fault) {
    model->err_bits = find_faults(model, decoded);
    if (model->err_bits != 0) {
      model->finished = true;
      model->cycle++;
      return;
    }
  }
  model->next_pc = model->pc + 4;
  decoded->does.execute(model, decoded->insn.value);
  model->gpr[0] = 0;
  model->cycle += 1 + decoded->does.stalls;
  if (model->finished) {
    model->instructions += model->err_bits == 0;
    return;
  }
  model->instructions++;
  if (decoded->pops || decoded->pushes) {
    move_call_stack(model, decoded);
  }
  close_loop_body(model);
  model->pc = model->next_pc;
}

// The last wipe leaves values that no program may rely on. Zeros would hide one that does.
static void scramble_registers(ok_model *model) {
  const uint32_t seed[4] = {~model->seed[0], model->seed[1], model->seed[2], model->seed[3] | 1};
  ok_random junk;
  ok_random_start(&junk, seed, 0);
  for (size_t i = 0; i < OK_COUNT(model->wdr); i++) {
    model->wdr[i] = ok_random_draw(&junk);
    model->gpr[i] = i == 0 ? 0 : ok_random_draw(&junk).lane[0];
  }
  model->kmac.data[0] = ok_random_draw(&junk);
  model->kmac.data[1] = ok_random_draw(&junk);
}

void ok_model_start(ok_model *model) {
  scramble_registers(model);
  model->acc = model->mod = (ok_wide){0};
  model->flags[0] = model->flags[1] = 0;
  model->call_depth = model->loop_depth = 0;
  model->loops[0].last = UINT32_MAX;
  model->pc = 0;
  model->cycle = FIRST_INSTRUCTION_CYCLE;
  model->instructions = 0;
  model->err_bits = 0;
  model->finished = false;
  ok_random_start(&model->random, model->seed, FIRST_INSTRUCTION_CYCLE);
  ok_kmac_reset(&model->kmac, &model->random);
}

// The cycles from 1 to the one before model->cycle have gone by.
ok_model_result ok_model_resume(ok_model *model, uint64_t cycle_limit) {
  while (!model->finished && model->cycle - 1 < cycle_limit) {
    run_instruction(model);
  }
  return (ok_model_result){.finished = model->finished,
                           .err_bits = model->err_bits,
                           .pc = model->pc,
                           .instructions = ok_core_insn_cnt(model),
                           .cycles = model->cycle - 1 + (model->finished ? WIPE_CYCLES : 0)};
}

ok_model_result ok_model_step(ok_model *model) {
  return ok_model_resume(model, model->cycle);
}

ok_model_result ok_model_run(ok_model *model, uint64_t cycle_limit) {
  ok_model_start(model);
  return ok_model_resume(model, cycle_limit);
}

void ok_model_load(ok_model *model, const uint8_t *imem, size_t imem_bytes, const uint8_t *dmem,
                   size_t dmem_bytes) {
  assert(imem_bytes <= OTBN_IMEM_BYTES && imem_bytes % 4 == 0);
  const ok_decoded wiped = decode(0, 0);
  for (uint32_t address = 0; address < OTBN_IMEM_BYTES; address += 4) {
    model->imem[address / 4] =
        address < imem_bytes ? decode(ok_load_le32(imem + address), address) : wiped;
  }
  memset(model->dmem, 0, sizeof model->dmem);
  ok_model_write_dmem(model, 0, dmem, dmem_bytes);
}

ok_model *ok_model_new(void) {
  ok_model *model = calloc(1, sizeof *model);
  if (model != NULL) {
    ok_model_load(model, NULL, 0, NULL, 0);
    ok_model_start(model);
  }
  return model;
}

void ok_model_free(ok_model *model) {
  free(model);
}

void ok_model_write_dmem(ok_model *model, uint32_t address, const void *data, size_t bytes) {
  assert(address <= OTBN_DMEM_BYTES && bytes <= OTBN_DMEM_BYTES - address);
  if (bytes > 0) {
    memcpy(model->dmem + address, data, bytes);
  }
}

void ok_model_read_dmem(const ok_model *model, uint32_t address, void *data, size_t bytes) {
  assert(address <= OTBN_DMEM_BYTES && bytes <= OTBN_DMEM_BYTES - address);
  if (bytes > 0) {
    memcpy(data, model->dmem + address, bytes);
  }
}

void ok_model_seed(ok_model *model, const uint32_t seed[4]) {
  memcpy(model->seed, seed, sizeof model->seed);
}

void ok_model_set_kmac_prefix(ok_model *model, const uint8_t block[KMAC_HEADER_BYTES]) {
  memcpy(model->kmac.block.prefix, block, KMAC_HEADER_BYTES);
}

void ok_model_set_kmac_key(ok_model *model, const uint8_t block[KMAC_HEADER_BYTES]) {
  memcpy(model->kmac.block.key, block, KMAC_HEADER_BYTES);
}
