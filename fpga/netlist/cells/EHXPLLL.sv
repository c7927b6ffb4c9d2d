// The ECP5's PLL, with CLKOP fed back to CLKFB and CLKOS as a second output, neither shifted in
// phase. It refuses other settings, and frequencies outside the cell's limits.
//
// It times one period of CLKI. The outputs then run too fast until LOCK rises, 200 us later.
module EHXPLLL
  import ecp5_pkg::*;
#(
    parameter int CLKI_DIV = 1,
    parameter int CLKFB_DIV = 1,
    parameter text_t FEEDBK_PATH = "CLKOP",
    parameter text_t CLKOP_ENABLE = "ENABLED",
    parameter int CLKOP_DIV = 8,
    parameter int CLKOP_CPHASE = CLKOP_DIV - 1,
    parameter text_t CLKOS_ENABLE = "DISABLED",
    parameter int CLKOS_DIV = 8,
    parameter int CLKOS_CPHASE = CLKOS_DIV - 1
) (
    input  logic CLKI, CLKFB, RST, STDBY,
    // These serve features that are off unless a parameter, which is left out here, turns them on.
    // verilator lint_off UNUSEDSIGNAL
    input  logic PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG, PLLWAKESYNC, ENCLKOP,
    // verilator lint_on UNUSEDSIGNAL
    input  logic ENCLKOS,
    output logic CLKOP, CLKOS, LOCK
);
  localparam time LOCK_TIME = 200 * MICROSECOND;
  localparam bit HAS_CLKOS = CLKOS_ENABLE == "ENABLED";

  if (!is_divider(CLKI_DIV) || !is_divider(CLKFB_DIV) || !is_divider(CLKOP_DIV) ||
      !is_divider(CLKOS_DIV))
    $fatal(1, "EHXPLLL: CLKI_DIV, CLKFB_DIV, CLKOP_DIV and CLKOS_DIV must be 1 to 128");
  if (FEEDBK_PATH != "CLKOP") $fatal(1, "EHXPLLL: no model of this FEEDBK_PATH");
  if (CLKOP_ENABLE != "ENABLED" || !(HAS_CLKOS || CLKOS_ENABLE == "DISABLED"))
    $fatal(1, "EHXPLLL: no model of this CLKOP_ENABLE or CLKOS_ENABLE");
  if (CLKOP_CPHASE != CLKOP_DIV - 1 || (HAS_CLKOS && CLKOS_CPHASE != CLKOS_DIV - 1))
    $fatal(1, "EHXPLLL: no model of this CLKOP_CPHASE or CLKOS_CPHASE");

  function automatic bit is_divider(int value);
    return value >= 1 && value <= 128;
  endfunction

  // The margin is for periods that were rounded to picoseconds.
  function automatic void require(string what, real mhz, real least, real most);
    if (mhz < least * 0.9999 || mhz > most * 1.0001)
      $fatal(1, "EHXPLLL: the %s runs at %g MHz, outside %g to %g", what, mhz, least, most);
  endfunction

  real vco_mhz;
  logic started = 1'b0;

  function automatic time half_period(int divider);
    return time'(real'(MICROSECOND) * divider / (LOCK ? vco_mhz : 1.25 * vco_mhz) / 2);
  endfunction

  initial begin
    time first_edge;
    real input_mhz;
    LOCK = 1'b0;
    repeat (2) @(posedge CLKI);
    first_edge = $time;
    @(posedge CLKI);
    input_mhz = real'(MICROSECOND) / real'($time - first_edge);
    vco_mhz = input_mhz / CLKI_DIV * CLKFB_DIV * CLKOP_DIV;
    require("input", input_mhz, 8, 400);
    require("phase detector", input_mhz / CLKI_DIV, 10, 400);
    require("VCO", vco_mhz, 400, 800);
    require("output CLKOP", vco_mhz / CLKOP_DIV, 10, 400);
    if (HAS_CLKOS) require("output CLKOS", vco_mhz / CLKOS_DIV, 10, 400);
    started = 1'b1;
    #(LOCK_TIME) LOCK = 1'b1;
  end

  initial begin
    CLKOP = 1'b0;
    wait (started);
    forever begin
      #(half_period(CLKOP_DIV));
      if (CLKFB != CLKOP) $fatal(1, "EHXPLLL: CLKFB is not connected to CLKOP");
      if (RST || STDBY || (ENCLKOS && !HAS_CLKOS))
        $fatal(1, "EHXPLLL: no model of RST, STDBY or ENCLKOS");
      CLKOP = !CLKOP;
    end
  end

  initial begin
    CLKOS = 1'b0;
    wait (started);
    if (HAS_CLKOS) forever #(half_period(CLKOS_DIV)) CLKOS = !CLKOS;
  end
endmodule
