// DP16KD in one pair of widths, against a plain array of bits, under random accesses that are kept
// to a few rows so that they often collide.
`include "pins.svh"

module block_ram_tb
  import ecp5_pkg::*;
#(
    parameter int WIDTH_A = 18,
    parameter int WIDTH_B = 18,
    parameter text_t MODE_A = "NORMAL",
    parameter text_t MODE_B = "NORMAL"
) (
    output logic done_o
);
  localparam init_t FIRST_LINE = {10{32'h9e37_79b9}}, LAST_LINE = {10{32'h7f4a_7c15}};
  localparam int BITS = 18 * 1024;

  logic clk = 1'b0, reset = 1'b0;
  logic [1:0] enable, write, deselect;
  logic [13:0] address[2];
  logic [17:0] in[2], out[2];

  DP16KD #(
      .DATA_WIDTH_A(WIDTH_A), .DATA_WIDTH_B(WIDTH_B), .WRITEMODE_A(MODE_A), .WRITEMODE_B(MODE_B),
      .INITVAL_00(FIRST_LINE), .INITVAL_3F(LAST_LINE)
  ) u_ram (
      .CLKA(clk), .CEA(enable[0]), .WEA(write[0]), .RSTA(reset), .OCEA(1'b1),
      .CLKB(clk), .CEB(enable[1]), .WEB(write[1]), .RSTB(reset), .OCEB(1'b1),
      .CSA0(deselect[0]), .CSA1(1'b0), .CSA2(1'b0), .CSB0(1'b0), .CSB1(1'b0), .CSB2(deselect[1]),
      `PINS14(ADA, address[0]), `PINS18(DIA, in[0]), `PINS18(DOA, out[0]),
      `PINS14(ADB, address[1]), `PINS18(DIB, in[1]), `PINS18(DOB, out[1])
  );

  // Beside each bit that is expected, whether it is defined.
  bit contents[BITS], spoilt[BITS];
  logic [35:0] expected[2] = '{0, 0}, undefined[2] = '{0, 0};

  // How often undefined bits differed from what a kinder RAM would give: stored or not.
  int collisions = 0, junk_reads = 0;

  function automatic int width(int port);
    return port == 0 ? WIDTH_A : WIDTH_B;
  endfunction

  // Where bit i of a port's word is kept.
  function automatic int place(int port, int i);
    int data_bits = width(port) - width(port) / 9;
    int first = int'(address[port]) / data_bits * data_bits;
    return first + first / 8 + i;
  endfunction

  function automatic void predict();
    logic [1:0] active = enable & ~deselect;
    bit overlap = place(0, 0) < place(1, WIDTH_B) && place(1, 0) < place(0, WIDTH_A);
    logic [35:0] data[2] = '{{in[1], in[0]}, 36'(in[1])};
    for (int port = 0; port < 2; port++) begin
      text_t mode = port == 0 ? MODE_A : MODE_B;
      bit collides = overlap && active[1-port] && write[1-port];
      if (active[port] && !(write[port] && mode == "NORMAL")) begin
        if (collides) collisions++;
        for (int i = 0; i < width(port); i++) begin
          bit through = write[port] && mode == "WRITETHROUGH";
          expected[port][i] = through ? data[port][i] : contents[place(port, i)];
          undefined[port][i] = collides || (through ? !takes(port, i) :
              spoilt[place(port, i)] || (write[port] && width(port) < 9));
        end
      end
    end
    for (int port = 0; port < 2; port++) begin
      for (int i = 0; i < width(port); i++) begin
        if (active[port] && write[port] && takes(port, i)) begin
          contents[place(port, i)] = data[port][i];
          spoilt[place(port, i)] = 1'b0;
        end
      end
    end
    if (overlap && (active & write) == 2'b11) begin
      for (int port = 0; port < 2; port++) begin
        for (int i = 0; i < width(port); i++) spoilt[place(port, i)] = 1'b1;
      end
    end
  endfunction

  function automatic bit takes(int port, int i);
    return width(port) < 18 || address[port][i/9];
  endfunction

  function automatic void check();
    for (int port = WIDTH_A == 36 ? 1 : 0; port < 2; port++) begin
      logic [35:0] word = width(port) == 36 ? {out[1], out[0]} : 36'(out[port]);
      logic [35:0] wrong = (word ^ expected[port]) & ~(~36'b0 << width(port));
      if ((wrong & ~undefined[port]) != '0)
        $fatal(1, "%m: port %0d gives %h, not %h", port, word, expected[port]);
      if (wrong != '0 && port == 1 && !write[1] && write[0]) junk_reads++;
    end
  endfunction

  initial begin
    done_o = 1'b0;
    for (int i = 0; i < 16 * 18; i++) begin
      contents[i] = FIRST_LINE[i/18*20+i%18];
      contents[BITS-16*18+i] = LAST_LINE[i/18*20+i%18];
    end
    for (int step = 0; step < 4000; step++) begin
      {enable, write} = 4'($urandom) | {2'($urandom), 2'b00};
      deselect = 2'($urandom & $urandom & $urandom);
      // The first steps only read, and so see the initial contents.
      if (step < 500) write = '0;
      if (WIDTH_A == 36) write[1] = 1'b0;
      for (int port = 0; port < 2; port++) begin
        address[port] = 14'($urandom) & (step < 500 ? 14'hff : 14'h1f);
        if ($urandom % 4 == 0) address[port] = ~address[port];
        in[port] = 18'($urandom);
      end
      reset = write == '0 && $urandom % 16 == 0;
      if ($test$plusargs("reset_while_writing")) {reset, enable, write, deselect} = 7'b1_01_01_00;
      predict();
      if (reset) {expected[0], expected[1], undefined[0], undefined[1]} = '0;
      #1 clk = 1'b1;
      #1 clk = 1'b0;
      check();
    end
    if (junk_reads == 0)
      $fatal(1, "%m: %0d collisions gave %0d junk words", collisions, junk_reads);
    done_o = 1'b1;
  end
endmodule
