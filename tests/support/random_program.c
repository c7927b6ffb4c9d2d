#include "support/random_program.h"

#include <string.h>

// Registers that the random instructions leave alone
enum {
  INDEX = 28,
  ADDRESS = 29,
  SEEN = 30,
  DIGEST = 31
};

static void fold_gpr(otbn_program *p, int32_t gpr) {
  EMIT(p, ADD, [OK_RD] = DIGEST, [OK_RS1] = DIGEST, [OK_RS2] = gpr);
  EMIT(p, SLLI, [OK_RD] = SEEN, [OK_RS1] = DIGEST, [OK_IMM] = 5);
  EMIT(p, XOR, [OK_RD] = DIGEST, [OK_RS1] = DIGEST, [OK_RS2] = SEEN);
}

static void fold_wdr(otbn_program *p, int32_t wdr) {
  EMIT(p, BN_ADDV, [OK_RD] = DIGEST, [OK_RS1] = DIGEST, [OK_RS2] = wdr);
  EMIT(p, BN_RSHI, [OK_RD] = DIGEST, [OK_RS1] = DIGEST, [OK_RS2] = DIGEST, [OK_IMM] = 37);
}

static void fold_csr(otbn_program *p, int32_t csr) {
  EMIT(p, CSRRS, [OK_RD] = SEEN, [OK_IMM] = csr);
  fold_gpr(p, SEEN);
}

static void fold_wsr(otbn_program *p, int32_t wsr) {
  EMIT(p, BN_WSRR, [OK_RD] = SEEN, [OK_IMM] = wsr);
  fold_wdr(p, SEEN);
}

static void write_csr(otbn_program *p, int32_t csr, uint32_t value) {
  emit_constant(p, SEEN, value);
  EMIT(p, CSRRW, [OK_IMM] = csr, [OK_RS1] = SEEN);
}

// Data with edge values, every wide register from URND, and small numbers in the general ones.
static void begin(otbn_program *p, uint64_t seed) {
  *p = (otbn_program){.choices = seed};
  for (size_t row = 0; row < sizeof p->data; row += 32) {
    bool uniform = choose(p, 3) == 0; // for carries that cross the whole register
    uint32_t word = choose(p, 2) ? 0xffffffff : 0;
    for (size_t i = 0; i < 32; i += 4) {
      ok_store_le32(p->data + row + i, uniform ? word : choose_word(p));
    }
  }

  emit_constant(p, INDEX, 0);
  EMIT(p, LOOPI, [OK_REPEATS] = 32, [OK_IMM] = 2);
  EMIT(p, BN_WSRR, [OK_RD] = 0, [OK_IMM] = OK_WSR_URND);
  EMIT(p, BN_MOVR, [OK_RS2] = INDEX, [OK_INC2] = 1);
  EMIT(p, BN_WSRW, [OK_IMM] = OK_WSR_KMAC_DATA_S0, [OK_RS1] = 1);
  EMIT(p, BN_WSRW, [OK_IMM] = OK_WSR_KMAC_DATA_S1, [OK_RS1] = 2);
  for (int32_t gpr = 2; gpr < 32; gpr++) {
    emit_constant(p, gpr, choose(p, 34) << (choose(p, 3) ? 0 : 5));
  }
}

static void store_digests(otbn_program *p) {
  emit_constant(p, INDEX, DIGEST);
  EMIT(p, BN_SID, [OK_RS2] = INDEX, [OK_IMM] = PROGRAM_DATA_BYTES);
  EMIT(p, SW, [OK_RS2] = DIGEST, [OK_IMM] = PROGRAM_DATA_BYTES + 32);
  EMIT(p, ECALL, 0);
}

// Arithmetic

// Mostly one of a few, so that neighbouring instructions depend on each other. Never x1.
static int32_t choose_register(otbn_program *p) {
  int32_t name = (int32_t)choose(p, choose(p, 5) ? 5 : INDEX);
  return name == 1 ? 5 : name;
}

static int32_t choose_from(otbn_program *p, const int32_t *values, size_t count) {
  return values[choose(p, (uint32_t)count)];
}

