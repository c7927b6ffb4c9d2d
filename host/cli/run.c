// otbnkit run
#include <string.h>

#include "cli/session.h"
#include "report/json.h"
#include "run/region.h"
#include "util/file.h"
#include "util/hex.h"
#include "util/number.h"

enum {
  MAX_REGIONS = OK_BOARD_MAX_REGIONS,
  NAME_BYTES = 256,
  BYTES_PER_LINE = 32
};

typedef struct {
  ok_region inputs[MAX_REGIONS], outputs[MAX_REGIONS];
  size_t input_count, output_count;
  size_t wanted[MAX_REGIONS]; // of each output, whose region is rounded up to words
} symbol_lists;

// Copies what comes before `separator`, and returns what follows it, or NULL if there is none.
static const char *split(const char *argument, char separator, char name[NAME_BYTES]) {
  const char *end = strchrnul(argument, separator);
  snprintf(name, NAME_BYTES, "%.*s", (int)(end - argument), argument);
  return *end != '\0' ? end + 1 : NULL;
}

static ok_status read_value(const char *text, ok_buffer *value, ok_error *error) {
  if (text[0] == '@') {
    return ok_file_read(text + 1, OTBN_DMEM_BYTES, value, error);
  }
  // 0x1234 reads as a number, whose bytes would lie in memory the other way round.
  if (strncasecmp(text, "0x", 2) == 0) {
    return OK_FAIL(error, OK_BAD_INPUT,
                   "give bytes in memory order, without 0x: the word 0x1234 is 34120000");
  }
  return ok_hex_decode(text, value, error);
}

// Only whole words are written, so the rest of a value's last word repeats what is there by then.
static void keep_earlier_bytes(ok_region *region, const ok_region *earlier) {
  for (size_t i = 0; i < region->size; i++) {
    size_t address = region->address + i;
    if (address >= earlier->address && address - earlier->address < earlier->size) {
      region->data[i] = earlier->data[address - earlier->address];
    }
  }
}

static ok_status add_value(const ok_app *app, const char *name, const ok_buffer *value,
                           symbol_lists *lists, ok_error *error) {
  const ok_symbol *symbol = NULL;
  OK_TRY(ok_data_symbol(app, name, &symbol, error));
  size_t size = ok_symbol_size(app, symbol);
  if (value->size == 0) {
    return OK_FAIL(error, OK_BAD_INPUT, "the value is empty");
  }
  if (value->size > size) {
    return OK_FAIL(error, OK_BAD_INPUT, "%zu bytes are too long for %s, which holds %zu",
                   value->size, name, size);
  }
  ok_region *region = &lists->inputs[lists->input_count++];
  OK_TRY(ok_region_at(app, name, value->size, region, error));
  for (const ok_region *earlier = lists->inputs; earlier < region; earlier++) {
    keep_earlier_bytes(region, earlier);
  }
  memcpy(region->data, value->data, value->size);
  return OK_SUCCESS;
}

static ok_status add_input(const ok_app *app, const char *argument, symbol_lists *lists,
                           ok_error *error) {
  char name[NAME_BYTES];
  const char *text = split(argument, '=', name);
  if (text == NULL) {
    return OK_FAIL(error, OK_BAD_INPUT, "write SYMBOL=HEX or SYMBOL=@FILE");
  }
  ok_buffer value;
  OK_TRY(read_value(text, &value, error));
  ok_status status = add_value(app, name, &value, lists, error);
  ok_buffer_free(&value);
  return status;
}

static ok_status add_output(const ok_app *app, const char *argument, symbol_lists *lists,
                            ok_error *error) {
  char name[NAME_BYTES];
  const char *count = split(argument, ':', name);
  const ok_symbol *symbol = NULL;
  OK_TRY(ok_data_symbol(app, name, &symbol, error));
  uint64_t wanted = ok_symbol_size(app, symbol);
  if ((count != NULL && !ok_parse_unsigned(count, OTBN_DMEM_BYTES, &wanted)) || wanted == 0) {
    return OK_FAIL(error, OK_BAD_INPUT, "write SYMBOL:BYTES, with BYTES from 1 to %u",
                   OTBN_DMEM_BYTES);
  }
  for (size_t i = 0; i < lists->output_count; i++) {
    if (strcmp(lists->outputs[i].name, name) == 0) {
      return OK_FAIL(error, OK_BAD_INPUT, "this symbol is asked for twice");
    }
  }
  lists->wanted[lists->output_count] = wanted;
  return ok_region_at(app, name, wanted, &lists->outputs[lists->output_count++], error);
}

