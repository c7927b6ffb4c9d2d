// The Keccak-f[1600] state and its permutation (FIPS 202, section 3).
//
// A round is done in place in two steps: theta in its first cycle, then rho, pi, chi and iota in
// its last. Theta XORs a word into each lane of a column, and so does absorbing, so the two share
// their gates and the whole state costs two LUTs a bit.
//
// The state is ready 24 * ROUND_CYCLES cycles after the cycle of permute_i. Until then, absorb_i
// and permute_i must stay low. A lane may be absorbed in the cycle of permute_i.
module keccak
  import kmac_pkg::*;
#(
    parameter int ROUND_CYCLES = 4  // 2 or more
) (
    input  logic                    clk_i,
    input  logic                    clear_i,    // zero the state and stop
    input  logic                    permute_i,
    output logic                    busy_o,
    input  logic [MaxRateLanes-1:0] lane_i,     // one-hot: the lane to absorb into and to read
    input  logic                    absorb_i,
    input  logic [            63:0] data_i,
    input  logic                    read_i,
    output logic [            63:0] data_o      // undefined without read_i
);
  typedef logic [63:0] lane_t;

  // Rho's rotation of lane x + 5y: the triangular numbers, along the orbit of (1, 0) under pi.
  function automatic int rho_offset(int index);
    int x = 1, y = 0, next_y, offset = 0;
    for (int t = 0; t < 24; t++) begin
      if (x + 5 * y == index) offset = ((t + 1) * (t + 2) / 2) % 64;
      next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    end
    return offset;
  endfunction

  function automatic logic [7:0] rc_step(logic [7:0] lfsr);
    return {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
  endfunction

  // Pacing
  localparam int PhaseBits = $clog2(ROUND_CYCLES);

  logic [PhaseBits-1:0] phase_q;
  logic [4:0] round_q;
  logic [7:0] rc_lfsr_q, rc_lfsr_d;
  logic do_theta, do_chi;
  lane_t round_constant;

  assign do_theta = busy_o && phase_q == '0;
  assign do_chi   = busy_o && phase_q == PhaseBits'(ROUND_CYCLES - 1);

  always_comb begin
    round_constant = '0;
    rc_lfsr_d = rc_lfsr_q;
    for (int j = 0; j < 7; j++) begin
      round_constant[2**j-1] = rc_lfsr_d[0];
      rc_lfsr_d = rc_step(rc_lfsr_d);
    end
  end

  always_ff @(posedge clk_i) begin
    if (!busy_o) begin
      busy_o    <= permute_i;
      phase_q   <= '0;
      round_q   <= '0;
      rc_lfsr_q <= 8'h01;
    end else if (do_chi) begin
      busy_o    <= round_q != 5'd23;
      phase_q   <= '0;
      round_q   <= round_q + 5'd1;
      rc_lfsr_q <= rc_lfsr_d;
    end else begin
      phase_q <= phase_q + 1'b1;
    end
    if (clear_i) busy_o <= 1'b0;
  end

  // The state. Lane (x, y) is at index x + 5y.
  lane_t state[25];
  lane_t moved[25];  // after rho and pi
  lane_t parity[5];
  logic [24:0] absorb_lane;

  assign absorb_lane = absorb_i ? 25'(lane_i) : '0;

  for (genvar x = 0; x < 5; x++) begin : gen_column
    lane_t left, right, column_input;

    assign parity[x] = state[x] ^ state[x+5] ^ state[x+10] ^ state[x+15] ^ state[x+20];
    assign left = parity[(x+4)%5];
    assign right = parity[(x+1)%5];
    assign column_input = busy_o ? left ^ {right[62:0], right[63]} : data_i;

    for (genvar y = 0; y < 5; y++) begin : gen_lane
      localparam int Index = x + 5 * y;
      localparam int Rotation = rho_offset(Index);
      lane_t lane_q, chi;

      assign state[Index] = lane_q;
      assign moved[y+5*((2*x+3*y)%5)] = lane_q << Rotation | lane_q >> (64 - Rotation) % 64;
      assign chi = moved[Index] ^ (~moved[(x+1)%5+5*y] & moved[(x+2)%5+5*y]);

      always_ff @(posedge clk_i) begin
        if (clear_i) lane_q <= '0;
        else if (do_chi) lane_q <= Index == 0 ? chi ^ round_constant : chi;
        else if (do_theta || absorb_lane[Index]) lane_q <= lane_q ^ column_input;
      end
    end
  end

  always_comb begin
    data_o = 'x;
    if (read_i) begin
      data_o = '0;
      for (int i = 0; i < MaxRateLanes; i++) data_o |= lane_i[i] ? state[i] : '0;
    end
  end
endmodule
