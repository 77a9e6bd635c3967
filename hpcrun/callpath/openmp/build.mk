$(PRIVATE_LIB)/libhpcrun.so: private GUEST_LDFLAGS += -Wl,--version-script=hpcrun/callpath/openmp/versions.map
