# hpcrun needs nothing but libc, and is compiled apart from the offline tools: never under a
# sanitizer, and exporting only what is marked EXPORT.
COLLECTOR_OBJ := $(OBJ)/collector
COLLECTOR_CFLAGS := $(BASE_CFLAGS) $(if $(PAPI),$(call package_cflags,$(PAPI))) -fPIC -fno-plt \
    -fvisibility=hidden -fasynchronous-unwind-tables -ffunction-sections -fdata-sections
# They come last, over a packager's flags: fortified headers define the functions that we wrap.
COLLECTOR_OVERRIDES := -U_FORTIFY_SOURCE -fno-stack-protector -fno-lto
COLLECTOR_LDFLAGS := -Wl,-z,now,-z,defs,-z,noexecstack \
    -Wl,--gc-sections,--as-needed,-Bsymbolic-functions
collector_objects_of = $(patsubst %.c,$(COLLECTOR_OBJ)/%.o,$1)

# $(call collector_link,LIBRARIES) is the recipe for a shared library.
collector_link = mkdir -p $(@D) && \
    $(CC) $(CFLAGS) $(LDFLAGS) -shared $(COLLECTOR_LDFLAGS) -Wl,-soname,$(@F) -o $@ $^ $1

$(COLLECTOR_OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COLLECTOR_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(COLLECTOR_OVERRIDES) -MMD -MP -c -o $@ $<

# Of a source's folder, check/ goes into the launcher, wrappers/ into a preload of its own, and the
# rest into libhpcrun.so. A build.mk in that folder may change these.
CHECK_SOURCES := $(call sources_in,$(wildcard hpcrun/sources/*/check) hpcrun/launcher/events)
WRAPPED := $(filter-out common,$(patsubst hpcrun/sources/%/wrappers,%,$(wildcard hpcrun/sources/*/wrappers)))
NOT_PRELOADED := hpcrun/launcher/% hpcrun/api/% \
    $(addsuffix /%,$(wildcard hpcrun/sources/*/check hpcrun/sources/*/wrappers))
UNIT_TESTED := hpcrun/settings/event_list.c
include $(shell find hpcrun -mindepth 2 -name build.mk)

LAUNCHER_SOURCES := $(sort $(CHECK_SOURCES) \
    $(filter-out %/settings.c,$(call sources_in,hpcrun/launcher hpcrun/settings))) \
    $(addprefix libcommon/,base/cli/installation.c base/cli/options.c primitives/descriptors.c \
    primitives/text.c base/io/process_status.c messages/error.c messages/message.c mpi/launchers.c)
PRELOAD_SOURCES := $(filter-out $(NOT_PRELOADED),$(call sources_in,hpcrun \
    $(addprefix libcommon/,primitives cct recording mpi/launchers.c)))

COLLECTOR += $(BIN)/hpcrun $(PRIVATE_LIB)/libhpcrun.so $(BUILD)/lib/libhpctoolkit.so \
    $(BUILD)/include/hpctoolkit.h

$(BIN)/hpcrun: $(call collector_objects_of,$(LAUNCHER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(COLLECTOR_LDFLAGS) -o $@ $^ -ldl

# Before glibc 2.34, some of what it wraps is in librt.
$(PRIVATE_LIB)/libhpcrun.so: $(call collector_objects_of,$(PRELOAD_SOURCES))
	$(call collector_link,-ldl -lpthread -Xlinker --no-as-needed -lrt)

# A run pays only for the wrappers that it needs.
define wrapper_library
COLLECTOR += $(PRIVATE_LIB)/libhpcrun_$1.so
$(PRIVATE_LIB)/libhpcrun_$1.so: $(call collector_objects_of,hpcrun/state/next_function.c \
    $(call sources_in,hpcrun/sources/common/wrappers hpcrun/sources/$1/wrappers)) \
    $(PRIVATE_LIB)/libhpcrun.so
	$$(call collector_link,-ldl -lpthread)
endef
$(foreach source,$(WRAPPED),$(eval $(call wrapper_library,$(source))))

$(BUILD)/lib/libhpctoolkit.so: $(call collector_objects_of,$(call sources_in,hpcrun/api))
	$(call collector_link)

$(BUILD)/include/hpctoolkit.h: hpcrun/api/hpctoolkit.h
	mkdir -p $(@D) && cp $< $@

# For the unit tests and the fuzzers.
TOOL_ARCHIVES += $(OBJ)/events.a
$(OBJ)/events.a: $(call objects_of,$(sort $(CHECK_SOURCES) $(UNIT_TESTED)))
	$(ARCHIVE)

# Its dlmopen has to end in a jump.
$(COLLECTOR_OBJ)/hpcrun/interpose/private_scopes.o: COLLECTOR_OVERRIDES += -O2 -foptimize-sibling-calls
