// A private folder under $TMPDIR, for files but no subfolders. A child process removes it once the
// caller has closed it or has ended, so not even a killed caller leaves it behind.
#pragma once

#include <limits.h>

#include "util/process.h"

// All zeros is a valid folder that is closed.
typedef struct {
  char path[PATH_MAX]; // without symbolic links
  ok_process remover;
  int lifeline; // the remover waits for this pipe to close
} ok_temp_folder;

// The folder's name is `stem` and a random ending. Fails with OK_LINK.
ok_status ok_temp_folder_open(ok_temp_folder *folder, const char *stem, ok_error *error);

// Returns when the folder has gone.
void ok_temp_folder_close(ok_temp_folder *folder);
