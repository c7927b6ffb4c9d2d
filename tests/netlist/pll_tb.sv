// EHXPLLL, set to make 20 MHz from 100. +oscillator_mhz=N feeds it something else.
module pll_tb
  import ecp5_pkg::*;
(
    output logic done_o
);
  logic oscillator = 1'b0, feedback, clk, locked;
  bit open_loop = $test$plusargs("open_loop") != 0;

  EHXPLLL #(
      .CLKI_DIV(4), .CLKFB_DIV(2), .CLKOP_DIV(12), .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV(30)
  ) u_pll (
      .CLKI(oscillator), .CLKFB(feedback && !open_loop), .CLKOP(feedback), .CLKOS(clk),
      .LOCK(locked), .RST($test$plusargs("pll_reset") != 0), .STDBY(1'b0), .PLLWAKESYNC(1'b0),
      .PHASESEL0(1'b0), .PHASESEL1(1'b0), .PHASEDIR(1'b1), .PHASESTEP(1'b1), .PHASELOADREG(1'b1),
      .ENCLKOP(1'b0), .ENCLKOS(1'b0)
  );

  initial begin
    time mhz;
    if ($value$plusargs("oscillator_mhz=%d", mhz) == 0) mhz = 100;
    forever #(MICROSECOND / mhz / 2) oscillator = !oscillator;
  end

  time period;

  task automatic measure();
    time start;
    repeat (2) @(posedge clk) start = $time;
    @(posedge clk) period = $time - start;
  endtask

  initial begin
    done_o = 1'b0;
    #(100 * MICROSECOND) measure();
    if (locked || period == MICROSECOND / 20) $fatal(1, "%m: the PLL is ready too soon");
    wait (locked);
    measure();
    if (period != MICROSECOND / 20) $fatal(1, "%m: the period is %0d ps", period);
    done_o = 1'b1;
  end
endmodule
