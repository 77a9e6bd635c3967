$(PRIVATE_LIB)/libhpcrun_locks.so: private COLLECTOR_LDFLAGS += -Wl,--version-script=hpcrun/sources/locks/wrappers/versions.map

# A vector load of two words that were just stored apart stalls for as long as a lock takes.
$(COLLECTOR_OBJ)/hpcrun/sources/locks/%.o: COLLECTOR_OVERRIDES += -fno-tree-slp-vectorize
