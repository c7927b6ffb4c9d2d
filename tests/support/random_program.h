// Random OTBN programs for comparing two implementations. Each writes every register before it
// reads it, so its behaviour depends on the entropy seed alone. The same seed gives the same
// program.
#pragma once

#include "support/program.h"

// A program that ends well leaves digests of all that it computed in this much of DMEM.
enum {
  RANDOM_PROGRAM_RESULT_BYTES = PROGRAM_DATA_BYTES + 64
};

// Every legal instruction, in loops, branches and calls. It never faults.
void make_arithmetic_program(otbn_program *program, uint64_t seed);

// KMAC sessions of every mode, valid or not, with commands and accesses at any time. It never
// faults.
void make_hashing_program(otbn_program *program, uint64_t seed);

// A few instructions with any operands or with bits flipped. It may fault in any way, or never end.
void make_reckless_program(otbn_program *program, uint64_t seed);