typedef ok_status list_adder(const ok_app *, const char *, symbol_lists *, ok_error *);

static ok_status add_all(cli_call *call, const char *option, list_adder *add, const ok_app *app,
                         symbol_lists *lists) {
  ok_error *error = &call->error;
  const char *argument = NULL;
  for (size_t i = 0; (argument = cli_value_at(call, option, i)) != NULL; i++) {
    if (i == MAX_REGIONS) {
      return OK_FAIL(error, OK_BAD_INPUT, "--%s may be given at most %d times", option,
                     MAX_REGIONS);
    }
    if (add(app, argument, lists, error) != OK_SUCCESS) {
      return OK_FAIL(error, OK_BAD_INPUT, "--%s %.60s%s: %s", option, argument,
                     strlen(argument) > 60 ? "..." : "", error->message);
    }
  }
  return OK_SUCCESS;
}

static ok_status run(cli_call *call, cli_session *session, symbol_lists *lists) {
  OK_TRY(cli_session_start(session, call));
  OK_TRY(ok_app_load(&session->app, call->operands[0], &call->error));
  session->report.app = &session->app;
  OK_TRY(add_all(call, "set", add_input, &session->app, lists));
  OK_TRY(add_all(call, "get", add_output, &session->app, lists));
  OK_TRY(cli_session_connect(session, call));
  const ok_job job = {
      .app = &session->app,
      .load_mode = OK_LOAD_ONCE,
      .write_mode = session->report.write_mode,
      .inputs = lists->inputs,
      .input_count = lists->input_count,
      .outputs = lists->outputs,
      .output_count = lists->output_count,
  };
  return ok_target_run(session->target, &job, &session->report.run, &call->error);
}

static void print_symbol(const ok_region *region, size_t size) {
  printf("%s:\n", region->name);
  for (size_t at = 0; at < size; at += BYTES_PER_LINE) {
    char line[2 * BYTES_PER_LINE + 1];
    ok_hex_encode(line, region->data + at, size - at < BYTES_PER_LINE ? size - at : BYTES_PER_LINE);
    printf("  %s\n", line);
  }
  putchar('\n');
}

static ok_status run_command(cli_call *call) {
  cli_session session;
  symbol_lists lists = {0};
  ok_status status = run(call, &session, &lists);

  json_t *symbols = json_object();
  for (size_t i = 0; session.report.run.finished && i < lists.output_count; i++) {
    const ok_region *output = &lists.outputs[i];
    json_object_set_new(symbols, output->name, ok_json_hex(output->data, lists.wanted[i]));
    if (!call->json) {
      print_symbol(output, lists.wanted[i]);
    }
  }
  json_object_set_new(call->report, "symbols", symbols);
  ok_regions_free(lists.inputs, lists.input_count);
  ok_regions_free(lists.outputs, lists.output_count);
  cli_session_end(&session, call);
  return status;
}

const cli_command cli_run_command = {
    .name = "run",
    .summary = "Run any OTBN program, with inputs and outputs by symbol",
    .usage = "APP.elf [--set SYMBOL=HEX|@FILE]... [--get SYMBOL[:BYTES]]... [OPTION]...",
    .example = "add.elf --set a=02000000 --set b=03000000 --get sum",
    .options =
        (const cli_option[]){
            {.name = "set",
             .value = "SYMBOL=HEX|@FILE",
             .help = "write bytes, in memory order, before the run",
             .repeats = true},
            {.name = "get",
             .value = "SYMBOL[:BYTES]",
             .help = "read bytes after the run (default: the symbol's size)",
             .repeats = true},
            CLI_WRITE_OPTION,
            {0},
        },
    .operand = "APP.elf",
    .uses_target = true,
    .run = run_command,
};
