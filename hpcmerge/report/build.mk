$(eval $(call tool,hpcreport,$(call sources_in,hpcmerge/report)))

include hpcmerge/report/exports/build.mk
