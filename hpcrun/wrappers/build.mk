# Each folder is a preload of its own, so that a run pays only for the wrappers that it needs.
WRAPPER_KINDS := io heap $(if $(PAPI),papi)
WRAPPER_SHARED := hpcrun/wrappers/wrapper.c hpcrun/state/next_function.c

define wrapper_library
COLLECTOR += $(PRIVATE_LIB)/libhpcrun_$1.so
$(PRIVATE_LIB)/libhpcrun_$1.so: \
    $(call guest_objects_of,$(WRAPPER_SHARED) $(call sources_in,hpcrun/wrappers/$1)) \
    $(PRIVATE_LIB)/libhpcrun.so
	$$(call guest_link,-ldl -lpthread)
endef
$(foreach kind,$(WRAPPER_KINDS),$(eval $(call wrapper_library,$(kind))))
