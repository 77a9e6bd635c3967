$(eval $(call tool,hpctraceserver,$(call sources_in,hpctraceserver)))
ifeq ($(wildcard hpctraceserver/http/*.c),)
OFFLINE := $(filter-out $(BIN)/hpctraceserver,$(OFFLINE))
endif

-include hpctraceserver/http/build.mk
