// Connects the bits of a vector to a cell's numbered pins.
`ifndef PINS14
`define PINS14(name, v) \
  .name``0(v[0]), .name``1(v[1]), .name``2(v[2]), .name``3(v[3]), .name``4(v[4]), \
  .name``5(v[5]), .name``6(v[6]), .name``7(v[7]), .name``8(v[8]), .name``9(v[9]), \
  .name``10(v[10]), .name``11(v[11]), .name``12(v[12]), .name``13(v[13])
`define PINS18(name, v) \
  `PINS14(name, v), .name``14(v[14]), .name``15(v[15]), .name``16(v[16]), .name``17(v[17])
`define PINS36(name, v) \
  `PINS18(name, v), .name``18(v[18]), .name``19(v[19]), .name``20(v[20]), .name``21(v[21]), \
  .name``22(v[22]), .name``23(v[23]), .name``24(v[24]), .name``25(v[25]), .name``26(v[26]), \
  .name``27(v[27]), .name``28(v[28]), .name``29(v[29]), .name``30(v[30]), .name``31(v[31]), \
  .name``32(v[32]), .name``33(v[33]), .name``34(v[34]), .name``35(v[35])
`endif
