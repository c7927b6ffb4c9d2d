/* ExpandA (FIPS 204, algorithm 32) merged with the product by a vector, so that A is never stored.
 * Each block is multiplied while KMAC permutes for the next. The code for one polynomial is
 * unrolled, so that most of a row's sum can stay in registers.
 *
 * Registers, besides those in matrix.inc:
 *
 *   x5, x6    30 and 31, for loads and stores
 *   x11       the vector
 *   x12, x13  this row's sum and this column's polynomial
 *   x14, x15  the same for the polynomial before
 *   x16       the next nonce: the column plus 256 times the row
 *   x8, x9, x19 to x23  constants for KMAC
 */
.include "lib/common.inc"
.include "lib/mldsa87.inc"
.include "lib/kmac.inc"
.include "lib/matrix.inc"

.set SUMS_IN_REGISTERS, 19

/* A product of a < q and v < 18 q is below 1.0352 q, and bn.addvm takes q off a sum that reaches
 * it, so each of the seven terms adds under 0.0352 q to the bound of q: a sum is below 1.25 q. */
.macro accumulate index, candidates, sum=x12, column=x13
  bn.lid x5, 32 * \index(\column)
  bn.mulvm.8s w30, w30, \candidates
  .if \index < SUMS_IN_REGISTERS
    bn.addvm.8s w\index, w\index, w30
  .else
    bn.lid x6, 32 * \index(\sum)
    bn.addvm.8s w31, w31, w30
    bn.sid x6, 32 * \index(\sum)
  .endif
.endm

/* Takes pairs of an index and a register. */
.macro accumulate_each index, candidates, more:vararg
  accumulate \index, \candidates
  .ifnb \more
    accumulate_each \more
  .endif
.endm

/* The last seven vectors of a polynomial wait to be multiplied until the next session is under
 * way: they take 133 cycles, and its first block takes 121. */
.macro accumulate_deferred
  accumulate 25, w24, x14, x15
  accumulate 26, w25, x14, x15
  accumulate 27, w19, x14, x15
  accumulate 28, w20, x14, x15
  accumulate 29, w21, x14, x15
  accumulate 30, w22, x14, x15
  accumulate 31, w23, x14, x15
.endm

/* Starts SHAKE128(rho || nonce). Other work stands where KMAC needs time. */
.macro open_session
  csrrw x0, kmac_ctrl, x19 /* START */
  bn.lid x5, 0(x10)
  kmac_expect x19, kmac_await_ready
  clear w31
  bn.wsrw kmac_data_s0, w30
  bn.wsrw kmac_data_s1, w31
  csrrw x0, kmac_strb, x9 /* 32 bytes */
  csrrw x0, kmac_ctrl, x20 /* SEND */
  sw x16, 0(x7)
  bn.lid x5, 0(x7)
  addi x16, x16, 1
  kmac_expect x19, kmac_await_ready
  bn.wsrw kmac_data_s0, w30
  csrrw x0, kmac_strb, x21 /* 2 bytes */
  csrrw x0, kmac_ctrl, x20 /* SEND */
  li x17, 0
  kmac_expect x19, kmac_await_ready
  xof_begin x22
  li x18, FLAGS_CLEAN
.endm

/* Also moves on to the next column. An error flag makes the status differ, and so traps. */
.macro close_session
  csrrw x0, kmac_ctrl, x23 /* DONE */
  move x14, x12
  move x15, x13
  addi x13, x13, POLY_BYTES
  kmac_expect x20, kmac_await_response
  csrrw x0, kmac_ctrl, x8 /* CLOSE */
.endm

/* Leaves vectors 7 block - 1 to 7 block + 5 of the polynomial in w19 to w25. In block 0, w19 still
 * has coefficients of the polynomial before, which cannot be taken for candidates to reject. */
.macro sample_block block
  kmac_expect x21, kmac_await_response
  .if \block > 0
    bn.and w19, w26, w27
  .endif
  read_candidates w20, w21, w22, w23, w24, w25, w26
  mask_candidates w20, w21, w22, w23, w24, w25
  .if \block > 0
    test_candidates w19, w20, w21, w22, w23, w24, w25
  .else
    test_candidates w20, w21, w22, w23, w24, w25
  .endif
  beq x2, x18, .Lsampled\@
  li x24, 32 * (7 * \block - 1)
  jal x1, matrix_skip_rejected
.Lsampled\@:
.endm

/* Leaves vectors 27 to 31 in w19 to w23, and keeps w24 and w25. */
.macro sample_last_block
  kmac_expect x21, kmac_await_response
  bn.and w19, w26, w27
  read_candidates w20, w21, w22, w23
  mask_candidates w20, w21, w22, w23
  test_candidates w19, w20, w21, w22, w23
  beq x2, x18, .Lsampled\@
  jal x1, matrix_skip_rejected_last
.Lsampled\@:
.endm

/* Computes A v / R in the NTT domain, where A = ExpandA(rho). No KMAC session may be open.
 *
 * In:       x10 rho, x11 COLUMNS polynomials below 18 q, x12 room for ROWS polynomials
 * Out:      coefficients below 1.25 q
 * Clobbers: x5 to x9, x12 to x27, all wide registers
 */
routine matrix_multiply
  load_constants 27, 3, .Lcandidate_constants
  li x5, 30
  li x6, 31
  li x8, KMAC_CLOSE
  li x9, -1
  li x16, 0
  li x19, KMAC_START /* and KMAC_READY */
  li x20, KMAC_SEND /* and KMAC_VALID */
  li x21, KMAC_READY | KMAC_VALID /* and the strobe of two bytes */
  li x22, KMAC_PROCESS
  li x23, KMAC_DONE /* and FLAGS_CLEAN */
  csrrw x0, fg0, x0

  /* The first polynomial has nothing deferred before it, so that step adds zeros to its own row. */
  clear w19, w20, w21, w22, w23, w24, w25
  move x14, x12
  move x15, x11

  la x7, matrix_nonce
  store_words 19, 1, x7
  jal x1, kmac_await_ready
  li x2, KMAC_SHAKE128
  csrrw x0, kmac_cfg, x2

  repeat ROWS, 2f
    clear w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15, w16, w17, w18
    store_words 0, 32-SUMS_IN_REGISTERS, x12, 32*SUMS_IN_REGISTERS
    move x13, x11
    repeat COLUMNS, 1f
      open_session
      accumulate_deferred
      sample_block 0
      accumulate_each 0, w20, 1, w21, 2, w22, 3, w23, 4, w24, 5, w25
      sample_block 1
      accumulate_each 6, w19, 7, w20, 8, w21, 9, w22, 10, w23, 11, w24, 12, w25
      sample_block 2
      accumulate_each 13, w19, 14, w20, 15, w21, 16, w22, 17, w23, 18, w24, 19, w25
      sample_block 3
      accumulate_each 20, w19, 21, w20, 22, w21, 23, w22, 24, w23
      sample_last_block
      close_session
1:
    store_words 0, SUMS_IN_REGISTERS, x12
    addi x12, x12, POLY_BYTES
    addi x16, x16, 256 - COLUMNS
2:
  accumulate_deferred
  ret

.data
.balign 32
.Lcandidate_constants:
  splat (1<<23)-1
  splat (1<<23)-Q
  splat 1<<23

.section .scratchpad
/* The open session's nonce, with zeros above it. */
buffer matrix_nonce, 32
