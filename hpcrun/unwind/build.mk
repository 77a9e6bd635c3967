# The rules are functions of bytes alone, so they are also tested and fuzzed outside the preload.
TOOL_ARCHIVES += $(OBJ)/unwind_rules.a
$(OBJ)/unwind_rules.a: $(call objects_of,$(wildcard hpcrun/unwind/*_rule.c hpcrun/unwind/arch/*.c))
	$(ARCHIVE)
