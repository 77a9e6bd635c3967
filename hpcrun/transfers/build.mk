COLLECTOR += $(PRIVATE_LIB)/libhpcrun_transfers.so

$(PRIVATE_LIB)/libhpcrun_transfers.so: \
    $(call guest_objects_of,$(call sources_in,hpcrun/transfers) hpcrun/state/next_function.c) \
    $(PRIVATE_LIB)/libhpcrun.so
	$(call guest_link,-ldl)
