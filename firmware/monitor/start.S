// Reset and traps. The monitor has no initialised data, so starting again needs no fresh image.
#include "regmap.h"

  .section .text.start, "ax"
  .globl _start
_start:
  la t0, trap
  csrw mtvec, t0
  la sp, stack_top
  la t0, bss_start
  la t1, bss_end
  j 2f
1:
  sw zero, 0(t0)
  addi t0, t0, 4
2:
  bltu t0, t1, 1b
  j main

// A trap is a bug. The host learns of it as of a reset: its session is gone.
trap:
  li t0, SOC_REGS_BASE + SOC_ERROR_LED
  li t1, 1
  sw t1, 0(t0)
  j _start
