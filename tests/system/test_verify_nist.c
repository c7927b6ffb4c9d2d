// Every ML-DSA-87 sigVer case of NIST's, on the virtual board.
#include "formats/acvp.h"
#include "support/verifier.h"

static void every_case_gets_nists_verdict(void **state) {
  (void)state;
  const char *path = shared_path("vectors/acvp/ML-DSA-sigVer-FIPS204/internalProjection.json");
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
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_gets_nists_verdict)};
  return cmocka_run_group_tests_name("NIST on a board", tests, open_verifier, close_verifier);
}
