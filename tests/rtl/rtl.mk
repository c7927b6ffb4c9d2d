# Self-checking benches, for parameters that the virtual board does not use. Building one lints it.

$(BUILD)/tests/rtl/keccak/bench: hw/kmac/kmac_pkg.sv hw/kmac/keccak.sv tests/rtl/keccak_tb.sv
	@mkdir -p $(@D)
	@echo "  VERILATE $@"
	@MAKEFLAGS= verilator --binary -Wall --top-module keccak_tb --Mdir $(@D) -o $(@F) \
	  -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' $^ >/dev/null

run-rtl-%: $(BUILD)/tests/rtl/%/bench always
	$<

TESTS += run-rtl-keccak
