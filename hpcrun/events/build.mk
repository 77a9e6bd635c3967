# What the launcher tries is what each thread opens, so the preload shares these with it.
$(PRIVATE_LIB)/libhpcrun.so: $(call guest_objects_of,$(addprefix hpcrun/events/,perf_attr.c papi_library.c))

# For the unit tests and the fuzzer.
TOOL_ARCHIVES += $(OBJ)/events.a
$(OBJ)/events.a: $(call objects_of,$(addprefix hpcrun/events/,builtin.c nearest.c syntax.c) \
    hpcrun/settings/event_list.c \
    $(addprefix hpcrun/sources/,datacentric/arrays.c heap/address_table.c heap/blocks.c \
    perf/kernel_layout.c perf/pace.c perf/record.c))
	$(ARCHIVE)
