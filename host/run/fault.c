#include "run/fault.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "util/bytes.h"

#define ERROR_BIT(name, meaning)                                                                   \
  { OTBN_ERR_##name, #name, meaning }

typedef struct {
  uint32_t mask;
  const char *name, *meaning;
} error_bit;

static const error_bit error_bits[] = {
    ERROR_BIT(BAD_DATA_ADDR, "a DMEM address is out of range or not aligned"),
    ERROR_BIT(BAD_INSN_ADDR, "an IMEM address is out of range or not aligned"),
    ERROR_BIT(CALL_STACK, "the call stack overflowed or was empty"),
    ERROR_BIT(ILLEGAL_INSN, "an illegal instruction or register"),
    ERROR_BIT(LOOP, "a loop of no iterations, nested too deep, or ending in a branch"),
    ERROR_BIT(KEY_INVALID, "there is no sideloaded key"),
    ERROR_BIT(RND_REP_CHK_FAIL, "the entropy repeated"),
    ERROR_BIT(RND_FIPS_CHK_FAIL, "the entropy failed its health check"),
    ERROR_BIT(MAI_SOFTWARE_ERROR, "the masking accelerator was misused"),
    ERROR_BIT(ILLEGAL_BUS_ACCESS, "the host touched a memory while OTBN was busy"),
    ERROR_BIT(FATAL_SOFTWARE, "software errors are set to be fatal"),
};

static const error_bit *find_bit(unsigned bit) {
  for (size_t i = 0; i < OK_COUNT(error_bits); i++) {
    if (error_bits[i].mask == UINT32_C(1) << bit) {
      return &error_bits[i];
    }
  }
  return NULL;
}

const char *ok_err_bit_name(unsigned bit) {
  const error_bit *found = find_bit(bit);
  return found != NULL ? found->name : NULL;
}

ok_phrase ok_err_bits_text(uint32_t err_bits) {
  ok_phrase phrase = {""};
  for (unsigned bit = 0; bit < 32; bit++) {
    if ((err_bits >> bit & 1) == 0) {
      continue;
    }
    const error_bit *found = find_bit(bit);
    size_t used = strlen(phrase.text);
    size_t room = sizeof phrase.text - used;
    const char *joint = used > 0 ? " and " : "";
    if (found != NULL) {
      snprintf(phrase.text + used, room, "%s%s (%s)", joint, found->name, found->meaning);
    } else {
      snprintf(phrase.text + used, room, "%serror bit %u", joint, bit);
    }
  }
  return phrase;
}

ok_phrase ok_code_place(const ok_app *app, uint32_t address) {
  ok_phrase phrase;
  const ok_symbol *symbol = ok_app_code_symbol_at(app, address);
  if (symbol != NULL) {
    snprintf(phrase.text, sizeof phrase.text, "0x%04" PRIx32 " (%.200s+0x%" PRIx32 ")", address,
             symbol->name, address - symbol->address);
  } else {
    snprintf(phrase.text, sizeof phrase.text, "0x%04" PRIx32, address);
  }
  return phrase;
}
