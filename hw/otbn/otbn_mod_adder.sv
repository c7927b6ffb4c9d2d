// Modular and vector addition and subtraction. Zero when unused.
//
// It has its own first adder so that the shifter is not on its path. The correction's carry ripples
// just behind the first one's, so the two in a row take little longer than one.
module otbn_mod_adder
  import otbn_pkg::*;
(
    input  mod_ctrl_t ctrl_i,
    input  wide_t     a_i,
    input  wide_t     b_i,
    input  wide_t     modulus_i,
    output wide_t     result_o
);
  typedef struct packed {
    logic [7:0] carry;  // out of each lane; of a whole-register sum, only the last is meaningful
    wide_t sum;
  } lane_sum_t;

  // One carry chain with a spare bit below each lane. The spare bit passes the carry on (1 + 0), or
  // shows it in its sum and starts the lane afresh (carry_in + carry_in).
  function automatic lane_sum_t add_lanes(wide_t x, wide_t y, logic carry_in);
    logic [264:0] spaced_x = '0, spaced_y = '0, spaced_sum;
    lane_sum_t result;
    for (int i = 0; i < 8; i++) begin
      logic fresh = ctrl_i.by_lanes || i == 0;
      spaced_x[33*i+:33] = {x[32*i+:32], fresh ? carry_in : 1'b1};
      spaced_y[33*i+:33] = {y[32*i+:32], fresh ? carry_in : 1'b0};
    end
    spaced_sum = spaced_x + spaced_y;
    for (int i = 0; i < 8; i++) {result.carry[i], result.sum[32*i+:32]} = spaced_sum[33*i+1+:33];
    return result;
  endfunction

  function automatic wide_t add_and_correct();
    wide_t modulus = ctrl_i.by_lanes ? {8{modulus_i[31:0]}} : modulus_i;
    lane_sum_t plain = add_lanes(a_i, b_i, ctrl_i.subtract);
    lane_sum_t corrected = add_lanes(
        plain.sum, ctrl_i.subtract ? modulus : ~modulus, !ctrl_i.subtract
    );
    // A difference that borrowed, or a sum that reached the modulus
    logic [7:0] out_of_range = ctrl_i.subtract ? ~plain.carry : plain.carry | corrected.carry;
    wide_t result;
    for (int i = 0; i < 8; i++) begin
      logic correct = ctrl_i.reduce && (ctrl_i.by_lanes ? out_of_range[i] : out_of_range[7]);
      result[32*i+:32] = correct ? corrected.sum[32*i+:32] : plain.sum[32*i+:32];
    end
    return result;
  endfunction

  always_comb begin
    result_o = '0;
    if (ctrl_i.enable) result_o = add_and_correct();
  end
endmodule
