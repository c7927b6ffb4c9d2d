// x0 to x31, with two combinational reads that do not see the same cycle's write. x0 reads as zero,
// so a write to it is no write. Kept whole, or Yosys would move the operand registers behind it
// to its address inputs.
(* keep_hierarchy *)
module cpu_regfile (
    input  logic        clk_i,
    input  logic [ 4:0] rs1_i,
    input  logic [ 4:0] rs2_i,
    output logic [31:0] rs1_data_o,
    output logic [31:0] rs2_data_o,
    input  logic [ 4:0] rd_i,
    input  logic [31:0] rd_data_i
);
  logic [31:0] registers_q[32];

  always_ff @(posedge clk_i) registers_q[rd_i] <= rd_data_i;

  assign rs1_data_o = rs1_i == '0 ? '0 : registers_q[rs1_i];
  assign rs2_data_o = rs2_i == '0 ? '0 : registers_q[rs2_i];
endmodule
