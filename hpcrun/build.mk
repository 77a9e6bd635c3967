# hpcrun needs nothing but libc, and is compiled apart from the offline tools: never under a
# sanitizer, and exporting only what is marked EXPORT.
GUEST_OBJ := $(OBJ)/guest
GUEST_CFLAGS := $(BASE_CFLAGS) $(if $(PAPI),$(call package_cflags,$(PAPI))) -fPIC -fno-plt \
    -fvisibility=hidden -fasynchronous-unwind-tables -ffunction-sections -fdata-sections
# They come last, over a packager's flags: fortified headers define the functions that we wrap.
GUEST_OVERRIDES := -U_FORTIFY_SOURCE -fno-stack-protector -fno-lto
GUEST_LDFLAGS := -Wl,-z,now,-z,defs,-z,noexecstack,--gc-sections,--as-needed,-Bsymbolic-functions
guest_objects_of = $(patsubst %.c,$(GUEST_OBJ)/%.o,$1)

# $(call guest_link,LIBRARIES) is the recipe for a shared library.
guest_link = mkdir -p $(@D) && \
    $(CC) $(CFLAGS) $(LDFLAGS) -shared $(GUEST_LDFLAGS) -Wl,-soname,$(@F) -o $@ $^ $1

$(GUEST_OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(GUEST_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(GUEST_OVERRIDES) -MMD -MP -c -o $@ $<

LAUNCHER_SOURCES := $(filter-out %/settings.c,$(call sources_in,hpcrun/launcher hpcrun/settings hpcrun/events)) \
    $(addprefix libcommon/,base/cli/installation.c base/cli/options.c primitives/descriptors.c \
    primitives/text.c base/io/process_status.c messages/error.c messages/message.c)
NOT_PRELOADED := $(addprefix hpcrun/,launcher/% api/% wrappers/% transfers/% events/%)
PRELOAD_SOURCES := $(filter-out $(NOT_PRELOADED),$(call sources_in,hpcrun \
    $(addprefix libcommon/,primitives cct recording)))

COLLECTOR += $(BIN)/hpcrun $(PRIVATE_LIB)/libhpcrun.so $(BUILD)/lib/libhpctoolkit.so \
    $(BUILD)/include/hpctoolkit.h

$(BIN)/hpcrun: $(call guest_objects_of,$(LAUNCHER_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(GUEST_LDFLAGS) -o $@ $^ -ldl

# Before glibc 2.34, some of what it wraps is in librt.
$(PRIVATE_LIB)/libhpcrun.so: $(call guest_objects_of,$(PRELOAD_SOURCES))
	$(call guest_link,-ldl -lpthread -Xlinker --no-as-needed -lrt)

$(BUILD)/lib/libhpctoolkit.so: $(call guest_objects_of,$(call sources_in,hpcrun/api))
	$(call guest_link)

$(BUILD)/include/hpctoolkit.h: hpcrun/api/hpctoolkit.h
	mkdir -p $(@D) && cp $< $@

include $(shell find hpcrun -mindepth 2 -name build.mk)
