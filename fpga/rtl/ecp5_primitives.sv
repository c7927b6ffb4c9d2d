// The pins and parameters that we use of two of the ECP5's hard blocks, for synthesis and lint.
// verilator lint_off DECLFILENAME
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN

(* blackbox *)
module EHXPLLL #(
    parameter CLKI_DIV = 1,
    parameter CLKFB_DIV = 1,
    parameter FEEDBK_PATH = "CLKOP",
    parameter CLKOP_ENABLE = "ENABLED",
    parameter CLKOP_DIV = 8,
    parameter CLKOP_CPHASE = 0,
    parameter CLKOS_ENABLE = "DISABLED",
    parameter CLKOS_DIV = 8,
    parameter CLKOS_CPHASE = 0
) (
    input  logic CLKI, CLKFB, RST, STDBY, PLLWAKESYNC, ENCLKOP, ENCLKOS,
    input  logic PHASESEL0, PHASESEL1, PHASEDIR, PHASESTEP, PHASELOADREG,
    output logic CLKOP, CLKOS, LOCK
);
endmodule

(* blackbox *)
module JTAGG (
    input  logic JTDO1, JTDO2,
    output logic JTCK, JTDI, JSHIFT, JUPDATE, JRSTN, JCE1, JCE2
);
endmodule
