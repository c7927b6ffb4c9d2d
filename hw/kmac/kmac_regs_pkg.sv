// The KMAC block as the host CPU sees it: byte offsets and field values. See docs/kmac.md.
package kmac_regs_pkg;
  // verilator lint_off UNUSEDPARAM
  localparam logic [15:0] KMAC_CFG = 16'h0000;
  localparam logic [15:0] KMAC_CMD = 16'h0004;
  localparam logic [15:0] KMAC_STATUS = 16'h0008;
  localparam logic [15:0] KMAC_MSG_LO = 16'h0010;
  localparam logic [15:0] KMAC_MSG_HI = 16'h0014;
  localparam logic [15:0] KMAC_DIGEST_LO = 16'h0018;
  localparam logic [15:0] KMAC_DIGEST_HI = 16'h001c;
  localparam logic [15:0] KMAC_PREFIX = 16'h0200;
  localparam logic [15:0] KMAC_KEY = 16'h0300;
  localparam logic [31:0] KMAC_HEADER_BYTES = 32'ha8;  // of each of the two windows above

  localparam logic [31:0] KMAC_CFG_XOF = 32'h01;
  localparam logic [31:0] KMAC_CFG_STRENGTH_128 = 32'h00;
  localparam logic [31:0] KMAC_CFG_STRENGTH_224 = 32'h02;
  localparam logic [31:0] KMAC_CFG_STRENGTH_256 = 32'h04;
  localparam logic [31:0] KMAC_CFG_STRENGTH_384 = 32'h06;
  localparam logic [31:0] KMAC_CFG_STRENGTH_512 = 32'h08;
  localparam logic [31:0] KMAC_CFG_MODE_SHA3 = 32'h00;
  localparam logic [31:0] KMAC_CFG_MODE_SHAKE = 32'h10;
  localparam logic [31:0] KMAC_CFG_MODE_CSHAKE = 32'h20;
  localparam logic [31:0] KMAC_CFG_MODE_KMAC = 32'h30;
  localparam logic [31:0] KMAC_CFG_BARE = 32'h40;  // the message brings its own header blocks

  localparam logic [31:0] KMAC_CMD_START = 32'h01;
  localparam logic [31:0] KMAC_CMD_SEND = 32'h02;  // bits 11:8 hold the number of bytes, 1 to 8
  localparam logic [31:0] KMAC_CMD_PROCESS = 32'h04;
  localparam logic [31:0] KMAC_CMD_NEXT = 32'h08;
  localparam logic [31:0] KMAC_CMD_DONE = 32'h10;

  localparam logic [31:0] KMAC_STATUS_READY = 32'h1;
  localparam logic [31:0] KMAC_STATUS_DIGEST_VALID = 32'h2;
  localparam logic [31:0] KMAC_STATUS_CFG_ERROR = 32'h4;
  localparam logic [31:0] KMAC_STATUS_CMD_ERROR = 32'h8;
  // verilator lint_on UNUSEDPARAM
endpackage
