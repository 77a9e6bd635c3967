# The rules are functions of bytes alone, so they are also tested and fuzzed outside the preload.
RULE_SOURCES := $(wildcard hpcrun/unwind/*_rule.c hpcrun/unwind/arch/*.c)

$(addprefix $(BUILD)/tests/,unit/unwind_rules fuzz/unwind_tables fuzz/frame_code): \
    $(call objects_of,$(RULE_SOURCES) $(call sources_in,libcommon/guest/eh_frame))
