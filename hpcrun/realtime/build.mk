COLLECTOR += $(PRIVATE_LIB)/libhpcrun_realtime.so

$(PRIVATE_LIB)/libhpcrun_realtime.so: \
    $(call guest_objects_of,$(call sources_in,hpcrun/realtime) hpcrun/core/interpose.c) \
    $(PRIVATE_LIB)/libhpcrun.so
	$(call guest_link,-ldl)
