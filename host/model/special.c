// The CSRs and WSRs, and the four instructions that reach them.
#include "model/core.h"

#define URND_STATUS_AT_RESET 0x80b10000U

static bool is_mod_csr(int32_t address) {
  return address >= OK_CSR_MOD0 && address <= OK_CSR_MOD7;
}

static bool is_kmac_csr(int32_t address) {
  return address >= OK_CSR_KMAC_STATUS && address <= OK_CSR_KMAC_STRB;
}

static bool is_csr(int32_t address) {
  switch (address) {
  case OK_CSR_FG0:
  case OK_CSR_FG1:
  case OK_CSR_FLAGS:
  case OK_CSR_RND_PREFETCH:
  case OK_CSR_URND_CTRL:
  case OK_CSR_RND:
  case OK_CSR_URND:
  case OK_CSR_URND_STATUS:
  case OK_CSR_INSN_CNT:
    return true;
  default:
    return is_mod_csr(address) || is_kmac_csr(address);
  }
}

bool ok_core_names_known_register(const ok_insn *insn) {
  int32_t address = insn->value[OK_IMM];
  switch (insn->op) {
  case OK_OP_CSRRS:
  case OK_OP_CSRRW:
    return is_csr(address);
  case OK_OP_BN_WSRR:
  case OK_OP_BN_WSRW:
    return address <= OK_WSR_KMAC_DATA_S1 || address == OK_WSR_URND_STATE;
  default:
    return true;
  }
}

// The one fault that comes after an instruction has begun.
static ok_wide read_rnd(ok_model *model) {
  ok_wide value;
  if (!ok_random_read_rnd(&model->random, &model->cycle, &value)) {
    model->err_bits = OTBN_ERR_RND_REP_CHK_FAIL;
    model->finished = true;
  }
  return value;
}

static uint32_t read_csr(ok_model *model, int32_t address) {
  if (is_kmac_csr(address)) {
    return ok_kmac_read_csr(&model->kmac, address, model->cycle);
  }
  switch (address) {
  case OK_CSR_FG0:
  case OK_CSR_FG1:
    return model->flags[address - OK_CSR_FG0];
  case OK_CSR_FLAGS:
    return model->flags[0] | model->flags[1] << 4;
  case OK_CSR_RND:
    return read_rnd(model).lane[0];
  case OK_CSR_URND:
    return ok_core_urnd(model, model->cycle).lane[0];
  case OK_CSR_URND_STATUS:
    return URND_STATUS_AT_RESET;
  case OK_CSR_INSN_CNT:
    return ok_core_insn_cnt(model);
  default:
    return is_mod_csr(address) ? model->mod.lane[address - OK_CSR_MOD0] : 0;
  }
}

static void write_csr(ok_model *model, int32_t address, uint32_t value) {
  if (is_kmac_csr(address)) {
    ok_kmac_write_csr(&model->kmac, address, value, model->cycle);
  } else if (is_mod_csr(address)) {
    model->mod.lane[address - OK_CSR_MOD0] = value;
  } else if (address == OK_CSR_FG0 || address == OK_CSR_FG1) {
    model->flags[address - OK_CSR_FG0] = value & 0xf;
  } else if (address == OK_CSR_FLAGS) {
    model->flags[0] = value & 0xf;
    model->flags[1] = value >> 4 & 0xf;
  } else if (address == OK_CSR_RND_PREFETCH) {
    ok_random_prefetch(&model->random, model->cycle);
  }
}

static void csrrs(ok_model *model, const int32_t *operand) {
  uint32_t old = read_csr(model, operand[OK_IMM]);
  if (operand[OK_RS1] != 0) {
    write_csr(model, operand[OK_IMM], old | model->gpr[operand[OK_RS1]]);
  }
  model->gpr[operand[OK_RD]] = old;
}

static void csrrw(ok_model *model, const int32_t *operand) {
  uint32_t old = operand[OK_RD] != 0 ? read_csr(model, operand[OK_IMM]) : 0;
  write_csr(model, operand[OK_IMM], model->gpr[operand[OK_RS1]]);
  model->gpr[operand[OK_RD]] = old;
}

static uint32_t check_wsrr(const ok_model *model, const int32_t *operand) {
  (void)model;
  bool is_key = operand[OK_IMM] >= OK_WSR_KEY_S0_L && operand[OK_IMM] <= OK_WSR_KEY_S1_H;
  return is_key ? OTBN_ERR_KEY_INVALID : 0;
}

static ok_wide read_wsr(ok_model *model, int32_t address) {
  switch (address) {
  case OK_WSR_MOD:
    return model->mod;
  case OK_WSR_RND:
    return read_rnd(model);
  case OK_WSR_URND:
    return ok_core_urnd(model, model->cycle);
  case OK_WSR_ACC:
    return model->acc;
  case OK_WSR_KMAC_DATA_S0:
  case OK_WSR_KMAC_DATA_S1:
    return ok_kmac_read_share(&model->kmac, address == OK_WSR_KMAC_DATA_S1, model->cycle);
  default:
    return (ok_wide){0};
  }
}

static void bn_wsrr(ok_model *model, const int32_t *operand) {
  model->wdr[operand[OK_RD]] = read_wsr(model, operand[OK_IMM]);
}

static void bn_wsrw(ok_model *model, const int32_t *operand) {
  int32_t address = operand[OK_IMM];
  const ok_wide *value = &model->wdr[operand[OK_RS1]];
  if (address == OK_WSR_MOD) {
    model->mod = *value;
  } else if (address == OK_WSR_ACC) {
    model->acc = *value;
  } else if (address == OK_WSR_KMAC_DATA_S0 || address == OK_WSR_KMAC_DATA_S1) {
    ok_kmac_write_share(&model->kmac, address == OK_WSR_KMAC_DATA_S1, value, model->cycle);
  }
}

const ok_semantics ok_special_semantics[OK_OP_COUNT] = {
    [OK_OP_CSRRS] = {.execute = csrrs},
    [OK_OP_CSRRW] = {.execute = csrrw},
    [OK_OP_BN_WSRR] = {.execute = bn_wsrr, .check = check_wsrr},
    [OK_OP_BN_WSRW] = {.execute = bn_wsrw},
};
