#include "util/error.h"

#include <stdarg.h>
#include <stdio.h>

void ok_error_set(ok_error *error, const char *format, ...) {
  ok_error formatted;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
  va_end(arguments);
  *error = formatted;
}
