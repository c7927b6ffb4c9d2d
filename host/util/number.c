#include "util/number.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool ok_parse_unsigned(const char *text, uint64_t max, uint64_t *value) {
  bool hex = strncasecmp(text, "0x", 2) == 0;
  const char *digits = hex ? text + 2 : text;
  // strtoull alone would take signs and spaces.
  size_t length = strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789");
  if (length == 0 || digits[length] != '\0') {
    return false;
  }
  errno = 0;
  *value = strtoull(digits, NULL, hex ? 16 : 10);
  return errno == 0 && *value <= max;
}
