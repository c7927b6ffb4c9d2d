// The wide registers, and the operand registers A and B that every wide unit works from.
//
// Writing and forwarding go by 64-bit quarters, so a half-word write-back or a vector
// multiplication needs no read-modify-write. B is inverted on its way in, where that is free.
module otbn_wdr
  import otbn_pkg::*;
(
    input  logic           clk_i,
    input  logic           advance_i,   // fetch operands_i
    input  wide_operands_t operands_i,
    input  logic           indirect_i,  // fetch A alone, from index_i; never with advance_i
    input  logic [4:0]     index_i,
    input  logic [3:0]     write_i,
    input  logic [4:0]     waddr_i,
    input  wide_t          wdata_i,
    output wide_t          a_o,
    output wide_t          b_o
);
  logic [4:0] raddr_a;
  assign raddr_a = indirect_i ? index_i : operands_i.a;

  for (genvar i = 0; i < 4; i++) begin : gen_quarter
    logic [63:0] wdata, stored_a, stored_b, next_b, a_q, b_q;

    assign wdata = wdata_i[64*i+:64];

    otbn_register_ram u_ram (
        .clk_i,
        .write_i (write_i[i]),
        .waddr_i,
        .wdata_i (wdata),
        .raddr1_i(raddr_a),
        .raddr2_i(operands_i.b),
        .rdata1_o(stored_a),
        .rdata2_o(stored_b)
    );

    always_comb begin
      next_b = write_i[i] && waddr_i == operands_i.b ? wdata : stored_b;
      if (i == 0 && operands_i.b_is_imm) next_b[15:0] = 16'(operands_i.imm);
    end

    always_ff @(posedge clk_i) begin
      if (advance_i || indirect_i) a_q <= write_i[i] && waddr_i == operands_i.a ? wdata : stored_a;
      if (advance_i) b_q <= operands_i.invert_b ? ~next_b : next_b;
    end

    assign a_o[64*i+:64] = a_q;
    assign b_o[64*i+:64] = b_q;
  end
endmodule
