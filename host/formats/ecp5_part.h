// The devices of the ECP5 family.
#pragma once

#include <stdint.h>

typedef struct {
  const char *name; // such as "LFE5U-85F"
  uint32_t idcode;  // the top four bits tell U, UM and UM5G apart
  unsigned frames;
  unsigned frame_bytes;
} ok_ecp5_device;

// Each gives NULL if there is none. A part is a device, a speed and a package:
// "LFE5U-85F-6CABGA381".
const ok_ecp5_device *ok_ecp5_device_of_idcode(uint32_t idcode);
const ok_ecp5_device *ok_ecp5_device_of_part(const char *part);
