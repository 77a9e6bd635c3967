$(eval $(call tool,hpcmerge,$(filter-out hpcmerge/report/%,$(call sources_in,hpcmerge))))
