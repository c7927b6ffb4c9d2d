#include "formats/public_key.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>
#include <string.h>

#include "formats/encoded.h"
#include "util/bytes.h"

#define NIST_SIGNATURES "2.16.840.1.101.3.4.3."
#define NIST_KEMS "2.16.840.1.101.3.4.4."
#define MLDSA87_OID NIST_SIGNATURES "19"

// Relatives that libcrypto 3.0 cannot name, with the size of their bare keys.
static const struct {
  const char *oid, *name;
  size_t size;
} relatives[] = {
    {NIST_SIGNATURES "17", "ML-DSA-44", 1312}, {NIST_SIGNATURES "18", "ML-DSA-65", 1952},
    {NIST_KEMS "1", "ML-KEM-512", 800},        {NIST_KEMS "2", "ML-KEM-768", 1184},
    {NIST_KEMS "3", "ML-KEM-1024", 1568},
};

static ok_status refuse_algorithm(const ASN1_OBJECT *algorithm, const char *oid, ok_error *error) {
  char known_as[80];
  OBJ_obj2txt(known_as, sizeof known_as, algorithm, 0);
  const char *name = known_as;
  for (size_t i = 0; i < OK_COUNT(relatives); i++) {
    name = strcmp(oid, relatives[i].oid) == 0 ? relatives[i].name : name;
  }
  return OK_FAIL(error, OK_BAD_INPUT, "the key's algorithm is %s, not ML-DSA-87", name);
}

static ok_status take_key_info(const X509_PUBKEY *info, uint8_t pk[OK_MLDSA_PK_BYTES],
                               ok_error *error) {
  ASN1_OBJECT *algorithm = NULL;
  const uint8_t *key = NULL;
  int size = 0;
  char oid[80];
  X509_PUBKEY_get0_param(&algorithm, &key, &size, NULL, info);
  OBJ_obj2txt(oid, sizeof oid, algorithm, 1);
  if (strcmp(oid, MLDSA87_OID) != 0) {
    return refuse_algorithm(algorithm, oid, error);
  }
  if (size != OK_MLDSA_PK_BYTES) {
    return OK_FAIL(error, OK_BAD_INPUT, "the ML-DSA-87 key in it has %d bytes, not %d", size,
                   OK_MLDSA_PK_BYTES);
  }
  memcpy(pk, key, OK_MLDSA_PK_BYTES);
  return OK_SUCCESS;
}

static bool is_private_key(const ok_buffer *bytes) {
  const uint8_t *at = bytes->data;
  PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO(NULL, &at, (long)bytes->size);
  bool is_pkcs8 = info != NULL;
  PKCS8_PRIV_KEY_INFO_free(info);
  return is_pkcs8 || bytes->size == OK_MLDSA_SK_BYTES;
}

static ok_status take_bare_key(const ok_decoded *value, uint8_t pk[OK_MLDSA_PK_BYTES],
                               ok_error *error) {
  size_t size = value->bytes.size;
  if (size == OK_MLDSA_PK_BYTES) {
    memcpy(pk, value->bytes.data, size);
    return OK_SUCCESS;
  }
  if (size == 0) {
    return OK_FAIL(error, OK_BAD_INPUT, "the file is empty");
  }
  if (is_private_key(&value->bytes)) {
    return OK_FAIL(error, OK_BAD_INPUT, "this looks like a private key; give the public key");
  }
  for (size_t i = 0; i < OK_COUNT(relatives); i++) {
    if (size == relatives[i].size) {
      return OK_FAIL(error, OK_BAD_INPUT, "%zu bytes is the size of an %s key, not of ML-DSA-87's",
                     size, relatives[i].name);
    }
  }
  return OK_FAIL(error, OK_BAD_INPUT,
                 "its %zu bytes (%s) are not an ML-DSA-87 public key of %d bytes, nor a whole DER "
                 "key or certificate%s",
                 size, value->encoding, OK_MLDSA_PK_BYTES,
                 size == OK_MLDSA_SIG_BYTES ? "; that is the size of a signature" : "");
}

static ok_status take_key(const ok_decoded *value, uint8_t pk[OK_MLDSA_PK_BYTES], ok_error *error) {
  const ok_buffer *der = &value->bytes;
  const uint8_t *key_end = der->data, *certificate_end = der->data;
  X509_PUBKEY *info = d2i_X509_PUBKEY(NULL, &key_end, (long)der->size);
  X509 *certificate = d2i_X509(NULL, &certificate_end, (long)der->size);
  ok_status status = OK_SUCCESS;
  if (info != NULL && key_end == der->data + der->size) {
    status = take_key_info(info, pk, error);
  } else if (certificate != NULL && certificate_end == der->data + der->size) {
    status = take_key_info(X509_get_X509_PUBKEY(certificate), pk, error);
  } else if (info != NULL || certificate != NULL) {
    status = OK_FAIL(error, OK_BAD_INPUT, "other bytes follow the DER key or certificate");
  } else {
    status = take_bare_key(value, pk, error);
  }
  X509_PUBKEY_free(info);
  X509_free(certificate);
  ERR_clear_error();
  return status;
}

ok_status ok_public_key_read(const char *path, uint8_t pk[OK_MLDSA_PK_BYTES], ok_error *error) {
  ok_decoded value;
  OK_TRY(ok_encoded_read(path, OK_MLDSA_PK_BYTES, &value, error));
  ok_status status = take_key(&value, pk, error);
  ok_buffer_free(&value.bytes);
  return status == OK_SUCCESS ? status : OK_FAIL(error, status, "%s: %s", path, error->message);
}

ok_status ok_public_key_to_pem(const uint8_t pk[OK_MLDSA_PK_BYTES], ok_buffer *pem,
                               ok_error *error) {
  X509_PUBKEY *info = X509_PUBKEY_new();
  ASN1_OBJECT *algorithm = OBJ_txt2obj(MLDSA87_OID, 1);
  uint8_t *key = OPENSSL_memdup(pk, OK_MLDSA_PK_BYTES);
  BIO *memory = BIO_new(BIO_s_mem());
  // On success, `info` owns the algorithm and the key.
  bool filled = info != NULL && algorithm != NULL && key != NULL &&
                X509_PUBKEY_set0_param(info, algorithm, V_ASN1_UNDEF, NULL, key, OK_MLDSA_PK_BYTES);
  if (!filled) {
    ASN1_OBJECT_free(algorithm);
    OPENSSL_free(key);
  }
  ok_status status = OK_SUCCESS;
  if (filled && memory != NULL && PEM_write_bio_X509_PUBKEY(memory, info)) {
    char *text = NULL;
    long size = BIO_get_mem_data(memory, &text);
    status = ok_buffer_copy(pem, text, (size_t)size, error);
  } else {
    status = OK_FAIL(error, OK_LINK, "libcrypto cannot encode the key");
  }
  BIO_free(memory);
  X509_PUBKEY_free(info);
  return status;
}
