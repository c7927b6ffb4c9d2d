// The one wide shifter. It merges A and B byte by byte and rotates the result, which gives shifts in
// both directions, funnel shifts and transpositions for half the multiplexers of a 512-bit funnel.
//
// by_bytes_o ignores the low three bits of the rotation and is ready sooner: it feeds the adder.
// by_bits_o takes the bits that enter at the top from A, so a true rotation needs A equal to B.
module otbn_shifter
  import otbn_pkg::*;
(
    input  shift_ctrl_t ctrl_i,
    input  wide_t       a_i,
    input  wide_t       b_i,
    output wide_t       by_bytes_o,  // both are undefined unless enabled
    output wide_t       by_bits_o
);
  function automatic word_t byte_mask(logic [3:0] bytes);
    return {{8{bytes[3]}}, {8{bytes[2]}}, {8{bytes[1]}}, {8{bytes[0]}}};
  endfunction

  wide_t merged;
  word_t from_a, from_b;
  logic [262:0] extended;

  always_comb begin
    {from_a, from_b} = 'x;
    merged = 'x;
    extended = 'x;
    by_bytes_o = 'x;
    by_bits_o = 'x;

    if (ctrl_i.enable) begin
      for (int i = 0; i < 8; i++) begin
        from_a = byte_mask(ctrl_i.bytes_of_a[4*i+:4]);
        from_b = byte_mask(ctrl_i.bytes_of_b[4*i+:4]);
        merged[32*i+:32] = a_i[32*i+:32] & from_a | b_i[32*i+:32] & from_b | from_a & from_b;
      end

      if (ctrl_i.rotation[7]) merged = {merged[127:0], merged[255:128]};
      if (ctrl_i.rotation[6]) merged = {merged[63:0], merged[255:64]};
      if (ctrl_i.rotation[5]) merged = {merged[31:0], merged[255:32]};
      if (ctrl_i.rotation[4]) merged = {merged[15:0], merged[255:16]};
      if (ctrl_i.rotation[3]) merged = {merged[7:0], merged[255:8]};
      by_bytes_o = merged;

      extended = {a_i[{ctrl_i.rotation[7:3], 3'b000}+:7], merged};
      if (ctrl_i.rotation[2]) extended = extended >> 4;
      if (ctrl_i.rotation[1]) extended = extended >> 2;
      if (ctrl_i.rotation[0]) extended = extended >> 1;
      by_bits_o = extended[255:0];
    end
  end
endmodule
