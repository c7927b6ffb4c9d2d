// The model's wide instructions against libcrypto's big numbers, and its vector instructions
// against lanes worked out by hand.
#include <openssl/bn.h>
#include <string.h>

#include "support/snippet.h"

enum {
  C = 1,
  M = 2,
  L = 4,
  Z = 8,
};

// A test's instruction finds these in w0, w1, MOD, ACC and FG1, and leaves its result in w2.
typedef struct {
  uint32_t a[8];
  uint32_t b[8];
  uint32_t mod[8];
  uint32_t acc[8];
  uint32_t result[8];
  uint32_t flags;
} registers;

static ok_model *load_instruction(const char *instruction) {
  return load_program(format_text(
      "li x2, 2; bn.lid x2, 64(x0); bn.wsrw MOD, w2; bn.lid x2, 96(x0); bn.wsrw ACC, w2\n"
      "bn.lid x0, 0(x0); li x3, 1; bn.lid x3, 32(x0); bn.lid x2, 128(x0)\n"
      "lw x4, 160(x0); csrrw x0, FG1, x4\n%s\n"
      "bn.sid x2, 128(x0); bn.wsrr w2, ACC; bn.sid x2, 96(x0)\n"
      "csrrs x4, FG1, x0; sw x4, 160(x0); ecall",
      instruction));
}

static registers apply(ok_model *model, registers values) {
  ok_model_write_dmem(model, 0, &values, sizeof values);
  assert_int_equal(ok_model_run(model, OK_MODEL_NO_LIMIT).err_bits, 0);
  ok_model_read_dmem(model, 0, &values, sizeof values);
  return values;
}

static const uint32_t edges[][8] = {
    {0},
    {1},
    {~0U, ~0U},
    {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U},
    {~1U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U},
    {[7] = 0x80000000},
    {[4] = 1},
    {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0x082efa98,
     0xec4e6c89},
};

typedef enum {
  ADD,
  SUBTRACT,
  COMPARE,
  ADD_MODULO,
  SUBTRACT_MODULO,
  FUNNEL,
  MULTIPLY,
} operation;

typedef struct {
  const char *text;
  operation operation;
  int shift;      // to the left, of the second operand or of the product
  bool continues; // from the carry, or from ACC
  unsigned immediate;
} arithmetic;

static BIGNUM *number(BN_CTX *context, const uint32_t *words, int count) {
  return BN_lebin2bn((const uint8_t *)words, 4 * count, BN_CTX_get(context));
}

// Returns whether the value did not fit.
static bool wrap(BIGNUM *value, BN_CTX *context) {
  bool overflows = BN_is_negative(value) || BN_num_bits(value) > 256;
  BIGNUM *limit = BN_CTX_get(context);
  BN_set_bit(limit, 256);
  BN_nnmod(value, value, limit, context);
  return overflows;
}

static BIGNUM *exact_result(const arithmetic *test, const registers *in, BN_CTX *context) {
  BIGNUM *a = number(context, in->a, 8);
  BIGNUM *b = number(context, in->b, 8);
  BIGNUM *mod = number(context, in->mod, 8);
  if (test->operation == MULTIPLY) { // quarters 3 and 0
    BN_mul(a, number(context, in->a + 6, 2), number(context, in->b, 2), context);
    BN_lshift(a, a, test->shift);
    BN_add(a, a, number(context, in->acc, test->continues ? 8 : 0));
    return a;
  }
  if (test->operation == FUNNEL) {
    BN_lshift(a, a, 256);
    BN_add(a, a, b);
    BN_rshift(a, a, -test->shift);
    return a;
  }
  (test->shift < 0 ? BN_rshift : BN_lshift)(b, b, test->shift < 0 ? -test->shift : test->shift);
  wrap(b, context);
  if (test->immediate != 0) {
    BN_set_word(b, test->immediate);
  }
  BN_add_word(b, test->continues && in->flags & C);
  (test->operation == ADD || test->operation == ADD_MODULO ? BN_add : BN_sub)(a, a, b);
  if (test->operation == ADD_MODULO && BN_cmp(a, mod) >= 0) {
    BN_sub(a, a, mod);
  } else if (test->operation == SUBTRACT_MODULO && BN_is_negative(a)) {
    BN_add(a, a, mod);
  }
  return a;
}

