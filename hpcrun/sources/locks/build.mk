$(PRIVATE_LIB)/libhpcrun_locks.so: private COLLECTOR_LDFLAGS += -Wl,--version-script=hpcrun/sources/locks/wrappers/versions.map
