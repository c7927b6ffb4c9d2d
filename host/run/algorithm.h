// An algorithm is one descriptor: its app, the symbols of its inputs and outputs, and a reference
// function. Code that runs or measures algorithms need not tell one from another.
#pragma once

#include "run/target.h"

enum {
  OK_MAX_PORTS = 8
};

typedef struct {
  const char *symbol;
  size_t size;
} ok_port;

typedef struct {
  const char *name;
  const char *app_file; // under share/otbnkit
  size_t input_count, output_count;
  ok_port inputs[OK_MAX_PORTS], outputs[OK_MAX_PORTS];
  // Computes what the app must output. Returns how many outputs, from the first, are defined for
  // these inputs.
  size_t (*reference)(const uint8_t *const inputs[], uint8_t *const outputs[]);
} ok_algorithm;

typedef struct {
  const ok_app *app;
  ok_load_mode load_mode;
  ok_write_mode write_mode;
} ok_run_options;

// Loads the ELF file at `path`, or the installed app if that is NULL, and checks that it has the
// algorithm's symbols. Leaves nothing to free on failure.
ok_status ok_algorithm_load_app(const ok_algorithm *algorithm, const char *path, ok_app *app,
                                ok_error *error);

// As ok_target_run, with one buffer of the port's size for each input and output. An output that
// differs from the reference's is OK_FAULT too.
ok_status ok_algorithm_run(const ok_algorithm *algorithm, ok_target *target,
                           const ok_run_options *options, const uint8_t *const inputs[],
                           uint8_t *const outputs[], ok_run *run, ok_error *error);
