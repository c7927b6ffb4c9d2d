// Every ML-DSA-87 sigVer case of NIST's, on the virtual board.
#include <string.h>

#include "formats/acvp.h"
#include "support/vectors.h"
#include "support/verifier.h"

// Counted apart from the reader, so that the test fails if that passes over a case.
static size_t cases_in_file;

static void count_case(const json_t *group, const json_t *test) {
  (void)test;
  cases_in_file += strcmp(text_field(group, "parameterSet"), "ML-DSA-87") == 0;
}

static void every_case_gets_nists_verdict(void **state) {
  (void)state;
  const char *path = shared_path("vectors/acvp/ML-DSA-sigVer-FIPS204/internalProjection.json");
  for_each_acvp_test("ML-DSA-sigVer-FIPS204", count_case);
  ok_acvp_cases all;
  ok_error error;
  size_t valid = 0, invalid = 0;
  assert_ok(ok_acvp_read_sigver(path, NULL, &all, &error), error);
  for (const ok_acvp_case *one = all.cases; one < all.cases + all.count; one++) {
    if (one->supported) {
      assert_board_verdict(format_text("tcId %lld", one->test_id), one->pk, one->mu, one->sig.data,
                           one->sig.size, one->valid);
      *(one->valid ? &valid : &invalid) += 1;
    }
  }
  ok_acvp_free(&all);
  assert_true(valid > 0 && invalid > 0);
  assert_int_equal(valid + invalid, cases_in_file);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_gets_nists_verdict)};
  return cmocka_run_group_tests_name("NIST on a board", tests, open_verifier, close_verifier);
}
