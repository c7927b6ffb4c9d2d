# The OTBN apps, and the test program that calls their routines one at a time.

OTBN_LIB := $(sort $(wildcard firmware/otbn/lib/*.s))
OTBN_INCLUDES := $(wildcard firmware/otbn/*/*.inc)
# memory.s is first because its work space is aligned to 1 KiB, and padding would not fit.
VERIFY_SOURCES := $(addprefix firmware/otbn/mldsa87_verify/,memory.s main.s hint.s response.s t1.s \
                    commitment.s) $(OTBN_LIB)
VERIFY_APP := $(SHARE)/apps/mldsa87_verify.elf
VERIFY_ROUTINES := $(BUILD)/tests/otbn/verify_routines.elf

# $(call assemble_otbn,SOURCES)
define assemble_otbn
@mkdir -p $(@D)
@echo "  ASM   $@"
@$(OTBNKIT) asm -I firmware/otbn $(1) -o $@
endef

$(VERIFY_APP): $(VERIFY_SOURCES) $(OTBN_INCLUDES) $(OTBNKIT)
	$(call assemble_otbn,$(VERIFY_SOURCES))

$(VERIFY_ROUTINES): tests/otbn/verify_routines.s $(VERIFY_SOURCES) $(OTBN_INCLUDES) $(OTBNKIT)
	$(call assemble_otbn,$<)

run-system-verify_routines: $(VERIFY_ROUTINES)

PRODUCTS += $(VERIFY_APP)
