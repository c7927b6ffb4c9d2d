// The system's clock and reset from a board's oscillator. Reset lasts until the PLL has locked.
//
// The VCO runs at 600 MHz, so CLOCK_MHZ must divide that. The phase detector must see 10 MHz or
// more: ecppll allows less, but PLLs set that way are reported never to lock.
module ecp5_clock #(
    parameter int OSCILLATOR_MHZ = 25,
    parameter int CLOCK_MHZ = 20
) (
    input  logic oscillator_i,
    input  logic button_i,      // asynchronous; high resets
    output logic clk_o,
    output logic rst_o
);
  localparam int VcoMhz = 600;
  localparam int FeedbackMhz = 50 % OSCILLATOR_MHZ == 0 || OSCILLATOR_MHZ % 50 == 0 ? 50 : 60;
  localparam int InputDivider = (OSCILLATOR_MHZ + FeedbackMhz - 1) / FeedbackMhz;
  localparam int DetectorMhz = OSCILLATOR_MHZ / InputDivider;

  if (VcoMhz % CLOCK_MHZ != 0 || CLOCK_MHZ < 10) begin : gen_bad_clock
    $error("CLOCK_MHZ must divide 600, and be 10 or more");
  end
  if (DetectorMhz < 10 || FeedbackMhz * InputDivider % OSCILLATOR_MHZ != 0) begin : gen_bad_input
    $error("no PLL setting is known for this oscillator");
  end

  logic feedback, locked;

  // The loop filter's settings are those that ecppll gives; nextpnr's default is zero.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(InputDivider),
      .CLKFB_DIV(FeedbackMhz / DetectorMhz),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOP_DIV(VcoMhz / FeedbackMhz),
      .CLKOP_CPHASE(VcoMhz / FeedbackMhz - 1),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV(VcoMhz / CLOCK_MHZ),
      .CLKOS_CPHASE(VcoMhz / CLOCK_MHZ - 1)
  ) u_pll (
      .CLKI(oscillator_i),
      .CLKFB(feedback),
      .RST(1'b0),
      .STDBY(1'b0),
      .PHASESEL0(1'b0),
      .PHASESEL1(1'b0),
      .PHASEDIR(1'b1),
      .PHASESTEP(1'b1),
      .PHASELOADREG(1'b1),
      .PLLWAKESYNC(1'b0),
      .ENCLKOP(1'b0),
      .ENCLKOS(1'b0),
      .CLKOP(feedback),
      .CLKOS(clk_o),
      .LOCK(locked)
  );

  // Two stages synchronize, and the rest stretch any glitch to a reset of several cycles.
  logic [7:0] settled_q = '0;
  logic running_q = 1'b0;

  always_ff @(posedge clk_o) begin
    settled_q <= {settled_q[6:0], locked && !button_i};
    running_q <= &settled_q[7:1];
  end

  assign rst_o = !running_q;
endmodule
