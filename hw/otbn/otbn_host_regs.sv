// The registers that the host CPU sees, and its way into the memories.
// The bus takes an access every cycle, and read data follows a cycle later.
module otbn_host_regs
  import otbn_pkg::*;
  import otbn_regs_pkg::*;
(
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            bus_req_i,
    input  logic            bus_we_i,
    input  logic     [15:2] bus_addr_i,
    input  word_t           bus_wdata_i,
    output word_t           bus_rdata_o,
    output logic            irq_o,
    output mem_req_t        imem_req_o,   // only while idle
    output mem_req_t        dmem_req_o,
    input  word_t           imem_word_i,
    input  word_t           dmem_word_i,
    output logic     [ 7:0] command_o,
    output logic            fatal_o,
    input  logic     [ 7:0] status_i,
    input  logic            done_i,
    input  logic            retire_i,
    input  logic            halt_i,
    input  faults_t         faults_i,
    output word_t           insn_count_o
);
  logic [15:0] address;
  logic idle, locked, write, in_imem, in_dmem;

  assign address = {bus_addr_i, 2'b00};
  assign idle = status_i == OTBN_STATUS_IDLE;
  assign locked = status_i == OTBN_STATUS_LOCKED;
  assign write = bus_req_i && bus_we_i;
  assign in_imem = bus_req_i && address[15:14] == OTBN_IMEM[15:14];
  assign in_dmem = bus_req_i && address[15:14] == OTBN_DMEM[15:14];

  function automatic mem_req_t window(logic selected);
    return '{
        read: selected && idle && !bus_we_i,
        write_word: selected && idle && bus_we_i,
        write_row: 1'b0,
        addr: 13'(address[13:2]),
        word: bus_wdata_i
    };
  endfunction

  always_comb imem_req_o = window(in_imem);
  always_comb dmem_req_o = window(in_dmem);

  word_t checksum;

  otbn_load_checksum u_load_checksum (
      .clk_i,
      .rst_i,
      .set_i     (write && address == OTBN_LOAD_CHECKSUM),
      .add_i     (imem_req_o.write_word || dmem_req_o.write_word),
      .place_i   ({in_imem, 3'b000, address[13:2]}),
      .data_i    (bus_wdata_i),
      .checksum_o(checksum)
  );

  // Commands and their outcome
  logic execute, begins, illegal_access, software_fatal;
  logic errors_fatal_q, illegal_access_q, software_fatal_q, intr_state_q, intr_enable_q;
  logic timing_q;
  word_t err_bits_q, cycles_q;

  assign command_o = write && address == OTBN_CMD && idle ? bus_wdata_i[7:0] : '0;
  assign execute = command_o == OTBN_CMD_EXECUTE;
  assign begins = execute || command_o == OTBN_CMD_WIPE_DMEM || command_o == OTBN_CMD_WIPE_IMEM;
  assign illegal_access = (in_imem || in_dmem) && !idle && !locked;
  assign software_fatal = errors_fatal_q && timing_q && err_bits_q[5:0] != 0;
  assign fatal_o = illegal_access_q || software_fatal_q;
  assign irq_o = intr_state_q && intr_enable_q;

  always_ff @(posedge clk_i) begin
    if (write && address == OTBN_CTRL && idle) errors_fatal_q <= bus_wdata_i[0];
    if (write && address == OTBN_INTR_ENABLE) intr_enable_q <= bus_wdata_i[0];
    if (write && address == OTBN_INTR_STATE && bus_wdata_i[0]) intr_state_q <= 1'b0;
    if (done_i || (write && address == OTBN_INTR_TEST && bus_wdata_i[0])) intr_state_q <= 1'b1;

    if (illegal_access) illegal_access_q <= 1'b1;
    if (software_fatal) software_fatal_q <= 1'b1;

    if (execute || (write && address == OTBN_ERR_BITS && (idle || locked))) err_bits_q <= '0;
    else
      err_bits_q <= err_bits_q | (halt_i ? 32'(faults_i) : '0) |
          (illegal_access ? OTBN_ERR_ILLEGAL_BUS_ACCESS : '0) |
          (software_fatal ? OTBN_ERR_FATAL_SOFTWARE : '0);

    // Both counts stop at their largest value.
    if (begins || locked || (write && address == OTBN_INSN_CNT && idle)) insn_count_o <= '0;
    else if (retire_i && insn_count_o != '1) insn_count_o <= insn_count_o + 1;

    if (execute || done_i) timing_q <= execute;
    if (execute) cycles_q <= '0;
    else if (timing_q && cycles_q != '1) cycles_q <= cycles_q + 1;

    if (rst_i) begin
      {errors_fatal_q, illegal_access_q, software_fatal_q, intr_state_q, intr_enable_q} <= '0;
      {timing_q, err_bits_q, cycles_q, insn_count_o} <= '0;
    end
  end

  // Reading
  word_t register_q;
  logic from_imem_q, from_dmem_q;

  always_ff @(posedge clk_i) begin
    {from_imem_q, from_dmem_q} <= {imem_req_o.read, dmem_req_o.read};
    case (address)
      OTBN_INTR_STATE: register_q <= 32'(intr_state_q);
      OTBN_INTR_ENABLE: register_q <= 32'(intr_enable_q);
      OTBN_CTRL: register_q <= 32'(errors_fatal_q);
      OTBN_STATUS: register_q <= 32'(status_i);
      OTBN_ERR_BITS: register_q <= err_bits_q & 32'h00a0007f;  // the others are never set
      OTBN_FATAL_ALERT_CAUSE: register_q <= 32'({software_fatal_q, 1'b0, illegal_access_q, 5'b0});
      OTBN_INSN_CNT: register_q <= insn_count_o;
      OTBN_LOAD_CHECKSUM: register_q <= checksum;
      OTBN_CYCLES: register_q <= cycles_q;
      default: register_q <= '0;
    endcase
  end

  assign bus_rdata_o = from_imem_q ? imem_word_i : from_dmem_q ? dmem_word_i : register_q;
endmodule
