# The rules and the bounds server's reply are functions of bytes alone, so they are also tested and
# fuzzed outside the preload.
TOOL_ARCHIVES += $(OBJ)/unwind_rules.a
$(OBJ)/unwind_rules.a: $(call objects_of,$(wildcard hpcrun/unwind/*_rule.c hpcrun/unwind/arch/*.c) \
    hpcrun/unwind/function_start.c hpcrun/loader/bounds_reply.c)
	$(ARCHIVE)
