// MULT18X18D with each operand signed and unsigned, on extreme and random values.
`include "pins.svh"

module multiplier_tb (
    output logic done_o
);
  localparam logic [17:0] EXTREMES[4] = '{18'h0, 18'h1ffff, 18'h20000, 18'h3ffff};

  logic [17:0] a, b;
  logic [35:0] product;
  logic signed_a, signed_b, source = 1'b0;

  MULT18X18D u_multiplier (
      `PINS18(A, a), `PINS18(B, b), `PINS18(C, b), `PINS36(P, product),
      .SIGNEDA(signed_a), .SIGNEDB(signed_b), .SOURCEA(source), .SOURCEB(1'b0)
  );

  function automatic longint value(logic [17:0] bits, logic is_signed);
    return longint'(bits) - (is_signed && bits >= 18'h20000 ? 64'h40000 : 0);
  endfunction

  initial begin
    done_o = 1'b0;
    for (int i = 0; i < 1000; i++) begin
      {signed_a, signed_b} = i[1:0];
      {a, b} = i < 64 ? {EXTREMES[i[3:2]], EXTREMES[i[5:4]]} : {18'($urandom), 18'($urandom)};
      source = $test$plusargs("shift_input") != 0;
      #1;
      if (product != 36'(value(a, signed_a) * value(b, signed_b)))
        $fatal(1, "%m: %h times %h gives %h", a, b, product);
    end
    done_o = 1'b1;
  end
endmodule
