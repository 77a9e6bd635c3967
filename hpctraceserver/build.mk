$(eval $(call tool,hpctraceserver,$(filter-out $(if $(MICROHTTPD),,hpctraceserver/http/%), \
    $(call sources_in,hpctraceserver))))
