# Each folder of plugins/ is a library that its runtime loads. It needs the runtime's headers, and
# links nothing of it.
NOT_PRELOADED += hpcrun/sources/gpu/plugins/%
UNIT_TESTED += hpcrun/sources/gpu/busy.c hpcrun/sources/gpu/plugins/cuda/decode.c

define gpu_plugin
COLLECTOR += $(PRIVATE_LIB)/libhpcrun_$1.so
$(PRIVATE_LIB)/libhpcrun_$1.so: $(call collector_objects_of,libcommon/primitives/pair_table.c \
    libcommon/primitives/arena.c $(call sources_in,hpcrun/sources/gpu/plugins/$1)) \
    $(PRIVATE_LIB)/libhpcrun.so
	$$(call collector_link,-ldl -lpthread -Xlinker -znodelete)
endef
GPU_RUNTIMES := $(if $(OPENCL),opencl) $(if $(CUPTI),cuda)
$(foreach runtime,$(GPU_RUNTIMES),$(eval $(call gpu_plugin,$(runtime))))

$(COLLECTOR_OBJ)/hpcrun/sources/gpu/%.o: private COLLECTOR_CFLAGS += $(GPU_CFLAGS)
$(OBJ)/hpcrun/sources/gpu/%.o $(OBJ)/tests/unit/cuda_%.o: private TOOL_CFLAGS += $(GPU_CFLAGS)
