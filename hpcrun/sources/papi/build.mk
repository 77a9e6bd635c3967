CHECK_SOURCES += hpcrun/sources/papi/library.c
ifeq ($(PAPI),)
WRAPPED := $(filter-out papi,$(WRAPPED))
else
$(OBJ)/hpcrun/sources/papi/%.o: private TOOL_CFLAGS += $(call package_cflags,$(PAPI))
endif