// Points ADDRESS so that the instruction's offset leads into the data; a store into its upper half.
static void aim(otbn_program *p, ok_insn *insn, uint32_t alignment, bool store) {
  uint32_t base = store ? PROGRAM_DATA_BYTES / 2 : 0;
  uint32_t address = base + choose(p, (PROGRAM_DATA_BYTES - base) / alignment) * alignment;
  emit_constant(p, ADDRESS, address - (uint32_t)insn->value[OK_IMM]);
  insn->value[OK_RS1] = ADDRESS;
}

// Makes the operands safe, or returns false for an instruction that steers control.
static bool tame(otbn_program *p, ok_insn *insn) {
  static const int32_t csrs[] = {
      OK_CSR_FG0,         OK_CSR_FG1,       OK_CSR_FLAGS,    OK_CSR_RND,      OK_CSR_RND_PREFETCH,
      OK_CSR_URND_STATUS, OK_CSR_URND_CTRL, OK_CSR_URND,     OK_CSR_INSN_CNT, OK_CSR_KMAC_CFG,
      OK_CSR_KMAC_STRB,   OK_CSR_MOD0,      OK_CSR_MOD0 + 1, OK_CSR_MOD0 + 6, OK_CSR_MOD0 + 7};
  static const int32_t wsrs[] = {OK_WSR_MOD,          OK_WSR_MOD,          OK_WSR_ACC,
                                 OK_WSR_RND,          OK_WSR_URND,         OK_WSR_URND_STATE,
                                 OK_WSR_KMAC_DATA_S0, OK_WSR_KMAC_DATA_S1, OK_WSR_ACC};
  int32_t *value = insn->value;
  value[OK_RD] = choose_register(p);
  value[OK_RS1] = choose_register(p);
  value[OK_RS2] = choose_register(p);
  value[OK_INC1] &= !value[OK_INC2];

  switch (insn->op) {
  case OK_OP_LW:
  case OK_OP_SW:
    aim(p, insn, 4, insn->op == OK_OP_SW);
    return true;
  case OK_OP_BN_LID:
  case OK_OP_BN_SID:
    aim(p, insn, 32, insn->op == OK_OP_BN_SID);
    emit_constant(p, INDEX, (uint32_t)value[OK_RS2]);
    value[OK_RS2] = INDEX;
    return true;
  case OK_OP_BN_MOVR:
    emit_constant(p, ADDRESS, (uint32_t)value[OK_RS1]);
    emit_constant(p, INDEX, (uint32_t)value[OK_RS2]);
    value[OK_RS1] = ADDRESS;
    value[OK_RS2] = INDEX;
    return true;
  case OK_OP_CSRRS:
  case OK_OP_CSRRW:
    value[OK_IMM] = choose_from(p, csrs, OK_COUNT(csrs));
    return true;
  case OK_OP_BN_WSRR:
  case OK_OP_BN_WSRW:
    value[OK_IMM] = choose_from(p, wsrs, OK_COUNT(wsrs));
    return true;
  case OK_OP_BEQ:
  case OK_OP_BNE:
  case OK_OP_JAL:
  case OK_OP_JALR:
  case OK_OP_LOOP:
  case OK_OP_LOOPI:
  case OK_OP_ECALL:
  case OK_OP_WFI:
    return false;
  default:
    return true;
  }
}

static ok_opcode choose_opcode(otbn_program *p) {
  return (ok_opcode)(1 + choose(p, OK_OP_COUNT - 1));
}

