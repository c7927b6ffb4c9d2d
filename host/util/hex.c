#include "util/hex.h"

#include <string.h>

void ok_hex_encode(char *text, const uint8_t *bytes, size_t size) {
  static const char digits[] = "0123456789abcdef";
  for (size_t i = 0; i < size; i++) {
    text[2 * i] = digits[bytes[i] >> 4];
    text[2 * i + 1] = digits[bytes[i] & 15];
  }
  text[2 * size] = '\0';
}

static int digit_value(char digit) {
  return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

ok_status ok_hex_decode(const char *text, ok_buffer *bytes, ok_error *error) {
  *bytes = (ok_buffer){0};
  size_t length = strspn(text, "0123456789abcdefABCDEF");
  if (text[length] != '\0') {
    return OK_FAIL(error, OK_BAD_INPUT, "character %zu is not a hex digit", length + 1);
  }
  if (length % 2 != 0) {
    return OK_FAIL(error, OK_BAD_INPUT, "the number of hex digits, %zu, is odd", length);
  }
  OK_TRY(ok_buffer_alloc(bytes, length / 2, error));
  for (size_t i = 0; i < bytes->size; i++) {
    bytes->data[i] = (uint8_t)(digit_value(text[2 * i]) << 4 | digit_value(text[2 * i + 1]));
  }
  return OK_SUCCESS;
}