static registers expect(const arithmetic *test, registers values) {
  BN_CTX *context = BN_CTX_new();
  BN_CTX_start(context);
  BIGNUM *result = exact_result(test, &values, context);
  uint32_t carry = wrap(result, context) ? C : 0;
  uint32_t others = (BN_is_bit_set(result, 255) ? M : 0) | (BN_is_odd(result) ? L : 0) |
                    (BN_is_zero(result) ? Z : 0);
  if (test->operation != COMPARE) {
    BN_bn2lebinpad(result, (uint8_t *)values.result, sizeof values.result);
  }
  if (test->operation <= COMPARE) {
    values.flags = carry | others;
  } else if (test->operation == MULTIPLY) {
    values.flags = (values.flags & C) | others;
    memcpy(values.acc, values.result, sizeof values.acc);
  }
  BN_CTX_end(context);
  BN_CTX_free(context);
  return values;
}

static void arithmetic_on_every_mix_of_edge_values(void **state) {
  (void)state;
  static const arithmetic tests[] = {
      {"bn.add w2, w0, w1, FG1", .operation = ADD},
      {"bn.add w2, w0, w1 << 248, FG1", ADD, .shift = 248},
      {"bn.addc w2, w0, w1, FG1", ADD, .continues = true},
      {"bn.addc w2, w0, w1 >> 72, FG1", ADD, .shift = -72, .continues = true},
      {"bn.addi w2, w0, 1023, FG1", ADD, .immediate = 1023},
      {"bn.sub w2, w0, w1 << 64, FG1", SUBTRACT, .shift = 64},
      {"bn.subb w2, w0, w1, FG1", SUBTRACT, .continues = true},
      {"bn.subi w2, w0, 1, FG1", SUBTRACT, .immediate = 1},
      {"bn.cmp w0, w1 >> 248, FG1", COMPARE, .shift = -248},
      {"bn.cmpb w0, w1, FG1", COMPARE, .continues = true},
      {"bn.addm w2, w0, w1", .operation = ADD_MODULO},
      {"bn.subm w2, w0, w1", .operation = SUBTRACT_MODULO},
      {"bn.rshi w2, w0, w1 >> 0", .operation = FUNNEL},
      {"bn.rshi w2, w0, w1 >> 128", FUNNEL, .shift = -128},
      {"bn.rshi w2, w0, w1 >> 255", FUNNEL, .shift = -255},
      {"bn.mulqacc.wo w2, w0.3, w1.0, 0, FG1", MULTIPLY, .continues = true},
      {"bn.mulqacc.wo w2, w0.3, w1.0, 192, FG1", MULTIPLY, .shift = 192, .continues = true},
      {"bn.mulqacc.wo.z w2, w0.3, w1.0, 128, FG1", MULTIPLY, .shift = 128},
  };
  const size_t count = OK_COUNT(edges);
  for (size_t i = 0; i < OK_COUNT(tests); i++) {
    ok_model *model = load_instruction(tests[i].text);
    for (size_t mix = 0; mix < 2 * count * count * count; mix++) {
      registers in = {.flags = mix % 2 ? C | M | L | Z : 0, .result = {7}};
      memcpy(in.a, edges[mix / 2 % count], sizeof in.a);
      memcpy(in.b, edges[mix / 2 / count % count], sizeof in.b);
      memcpy(in.mod, edges[mix / 2 / count / count], sizeof in.mod);
      memcpy(in.acc, in.mod, sizeof in.acc);
      registers got = apply(model, in);
      registers expected = expect(&tests[i], in);
      if (memcmp(&got, &expected, sizeof got) != 0) {
        fail_test("%s is wrong for mix %zu", tests[i].text, mix);
      }
    }
  }
}

