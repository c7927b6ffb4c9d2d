// The ECP5's block RAM, without output registers or inverted clocks. It refuses other settings.
//
// Ports are 1, 2, 4, 9 or 18 bits wide. If port A is 36 bits wide, it only writes and port B only
// reads, and a 36-bit word takes the data pins of both. A word is junk if one port writes it while
// the other reads it, and stays junk if both write it.
module DP16KD
  import ecp5_pkg::*;
#(
    parameter int DATA_WIDTH_A = 18, int DATA_WIDTH_B = 18,
    parameter text_t WRITEMODE_A = "NORMAL", text_t WRITEMODE_B = "NORMAL",
    parameter text_t REGMODE_A = "NOREG", text_t REGMODE_B = "NOREG",
    parameter text_t CSDECODE_A = "0b000", text_t CSDECODE_B = "0b000",
    parameter text_t CLKAMUX = "CLKA", text_t CLKBMUX = "CLKB",
    parameter text_t RESETMODE = "SYNC", text_t ASYNC_RESET_RELEASE = "SYNC",
    parameter text_t GSR = "DISABLED",
    parameter init_t INITVAL_00 = '0, init_t INITVAL_01 = '0, init_t INITVAL_02 = '0,
    parameter init_t INITVAL_03 = '0, init_t INITVAL_04 = '0, init_t INITVAL_05 = '0,
    parameter init_t INITVAL_06 = '0, init_t INITVAL_07 = '0, init_t INITVAL_08 = '0,
    parameter init_t INITVAL_09 = '0, init_t INITVAL_0A = '0, init_t INITVAL_0B = '0,
    parameter init_t INITVAL_0C = '0, init_t INITVAL_0D = '0, init_t INITVAL_0E = '0,
    parameter init_t INITVAL_0F = '0, init_t INITVAL_10 = '0, init_t INITVAL_11 = '0,
    parameter init_t INITVAL_12 = '0, init_t INITVAL_13 = '0, init_t INITVAL_14 = '0,
    parameter init_t INITVAL_15 = '0, init_t INITVAL_16 = '0, init_t INITVAL_17 = '0,
    parameter init_t INITVAL_18 = '0, init_t INITVAL_19 = '0, init_t INITVAL_1A = '0,
    parameter init_t INITVAL_1B = '0, init_t INITVAL_1C = '0, init_t INITVAL_1D = '0,
    parameter init_t INITVAL_1E = '0, init_t INITVAL_1F = '0, init_t INITVAL_20 = '0,
    parameter init_t INITVAL_21 = '0, init_t INITVAL_22 = '0, init_t INITVAL_23 = '0,
    parameter init_t INITVAL_24 = '0, init_t INITVAL_25 = '0, init_t INITVAL_26 = '0,
    parameter init_t INITVAL_27 = '0, init_t INITVAL_28 = '0, init_t INITVAL_29 = '0,
    parameter init_t INITVAL_2A = '0, init_t INITVAL_2B = '0, init_t INITVAL_2C = '0,
    parameter init_t INITVAL_2D = '0, init_t INITVAL_2E = '0, init_t INITVAL_2F = '0,
    parameter init_t INITVAL_30 = '0, init_t INITVAL_31 = '0, init_t INITVAL_32 = '0,
    parameter init_t INITVAL_33 = '0, init_t INITVAL_34 = '0, init_t INITVAL_35 = '0,
    parameter init_t INITVAL_36 = '0, init_t INITVAL_37 = '0, init_t INITVAL_38 = '0,
    parameter init_t INITVAL_39 = '0, init_t INITVAL_3A = '0, init_t INITVAL_3B = '0,
    parameter init_t INITVAL_3C = '0, init_t INITVAL_3D = '0, init_t INITVAL_3E = '0,
    parameter init_t INITVAL_3F = '0
) (
    input  logic CLKA, CEA, WEA, RSTA, CSA0, CSA1, CSA2,
    input  logic CLKB, CEB, WEB, RSTB, CSB0, CSB1, CSB2,
    // verilator lint_off UNUSEDSIGNAL
    input  logic OCEA, OCEB,  // for the output registers
    // verilator lint_on UNUSEDSIGNAL
    input  logic ADA0, ADA1, ADA2, ADA3, ADA4, ADA5, ADA6, ADA7, ADA8, ADA9, ADA10, ADA11, ADA12,
                 ADA13,
    input  logic ADB0, ADB1, ADB2, ADB3, ADB4, ADB5, ADB6, ADB7, ADB8, ADB9, ADB10, ADB11, ADB12,
                 ADB13,
    input  logic DIA0, DIA1, DIA2, DIA3, DIA4, DIA5, DIA6, DIA7, DIA8, DIA9, DIA10, DIA11, DIA12,
                 DIA13, DIA14, DIA15, DIA16, DIA17,
    input  logic DIB0, DIB1, DIB2, DIB3, DIB4, DIB5, DIB6, DIB7, DIB8, DIB9, DIB10, DIB11, DIB12,
                 DIB13, DIB14, DIB15, DIB16, DIB17,
    output logic DOA0, DOA1, DOA2, DOA3, DOA4, DOA5, DOA6, DOA7, DOA8, DOA9, DOA10, DOA11, DOA12,
                 DOA13, DOA14, DOA15, DOA16, DOA17,
    output logic DOB0, DOB1, DOB2, DOB3, DOB4, DOB5, DOB6, DOB7, DOB8, DOB9, DOB10, DOB11, DOB12,
                 DOB13, DOB14, DOB15, DOB16, DOB17
);
  localparam bit WIDE = DATA_WIDTH_A == 36;
  localparam bit ASYNC_RESET = RESETMODE == "ASYNC";

  if (!(DATA_WIDTH_A inside {1, 2, 4, 9, 18, 36}) ||
      !(DATA_WIDTH_B inside {1, 2, 4, 9, 18} || (WIDE && DATA_WIDTH_B == 36)))
    $fatal(1, "DP16KD: no model of this DATA_WIDTH");
  if (!is_write_mode(WRITEMODE_A) || !is_write_mode(WRITEMODE_B))
    $fatal(1, "DP16KD: no model of this WRITEMODE");
  if (REGMODE_A != "NOREG" || REGMODE_B != "NOREG") $fatal(1, "DP16KD: no model of this REGMODE");
  if (CSDECODE_A != "0b000" || CSDECODE_B != "0b000")
    $fatal(1, "DP16KD: no model of this CSDECODE");
  if (CLKAMUX != "CLKA" || CLKBMUX != "CLKB")
    $fatal(1, "DP16KD: no model of this CLKAMUX or CLKBMUX");
  if (!(ASYNC_RESET || RESETMODE == "SYNC") || ASYNC_RESET_RELEASE != RESETMODE)
    $fatal(1, "DP16KD: no model of this RESETMODE");
  if (GSR != "DISABLED") $fatal(1, "DP16KD: no model of this GSR");

  function automatic bit is_write_mode(text_t mode);
    return mode == "NORMAL" || mode == "WRITETHROUGH" || mode == "READBEFOREWRITE";
  endfunction

  localparam logic [64*320-1:0] CONTENTS = {
    INITVAL_3F, INITVAL_3E, INITVAL_3D, INITVAL_3C, INITVAL_3B, INITVAL_3A, INITVAL_39, INITVAL_38,
    INITVAL_37, INITVAL_36, INITVAL_35, INITVAL_34, INITVAL_33, INITVAL_32, INITVAL_31, INITVAL_30,
    INITVAL_2F, INITVAL_2E, INITVAL_2D, INITVAL_2C, INITVAL_2B, INITVAL_2A, INITVAL_29, INITVAL_28,
    INITVAL_27, INITVAL_26, INITVAL_25, INITVAL_24, INITVAL_23, INITVAL_22, INITVAL_21, INITVAL_20,
    INITVAL_1F, INITVAL_1E, INITVAL_1D, INITVAL_1C, INITVAL_1B, INITVAL_1A, INITVAL_19, INITVAL_18,
    INITVAL_17, INITVAL_16, INITVAL_15, INITVAL_14, INITVAL_13, INITVAL_12, INITVAL_11, INITVAL_10,
    INITVAL_0F, INITVAL_0E, INITVAL_0D, INITVAL_0C, INITVAL_0B, INITVAL_0A, INITVAL_09, INITVAL_08,
    INITVAL_07, INITVAL_06, INITVAL_05, INITVAL_04, INITVAL_03, INITVAL_02, INITVAL_01, INITVAL_00
  };

  wire [13:0] address_a = {
    ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0
  };
  wire [13:0] address_b = {
    ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0
  };
  wire [17:0] in_a = {
    DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6, DIA5, DIA4,
    DIA3, DIA2, DIA1, DIA0
  };
  wire [17:0] in_b = {
    DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4,
    DIB3, DIB2, DIB1, DIB0
  };

  logic [17:0] out_a, out_b;
  assign {
    DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6, DOA5, DOA4,
    DOA3, DOA2, DOA1, DOA0
  } = out_a;
  assign {
    DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4,
    DOB3, DOB2, DOB1, DOB0
  } = out_b;

  // A row is four bytes of nine bits. Ports narrower than a byte do not reach the ninth.
  typedef logic [35:0] row_t;

  function automatic row_t ones(int width);
    return ~(~36'b0 << width);
  endfunction

  // Where a word starts in its row. Addresses count single bits, eight to a byte.
  function automatic logic [5:0] offset(int width, logic [4:0] column);
    logic [4:0] first = column & ~5'((width < 9 ? width : width / 9 * 8) - 1);
    return 6'(first) + 6'(first[4:3]);
  endfunction

  // In words of several bytes, the lowest address pins enable each byte's write.
  function automatic row_t enabled(int width, logic [3:0] pins);
    if (width < 18) return ones(width);
    return ones(width) & {{9{pins[3]}}, {9{pins[2]}}, {9{pins[1]}}, {9{pins[0]}}};
  endfunction

  function automatic row_t junk();
    return 36'({$urandom, $urandom});
  endfunction

  // verilator lint_off MULTIDRIVEN
  row_t rows_q[512];
  // verilator lint_on MULTIDRIVEN

  initial begin
    for (int row = 0; row < 512; row++) begin
      rows_q[row] = {CONTENTS[40*row+20+:18], CONTENTS[40*row+:18]};
    end
  end

  wire [1:0] selected = {CEB && {CSB2, CSB1, CSB0} == '0, CEA && {CSA2, CSA1, CSA0} == '0};
  wire [1:0] writing = selected & {WEB, WEA};

  // The clocks are not compared, so ports on different clocks collide more often than the cell's.
  function automatic bit same_word();
    row_t word_a = ones(DATA_WIDTH_A) << offset(DATA_WIDTH_A, address_a[4:0]);
    row_t word_b = ones(DATA_WIDTH_B) << offset(DATA_WIDTH_B, address_b[4:0]);
    return address_a[13:5] == address_b[13:5] && (word_a & word_b) != '0;
  endfunction

  for (genvar port = 0; port < 2; port++) begin : gen_port
    localparam int WIDTH = port == 0 ? DATA_WIDTH_A : DATA_WIDTH_B;
    localparam text_t MODE = port == 0 ? WRITEMODE_A : WRITEMODE_B;
    localparam bit HOLDS = MODE == "NORMAL", WRITES_THROUGH = MODE == "WRITETHROUGH";

    wire clock = port == 0 ? CLKA : CLKB;
    wire reset = port == 0 ? RSTA : RSTB;
    wire [13:0] address = port == 0 ? address_a : address_b;
    wire row_t data = port == 0 ? {in_b, in_a} : 36'(in_b);
    // verilator lint_off UNUSEDSIGNAL
    row_t out_q = '0;
    // verilator lint_on UNUSEDSIGNAL

    always @(posedge clock) begin
      if (reset && (ASYNC_RESET || writing[port])) $fatal(1, "%m: no model of this use of reset");
      if (WIDE && port == 1 && writing[port]) $fatal(1, "%m: port B writes beside a 36-bit port A");
      if (selected[port]) begin
        automatic logic [5:0] shift = offset(WIDTH, address[4:0]);
        automatic row_t mask = enabled(WIDTH, address[3:0]);
        automatic row_t old = rows_q[address[13:5]] >> shift;
        automatic row_t word = old, written = data;
        if (writing[1-port]) begin
          if (same_word()) {word, written} = {junk(), junk()};
        end
        if (writing[port]) begin
          rows_q[address[13:5]][shift+:WIDTH] <= WIDTH'((written & mask) | (old & ~mask));
          if (WRITES_THROUGH) word = (written & mask) | (junk() & ~mask);
          // Reading before writing is not relied on in words of less than a byte.
          else if (WIDTH < 9) word = junk();
        end
        if (!(writing[port] && HOLDS)) out_q <= word;
      end
      if (reset) out_q <= '0;
    end
  end

  assign out_a = DATA_WIDTH_B == 36 ? gen_port[1].out_q[17:0] : gen_port[0].out_q[17:0];
  assign out_b = DATA_WIDTH_B == 36 ? gen_port[1].out_q[35:18] : gen_port[1].out_q[17:0];
endmodule