// One instruction, with the bits that its encoding leaves free set at random.
static void emit_straight(otbn_program *p) {
  ok_insn insn;
  do {
    insn = choose_operands(p, choose(p, 10) ? choose_opcode(p) : OK_OP_BN_LID);
  } while (!tame(p, &insn));

  uint32_t word = encode(insn);
  ok_insn plain = ok_isa_decode(word);
  for (int i = 0; i < 8; i++) {
    uint32_t flipped = word ^ 1U << choose(p, 32);
    ok_insn decoded = ok_isa_decode(flipped);
    word = memcmp(&decoded, &plain, sizeof plain) == 0 ? flipped : word;
  }
  emit_word(p, word);

  bool wide = insn.op >= OK_OP_BN_ADD;
  switch (choose(p, 6)) {
  case 0:
  case 1:
    (wide ? fold_wdr : fold_gpr)(p, insn.value[OK_RD]);
    break;
  case 2:
    if (wide && insn.value[OK_RS2] == INDEX) {
      fold_gpr(p, insn.value[OK_INC1] ? ADDRESS : INDEX);
    } else if (wide) {
      fold_csr(p, OK_CSR_FLAGS);
    }
    break;
  default:
    break;
  }
}

// Nested statements. The last instruction is a straight one, so that it may end a loop.
// NOLINTNEXTLINE(misc-no-recursion)
static void emit_block(otbn_program *p, unsigned statements, unsigned depth) {
  for (unsigned i = 0; i < statements; i++) {
    uint32_t kind = depth < 3 ? choose(p, 50) : UINT32_MAX;
    if (kind > 5) {
      emit_straight(p);
      continue;
    }

    uint32_t repeats = 1 + choose(p, 3);
    emit_constant(p, INDEX, repeats);
    size_t opening = p->size;
    emit_word(p, 0);
    emit_block(p, choose(p, 4), depth + 1);
    int32_t bytes = (int32_t)(p->size - opening);
    int32_t rs1 = choose_register(p);
    int32_t rs2 = choose_register(p);

    if (kind == 0) {
      patch(p, opening, INSTRUCTION(LOOP, [OK_RS1] = INDEX, [OK_IMM] = bytes / 4 - 1));
    } else if (kind == 1) {
      patch(p, opening, INSTRUCTION(LOOPI, [OK_REPEATS] = repeats, [OK_IMM] = bytes / 4 - 1));
    } else if (kind == 2) {
      patch(p, opening, INSTRUCTION(BEQ, [OK_RS1] = rs1, [OK_RS2] = rs2, [OK_IMM] = bytes));
    } else if (kind == 3) {
      patch(p, opening, INSTRUCTION(BNE, [OK_RS1] = rs1, [OK_RS2] = rs2, [OK_IMM] = bytes));
    } else if (kind == 4) { // the block is a function, called from after it
      EMIT(p, JALR, [OK_RS1] = 1);
      patch(p, opening, INSTRUCTION(JAL, [OK_IMM] = bytes + 4));
      EMIT(p, JAL, [OK_RD] = 1, [OK_IMM] = -bytes);
    } else { // the call stack holds data meanwhile
      patch(p, opening, INSTRUCTION(ADD, [OK_RD] = 1, [OK_RS1] = rs1, [OK_RS2] = INDEX));
      EMIT(p, SUB, [OK_RD] = 1, [OK_RS1] = rs2, [OK_RS2] = 1);
      EMIT(p, ADD, [OK_RD] = rs1, [OK_RS1] = 1, [OK_RS2] = 1);
    }
  }
  emit_straight(p);
}

void make_arithmetic_program(otbn_program *p, uint64_t seed) {
  begin(p, seed);
  size_t opening = p->size;
  emit_word(p, 0);
  emit_block(p, 250, 0);
  int32_t body = (int32_t)(p->size - opening) / 4 - 1;
  patch(p, opening, INSTRUCTION(LOOPI, [OK_REPEATS] = 20, [OK_IMM] = body));

  for (int32_t name = 0; name < INDEX; name++) {
    fold_wdr(p, name);
    EMIT(p, ADD, [OK_RD] = DIGEST, [OK_RS1] = DIGEST, [OK_RS2] = name == 1 ? 0 : name);
  }
  fold_wsr(p, OK_WSR_ACC);
  fold_wsr(p, OK_WSR_MOD);
  store_digests(p);
}

// Hashing

enum {
  START = 1,
  SEND = 2,
  PROCESS = 4,
  DONE = 8,
  CLOSE = 16
};
enum {
  READY = 1,
  RSP_VALID = 2
};

