// The models of the ECP5's cells: their benches pass, and they refuse what they do not implement.
//
//   test_cells BENCH
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/test.h"
#include "util/process.h"

#define CELLS "fpga/netlist/cells/"

static const char *bench;

// A refusal ends a simulation with a signal. `refusal` is part of its message, or NULL for success.
static void run(const char *const argv[], const char *refusal) {
  const char *path = temp_text("output", "");
  int output = open(path, O_WRONLY | O_CLOEXEC);
  const int descriptors[] = {OK_PROCESS_NULL, output, output};
  const ok_process_spec spec = {
      .argv = argv, .descriptors = descriptors, .descriptor_count = OK_COUNT(descriptors)};
  ok_process process;
  ok_error error;
  assert_ok(ok_process_start(&process, &spec, &error), error);
  close(output);
  ok_process_wait(&process, OK_PROCESS_FOREVER);

  ok_buffer text = read_file(path);
  if ((process.exit_status == 0) != (refusal == NULL)) {
    fail_test("exit status %d with %s:\n%s", process.exit_status, argv[1], (char *)text.data);
  }
  assert_contains((char *)text.data, refusal != NULL ? refusal : "$finish");
  ok_buffer_free(&text);
}

static void the_benches_pass(void **state) {
  (void)state;
  run((const char *[]){bench, "+verilator+seed+1", NULL}, NULL);
}

static void misuse_stops_the_simulation(void **state) {
  (void)state;
  const char *cases[][2] = {
      {"+reset_while_writing", "no model of this use of reset"},
      {"+shift_input", "no model of the shift inputs"},
      {"+oscillator_mhz=5", "the input runs at 5 MHz"},
      {"+oscillator_mhz=25", "the phase detector runs at 6.25 MHz"},
      {"+oscillator_mhz=50", "the VCO runs at 300 MHz"},
      {"+oscillator_mhz=200", "the VCO runs at 1200 MHz"},
      {"+open_loop", "CLKFB is not connected"},
      {"+pll_reset", "no model of RST"},
      {"+idcode", "no model of instruction 0xe0"},
  };
  for (size_t i = 0; i < OK_COUNT(cases); i++) {
    run((const char *[]){bench, cases[i][0], "+verilator+seed+1", NULL}, cases[i][1]);
  }
}

static void other_settings_do_not_compile(void **state) {
  (void)state;
  const char *cases[][3] = {
      {"DP16KD", "-GDATA_WIDTH_A=8", "no model of this DATA_WIDTH"},
      {"DP16KD", "-GDATA_WIDTH_B=36", "no model of this DATA_WIDTH"},
      {"DP16KD", "-GWRITEMODE_B=\"OTHER\"", "no model of this WRITEMODE"},
      {"DP16KD", "-GREGMODE_A=\"OUTREG\"", "no model of this REGMODE"},
      {"DP16KD", "-GCSDECODE_B=\"0b001\"", "no model of this CSDECODE"},
      {"DP16KD", "-GCLKAMUX=\"INV\"", "no model of this CLKAMUX"},
      {"DP16KD", "-GRESETMODE=\"ASYNC\"", "no model of this RESETMODE"},
      {"DP16KD", "-GGSR=\"ENABLED\"", "no model of this GSR"},
      {"MULT18X18D", "-GREG_OUTPUT_CLK=\"CLK0\"", "REG_OUTPUT_CLK"},
      {"EHXPLLL", "-GCLKFB_DIV=129", "must be 1 to 128"},
      {"EHXPLLL", "-GFEEDBK_PATH=\"INT_OP\"", "no model of this FEEDBK_PATH"},
      {"EHXPLLL", "-GCLKOP_ENABLE=\"DISABLED\"", "no model of this CLKOP_ENABLE"},
      {"EHXPLLL", "-GCLKOP_CPHASE=3", "no model of this CLKOP_CPHASE"},
      {"JTAGG", "-GER1=\"DISABLED\"", "ER1"},
  };
  for (size_t i = 0; i < OK_COUNT(cases); i++) {
    const char *package = CELLS "ecp5_pkg.sv", *model = format_text(CELLS "%s.sv", cases[i][0]);
    run((const char *[]){"verilator", cases[i][1], "--lint-only", "--timing", package, model, NULL},
        cases[i][2]);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    print_error("usage: test_cells BENCH\n");
    return 2;
  }
  bench = argv[1];
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_benches_pass),
      cmocka_unit_test(misuse_stops_the_simulation),
      cmocka_unit_test(other_settings_do_not_compile),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
