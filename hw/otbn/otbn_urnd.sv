// URND: the Bivium generator, 256 steps a cycle. docs/otbn.md gives the recurrence.
module otbn_urnd
  import otbn_pkg::*;
(
    input  logic       clk_i,
    input  logic [5:0] seed_i,     // one-hot: the word of the state to load
    input  word_t      entropy_i,
    input  logic       step_i,
    output wide_t      urnd_o
);
  localparam int StateBits = 177;

  typedef struct packed {
    wide_t keystream;
    logic [StateBits-1:0] state;
  } stepped_t;

  // No tap is within 64 places of its register's input, so 64 steps are one word operation.
  function automatic stepped_t step(logic [StateBits-1:0] state);
    logic [92:0] a = state[92:0];
    logic [83:0] b = state[176:93];
    stepped_t result;
    for (int i = 0; i < 4; i++) begin
      logic [63:0] from_a = a[0+:64] ^ a[27+:64];
      logic [63:0] from_b = b[0+:64] ^ b[15+:64];
      logic [63:0] into_a = from_b ^ (b[1+:64] & b[2+:64]) ^ a[24+:64];
      logic [63:0] into_b = from_a ^ (a[1+:64] & a[2+:64]) ^ b[6+:64];
      result.keystream[64*i+:64] = from_a ^ from_b;
      a = {into_a, a[92:64]};
      b = {into_b, b[83:64]};
    end
    result.state = {b, a};
    return result;
  endfunction

  stepped_t stepped_q;

  assign urnd_o = stepped_q.keystream;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      stepped_q <= step(stepped_q.state);
    end else begin
      for (int i = 0; i < 5; i++) if (seed_i[i]) stepped_q.state[32*i+:32] <= entropy_i;
      if (seed_i[5]) stepped_q.state[StateBits-1:160] <= entropy_i[StateBits-161:0];
    end
  end
endmodule