typedef struct {
  const char *text;
  uint32_t result[8];
  uint32_t flags;
} by_hand;

static void check_by_hand(registers in, const by_hand *cases, size_t count) {
  for (size_t i = 0; i < count; i++) {
    registers got = apply(load_instruction(cases[i].text), in);
    for (size_t lane = 0; lane < 8; lane++) {
      if (got.result[lane] != cases[i].result[lane] || got.flags != cases[i].flags) {
        fail_test("%s: lane %zu is %x, flags %x", cases[i].text, lane, got.result[lane], got.flags);
      }
    }
  }
}

static void logic_selection_and_half_words(void **state) {
  (void)state;
  const registers in = {.a = {0xc, [6] = 3, [7] = 0x80000000},
                        .b = {0xa, 0, 1},
                        .acc = {1, 0, 0, 0x80000000, 0, 0, 0, 0},
                        .result = {9, 9, 9, 9, 9, 9, 9, 9},
                        .flags = C | Z};
  static const by_hand cases[] = {
      {"bn.and w2, w0, w1, FG1", {8}, C},
      {"bn.and w2, w0, w1 << 8, FG1", {0}, C | Z},
      {"bn.or w2, w0, w1 >> 64, FG1", {0xd, [6] = 3, [7] = 0x80000000}, C | M | L},
      {"bn.xor w2, w0, w1, FG1", {6, 0, 1, [6] = 3, [7] = 0x80000000}, C | M},
      {"bn.not w2, w1 << 32, FG1", {~0U, ~0xaU, ~0U, ~1U, ~0U, ~0U, ~0U, ~0U}, C | M | L},
      {"bn.xor w2, w1, w1 >> 64", {0xb, 0, 1}, C | Z}, // FG0 takes the flags
      {"bn.sel w2, w1, w0, FG1.Z", {0xa, 0, 1}, C | Z},
      {"bn.sel w2, w0, w1, FG1.M", {0xa, 0, 1}, C | Z},
      {"bn.sel w2, w0, w1, C", {0xa, 0, 1}, C | Z},
      {"bn.mov w2, w1", {0xa, 0, 1}, C | Z},
      {"bn.movr x2, x3++", {0xa, 0, 1}, C | Z},
      {"bn.mulqacc.so w2.L, w0.0, w1.0, 0, FG1", {121, 0, 0, 0x80000000, 9, 9, 9, 9}, C | L},
      {"bn.mulqacc.so w2.U, w0.0, w1.0, 0, FG1", {9, 9, 9, 9, 121, 0, 0, 0x80000000}, C | M},
      {"bn.mulqacc.so.z w2.U, w0.0, w1.0, 128, FG1", {9, 9, 9, 9}, C | Z},
      // The upper half is zero, but Z is for both.
      {"bn.mulqacc.so.z w2.L, w0.0, w1.1, 0, FG1; bn.mulqacc.so w2.U, w0.1, w1.0, 0, FG1", {12}, C},
      // ACC moves down by a half.
      {"bn.mulqacc.z w0.0, w1.0, 192; bn.mulqacc.so w2.L, w0.1, w1.0, 0; bn.wsrr w2, ACC",
       {0, 0, 120},
       C | Z},
  };
  check_by_hand(in, cases, OK_COUNT(cases));
}

