// The ECP5's JTAG port with its two user registers, ER1 and ER2. It refuses to scan the data
// register of any other instruction.
//
// JTDI is TDI a period late, and JTDO1 and JTDO2 are taken on falling TCK. The outputs that change
// on rising TCK race with JTCK in the cell, so here they are junk while JTCK rises.
module JTAGG (
    input  logic TCK, TMS, TDI,
    output logic TDO,
    output logic JTCK, JTDI, JSHIFT, JUPDATE, JRSTN, JCE1, JCE2,
    input  logic JTDO1, JTDO2
);
  localparam logic [7:0] ER1 = 8'h32, ER2 = 8'h38, IDCODE = 8'he0;
  localparam logic [7:0] IR_CAPTURE = 8'h01;

  typedef enum logic [3:0] {
    RESET, IDLE,
    SELECT_DR, CAPTURE_DR, SHIFT_DR, EXIT1_DR, PAUSE_DR, EXIT2_DR, UPDATE_DR,
    SELECT_IR, CAPTURE_IR, SHIFT_IR, EXIT1_IR, PAUSE_IR, EXIT2_IR, UPDATE_IR
  } state_e;

  function automatic state_e after(state_e from, logic tms);
    case (from)
      RESET: return tms ? RESET : IDLE;
      IDLE, UPDATE_DR, UPDATE_IR: return tms ? SELECT_DR : IDLE;
      SELECT_DR: return tms ? SELECT_IR : CAPTURE_DR;
      CAPTURE_DR, SHIFT_DR: return tms ? EXIT1_DR : SHIFT_DR;
      EXIT1_DR: return tms ? UPDATE_DR : PAUSE_DR;
      PAUSE_DR: return tms ? EXIT2_DR : PAUSE_DR;
      EXIT2_DR: return tms ? UPDATE_DR : SHIFT_DR;
      SELECT_IR: return tms ? RESET : CAPTURE_IR;
      CAPTURE_IR, SHIFT_IR: return tms ? EXIT1_IR : SHIFT_IR;
      EXIT1_IR: return tms ? UPDATE_IR : PAUSE_IR;
      PAUSE_IR: return tms ? EXIT2_IR : PAUSE_IR;
      EXIT2_IR: return tms ? UPDATE_IR : SHIFT_IR;
    endcase
  endfunction

  state_e state = RESET;
  logic [7:0] instruction = IDCODE, scanned = '0;
  logic tdi;

  initial begin
    {TDO, JTCK, JTDI, JSHIFT, JUPDATE, JRSTN, JCE1, JCE2} = '0;
    forever begin
      @(posedge TCK);
      if (state == CAPTURE_IR) scanned = IR_CAPTURE;
      if (state == SHIFT_IR) scanned = {TDI, scanned[7:1]};
      if (state == CAPTURE_DR && instruction != ER1 && instruction != ER2)
        $fatal(1, "JTAGG: no model of instruction 0x%h", instruction);
      state = after(state, TMS);
      tdi = TDI;

      {JTDI, JSHIFT, JUPDATE, JCE1, JCE2} = 5'($urandom);
      #1 JTCK = 1'b1;
      #1 JTDI = tdi;
      JSHIFT = state == SHIFT_DR;
      JUPDATE = state == UPDATE_DR;
      JCE1 = instruction == ER1 && state inside {CAPTURE_DR, SHIFT_DR};
      JCE2 = instruction == ER2 && state inside {CAPTURE_DR, SHIFT_DR};

      @(negedge TCK);
      if (state == RESET) instruction = IDCODE;
      if (state == UPDATE_IR) instruction = scanned;
      if (state == SHIFT_IR) TDO = scanned[0];
      if (state == SHIFT_DR) TDO = instruction == ER1 ? JTDO1 : JTDO2;
      #1 JTCK = 1'b0;
      #1 JRSTN = state != RESET;
    end
  end
endmodule
