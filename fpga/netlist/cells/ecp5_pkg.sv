// What the models of the ECP5's cells share.
package ecp5_pkg;
  // A textual parameter. Verilator 5.006 cannot compare a `string` while it elaborates.
  typedef logic [8*16-1:0] text_t;

  // A line of a block RAM's initial contents: 16 words of 18 bits, each padded to 20.
  typedef logic [319:0] init_t;

  // verilator lint_off UNUSEDPARAM
  localparam time MICROSECOND = 1_000_000;  // time counts picoseconds
  // verilator lint_on UNUSEDPARAM
endpackage
