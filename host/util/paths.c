#include "util/paths.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ok_status find_installed(const char *folder, const char *name, char path[PATH_MAX],
                                ok_error *error) {
  char program[PATH_MAX];
  const char *prefix = getenv("OTBNKIT_PREFIX");
  if (prefix == NULL || *prefix == '\0') {
    if (realpath("/proc/self/exe", program) == NULL) {
      return OK_FAIL(error, OK_LINK, "cannot tell where otbnkit is (%s); set OTBNKIT_PREFIX",
                     strerror(errno));
    }
    prefix = dirname(dirname(program));
  }
  if (snprintf(path, PATH_MAX, "%s/%s/otbnkit/%s", prefix, folder, name) >= PATH_MAX) {
    return OK_FAIL(error, OK_LINK, "the path of %s is too long", name);
  }
  if (access(path, R_OK) != 0) {
    return OK_FAIL(error, OK_LINK,
                   "cannot read %s (%s); run make, or set OTBNKIT_PREFIX to the folder that "
                   "holds %s/otbnkit",
                   path, strerror(errno), folder);
  }
  return OK_SUCCESS;
}

ok_status ok_libexec_path(const char *name, char path[PATH_MAX], ok_error *error) {
  return find_installed("libexec", name, path, error);
}

ok_status ok_share_path(const char *name, char path[PATH_MAX], ok_error *error) {
  return find_installed("share", name, path, error);
}
