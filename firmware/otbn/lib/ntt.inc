/* Butterflies, and the NTT's two outer layers, which callers merge with their own decoding or
 * rounding. Those layers work on the same vector of each quarter of a polynomial; ntt.s and
 * inverse_ntt.s have the six layers within a quarter. */
.ifndef NTT_INC
.set NTT_INC, 1

/* By a vector of twiddles, or by one lane of it. */
.macro twist to, from, twiddles, lane
  .ifb \lane
    bn.mulvm.8s \to, \from, \twiddles
  .else
    bn.mulvml.8s \to, \from, \twiddles, \lane
  .endif
.endm

/* The forward transform never reduces a sum or a difference. Its inputs are within q / 2 of
 * NTT_BIAS. While values are below 18 q a product is below 1.04 q, and a layer moves a value by one
 * product, so after eight layers all are within 8.9 q of NTT_BIAS: above 0 and below 18 q. */
.set NTT_BIAS, 9 * Q

/* (a, b) = (a + zeta b, a - zeta b) */
.macro butterfly a, b, twiddles, lane
  twist w31, \b, \twiddles, \lane
  bn.subv.8s \b, \a, w31
  bn.addv.8s \a, \a, w31
.endm

/* `twiddles` holds ntt_outer_twiddles. */
.macro ntt_outer_layers a, b, c, d, twiddles
  butterfly \a, \c, \twiddles, 1
  butterfly \b, \d, \twiddles, 1
  butterfly \a, \b, \twiddles, 2
  butterfly \c, \d, \twiddles, 3
.endm

/* The inverse never reduces a sum either. Its inputs are below 1.25 q, so after n layers values
 * are below 1.25 * 2^n q, and the operands of the last are below 160 q. Adding that keeps every
 * difference positive, and below 320 q < 2^32. A product is below 1.63 q, which is less than the
 * bound on the sum beside it. */
.set INVERSE_NTT_BIAS, 160 * Q

/* (a, b) = (a + b, zeta (b - a)). `bias` holds INVERSE_NTT_BIAS. Block k of a layer is undone with
 * the twiddle of the block that is k-th from the layer's end (FIPS 204, algorithm 42). */
.macro inverse_butterfly a, b, bias, twiddles, lane, add=bn.addv.8s
  bn.addv.8s w31, \b, \bias
  bn.subv.8s w31, w31, \a
  \add \a, \a, \b
  twist \b, w31, \twiddles, \lane
.endm

/* Takes values below 80 q, and gives them scaled (see twiddles.s) and below 1.94 q. Of the results,
 * a, c and d are products. b is the sum of two products below (1 + 240 / 512) q, less q if it can
 * be. */
.macro inverse_ntt_outer_layers a, b, c, d, bias, twiddles
  inverse_butterfly \a, \b, \bias, \twiddles, 7
  inverse_butterfly \c, \d, \bias, \twiddles, 6
  inverse_butterfly \a, \c, \bias, \twiddles, 5
  inverse_butterfly \b, \d, \bias, \twiddles, 1, bn.addvm.8s
  twist \a, \a, \twiddles, 4
.endm

.endif
