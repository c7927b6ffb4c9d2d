#include "util/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void ok_error_set(ok_error *error, const char *format, ...) {
  ok_error formatted;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
  va_end(arguments);
  *error = formatted;
}

void ok_error_advise(ok_error *error, const char *advice) {
  size_t length = strlen(error->message);
  if (advice[0] != '\0') {
    bool ended = length > 0 && strchr(".?", error->message[length - 1]) != NULL;
    ok_error_set(error, "%s%s %s", error->message, ended ? "" : ".", advice);
  }
}
