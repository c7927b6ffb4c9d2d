#include "run/algorithm.h"

#include <string.h>

#include "run/region.h"
#include "util/bytes.h"
#include "util/paths.h"

static ok_status check_ports(const ok_app *app, const ok_port *ports, size_t count,
                             ok_error *error) {
  for (size_t i = 0; i < count; i++) {
    const ok_symbol *symbol = NULL;
    OK_TRY(ok_data_symbol(app, ports[i].symbol, &symbol, error));
    if (symbol->room < ports[i].size) {
      return OK_FAIL(error, OK_BAD_INPUT, "%s holds %u bytes, not %zu", symbol->name, symbol->room,
                     ports[i].size);
    }
  }
  return OK_SUCCESS;
}

ok_status ok_algorithm_load_app(const ok_algorithm *algorithm, const char *path, ok_app *app,
                                ok_error *error) {
  char installed[PATH_MAX];
  if (path == NULL) {
    OK_TRY(ok_share_path(algorithm->app_file, installed, error));
    path = installed;
  }
  OK_TRY(ok_app_load(app, path, error));
  if (check_ports(app, algorithm->inputs, algorithm->input_count, error) != OK_SUCCESS ||
      check_ports(app, algorithm->outputs, algorithm->output_count, error) != OK_SUCCESS) {
    ok_app_free(app);
    return OK_FAIL(error, OK_BAD_INPUT, "%s is not an app for %s: %s", path, algorithm->name,
                   error->message);
  }
  return OK_SUCCESS;
}

static ok_status make_regions(const ok_algorithm *algorithm, const ok_app *app,
                              const uint8_t *const inputs[], ok_region in[], ok_region out[],
                              ok_error *error) {
  for (size_t i = 0; i < algorithm->input_count; i++) {
    const ok_port *port = &algorithm->inputs[i];
    OK_TRY(ok_region_at(app, port->symbol, port->size, &in[i], error));
    memcpy(in[i].data, inputs[i], port->size);
  }
  for (size_t i = 0; i < algorithm->output_count; i++) {
    const ok_port *port = &algorithm->outputs[i];
    OK_TRY(ok_region_at(app, port->symbol, port->size, &out[i], error));
  }
  return OK_SUCCESS;
}

static ok_status compare_port(const ok_port *port, const uint8_t *actual, const uint8_t *expected,
                              ok_error *error) {
  for (size_t at = 0; at < port->size; at += 4) {
    uint8_t from_app[4] = {0}, from_reference[4] = {0};
    size_t size = port->size - at < 4 ? port->size - at : 4;
    memcpy(from_app, actual + at, size);
    memcpy(from_reference, expected + at, size);
    if (memcmp(from_app, from_reference, size) != 0) {
      return OK_FAIL(error, OK_FAULT,
                     "the app and the reference disagree; the word at %s+%zu: 0x%08x from the "
                     "app, 0x%08x from the reference",
                     port->symbol, at, ok_load_le32(from_app), ok_load_le32(from_reference));
    }
  }
  return OK_SUCCESS;
}

// `outputs` holds the reference's values until they are compared, and then the app's.
static ok_status run_and_compare(const ok_algorithm *algorithm, ok_target *target, ok_job *job,
                                 const uint8_t *const inputs[], uint8_t *const outputs[],
                                 ok_run *run, ok_error *error) {
  size_t defined = algorithm->reference(inputs, outputs);
  job->unwritten_outputs = job->output_count - defined;
  ok_status status = ok_target_run(target, job, run, error);
  for (size_t i = 0; i < job->output_count; i++) {
    const ok_port *port = &algorithm->outputs[i];
    if (status == OK_SUCCESS && i < defined) {
      status = compare_port(port, job->outputs[i].data, outputs[i], error);
    }
    memcpy(outputs[i], job->outputs[i].data, port->size);
  }
  return status;
}

ok_status ok_algorithm_run(const ok_algorithm *algorithm, ok_target *target,
                           const ok_run_options *options, const uint8_t *const inputs[],
                           uint8_t *const outputs[], ok_run *run, ok_error *error) {
  *run = (ok_run){0};
  ok_region in[OK_MAX_PORTS] = {0}, out[OK_MAX_PORTS] = {0};
  ok_job job = {
      .app = options->app,
      .load_mode = options->load_mode,
      .write_mode = options->write_mode,
      .inputs = in,
      .input_count = algorithm->input_count,
      .outputs = out,
      .output_count = algorithm->output_count,
  };
  ok_status status = make_regions(algorithm, options->app, inputs, in, out, error);
  if (status == OK_SUCCESS) {
    status = run_and_compare(algorithm, target, &job, inputs, outputs, run, error);
  }
  ok_regions_free(in, OK_MAX_PORTS);
  ok_regions_free(out, OK_MAX_PORTS);
  return status;
}
