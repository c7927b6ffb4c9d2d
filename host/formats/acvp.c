#include "formats/acvp.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "formats/prehash.h"
#include "util/file.h"
#include "util/hex.h"

enum {
  KEY_BYTES = 48
};

static bool field_is(const json_t *object, const char *name, const char *expected) {
  const char *text = json_string_value(json_object_get(object, name));
  return text != NULL && strcmp(text, expected) == 0;
}

// The server sends [{"acvVersion": ...}, set]; the published files hold the set alone.
static json_t *vector_set(json_t *root) {
  return json_is_array(root) ? json_array_get(root, json_array_size(root) - 1) : root;
}

static json_t *groups_of(json_t *root) {
  return json_object_get(vector_set(root), "testGroups");
}

static ok_status load(const char *path, json_t **root, ok_error *error) {
  ok_buffer text;
  OK_TRY(ok_file_read(path, OK_ACVP_FILE_LIMIT, &text, error));
  size_t mark = strncmp((const char *)text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  json_error_t problem;
  *root = json_loadb((const char *)text.data + mark, text.size - mark, JSON_REJECT_DUPLICATES,
                     &problem);
  ok_buffer_free(&text);
  if (*root == NULL) {
    return OK_FAIL(error, OK_BAD_INPUT, "%s:%d: %s", path, problem.line, problem.text);
  }
  if (!field_is(vector_set(*root), "algorithm", "ML-DSA") ||
      !field_is(vector_set(*root), "mode", "sigVer") || !json_is_array(groups_of(*root))) {
    return OK_FAIL(error, OK_BAD_INPUT, "%s is not an ACVP vector set for ML-DSA sigVer", path);
  }
  return OK_SUCCESS;
}

static long long id_of(const json_t *object, const char *name) {
  return json_integer_value(json_object_get(object, name));
}

static const char *answer_key(char key[KEY_BYTES], const json_t *group, const json_t *test) {
  snprintf(key, KEY_BYTES, "%lld/%lld", id_of(group, "tgId"), id_of(test, "tcId"));
  return key;
}

// A new object that maps each test's key to its verdict.
static json_t *index_answers(json_t *root) {
  json_t *answers = json_object(), *group = NULL, *test = NULL;
  size_t i = 0, j = 0;
  json_array_foreach(groups_of(root), i, group) {
    json_array_foreach(json_object_get(group, "tests"), j, test) {
      char key[KEY_BYTES];
      json_object_set(answers, answer_key(key, group, test), json_object_get(test, "testPassed"));
    }
  }
  return answers;
}

static ok_status read_hex(const json_t *object, const char *name, ok_buffer *bytes,
                          ok_error *error) {
  const char *text = json_string_value(json_object_get(object, name));
  if (text == NULL) {
    return OK_FAIL(error, OK_BAD_INPUT, "\"%s\" is missing, or is not a string", name);
  }
  ok_status status = ok_hex_decode(text, bytes, error);
  return status == OK_SUCCESS ? status : OK_FAIL(error, status, "\"%s\": %s", name, error->message);
}

static ok_status read_fixed(const json_t *object, const char *name, uint8_t *out, size_t size,
                            ok_error *error) {
  ok_buffer bytes;
  OK_TRY(read_hex(object, name, &bytes, error));
  size_t found = bytes.size;
  memcpy(out, bytes.data, found < size ? found : size);
  ok_buffer_free(&bytes);
  if (found != size) {
    return OK_FAIL(error, OK_BAD_INPUT, "\"%s\" has %zu bytes, not %zu", name, found, size);
  }
  return OK_SUCCESS;
}

// `message` arrives with its context and its unhashed data.
static ok_status compute_mu(const json_t *group, const json_t *test, ok_mldsa_message message,
                            ok_acvp_case *out, ok_error *error) {
  uint8_t digest[OK_PREHASH_MAX_BYTES];
  // The first revision of these files had only the internal form, and did not say so.
  if (json_object_get(group, "signatureInterface") == NULL ||
      field_is(group, "signatureInterface", "internal")) {
    message.form = OK_MLDSA_INTERNAL;
  } else if (field_is(group, "preHash", "preHash")) {
    const char *name = json_string_value(json_object_get(test, "hashAlg"));
    const ok_prehash *prehash = NULL;
    OK_TRY(ok_prehash_find(name != NULL ? name : "", &prehash, error));
    OK_TRY(ok_prehash_digest(prehash, message.data, message.size, digest, error));
    message.form = OK_MLDSA_PREHASH;
    message.oid = prehash->oid;
    message.data = digest;
    message.size = prehash->size;
  } else if (!field_is(group, "preHash", "pure")) {
    return OK_FAIL(error, OK_BAD_INPUT, "\"preHash\" is neither \"pure\" nor \"preHash\"");
  }
  if (!ok_mldsa_mu(out->pk, &message, out->mu)) {
    return OK_FAIL(error, OK_BAD_INPUT, "\"context\" is too long");
  }
  return OK_SUCCESS;
}

static ok_status read_mu(const json_t *group, const json_t *test, ok_acvp_case *out,
                         ok_error *error) {
  if (json_is_true(json_object_get(group, "externalMu"))) {
    return read_fixed(test, "mu", out->mu, sizeof out->mu, error);
  }
  ok_buffer data = {0}, context = {0};
  ok_status status = read_hex(test, "message", &data, error);
  if (status == OK_SUCCESS && json_is_string(json_object_get(test, "context"))) {
    status = read_hex(test, "context", &context, error);
  }
  if (status == OK_SUCCESS) {
    ok_mldsa_message message = {.context = context.data,
                                .context_size = context.size,
                                .data = data.data,
                                .size = data.size};
    status = compute_mu(group, test, message, out, error);
  }
  ok_buffer_free(&data);
  ok_buffer_free(&context);
  return status;
}

static ok_status read_case(const json_t *group, const json_t *test, const json_t *answers,
                           ok_acvp_case *out, ok_error *error) {
  out->group_id = id_of(group, "tgId");
  out->test_id = id_of(test, "tcId");
  if (!json_is_string(json_object_get(group, "parameterSet"))) {
    return OK_FAIL(error, OK_BAD_INPUT,
                   "\"parameterSet\" is missing; are these the answers alone?");
  }
  out->supported = field_is(group, "parameterSet", "ML-DSA-87");
  if (!out->supported) {
    return OK_SUCCESS;
  }
  char key[KEY_BYTES];
  const json_t *answer = answers != NULL ? json_object_get(answers, answer_key(key, group, test))
                                         : json_object_get(test, "testPassed");
  if (!json_is_boolean(answer)) {
    return OK_FAIL(error, OK_BAD_INPUT,
                   "there is no \"testPassed\"; a prompt needs its expectedResults.json");
  }
  out->valid = json_is_true(answer);
  const json_t *key_holder = json_object_get(test, "pk") != NULL ? test : group;
  OK_TRY(read_fixed(key_holder, "pk", out->pk, sizeof out->pk, error));
  OK_TRY(read_mu(group, test, out, error));
  return read_hex(test, "signature", &out->sig, error);
}

static ok_status read_cases(const char *path, json_t *root, const json_t *answers,
                            ok_acvp_cases *cases, ok_error *error) {
  json_t *group = NULL, *test = NULL;
  size_t i = 0, j = 0, total = 0;
  json_array_foreach(groups_of(root), i, group) {
    total += json_array_size(json_object_get(group, "tests"));
  }
  if (total > OK_ACVP_CASE_LIMIT) {
    return OK_FAIL(error, OK_BAD_INPUT, "%s has more than %d tests", path, OK_ACVP_CASE_LIMIT);
  }
  cases->cases = calloc(total + 1, sizeof *cases->cases);
  if (cases->cases == NULL) {
    return OK_FAIL(error, OK_BAD_INPUT, "there is not enough memory for %s", path);
  }
  json_array_foreach(groups_of(root), i, group) {
    json_array_foreach(json_object_get(group, "tests"), j, test) {
      ok_acvp_case *out = &cases->cases[cases->count++];
      ok_status status = read_case(group, test, answers, out, error);
      if (status != OK_SUCCESS) {
        return OK_FAIL(error, status, "%s: tgId %lld, tcId %lld: %s", path, out->group_id,
                       out->test_id, error->message);
      }
    }
  }
  return OK_SUCCESS;
}

ok_status ok_acvp_read_sigver(const char *path, const char *answers_path, ok_acvp_cases *cases,
                              ok_error *error) {
  *cases = (ok_acvp_cases){0};
  json_t *root = NULL, *answers_root = NULL, *answers = NULL;
  ok_status status = load(path, &root, error);
  if (status == OK_SUCCESS && answers_path != NULL) {
    status = load(answers_path, &answers_root, error);
    answers = index_answers(answers_root);
  }
  if (status == OK_SUCCESS) {
    status = read_cases(path, root, answers, cases, error);
  }
  json_decref(root);
  json_decref(answers_root);
  json_decref(answers);
  if (status != OK_SUCCESS) {
    ok_acvp_free(cases);
  }
  return status;
}

void ok_acvp_free(ok_acvp_cases *cases) {
  for (size_t i = 0; i < cases->count; i++) {
    ok_buffer_free(&cases->cases[i].sig);
  }
  free(cases->cases);
  *cases = (ok_acvp_cases){0};
}
