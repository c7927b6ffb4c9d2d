// Words for what stopped a program, and where.
#pragma once

#include "formats/app.h"

typedef struct {
  char text[400];
} ok_phrase;

// OpenTitan's name for one bit of ERR_BITS, such as "BAD_DATA_ADDR", or NULL if it has none.
const char *ok_err_bit_name(unsigned bit);

// "BAD_DATA_ADDR (a DMEM address is out of range or not aligned)", for each bit that is set.
ok_phrase ok_err_bits_text(uint32_t err_bits);

// "0x01a4 (ntt+0x10)"
ok_phrase ok_code_place(const ok_app *app, uint32_t address);
