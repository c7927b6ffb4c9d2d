// ML-DSA-87 public keys in files: the bare key, a SubjectPublicKeyInfo or an X.509
// certificate, each in any encoding of formats/encoded.h. A certificate is only a wrapper here: its
// signature, dates and purposes are not checked.
#pragma once

#include "ref/mldsa.h"
#include "util/buffer.h"

// A key of another algorithm is refused by its name.
ok_status ok_public_key_read(const char *path, uint8_t pk[OK_MLDSA_PK_BYTES], ok_error *error);

// A "PUBLIC KEY" block as OpenSSL writes it, in a new buffer.
ok_status ok_public_key_to_pem(const uint8_t pk[OK_MLDSA_PK_BYTES], ok_buffer *pem,
                               ok_error *error);
