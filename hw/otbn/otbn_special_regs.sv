// The CSRs and WSRs as instructions see them, but for ACC and the flags, which stay by their units.
module otbn_special_regs
  import otbn_pkg::*;
  import kmac_pkg::*;
(
    input  logic             clk_i,
    input  logic             restart_i,      // zero MOD
    input  logic             running_i,      // otherwise RND and the KMAC session are dropped
    // The executing instruction
    input  csr_ctrl_t        csr_i,
    input  word_t            rs1_i,
    output word_t            csr_rdata_o,
    input  wsr_read_t        wsr_read_i,
    input  wsr_write_t       wsr_write_i,
    input  wide_t            wsr_wdata_i,
    output wide_t            wsr_rdata_o,    // zero unless read
    output logic             waiting_o,
    output logic             rnd_repeated_o,
    // The registers' other ends
    input  flags_t     [1:0] flags_i,
    output logic       [1:0] flags_write_o,
    output flags_t     [1:0] flags_wdata_o,
    output wide_t            modulus_o,
    input  wide_t            urnd_i,
    input  word_t            insn_count_i,
    input  word_t            entropy_i,
    output logic             entropy_take_o,
    output app_req_t         kmac_req_o,
    input  app_rsp_t         kmac_rsp_i
);
  // Restore words of 32 bits, a state of 177, and control disabled
  localparam word_t UrndStatus = {6'd32, 10'd177, 16'b0};

  word_t kmac_status, kmac_cfg, kmac_strb, csr_wdata;
  wide_t rnd, kmac_s0, kmac_s1;
  csr_e written;

  always_comb begin
    case (csr_i.name)
      CsrFg0: csr_rdata_o = 32'(flags_i[0]);
      CsrFg1: csr_rdata_o = 32'(flags_i[1]);
      CsrFlags: csr_rdata_o = 32'(flags_i);
      CsrMod: csr_rdata_o = modulus_o[32*csr_i.mod_word+:32];
      CsrKmacStatus: csr_rdata_o = kmac_status;
      CsrKmacCfg: csr_rdata_o = kmac_cfg;
      CsrKmacStrb: csr_rdata_o = kmac_strb;
      CsrRnd: csr_rdata_o = rnd[31:0];
      CsrUrnd: csr_rdata_o = urnd_i[31:0];
      CsrUrndStatus: csr_rdata_o = UrndStatus;
      CsrInsnCnt: csr_rdata_o = insn_count_i;
      default: csr_rdata_o = '0;
    endcase
  end

  always_comb begin
    wsr_rdata_o = '0;
    if (wsr_read_i.modulus) wsr_rdata_o |= modulus_o;
    if (wsr_read_i.rnd) wsr_rdata_o |= rnd;
    if (wsr_read_i.urnd) wsr_rdata_o |= urnd_i;
    if (wsr_read_i.kmac_s0) wsr_rdata_o |= kmac_s0;
    if (wsr_read_i.kmac_s1) wsr_rdata_o |= kmac_s1;
  end

  assign csr_wdata = csr_i.set_bits ? rs1_i | csr_rdata_o : rs1_i;
  assign written = csr_i.write ? csr_i.name : CsrZero;

  assign flags_write_o = {written == CsrFg1, written == CsrFg0} | {2{written == CsrFlags}};
  assign flags_wdata_o = {written == CsrFlags ? csr_wdata[7:4] : csr_wdata[3:0], csr_wdata[3:0]};

  always_ff @(posedge clk_i) begin
    if (restart_i) modulus_o <= '0;
    else if (wsr_write_i.modulus) modulus_o <= wsr_wdata_i;
    else if (written == CsrMod)
      for (int i = 0; i < 8; i++) if (csr_i.mod_word == 3'(i)) modulus_o[32*i+:32] <= csr_wdata;
  end

  logic read_rnd, rnd_full, rnd_repeated;

  assign read_rnd = wsr_read_i.rnd || (csr_i.read && csr_i.name == CsrRnd);
  assign waiting_o = read_rnd && !rnd_full;
  assign rnd_repeated_o = read_rnd && rnd_full && rnd_repeated;

  otbn_rnd u_rnd (
      .clk_i,
      .clear_i   (!running_i),
      .prefetch_i(written == CsrRndPrefetch),
      .read_i    (read_rnd),
      .entropy_i,
      .take_o    (entropy_take_o),
      .full_o    (rnd_full),
      .repeated_o(rnd_repeated),
      .rnd_o     (rnd)
  );

  otbn_kmac_port u_kmac_port (
      .clk_i,
      .drop_i        (!running_i),
      .write_status_i(written == CsrKmacStatus),
      .write_ctrl_i  (written == CsrKmacCtrl),
      .write_cfg_i   (written == CsrKmacCfg),
      .write_strb_i  (written == CsrKmacStrb),
      .csr_wdata_i   (csr_wdata),
      .status_o      (kmac_status),
      .cfg_o         (kmac_cfg),
      .strb_o        (kmac_strb),
      .read_share_i  ({wsr_read_i.kmac_s1, wsr_read_i.kmac_s0}),
      .write_share_i ({wsr_write_i.kmac_s1, wsr_write_i.kmac_s0}),
      .wsr_wdata_i,
      .share0_o      (kmac_s0),
      .share1_o      (kmac_s1),
      .mask_i        (urnd_i[63:0]),
      .req_o         (kmac_req_o),
      .rsp_i         (kmac_rsp_i)
  );
endmodule
