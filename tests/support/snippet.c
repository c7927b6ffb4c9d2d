#include "support/snippet.h"

enum {
  OVERHEAD_CYCLES = 213
};

ok_status try_assemble(const char *text, const ok_app **app, ok_error *error) {
  static ok_app last;
  ok_app_free(&last);
  *app = &last;
  const char *path = temp_text("program.s", text);
  ok_buffer elf;
  OK_TRY(ok_assemble(&(ok_asm_spec){.sources = &path, .source_count = 1}, &elf, &last, error));
  ok_buffer_free(&elf);
  return OK_SUCCESS;
}

const ok_app *assemble(const char *text) {
  const ok_app *app = NULL;
  ok_error error;
  if (try_assemble(text, &app, &error) != OK_SUCCESS) {
    fail_test("%s\nin:\n%s", error.message, text);
  }
  return app;
}

ok_model *load_program(const char *text) {
  static ok_model *model;
  ok_model_free(model);
  model = ok_model_new();
  assert_non_null(model);
  const ok_app *app = assemble(text);
  ok_model_load(model, app->imem, app->imem_bytes, app->dmem, app->dmem_bytes);
  ok_model_seed(model, (const uint32_t[]){1, 2, 3, 4});
  return model;
}

ok_model_result run_text(const char *text, ok_model **model) {
  *model = load_program(text);
  ok_model_result result = ok_model_run(*model, 1000000);
  if (!result.finished) {
    fail_test("this does not end:\n%s", text);
  }
  return result;
}

uint32_t dmem_word(const ok_model *model, uint32_t address) {
  uint8_t bytes[4];
  ok_model_read_dmem(model, address, bytes, sizeof bytes);
  return ok_load_le32(bytes);
}

uint64_t instruction_cycles(ok_model_result result) {
  return result.cycles - OVERHEAD_CYCLES;
}
