#include "support/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const command_result *run_program(const char *input, const char *const argv[]) {
  static command_result result;
  static ok_buffer out, err;
  const char *out_path = temp_path("command.out");
  const char *err_path = temp_path("command.err");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, input != NULL ? input : "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, out_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, err_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  int cause = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) {
    fail_test("cannot start %s: %s", argv[0], strerror(cause));
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);

  ok_buffer_free(&out);
  ok_buffer_free(&err);
  json_decref(result.json);
  out = read_file(out_path);
  err = read_file(err_path);
  result = (command_result){
      .status = WEXITSTATUS(status),
      .out = (const char *)out.data,
      .err = (const char *)err.data,
      .json = json_loadb((const char *)out.data, out.size, JSON_REJECT_DUPLICATES, NULL),
  };
  if (!WIFEXITED(status)) {
    fail_test("%s ended with signal %d\n%s", argv[0], WTERMSIG(status), result.err);
  }
  return &result;
}

void assert_status_at(const command_result *result, int expected, const char *file, int line) {
  if (result->status != expected) {
    fail_test_at(file, line, "exit status %d, not %d\n%s%s", result->status, expected, result->err,
                 result->out);
  }
}

json_t *result_field(const command_result *result, const char *path) {
  json_t *value = result->json;
  for (const char *key = path; *key != '\0';) {
    size_t length = strcspn(key, ".");
    value = json_object_getn(value, key, length);
    key += length + (key[length] == '.');
  }
  if (value == NULL) {
    fail_test("no field %s in:\n%s%s", path, result->err, result->out);
  }
  return value;
}

json_int_t result_integer(const command_result *result, const char *path) {
  json_t *value = result_field(result, path);
  if (!json_is_integer(value)) {
    fail_test("%s is not an integer in:\n%s", path, result->out);
  }
  return json_integer_value(value);
}

const char *result_string(const command_result *result, const char *path) {
  const char *text = json_string_value(result_field(result, path));
  if (text == NULL) {
    fail_test("%s is not a string in:\n%s", path, result->out);
  }
  return text;
}
