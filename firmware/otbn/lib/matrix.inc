/* What matrix.s shares with matrix_rejections.s.
 *
 * A SHAKE128 block is 56 candidates for coefficients, which is seven vectors, and about one
 * candidate in 1,000 is rejected for being q or more. Candidates pass through a queue of eight
 * registers. A block goes into the last seven, behind the last vector of the block before; the
 * first seven are then multiplied. The vector that is held back supplies the lanes that rejections
 * leave missing, up to MAX_SKIPPED in a polynomial.
 *
 *   w0 to w18   the first 19 vectors of the row's sum; the others are summed in memory
 *   w19 to w26  the queue
 *   w27         2^23 - 1, the bits of a candidate
 *   w28         2^23 - q, which carries into bit 23 of just the candidates to reject
 *   w29         2^23
 *   x7          the address of matrix_nonce
 *   x10         the address of rho
 *   x17         the number of candidates skipped in this polynomial
 *   x18         FLAGS_CLEAN while x17 is 0, and afterwards a value that the flags never have
 *   x23         FLAGS_CLEAN
 */
.ifndef MATRIX_INC
.set MATRIX_INC, 1

.set MAX_SKIPPED, 8

/* FG0 after a logical operation that gave zero. Nothing here sets its carry. */
.set FLAGS_CLEAN, 8

/* The output is read first, as the next permutation starts when a block has been read. */
.macro read_candidates registers:vararg
  .irp register, \registers
    xof_three_beats \register
  .endr
  .irp register, \registers
    bn.unpk \register, \register, \register, 0
  .endr
.endm

.macro mask_candidates registers:vararg
  .irp register, \registers
    bn.and \register, \register, w27
  .endr
.endm

/* Sets x2 to FLAGS_CLEAN if no candidate is to be rejected. w30 has bit 23 of the lanes where one
 * is. */
.macro test_candidates first, others:vararg
  bn.addv.8s w30, \first, w28
  .ifnb \others
    .irp register, \others
      bn.addv.8s w31, \register, w28
      bn.or w30, w30, w31
    .endr
  .endif
  bn.and w30, w30, w29
  csrrs x2, fg0, x0
.endm

.endif
