// JTAGG's outputs in each period of a scan.
module jtag_tb (
    output logic done_o
);
  logic tck, tms, tdi, tdo, jtck, jtdi, shift, update, rst_n;
  logic [1:0] ce;
  logic [63:0] out;

  // Each signal's values at falling JTCK, the latest last, and JSHIFT's at rising JTCK.
  logic [7:0] ce1_q, ce2_q, shift_q, update_q, early_shift_q;
  logic [4:0] tdi_q;
  logic [2:0] register_q;
  int races = 0;

  jtag_probe u_probe (.tck_o(tck), .tms_o(tms), .tdi_o(tdi), .tdo_i(tdo));

  JTAGG u_jtag (
      .TCK(tck), .TMS(tms), .TDI(tdi), .TDO(tdo), .JTCK(jtck), .JTDI(jtdi), .JSHIFT(shift),
      .JUPDATE(update), .JRSTN(rst_n), .JCE1(ce[0]), .JCE2(ce[1]),
      .JTDO1(register_q[0]), .JTDO2(!register_q[0])
  );

  always_ff @(posedge jtck) early_shift_q <= {early_shift_q[6:0], shift};

  always_ff @(negedge jtck) begin
    ce1_q <= {ce1_q[6:0], ce[0]};
    ce2_q <= {ce2_q[6:0], ce[1]};
    shift_q <= {shift_q[6:0], shift};
    update_q <= {update_q[6:0], update};
    tdi_q <= {tdi_q[3:0], jtdi};
    register_q <= shift ? register_q >> 1 : 3'b110;
  end

  // The periods are Select, Capture, three of Shift, Exit1, Update and Idle.
  task automatic check_scan(logic [7:0] instruction, logic [1:0] selected, logic [63:0] expected);
    u_probe.scan(1, 8, 64'(instruction), out);
    if (out != 1) $fatal(1, "%m: the instruction register captures %h", out);
    u_probe.scan(0, 3, 64'b011, out);
    #10;
    if (out != expected) $fatal(1, "%m: TDO gives %b", out);
    if (ce1_q != (selected[0] ? 8'b01111000 : '0) || ce2_q != (selected[1] ? 8'b01111000 : '0) ||
        shift_q != 8'b00111000 || update_q != 8'b00000010 || tdi_q != 5'b11000)
      $fatal(1, "%m: wrong outputs: %b %b %b %b %b", ce1_q, ce2_q, shift_q, update_q, tdi_q);
    if (early_shift_q != shift_q && early_shift_q != shift_q >> 1) races++;
  endtask

  initial begin
    done_o = 1'b0;
    #10 u_probe.reset();
    check_scan(8'h32, 2'b01, 64'b110);
    check_scan(8'h38, 2'b10, 64'b001);
    if (races == 0) $fatal(1, "%m: sampling on rising JTCK works");
    if (!rst_n) $fatal(1, "%m: JRSTN is low outside Test-Logic-Reset");
    for (int i = 0; i < 3; i++) u_probe.pulse(1, 0);
    #10 if (rst_n) $fatal(1, "%m: JRSTN is high in Test-Logic-Reset");
    u_probe.idle(1);
    if ($test$plusargs("idcode")) u_probe.scan(0, 32, '0, out);
    done_o = 1'b1;
  end
endmodule
