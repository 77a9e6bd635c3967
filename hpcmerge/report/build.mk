$(eval $(call tool,hpcreport,$(filter-out $(if $(PROTOBUF),,%/pprof.c),$(call sources_in,hpcmerge/report))))

include hpcmerge/report/exports/build.mk
