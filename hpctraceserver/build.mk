$(eval $(call tool,hpctraceserver,$(call sources_in,hpctraceserver)))
