OFFLINE += $(DATA)/flame/flame.js $(DATA)/flame/flame.css

ifneq ($(PROTOBUF),)
PPROF_CODE := $(OBJ)/hpcmerge/report/exports/pprof.pb-c
GENERATED += $(PPROF_CODE).h

$(OBJ)/%.pb-c.c $(OBJ)/%.pb-c.h: %.proto
	@mkdir -p $(@D)
	protoc-c --c_out=$(OBJ) $<

$(PPROF_CODE).o: $(PPROF_CODE).c
	$(CC) $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(OBJ)/hpcreport.a: $(PPROF_CODE).o
endif
