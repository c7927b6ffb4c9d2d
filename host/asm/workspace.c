#include "asm/workspace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/bytes.h"
#include "util/file.h"
#include "util/process.h"

enum {
  MAX_TOOL_OUTPUT = 64 << 20,
  TOOL_SECONDS = 60,
  PATH_BYTES = PATH_MAX + OK_ASM_NAME_BYTES,
};

ok_status ok_workspace_open(ok_workspace *workspace, const ok_asm_spec *spec, ok_error *error) {
  *workspace = (ok_workspace){.spec = spec};
  return ok_temp_folder_open(&workspace->folder, "otbnkit-asm", error);
}

void ok_workspace_close(ok_workspace *workspace) {
  ok_temp_folder_close(&workspace->folder);
  for (size_t i = 0; i < workspace->file_count; i++) {
    free(workspace->files[i].path);
  }
  free(workspace->files);
}

ok_status ok_workspace_add(ok_workspace *workspace, const char *path, bool binary,
                           ok_error *error) {
  char *copy = strdup(path);
  ok_asm_file *files =
      copy ? reallocarray(workspace->files, workspace->file_count + 1, sizeof *files) : NULL;
  if (files == NULL) {
    free(copy);
    return OK_FAIL(error, OK_BAD_INPUT, "out of memory");
  }
  files[workspace->file_count++] = (ok_asm_file){.path = copy, .binary = binary};
  workspace->files = files;
  return OK_SUCCESS;
}

void ok_workspace_name(char name[OK_ASM_NAME_BYTES], size_t file, char extension) {
  snprintf(name, OK_ASM_NAME_BYTES, OK_ASM_COPY_STEM "%zu.%c", file, extension);
}

static const char *locate(const ok_workspace *workspace, const char *name, char path[PATH_BYTES]) {
  snprintf(path, PATH_BYTES, "%s/%s", workspace->folder.path, name);
  return path;
}

FILE *ok_workspace_create(const ok_workspace *workspace, const char *name, ok_error *error) {
  char path[PATH_BYTES];
  FILE *stream = fopen(locate(workspace, name, path), "we");
  if (stream == NULL) {
    ok_error_set(error, "cannot write %s: %s", path, strerror(errno));
  }
  return stream;
}

ok_status ok_workspace_finish(const ok_workspace *workspace, FILE *stream, ok_error *error) {
  bool failed = ferror(stream);
  if (fclose(stream) != 0 || failed) {
    return OK_FAIL(error, OK_LINK, "cannot write in %s: %s", workspace->folder.path,
                   strerror(errno));
  }
  return OK_SUCCESS;
}

ok_status ok_workspace_read(const ok_workspace *workspace, const char *name, ok_buffer *contents,
                            ok_error *error) {
  char path[PATH_BYTES];
  return ok_file_read(locate(workspace, name, path), MAX_TOOL_OUTPUT, contents, error);
}

static ok_status run_to_files(const ok_workspace *workspace, const char *const argv[], FILE *out,
                              FILE *err, bool *failed, ok_error *error) {
  const int descriptors[] = {OK_PROCESS_NULL, fileno(out), fileno(err)};
  const char *const environment[] = {"LC_ALL=C", NULL}; // the messages are parsed
  const ok_process_spec spec = {.argv = argv,
                                .descriptors = descriptors,
                                .descriptor_count = OK_COUNT(descriptors),
                                .directory = workspace->folder.path,
                                .environment = environment};
  ok_process process;
  if (ok_process_start(&process, &spec, error) != OK_SUCCESS) {
    return OK_FAIL(error, OK_LINK, "%s (it is in Debian's binutils-riscv64-unknown-elf)",
                   error->message);
  }
  if (!ok_process_wait(&process, TOOL_SECONDS * 1000)) {
    ok_process_kill(&process);
    return OK_FAIL(error, OK_LINK, "%s did not finish in %d seconds; is a .rept count too large?",
                   argv[0], TOOL_SECONDS);
  }
  if (process.exit_status > 1) {
    return OK_FAIL(error, OK_LINK, "%s ended with status %d", argv[0], process.exit_status);
  }
  *failed = process.exit_status != 0;
  return OK_SUCCESS;
}

ok_status ok_workspace_run(const ok_workspace *workspace, const char *const argv[],
                           ok_tool_result *result, ok_error *error) {
  *result = (ok_tool_result){0};
  FILE *out = ok_workspace_create(workspace, "out", error);
  if (out == NULL) {
    return OK_LINK;
  }
  ok_status status = OK_LINK;
  FILE *err = ok_workspace_create(workspace, "err", error);
  if (err != NULL) {
    status = run_to_files(workspace, argv, out, err, &result->failed, error);
    fclose(err);
  }
  fclose(out);
  OK_TRY(status);
  if (ok_workspace_read(workspace, "out", &result->out, error) != OK_SUCCESS ||
      ok_workspace_read(workspace, "err", &result->err, error) != OK_SUCCESS) {
    return OK_FAIL(error, OK_BAD_INPUT, "%s printed too much to read; is a .rept count too large?",
                   argv[0]);
  }
  return OK_SUCCESS;
}

void ok_tool_result_free(ok_tool_result *result) {
  ok_buffer_free(&result->out);
  ok_buffer_free(&result->err);
}
