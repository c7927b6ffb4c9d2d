// The whole system: CPU, RAM, OTBN, KMAC, the copy engine and the system's registers, on one bus
// and one clock. Hold rst_i for at least two cycles. uart_rx_i may be asynchronous.
module soc
  import soc_regs_pkg::*;
#(
    parameter int CLOCK_HZ = 25_000_000,
    parameter int BAUD = 115_200,
    parameter logic [31:0] BUILD_ID = '0,  // a hash of the RTL sources
    parameter BOARD_NAME = "unnamed",  // at most 16 characters
    parameter FIRMWARE = ""  // a $readmemh file of 32-bit words: the RAM from address 0
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic uart_rx_i,
    output logic uart_tx_o,
    output logic led_life_o,  // blinks about once a second
    output logic led_busy_o,  // low while the system only waits for a byte on uart_rx_i
    output logic led_error_o,  // set by the firmware

    // The ECP5's JTAGG primitive, pin for pin. With no debugger, tie the inputs low.
    input  logic       jtag_tck_i,
    input  logic       jtag_tdi_i,
    input  logic       jtag_shift_i,
    input  logic       jtag_update_i,
    input  logic       jtag_rst_ni,
    input  logic [1:0] jtag_ce_i,      // {JCE2, JCE1}
    output logic [1:0] jtag_tdo_o      // {JTDO2, JTDO1}
);
  wire unused_jtag = ^{jtag_tck_i, jtag_tdi_i, jtag_shift_i, jtag_update_i, jtag_rst_ni, jtag_ce_i};
  assign jtag_tdo_o = '0;

  localparam int RAM_ADDR_BITS = $clog2(SOC_RAM_BYTES);

  // RAM is a whole number of 16 KiB pages, so a few high bits decide.
  function automatic logic in_ram(logic [31:14] page);
    return page[31:RAM_ADDR_BITS] == '0 &&
           {1'b0, page[RAM_ADDR_BITS-1:14]} < SOC_RAM_BYTES[RAM_ADDR_BITS:14];
  endfunction

  cpu_pkg::bus_req_t bus;
  logic [31:2] fetch_addr;
  logic [31:0] fetch_data, bus_rdata, cycle;
  logic fetch_error_q, cpu_asleep;

  logic [31:0] ram_rdata, otbn_rdata, kmac_rdata, regs_rdata;
  logic otbn_rst, otbn_busy, otbn_irq, uart_rx_ready, uart_busy;

  logic [RAM_ADDR_BITS-1:2] copy_ram_addr;
  logic [15:2] copy_otbn_addr;
  logic [31:0] copy_wdata;
  logic copy_busy, copy_ram_write, copy_otbn_req, copy_otbn_write;

  // The bus. Only RAM takes less than a word. The CPU waits while the copy engine is busy.

  wire whole_word = bus.lanes == 4'b1111;
  wire to_ram = in_ram(bus.addr[31:14]);
  wire to_otbn = whole_word && bus.addr[31:16] == SOC_OTBN_BASE[31:16];
  wire to_kmac = whole_word && bus.addr[31:16] == SOC_KMAC_BASE[31:16];
  wire to_regs = whole_word && bus.addr[31:8] == SOC_REGS_BASE[31:8];

  wire granted = bus.valid && !copy_busy;
  wire regs_write = granted && to_regs && bus.write;
  wire [7:0] regs_offset = {bus.addr[7:2], 2'b00};
  wire [31:0] wdata = copy_busy ? copy_wdata : bus.wdata;

  logic from_otbn_q, from_kmac_q, from_regs_q;

  always_ff @(posedge clk_i) begin
    {from_otbn_q, from_kmac_q, from_regs_q} <= {to_otbn, to_kmac, to_regs};
    fetch_error_q <= !in_ram(fetch_addr[31:14]);
    led_busy_o <= !cpu_asleep || copy_busy || otbn_busy || uart_busy;
  end

  assign bus_rdata = from_otbn_q ? otbn_rdata :
                     from_kmac_q ? kmac_rdata :
                     from_regs_q ? regs_rdata : ram_rdata;
  assign led_life_o = cycle[$clog2(CLOCK_HZ)-1];

  cpu cpu (
      .clk_i,
      .rst_i,
      .fetch_addr_o(fetch_addr),
      .fetch_data_i(fetch_data),
      .fetch_error_i(fetch_error_q),
      .bus_req_o(bus),
      .bus_ready_i(!copy_busy),
      .bus_error_i(!(to_ram || to_otbn || to_kmac || to_regs)),
      .bus_rdata_i(bus_rdata),
      .wake_i(uart_rx_ready || otbn_irq),
      .asleep_o(cpu_asleep),
      .cycle_o(cycle)
  );

  soc_ram #(
      .WORDS(SOC_RAM_BYTES / 4),
      .FIRMWARE(FIRMWARE)
  ) ram (
      .clk_i,
      .fetch_addr_i(fetch_addr[RAM_ADDR_BITS-1:2]),
      .fetch_data_o(fetch_data),
      .addr_i(copy_busy ? copy_ram_addr : bus.addr[RAM_ADDR_BITS-1:2]),
      .write_lanes_i(granted && to_ram && bus.write && !rst_i ? bus.lanes : {4{copy_ram_write}}),
      .wdata_i(wdata),
      .rdata_o(ram_rdata)
  );

  soc_copy #(
      .RAM_ADDR_BITS(RAM_ADDR_BITS)
  ) copy (
      .clk_i,
      .rst_i,
      .write_i(regs_write),
      .offset_i(regs_offset),
      .wdata_i(bus.wdata[RAM_ADDR_BITS-1:0]),
      .busy_o(copy_busy),
      .ram_addr_o(copy_ram_addr),
      .ram_write_o(copy_ram_write),
      .ram_rdata_i(ram_rdata),
      .otbn_addr_o(copy_otbn_addr),
      .otbn_req_o(copy_otbn_req),
      .otbn_write_o(copy_otbn_write),
      .otbn_rdata_i(otbn_rdata),
      .wdata_o(copy_wdata)
  );

  logic [31:0] entropy;
  logic entropy_take;

  soc_regs #(
      .CLOCK_HZ(CLOCK_HZ),
      .BAUD(BAUD),
      .BUILD_ID(BUILD_ID),
      .BOARD_NAME(128'(BOARD_NAME))
  ) regs (
      .clk_i,
      .rst_i,
      .read_i(granted && to_regs && !bus.write),
      .write_i(regs_write),
      .offset_i(regs_offset),
      .wdata_i(bus.wdata),
      .rdata_o(regs_rdata),
      .uart_rx_i,
      .uart_tx_o,
      .uart_rx_ready_o(uart_rx_ready),
      .uart_busy_o(uart_busy),
      .cycle_i(cycle),
      .otbn_busy_i(otbn_busy),
      .otbn_rst_o(otbn_rst),
      .entropy_o(entropy),
      .entropy_take_i(entropy_take),
      .led_error_o
  );

  kmac_pkg::app_req_t kmac_req;
  kmac_pkg::app_rsp_t kmac_rsp;

  otbn otbn (
      .clk_i,
      .rst_i(otbn_rst),
      .bus_req_i(copy_otbn_req || (granted && to_otbn)),
      .bus_we_i(copy_busy ? copy_otbn_write : bus.write),
      .bus_addr_i(copy_busy ? copy_otbn_addr : bus.addr[15:2]),
      .bus_wdata_i(wdata),
      .bus_rdata_o(otbn_rdata),
      .busy_o(otbn_busy),
      .irq_o(otbn_irq),
      .entropy_i(entropy),
      .entropy_take_o(entropy_take),
      .kmac_req_o(kmac_req),
      .kmac_rsp_i(kmac_rsp)
  );

  kmac kmac (
      .clk_i,
      .rst_i(otbn_rst),
      .bus_req_i(granted && to_kmac),
      .bus_we_i(bus.write),
      .bus_addr_i(bus.addr[15:2]),
      .bus_wdata_i(bus.wdata),
      .bus_rdata_o(kmac_rdata),
      .app_req_i(kmac_req),
      .app_rsp_o(kmac_rsp)
  );
endmodule
