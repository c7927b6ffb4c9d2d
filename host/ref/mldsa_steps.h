// Two steps of verification on decoded values, for code that builds signatures by hand.
#pragma once

#include "ref/mldsa_encode.h"

// Algorithm 8, lines 5, 8 and 9: w'_approx = A z - c t1 2^d.
void ok_mldsa_w_approx(ok_poly w[OK_MLDSA_K], const ok_mldsa_public_key *pk,
                       const ok_mldsa_signature *sig);

// The same, and then lines 10 and 12. Checks nothing. The result may be the signature's own field.
void ok_mldsa_recompute_c_tilde(uint8_t c_tilde_prime[OK_MLDSA_C_TILDE_BYTES],
                                const ok_mldsa_public_key *pk, const uint8_t mu[OK_MLDSA_MU_BYTES],
                                const ok_mldsa_signature *sig);