// Polls a status bit, but not for ever: after misuse it may never come.
static void await(otbn_program *p, int32_t bit) {
  emit_constant(p, ADDRESS, 50);
  EMIT(p, CSRRS, [OK_RD] = SEEN, [OK_IMM] = OK_CSR_KMAC_STATUS);
  EMIT(p, ANDI, [OK_RD] = SEEN, [OK_RS1] = SEEN, [OK_IMM] = bit);
  EMIT(p, ADDI, [OK_RD] = ADDRESS, [OK_RS1] = ADDRESS, [OK_IMM] = -1);
  EMIT(p, BNE, [OK_RS1] = SEEN, [OK_IMM] = 8);
  EMIT(p, BNE, [OK_RS1] = ADDRESS, [OK_IMM] = -16);
}

// Adds up the status in each of the next cycles but every other, which shows any slip in timing.
static void watch(otbn_program *p, int32_t samples) {
  if (choose(p, 2)) {
    EMIT(p, ADDI, 0);
  }
  EMIT(p, LOOPI, [OK_REPEATS] = samples, [OK_IMM] = 2);
  EMIT(p, CSRRS, [OK_RD] = SEEN, [OK_IMM] = OK_CSR_KMAC_STATUS);
  EMIT(p, ADD, [OK_RD] = DIGEST, [OK_RS1] = DIGEST, [OK_RS2] = SEEN);
}

static void misuse(otbn_program *p) {
  switch (choose(p, 5)) {
  case 0:
    write_csr(p, OK_CSR_KMAC_CTRL, choose(p, 2) ? 1U << choose(p, 6) : choose(p, 64));
    break;
  case 1:
    write_csr(p, OK_CSR_KMAC_STATUS, choose(p, 32));
    break;
  case 2:
    write_csr(p, choose(p, 2) ? OK_CSR_KMAC_CFG : OK_CSR_KMAC_STRB, choose_word(p));
    break;
  case 3:
    EMIT(p, BN_WSRW, [OK_IMM] = OK_WSR_KMAC_DATA_S0 + (int32_t)choose(p, 2), [OK_RS1] = DIGEST);
    break;
  default:
    fold_wsr(p, OK_WSR_KMAC_DATA_S0 + (int32_t)choose(p, 2));
    break;
  }
}

static void command(otbn_program *p, uint32_t bits, int32_t awaited, bool careless) {
  write_csr(p, OK_CSR_KMAC_CTRL, bits);
  if (careless && choose(p, 3) == 0) {
    misuse(p);
  }
  if (choose(p, 2)) {
    watch(p, 1 + (int32_t)choose(p, choose(p, 2) ? 4 : 120));
  }
  if (!careless || choose(p, 6)) {
    await(p, awaited);
  }
}

// Repeats whatever is emitted between this and end_loop.
static size_t begin_loop(otbn_program *p) {
  emit_word(p, 0);
  return p->size;
}

static void end_loop(otbn_program *p, size_t body, uint32_t repeats) {
  int32_t size = (int32_t)(p->size - body) / 4;
  patch(p, body - 4, INSTRUCTION(LOOPI, [OK_REPEATS] = (int32_t)repeats, [OK_IMM] = size));
}