static void lane_arithmetic(void **state) {
  (void)state;
  // q = 17, and 17 * 0x0f0f0f0f = 2^32 - 1.
  const registers in = {.a = {0, 16, 16, 8, ~0U, 0x80000000, 1, 0x10000},
                        .b = {0, 0, 1, 16, ~0U, 0x80000000, 2, 0x10000},
                        .mod = {17, 0x0f0f0f0f, ~0U},
                        .flags = M};
  static const by_hand cases[] = {
      {"bn.addv.8s w2, w0, w1", {0, 16, 17, 24, ~1U, 0, 3, 0x20000}, M},
      {"bn.addvm.8s w2, w0, w1", {0, 16, 0, 7, -19U, -17U, 3, 0x1ffef}, M},
      {"bn.subv.8s w2, w0, w1", {0, 16, 15, -8U, 0, 0, ~0U, 0}, M},
      {"bn.subvm.8s w2, w0, w1", {0, 16, 15, 9, 0, 0, 16, 0}, M},
      {"bn.mulv.8s w2, w0, w1", {0, 0, 16, 128, 1, 0, 2, 0}, M},
      {"bn.mulvl.8s w1, w0, w1, 6; bn.mov w2, w1", {0, 32, 32, 16, ~1U, 0, 2, 0x20000}, M},
      // 2^32 = 1 mod 17, so small products come out as their residues.
      {"bn.mulvm.8s w2, w0, w1", {0, 0, 16, 9, ~0U, 0x40000000, 2, 1}, M},
      {"bn.mulvml.8s w2, w0, w1, 2", {0, 16, 16, 8, 17, 9, 1, 1}, M},
      {"bn.shv.8s w2, w0 << 31", {0, 0, 0, 0, 0x80000000, 0, 0x80000000, 0}, M},
      {"bn.shv.8s w2, w0 >> 4", {0, 1, 1, 0, 0x0fffffff, 0x08000000, 0, 0x1000}, M},
  };
  check_by_hand(in, cases, OK_COUNT(cases));
}

static void lane_shuffles(void **state) {
  (void)state;
  const registers in = {.a = {0xa0, 0xa1, 0xa2, 0xa3, 0xa4, 0xa5, 0xa6, 0xff0000a7},
                        .b = {0xff0000b0, 0xb1, 0xb2, 0xb3, 0xb4, 0xb5, 0xb6, 0xb7}};
  static const by_hand cases[] = {
      {"bn.trn1.8s w2, w0, w1", {0xa0, 0xff0000b0, 0xa2, 0xb2, 0xa4, 0xb4, 0xa6, 0xb6}, 0},
      {"bn.trn2.8s w2, w0, w1", {0xa1, 0xb1, 0xa3, 0xb3, 0xa5, 0xb5, 0xff0000a7, 0xb7}, 0},
      {"bn.trn1.4d w2, w0, w1", {0xa0, 0xa1, 0xff0000b0, 0xb1, 0xa4, 0xa5, 0xb4, 0xb5}, 0},
      {"bn.trn2.4d w2, w0, w1", {0xa2, 0xa3, 0xb2, 0xb3, 0xa6, 0xff0000a7, 0xb6, 0xb7}, 0},
      {"bn.trn1.2q w2, w0, w1", {0xa0, 0xa1, 0xa2, 0xa3, 0xff0000b0, 0xb1, 0xb2, 0xb3}, 0},
      {"bn.trn2.2q w2, w0, w1", {0xa4, 0xa5, 0xa6, 0xff0000a7, 0xb4, 0xb5, 0xb6, 0xb7}, 0},
      {"bn.pack w2, w0, w1, 0",
       {0, 0, 0xb10000b0, 0xb20000, 0xb300, 0xb50000b4, 0xb60000, 0xb700},
       0},
      {"bn.pack w2, w0, w1, 192",
       {0xb60000, 0xb700, 0xa10000a0, 0xa20000, 0xa300, 0xa50000a4, 0xa60000, 0xa700},
       0},
      {"bn.unpk w2, w0, w1, 0", {0xb0, 0xb1ff, 0xb20000, 0, 0xb3, 0xb400, 0xb50000, 0}, 0},
      {"bn.unpk w2, w0, w1, 192", {0xb6, 0xb700, 0xa00000, 0, 0xa1, 0xa200, 0xa30000, 0}, 0},
  };
  check_by_hand(in, cases, OK_COUNT(cases));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_on_every_mix_of_edge_values),
      cmocka_unit_test(logic_selection_and_half_words),
      cmocka_unit_test(lane_arithmetic),
      cmocka_unit_test(lane_shuffles),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
