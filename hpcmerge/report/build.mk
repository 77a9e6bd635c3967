$(eval $(call tool,hpcreport,$(call sources_in,hpcmerge/report)))