static void emit_session(otbn_program *p) {
  static const int32_t valid[] = {0x02, 0x04, 0x06, 0x08, 0x10, 0x11, 0x14,
                                  0x15, 0x20, 0x21, 0x25, 0x30, 0x34, 0x34};
  bool careless = choose(p, 3) == 0;
  uint32_t cfg = choose(p, 6) ? (uint32_t)choose_from(p, valid, OK_COUNT(valid)) : choose(p, 64);
  uint32_t damage = choose(p, 12) ? 0 : 1U << choose(p, 22);
  write_csr(p, OK_CSR_KMAC_CFG, ((cfg ^ 0x3f) << 16 | cfg) ^ damage);
  command(p, START, READY, careless);

  uint32_t whole = choose(p, 2) ? 4 + choose(p, 2) : choose(p, 11); // often near a block's end
  if (whole > 0) {
    write_csr(p, OK_CSR_KMAC_STRB, 0xffffffff);
    size_t body = begin_loop(p);
    command(p, SEND, READY, careless);
    EMIT(p, BN_WSRR, [OK_RD] = 0, [OK_IMM] = OK_WSR_URND);
    EMIT(p, BN_WSRW, [OK_IMM] = OK_WSR_KMAC_DATA_S0 + (int32_t)choose(p, 2));
    end_loop(p, body, whole);
  }
  if (choose(p, 5)) {
    write_csr(p, OK_CSR_KMAC_STRB, (1U << choose(p, choose(p, 2) ? 9 : 32)) - 1);
    command(p, SEND, READY, careless);
  }
  command(p, PROCESS, RSP_VALID, careless);

  size_t body = begin_loop(p);
  if (choose(p, 2)) {
    await(p, RSP_VALID);
  }
  int32_t first = (int32_t)choose(p, 2);
  EMIT(p, BN_WSRR, [OK_RD] = 0, [OK_IMM] = OK_WSR_KMAC_DATA_S0 + first);
  EMIT(p, BN_WSRR, [OK_RD] = 1, [OK_IMM] = OK_WSR_KMAC_DATA_S1 - first);
  if (careless) {
    misuse(p);
  }
  fold_wdr(p, 0);
  fold_wdr(p, 1);
  end_loop(p, body, 1 + choose(p, 44));

  command(p, DONE, RSP_VALID, careless);
  fold_csr(p, OK_CSR_KMAC_STATUS);
  command(p, CLOSE, READY, careless);
}

void make_hashing_program(otbn_program *p, uint64_t seed) {
  begin(p, seed);
  for (int i = 0; i < 6; i++) {
    emit_session(p);
  }
  if (choose(p, 2)) {
    command(p, START, READY, false); // left open for the wipe to drop
  }
  store_digests(p);
}

// Faults

void make_reckless_program(otbn_program *p, uint64_t seed) {
  begin(p, seed);
  static const int32_t depths[] = {0, 0, 1, 7, 8};
  for (int32_t i = choose_from(p, depths, OK_COUNT(depths)); i > 0; i--) {
    emit_constant(p, 1, 4 * choose(p, 16));
  }
  for (int32_t i = choose_from(p, depths, OK_COUNT(depths)); i > 0; i--) {
    EMIT(p, LOOPI, [OK_REPEATS] = 2, [OK_IMM] = 2 * i - 1 + (int32_t)choose(p, 2));
  }

  for (int i = 0; i < 4; i++) {
    static const int32_t risky[] = {OK_OP_LW,    OK_OP_SW,      OK_OP_BEQ,    OK_OP_BNE,
                                    OK_OP_JAL,   OK_OP_JALR,    OK_OP_LOOP,   OK_OP_LOOPI,
                                    OK_OP_CSRRS, OK_OP_BN_WSRR, OK_OP_BN_LID, OK_OP_BN_SID,
                                    OK_OP_CSRRW, OK_OP_BN_MOVR};
    ok_opcode op =
        choose(p, 3) ? (ok_opcode)choose_from(p, risky, OK_COUNT(risky)) : choose_opcode(p);
    ok_insn insn = choose_operands(p, op);
    for (ok_role role = OK_RD; role <= OK_RS2; role++) {
      insn.value[role] = choose(p, 3) ? insn.value[role] : 1;
    }

    ok_insn near = insn;
    near.value[OK_IMM] =
        op == OK_OP_CSRRS || op == OK_OP_CSRRW
            ? (choose(p, 2) ? OK_CSR_FG0 : OK_CSR_RND) + (int32_t)choose(p, 34)
            : (int32_t)choose(p, 18) * (op >= OK_OP_BN_LID && op <= OK_OP_BN_SID ? 32 : 1);
    uint32_t word;
    if (choose(p, 4) == 0 || !ok_isa_encode(&near, &word)) {
      word = encode(insn);
    }
    emit_word(p, choose(p, 3) ? word : word ^ 1U << choose(p, 32));
  }
  store_digests(p);
}
