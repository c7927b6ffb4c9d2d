// Vector multiplication, two lanes (one quarter of a register) at a time. Zero when unused.
//
// A plain product takes a cycle. A Montgomery product takes three on the same multiplier:
// c = a b, then m = c mu mod 2^32, then (c + m q) >> 32 mod 2^32.
module otbn_vmul
  import otbn_pkg::*;
(
    input  logic        clk_i,
    input  vmul_ctrl_t  ctrl_i,
    input  logic [63:0] x_i,
    input  logic [63:0] y_i,
    input  word_t       q_i,
    input  word_t       mu_i,
    output logic        valid_o,  // this quarter is done; the next may be presented
    output logic [63:0] result_o
);
  typedef enum logic [1:0] {
    Multiply,
    Quotient,
    Reduce
  } phase_e;

  phase_e phase_q;

  assign valid_o = ctrl_i.enable && (!ctrl_i.montgomery || phase_q == Reduce);

  always_ff @(posedge clk_i) begin
    if (!ctrl_i.enable || valid_o) phase_q <= Multiply;
    else phase_q <= phase_q == Multiply ? Quotient : Reduce;
  end

  for (genvar i = 0; i < 2; i++) begin : gen_lane
    word_t y, left, right, low_q, reduced, unused_low;
    logic [63:0] product, c_q;

    assign y = (ctrl_i.one_lane ? ctrl_i.odd_lane : 1'(i)) ? y_i[63:32] : y_i[31:0];
    assign left = phase_q == Multiply ? x_i[32*i+:32] : low_q;
    assign right = phase_q == Multiply ? y : phase_q == Quotient ? mu_i : q_i;
    assign product = 64'(left) * 64'(right);
    assign {reduced, unused_low} = c_q + product;
    assign result_o[32*i+:32] = !ctrl_i.enable ? '0 : ctrl_i.montgomery ? reduced : product[31:0];

    always_ff @(posedge clk_i) begin
      if (ctrl_i.enable) low_q <= product[31:0];
      if (ctrl_i.enable && phase_q == Multiply) c_q <= product;
    end
  end
endmodule
