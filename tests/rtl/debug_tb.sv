// The debug transport and module as on a physical board: TCK from far slower to far faster than the
// system's clock, scans that pause or come too early, and a bus that keeps the debugger waiting.
module debug_tb
  import debug_regs_pkg::*;
;
  localparam int ClockHalfPeriod = 50;
  localparam int Words = 16;
  localparam logic [1:0] Other = 2'b00, Dtmcs = 2'b01, Dmi = 2'b10;
  localparam logic [1:0] Nop = 2'd0, Read = 2'd1, Write = 2'd2, Busy = 2'd3;
  localparam logic [31:0] ReadOnAddress = 1 << 20, Increment = 1 << 16, ReadOnData = 1 << 15;
  localparam logic [31:0] ClearError = 7 << 12;

  logic clk = 1'b0, rst = 1'b1;
  initial forever #ClockHalfPeriod clk = !clk;

  logic tck = 1'b0, tdi = 1'b0, shift = 1'b0, update = 1'b0;
  logic [1:0] ce = '0, tdo;
  logic valid, ready, write, bus_ready = 1'b0;
  logic [6:0] addr;
  logic [31:0] wdata, rdata, bus_rdata;
  cpu_pkg::bus_req_t bus;
  cpu_pkg::debug_req_t unused_hart;
  logic unused_rst;
  logic [1:0] unused_mailbox;

  debug_transport transport (
      .jtag_tck_i(tck),
      .jtag_tdi_i(tdi),
      .jtag_shift_i(shift),
      .jtag_update_i(update),
      .jtag_rst_ni(!rst),
      .jtag_ce_i(ce),
      .jtag_tdo_o(tdo),
      .clk_i(clk),
      .valid_o(valid),
      .ready_i(ready),
      .write_o(write),
      .addr_o(addr),
      .wdata_o(wdata),
      .rdata_i(rdata)
  );

  debug_module debug (
      .clk_i(clk),
      .rst_i(rst),
      .valid_i(valid),
      .ready_o(ready),
      .write_i(write),
      .addr_i(addr),
      .wdata_i(wdata),
      .rdata_o(rdata),
      .system_rst_o(unused_rst),
      .hart_o(unused_hart),
      .hart_i('0),
      .bus_req_o(bus),
      .bus_ready_i(bus_ready),
      .bus_error_i(bus.addr >= 30'(Words)),
      .bus_rdata_i(bus_rdata),
      .mailbox_i('0),
      .mailbox_write_o(unused_mailbox)
  );

  logic [31:0] memory[Words];

  always_ff @(posedge clk) begin
    bus_ready <= $urandom_range(3) == 0;
    bus_rdata <= bus.valid && bus_ready ? memory[bus.addr[5:2]] : $urandom;
    for (int lane = 0; lane < 4; lane++) begin
      if (bus.valid && bus_ready && bus.write && bus.lanes[lane]) begin
        memory[bus.addr[5:2]][8*lane+:8] <= bus.wdata[8*lane+:8];
      end
    end
  end

  int tck_half_period = 1, idle_periods, busy_scans = 0;
  logic tdi_pin = 1'b0, tdo_pin;

  // One period of TCK, from a rising edge that registers TDI and enters a state of the TAP.
  task automatic period(logic [1:0] next_ce, logic next_shift, logic next_update);
    {tck, tdi, ce, shift, update} = {1'b1, tdi_pin, next_ce, next_shift, next_update};
    tdi_pin = 1'($urandom);
    #tck_half_period tdo_pin = |(tdo & ce);
    tck = 1'b0;
    #tck_half_period;
  endtask

  // JSHIFT and JUPDATE are driven for other instructions too, as one account of JTAGG has it.
  task automatic scan(logic [1:0] register, logic [40:0] in, output logic [40:0] out);
    out = '0;
    period('0, 0, 0);  // Select
    period(register, 0, 0);  // Capture
    for (int i = 0; i < (register == Dtmcs ? 32 : 41); i++) begin
      period(register, 1, 0);
      {out[i], tdi_pin} = {tdo_pin, in[i]};
      if ($urandom_range(30) == 0) repeat (3) period('0, 0, 0);  // Exit1, Pause, Exit2
    end
    period('0, 0, 0);  // Exit1 or Exit2
    period('0, 0, 1);  // Update
    repeat (idle_periods) period('0, 0, 0);
  endtask

  // Repeats a scan, as a debugger does, until it is not too early.
  task automatic dmi(logic [1:0] op, logic [6:0] address, logic [31:0] data,
                     output logic [31:0] previous);
    logic [40:0] out;
    scan(Dmi, {address, data, op}, out);
    while (out[1:0] == Busy) begin
      busy_scans++;
      idle_periods++;
      scan(Dtmcs, 41'h10000, out);
      if (out != 41'h2c71) $fatal(1, "dtmcs is %h when busy", out);
      scan(Dmi, {address, data, op}, out);
    end
    if (out[1:0] != '0) $fatal(1, "dmi failed");
    previous = out[33:2];
  endtask

  task automatic put(logic [6:0] address, logic [31:0] data);
    logic [31:0] unused;
    dmi(Write, address, data, unused);
  endtask

  task automatic check(logic [6:0] address, logic [31:0] expected, logic [31:0] mask);
    logic [31:0] data;
    logic [40:0] unused;
    dmi(Read, address, '0, data);
    dmi(Nop, '0, '0, data);
    if (((data ^ expected) & mask) != '0) begin
      $fatal(1, "half period %0d: register %h is %h, not %h", tck_half_period, address, data,
             expected);
    end
    scan(Other, {DEBUG_DMCONTROL, 32'b0, Write}, unused);
  endtask

  // Fills the memory in units of 2^written bytes, and reads it back in units of 2^read.
  task automatic round_trip(int written, int read);
    logic [32*Words+31:0] bits = '0;
    for (int i = 0; i < Words; i++) bits[32*i+:32] = $urandom;
    put(DEBUG_SBCS, written << 17 | Increment);
    put(DEBUG_SBADDRESS0, 0);
    for (int i = 0; i < 32 * Words; i += 8 << written) put(DEBUG_SBDATA0, bits[i+:32]);
    check(DEBUG_SBADDRESS0, 4 * Words, '1);
    put(DEBUG_SBCS, read << 17 | Increment | ReadOnAddress | ReadOnData);
    put(DEBUG_SBADDRESS0, 0);
    for (int i = 0; i < 32 * Words; i += 8 << read) begin
      check(DEBUG_SBDATA0, bits[i+:32], ~('1 << (8 << read)));
    end
    check(DEBUG_SBCS, 2 << 12, ClearError);  // it has read ahead, past the end
    put(DEBUG_SBCS, ClearError);
  endtask

  task automatic check_refusal(int size, int address, int error);
    put(DEBUG_SBCS, size << 17 | ReadOnAddress | ClearError);
    put(DEBUG_SBADDRESS0, address);
    check(DEBUG_SBCS, error << 12, ClearError);
    put(DEBUG_SBCS, ClearError);
  endtask

  initial begin
    static int half_periods[6] = '{3, 17, 49, 50, 53, 311};
    repeat (8 * ClockHalfPeriod) period('0, 0, 0);
    rst = 1'b0;
    foreach (half_periods[i]) begin
      tck_half_period = half_periods[i];
      idle_periods = 0;
      put(DEBUG_DMCONTROL, DEBUG_DMCONTROL_DMACTIVE);
      round_trip(i % 3, (i + i / 3) % 3);
      check_refusal(1, 1, 3);
      check_refusal(2, 2, 3);
      check_refusal(3, 0, 4);
    end
    if (busy_scans == 0) $fatal(1, "no scan came too early");
    $display("debug_tb: passed, with %0d scans repeated", busy_scans);
    $finish;
  end
endmodule
