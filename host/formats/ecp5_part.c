#include "formats/ecp5_part.h"

#include <string.h>

#include "util/bytes.h"

static const ok_ecp5_device devices[] = {
    {"LFE5U-12F", 0x21111043, 7562, 74},     {"LFE5U-25F", 0x41111043, 7562, 74},
    {"LFE5U-45F", 0x41112043, 9470, 106},    {"LFE5U-85F", 0x41113043, 13294, 142},
    {"LFE5UM-25F", 0x01111043, 7562, 74},    {"LFE5UM-45F", 0x01112043, 9470, 106},
    {"LFE5UM-85F", 0x01113043, 13294, 142},  {"LFE5UM5G-25F", 0x81111043, 7562, 74},
    {"LFE5UM5G-45F", 0x81112043, 9470, 106}, {"LFE5UM5G-85F", 0x81113043, 13294, 142},
};

const ok_ecp5_device *ok_ecp5_device_of_idcode(uint32_t idcode) {
  for (size_t i = 0; i < OK_COUNT(devices); i++) {
    if (devices[i].idcode == idcode) {
      return &devices[i];
    }
  }
  return NULL;
}

const ok_ecp5_device *ok_ecp5_device_of_part(const char *part) {
  for (size_t i = 0; i < OK_COUNT(devices); i++) {
    if (strncmp(part, devices[i].name, strlen(devices[i].name)) == 0) {
      return &devices[i];
    }
  }
  return NULL;
}
