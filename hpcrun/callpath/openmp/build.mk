$(PRIVATE_LIB)/libhpcrun.so: private COLLECTOR_LDFLAGS += -Wl,--version-script=hpcrun/callpath/openmp/versions.map
