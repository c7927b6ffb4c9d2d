// Macro arguments can make up any part of an instruction, so only GNU as can tell what a source's
// instructions are. A prelude defines each mnemonic as a macro that prints its expanded text and
// its serial number (\@), and then runs the translation of that number if it has one. Each pass
// translates what the one before printed, and a pass that prints the same again is the result.
// That takes two passes unless conditions depend on the size of code.
#include "asm/asm.h"

#include <stdlib.h>
#include <string.h>

#include "asm/diagnostics.h"
#include "asm/link.h"
#include "asm/source.h"
#include "asm/statement.h"
#include "regmap.h"

#define PRELUDE "prelude.s"

enum {
  MAX_PASSES = 10,
  RECORD_MARK = 1, // begins a line that the prelude printed, rather than the user's .print
};

// The mark keeps a macro's lines apart from the user's in messages: see source.c.
#define BEGIN_MACRO(name) ".macro " name "; .linefile 1 \"" PRELUDE "\"\n"

// \@ counts expansions, so an instruction expands two macros whether or not it has a translation.
// .altmacro would take the & out of a translation's "mask&3".
static void put_mnemonics(FILE *out) {
  fputs(OK_ASM_INCLUDE_DEPTH " = 0\n" OK_ASM_ALTMACRO " = 0\n", out);
  fputs(".macro " OK_ASM_PREFIX "\n.endm\n", out); // a statement that was only an empty argument
  fputs(".macro __otbn.untranslated\n.4byte 0\n.endm\n", out);
  char mnemonic[OK_ASM_MNEMONIC_BYTES];
  for (size_t i = 0; ok_asm_mnemonic(i, mnemonic); i++) {
    fprintf(out, BEGIN_MACRO(OK_ASM_PREFIX "%s __operands:vararg"), mnemonic);
    fprintf(out, ".print \"\\%03o\\@ %s \\__operands\"\n", RECORD_MARK, mnemonic);
    fputs(".noaltmacro\n"
          ".ifdef .L__otbn.has\\@\n__otbn.at\\@\n.else\n__otbn.untranslated\n.endif\n"
          ".if " OK_ASM_ALTMACRO "\n.altmacro\n.endif\n"
          ".endm\n",
          out);
  }
}

// Returns the number of instructions, of which it translates no more than fit in IMEM.
static size_t put_translations(FILE *out, char *printed) {
  size_t count = 0;
  for (char *line = strsep(&printed, "\n"); line != NULL; line = strsep(&printed, "\n")) {
    if (line[0] == RECORD_MARK && count++ < OTBN_IMEM_BYTES / 4) {
      char *text = NULL;
      unsigned long serial = strtoul(line + 1, &text, 10);
      fprintf(out, ".L__otbn.has%lu = 1\n" BEGIN_MACRO("__otbn.at%lu"), serial, serial);
      ok_asm_put_instruction(out, text + strspn(text, " "));
      fputs(".endm\n", out);
    }
  }
  return count;
}

static ok_status write_prelude(const ok_workspace *workspace, size_t source,
                               const ok_buffer *printed, ok_error *error) {
  ok_buffer lines;
  OK_TRY(ok_buffer_copy(&lines, printed->data, printed->size, error));
  FILE *out = ok_workspace_create(workspace, PRELUDE, error);
  size_t count = 0;
  if (out != NULL) {
    put_mnemonics(out);
    count = put_translations(out, (char *)lines.data);
  }
  ok_buffer_free(&lines);
  OK_TRY(out ? ok_workspace_finish(workspace, out, error) : OK_LINK);
  if (count > OTBN_IMEM_BYTES / 4) {
    return OK_FAIL(error, OK_BAD_INPUT,
                   "the code does not fit in IMEM: %s alone has %zu instructions, and there is "
                   "room for %u",
                   workspace->files[source].path, count, OTBN_IMEM_BYTES / 4);
  }
  return OK_SUCCESS;
}

static ok_status run_pass(const ok_workspace *workspace, size_t source, const ok_buffer *printed,
                          ok_tool_result *result, ok_error *error) {
  OK_TRY(write_prelude(workspace, source, printed, error));
  char copy[OK_ASM_NAME_BYTES];
  char object[OK_ASM_NAME_BYTES];
  ok_workspace_name(copy, source, 's');
  ok_workspace_name(object, source, 'o');
  const char *const argv[] = {"riscv64-unknown-elf-as",
                              "-march=rv32i_zicsr",
                              "-mabi=ilp32",
                              "-mno-relax",
                              "-mno-arch-attr",
                              "--fatal-warnings",
                              "-g",
                              "-o",
                              object,
                              PRELUDE,
                              copy,
                              NULL};
  return ok_workspace_run(workspace, argv, result, error);
}

static void pass_on_prints(FILE *to, char *printed) {
  for (char *line = strsep(&printed, "\n"); printed != NULL; line = strsep(&printed, "\n")) {
    if (to != NULL && line[0] != RECORD_MARK) {
      fprintf(to, "%s\n", line);
    }
  }
}

static bool same_bytes(const ok_buffer *a, const ok_buffer *b) {
  return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

static ok_status assemble_source(const ok_workspace *workspace, size_t source, ok_error *error) {
  ok_tool_result last = {0};
  ok_status status = OK_SUCCESS;
  bool settled = false;
  for (int pass = 0; pass < MAX_PASSES && !settled && status == OK_SUCCESS; pass++) {
    ok_tool_result next = {0};
    status = run_pass(workspace, source, &last.out, &next, error);
    settled = same_bytes(&last.out, &next.out);
    ok_tool_result_free(&last);
    last = next;
  }
  if (status == OK_SUCCESS && !settled) {
    status = OK_FAIL(error, OK_BAD_INPUT,
                     "%s: its instructions never settle, as conditions depend on their size",
                     workspace->files[source].path);
  } else if (status == OK_SUCCESS) {
    pass_on_prints(workspace->spec->printed, (char *)last.out.data);
    if (last.failed) {
      ok_asm_report_as(workspace, source, (char *)last.err.data, error);
      status = OK_BAD_INPUT;
    }
  }
  ok_tool_result_free(&last);
  return status;
}

static ok_status build(ok_workspace *workspace, ok_buffer *elf, ok_app *app, ok_error *error) {
  OK_TRY(ok_asm_copy_sources(workspace, error));
  for (size_t i = 0; i < workspace->spec->source_count; i++) {
    OK_TRY(assemble_source(workspace, i, error));
  }
  OK_TRY(ok_asm_link(workspace, elf, error));
  return ok_app_parse(app, elf->data, elf->size, "the program", error);
}

ok_status ok_assemble(const ok_asm_spec *spec, ok_buffer *elf, ok_app *app, ok_error *error) {
  *elf = (ok_buffer){0};
  memset(app, 0, sizeof *app);
  ok_workspace workspace;
  ok_status status = ok_workspace_open(&workspace, spec, error);
  if (status == OK_SUCCESS) {
    status = build(&workspace, elf, app, error);
  }
  ok_workspace_close(&workspace);
  if (status != OK_SUCCESS) {
    ok_buffer_free(elf);
  }
  return status;
}
