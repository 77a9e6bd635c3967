$(PRIVATE_LIB)/libhpcrun.so: private GUEST_LDFLAGS += -Wl,--version-script=hpcrun/openmp/versions.map
