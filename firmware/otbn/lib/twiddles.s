/* The NTT's constants, computed by the assembler. zeta[k] is ZETA^BitRev8(k), as in FIPS 204; the
 * blocks that block k splits into have zeta[2k] and zeta[2k + 1]. All are stored times R. */
.include "lib/common.inc"
.include "lib/mldsa87.inc"

/* Emits zeta[k] * factor * R mod q. */
.macro twiddle k, factor=1
  .set .Lvalue, (\factor) * R_MOD_Q % Q
  .set .Lpower, ZETA
  .irp bit, 7, 6, 5, 4, 3, 2, 1, 0
    .if ((\k) >> \bit) & 1
      .set .Lvalue, .Lvalue * .Lpower % Q
    .endif
    .set .Lpower, .Lpower * .Lpower % Q
  .endr
  .word .Lvalue
.endm

/* For the three layers that split a block in eight, the block that is `node` in the tree below
 * `root`: node 1 is the root, 2 and 3 its halves, and 4 to 7 its quarters. */
.macro node_twiddle root, node
  .if \node >= 4
    twiddle 4*(\root)+\node-4
  .elseif \node >= 2
    twiddle 2*(\root)+\node-2
  .else
    twiddle \root
  .endif
.endm

.data
.balign 32

/* Eight vectors for each quarter of a polynomial. The first has, in lane n, node n of layers 3 to
 * 5. Vector n has node n of layers 6 to 8, with a lane for each eighth of the quarter. */
.globl ntt_inner_twiddles
ntt_inner_twiddles:
.irp quarter, 0, 1, 2, 3
  .word 0
  .irp node, 1, 2, 3, 4, 5, 6, 7
    node_twiddle 4+\quarter, \node
  .endr
  .irp node, 1, 2, 3, 4, 5, 6, 7
    .irp lane, 0, 1, 2, 3, 4, 5, 6, 7
      node_twiddle 32+8*\quarter+\lane, \node
    .endr
  .endr
.endr

/* The inverse must divide by 256 and undo the 1 / R of a pointwise product. It also multiplies by
 * -16, which turns HighBits into a mask (see mldsa87_verify/commitment.s). */
.set .Lscale, Q - (1 << 28) % Q

/* For layers 1 and 2: lane k has zeta[k], and lane 4 + k has it times the scale. */
.globl ntt_outer_twiddles
ntt_outer_twiddles:
.irp factor, 1, .Lscale
  .irp k, 0, 1, 2, 3
    twiddle \k, \factor
  .endr
.endr
