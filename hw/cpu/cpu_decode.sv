// Decodes RV32IM, Zicsr, Zifencei, mret and wfi. Every other word is OP_ILLEGAL. Combinational.
module cpu_decode
  import cpu_pkg::*;
(
    input  logic [31:0] word_i,
    output insn_t       insn_o
);
  localparam logic [6:0] LOAD = 7'h03, MISC_MEM = 7'h0f, OP_IMM = 7'h13, AUIPC = 7'h17;
  localparam logic [6:0] STORE = 7'h23, OP = 7'h33, LUI = 7'h37, BRANCH = 7'h63;
  localparam logic [6:0] JALR = 7'h67, JAL = 7'h6f, SYSTEM = 7'h73;

  wire [2:0] funct3 = word_i[14:12];
  wire [6:0] funct7 = word_i[31:25];
  wire sign = word_i[31];

  wire is_shift = funct3[1:0] == 2'b01;
  wire alu_funct7 = funct7 == 7'h00 || (funct7 == 7'h20 && (funct3 == 3'd0 || funct3 == 3'd5));

  always_comb begin
    insn_o.op = OP_ILLEGAL;
    insn_o.funct3 = funct3;
    insn_o.alternate = 1'b0;
    insn_o.use_imm = 1'b0;
    insn_o.rs1 = word_i[19:15];
    insn_o.rs2 = '0;
    insn_o.rd = word_i[11:7];
    insn_o.imm = {{20{sign}}, word_i[31:20]};

    case (word_i[6:0])
      LUI, AUIPC: begin
        insn_o.op = word_i[6:0] == LUI ? OP_ALU : OP_AUIPC;
        insn_o.funct3 = 3'd0;  // lui adds its immediate to x0
        insn_o.use_imm = 1'b1;
        insn_o.rs1 = '0;
        insn_o.imm = {word_i[31:12], 12'b0};
      end
      JAL: begin
        insn_o.op  = OP_JAL;
        insn_o.rs1 = '0;
        insn_o.imm = {{12{sign}}, word_i[19:12], word_i[20], word_i[30:21], 1'b0};
      end
      JALR: if (funct3 == 3'd0) insn_o.op = OP_JALR;
      BRANCH: begin
        if (funct3[2:1] != 2'b01) insn_o.op = OP_BRANCH;
        insn_o.rs2 = word_i[24:20];
        insn_o.rd  = '0;
        insn_o.imm = {{20{sign}}, word_i[7], word_i[30:25], word_i[11:8], 1'b0};
      end
      LOAD: if (funct3 != 3'd3 && funct3[2:1] != 2'b11) insn_o.op = OP_LOAD;
      STORE: begin
        if (!funct3[2] && funct3 != 3'd3) insn_o.op = OP_STORE;
        insn_o.rs2 = word_i[24:20];
        insn_o.rd  = '0;
        insn_o.imm = {{20{sign}}, word_i[31:25], word_i[11:7]};
      end
      OP_IMM: begin
        if (!is_shift || alu_funct7) insn_o.op = OP_ALU;
        insn_o.alternate = is_shift && word_i[30];
        insn_o.use_imm   = 1'b1;
      end
      OP: begin
        if (funct7 == 7'h01) insn_o.op = OP_MULDIV;
        else if (alu_funct7) insn_o.op = OP_ALU;
        insn_o.alternate = word_i[30];
        insn_o.rs2 = word_i[24:20];
      end
      MISC_MEM: begin
        if (funct3[2:1] == 2'b00) insn_o.op = OP_FENCE;
        insn_o.rd = '0;
      end
      SYSTEM: begin
        insn_o.use_imm = funct3[2];
        if (funct3[1:0] != 2'b00) insn_o.op = OP_CSR;
        else if (word_i[19:7] == '0) begin
          case (word_i[31:20])
            12'h000: insn_o.op = OP_ECALL;
            12'h001: insn_o.op = OP_EBREAK;
            12'h105: insn_o.op = OP_WFI;
            12'h302: insn_o.op = OP_MRET;
            default: ;
          endcase
        end
      end
      default: ;
    endcase
  end
endmodule
