// Rewrites what GNU as and ld say about the workspace's copies as "FILE:LINE: message" about the
// user's files, a line for each mistake and as many as fit. Both functions overwrite `text`.
#pragma once

#include "asm/workspace.h"

void ok_asm_report_as(const ok_workspace *workspace, size_t source, char *text, ok_error *error);
void ok_asm_report_ld(const ok_workspace *workspace, char *text, ok_error *error);
