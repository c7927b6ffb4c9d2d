/* Moving fields and lanes about. */
.ifndef LANES_INC
.set LANES_INC, 1

/* Moves the lowest eight `bits`-bit fields of `word` to the bottom of its lanes. The bits above a
 * field are junk. */
.macro spread word, bits, spare=w31
  bn.rshi \spare, \word, \word >> 4 * \bits
  bn.trn1.2q \word, \word, \spare
  bn.rshi \spare, \word, \word >> 2 * \bits
  bn.trn1.4d \word, \word, \spare
  bn.rshi \spare, \word, \word >> \bits
  bn.trn1.8s \word, \word, \spare
.endm

/* Five words are eight chunks of 160 bits. They are read in order through two registers, one for
 * the even words and one for the odd. This sets CHUNK_WORD to the word that must be loaded before
 * chunk `index` can be taken, or to -1. */
.macro chunk_word index
  .set CHUNK_WORD, (160 * \index + 159) / 256
  .if \index > 0 && CHUNK_WORD == (160 * \index - 1) / 256
    .set CHUNK_WORD, -1
  .endif
.endm

/* Puts a chunk at the bottom of `to`, with junk above it. */
.macro take_chunk to, index, even, odd
  .if (160 * \index / 256) & 1
    bn.rshi \to, \even, \odd >> (160 * \index) & 255
  .else
    bn.rshi \to, \odd, \even >> (160 * \index) & 255
  .endif
.endm

/* Exchanges the bit that tells `a` from `b` with one bit of the lane number: bit 0 if `size` is
 * 8s, bit 1 if it is 4d and bit 2 if it is 2q. */
.macro exchange size, to_a, to_b, a, b
  bn.trn1.\size \to_a, \a, \b
  bn.trn2.\size \to_b, \a, \b
.endm

/* Lane i of b<j> becomes what lane j of a<i> was. Clobbers the a's. */
.macro transpose b0, b1, b2, b3, b4, b5, b6, b7, a0, a1, a2, a3, a4, a5, a6, a7
  exchange 8s, \b0, \b1, \a0, \a1
  exchange 8s, \b2, \b3, \a2, \a3
  exchange 8s, \b4, \b5, \a4, \a5
  exchange 8s, \b6, \b7, \a6, \a7
  exchange 4d, \a0, \a2, \b0, \b2
  exchange 4d, \a1, \a3, \b1, \b3
  exchange 4d, \a4, \a6, \b4, \b6
  exchange 4d, \a5, \a7, \b5, \b7
  exchange 2q, \b0, \b4, \a0, \a4
  exchange 2q, \b1, \b5, \a1, \a5
  exchange 2q, \b2, \b6, \a2, \a6
  exchange 2q, \b3, \b7, \a3, \a7
.endm

.endif
