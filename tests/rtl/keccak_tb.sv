// Keccak at paces other than the system's: each must permute the zero state correctly, and be busy
// for 24 rounds.
module keccak_tb;
  // Lane (0, 0) of Keccak-f[1600] of zeros, from the Keccak team's intermediate values.
  localparam logic [63:0] Expected = 64'hf1258f7940e1dde7;
  localparam int Slowest = 5;

  logic clk = 1'b0;
  int cycle = 0;

  initial forever #1 clk = !clk;
  always_ff @(posedge clk) cycle <= cycle + 1;

  for (genvar pace = 2; pace <= Slowest; pace++) begin : gen_pace
    logic busy;
    logic [63:0] lane;

    keccak #(
        .ROUND_CYCLES(pace)
    ) u_keccak (
        .clk_i    (clk),
        .clear_i  (cycle == 0),
        .permute_i(cycle == 1),
        .busy_o   (busy),
        .lane_i   (kmac_pkg::MaxRateLanes'(1)),
        .absorb_i (1'b0),
        .data_i   ('0),
        .read_i   (1'b1),
        .data_o   (lane)
    );

    always_ff @(posedge clk) begin
      if (cycle > 1 && busy != (cycle <= 1 + 24 * pace)) $fatal(1, "pace %0d: wrong duration", pace);
      if (cycle > 1 && !busy && lane != Expected) $fatal(1, "pace %0d: wrong state", pace);
    end
  end

  always_ff @(posedge clk) if (cycle == 24 * Slowest + 4) $finish;
endmodule
