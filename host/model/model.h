// The cycle-exact model of OTBN with its KMAC block, as docs/otbn.md and docs/kmac.md define them.
// It does no I/O. Like the hardware, it keeps its memories from one run to the next.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "regmap.h"

#define OK_MODEL_NO_LIMIT UINT64_MAX

typedef struct ok_model ok_model;

typedef struct {
  bool finished;         // false while the program can go on, as after a cycle limit
  uint32_t err_bits;     // the ERR_BITS register: OTBN_ERR_* of regmap.h
  uint32_t pc;           // of the ecall or the instruction at fault; of the next one if unfinished
  uint32_t instructions; // the INSN_CNT register
  uint64_t cycles;       // from the execute command, and to idle once finished
} ok_model_result;

// A model with both memories wiped and a seed of zero, or NULL when out of memory.
ok_model *ok_model_new(void);
void ok_model_free(ok_model *model);

// Wipes both memories and writes the images at address 0. Sizes are multiples of four, at most
// OTBN_IMEM_BYTES and OTBN_DMEM_BYTES.
void ok_model_load(ok_model *model, const uint8_t *imem, size_t imem_bytes, const uint8_t *dmem,
                   size_t dmem_bytes);

// Any range within OTBN_DMEM_BYTES, the scratchpad too.
void ok_model_write_dmem(ok_model *model, uint32_t address, const void *data, size_t bytes);
void ok_model_read_dmem(const ok_model *model, uint32_t address, void *data, size_t bytes);

// The state from which the entropy source behind RND and URND begins each later run.
void ok_model_seed(ok_model *model, const uint32_t seed[4]);

// KMAC's PREFIX and KEY windows. Their first two bytes are not used.
void ok_model_set_kmac_prefix(ok_model *model, const uint8_t block[KMAC_HEADER_BYTES]);
void ok_model_set_kmac_key(ok_model *model, const uint8_t block[KMAC_HEADER_BYTES]);

// The execute command: runs from address 0 until the program ends or has used cycle_limit cycles.
ok_model_result ok_model_run(ok_model *model, uint64_t cycle_limit);

// The same in pieces: start, and then any mix of single instructions and longer stretches. The
// limit counts from the start. A finished run stays as it is.
void ok_model_start(ok_model *model);
ok_model_result ok_model_step(ok_model *model);
ok_model_result ok_model_resume(ok_model *model, uint64_t cycle_limit);
