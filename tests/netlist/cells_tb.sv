// The benches of all the cell models, in one program as that is quicker to build. Their plusargs
// misuse a cell, for test_cells.c.
module cells_tb
  import ecp5_pkg::*;
;
  localparam int RAMS = 7;
  localparam int WIDTHS_A[RAMS] = '{1, 2, 9, 18, 18, 36, 36};
  localparam int WIDTHS_B[RAMS] = '{4, 2, 9, 18, 4, 36, 9};
  localparam text_t MODES[3] = '{"NORMAL", "READBEFOREWRITE", "WRITETHROUGH"};

  logic [RAMS+2:0] done;

  for (genvar i = 0; i < RAMS; i++) begin : gen_ram
    block_ram_tb #(
        .WIDTH_A(WIDTHS_A[i]), .WIDTH_B(WIDTHS_B[i]), .MODE_A(MODES[i%3]), .MODE_B(MODES[(i+1)%3])
    ) u_ram (.done_o(done[i]));
  end

  multiplier_tb u_multiplier (.done_o(done[RAMS]));
  pll_tb u_pll (.done_o(done[RAMS+1]));
  jtag_tb u_jtag (.done_o(done[RAMS+2]));

  initial begin
    #(300 * MICROSECOND);
    if (done != '1) $fatal(1, "some benches have not ended: %b", done);
    $finish;
  end
endmodule
