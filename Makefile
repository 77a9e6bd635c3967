# hpclite. Each folder says what it builds in its own build.mk; this file holds what they share.
# $(BUILD) is laid out like an installed tree, so the tools find each other the same way in both.

VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

BIN := $(BUILD)/bin
OBJ := $(BUILD)/obj
PRIVATE_LIB := $(BUILD)/lib/hpclite
DATA := $(BUILD)/share/hpclite

found = $(firstword $(foreach name,$1,$(shell $(PKG_CONFIG) --exists $(name) 2>/dev/null && echo $(name))))
has_header = $(shell $(CC) $(CPPFLAGS) $(CFLAGS) -E -include $1 -xc /dev/null >/dev/null 2>&1 && echo yes)
command = $(shell command -v $1)
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $1 2>/dev/null)
unless = $(if $1,,@echo "Built without $2.")
sources_in = $(sort $(shell find $1 -name '*.c' 2>/dev/null))
objects_of = $(patsubst %.c,$(OBJ)/%.o,$1)

# Optional libraries, by pkg-config name. `make PAPI= PNG=` leaves those two out.
PAPI := $(call found,papi)
ZSTD := $(call found,libzstd)
LZMA := $(call found,liblzma)
MICROHTTPD := $(call found,libmicrohttpd)
PROTOBUF := $(if $(call command,protoc-c),$(call found,libprotobuf-c))
PNG := $(call found,libpng)
# Only its header is used; the library is loaded when DEBUGINFOD_URLS asks for it.
DEBUGINFOD := $(call found,libdebuginfod)
# MPI may also be named by its compiler.
MPI := $(or $(call found,ompi-c mpich),$(call command,mpicc))
# hpcrun uses only the header, if its compiler finds one, and loads the library when it runs.
HAS_LIBUNWIND = $(call has_header,libunwind.h)
# Of the GPU runtimes too only the headers are used.
OPENCL := $(call has_header,CL/cl_layer.h)
# The toolkit's folder, of CUDA 12 or 13. `make CUDA=` leaves it out.
CUDA := $(or $(CUDA_HOME),$(patsubst %/bin/nvcc,%,$(call command,nvcc)),/usr/local/cuda)
in_cuda = $(if $(CUDA),$(firstword $(wildcard $(foreach part,. extras/CUPTI targets/*,$(addprefix $(CUDA)/$(part)/,$1)))))
CUDA_HEADERS := $(call in_cuda,include/cuda.h) $(call in_cuda,include/cupti.h) $(call in_cuda,include/nvtx3)
CUPTI := $(if $(word 3,$(CUDA_HEADERS)),$(shell grep -l 'define CUDA_VERSION 1[23]' $(word 1,$(CUDA_HEADERS))))
GPU_CFLAGS := $(if $(OPENCL),-DHAVE_OPENCL) $(if $(CUPTI),-DHAVE_CUDA $(addprefix -isystem ,$(sort $(dir $(CUDA_HEADERS)))) \
    -DCUPTI_LIBRARY='"$(or $(abspath $(call in_cuda,lib64/libcupti.so lib/libcupti.so)),libcupti.so)"')

PACKAGES := glib-2.0 libelf libdw zlib $(ZSTD) $(LZMA) expat jansson $(MICROHTTPD) $(PROTOBUF) $(PNG)
GLIB_API := -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
BASE_CFLAGS := -std=gnu11 -D_GNU_SOURCE= -I. -I$(OBJ) -DHPCLITE_VERSION='"$(VERSION)"' \
    $(if $(PAPI),-DHAVE_PAPI) -Wall -Wextra $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)

# For the offline tools: everything that does not enter the measured process.
TOOL_CFLAGS := $(BASE_CFLAGS) $(GLIB_API) $(call package_cflags,$(PACKAGES) $(DEBUGINFOD)) -fopenmp $(SANITIZERS)
TOOL_LIBS := -fopenmp $(SANITIZERS) -Wl,--as-needed $(call package_libs,$(PACKAGES)) \
    -lZydis -liberty -lpthread -ldl -lm

LIBCOMMON := $(OBJ)/libcommon.a
ARCHIVE = rm -f $@ && $(AR) rcs $@ $^

# Fragments add to these.
OFFLINE :=       # the offline tools and the files they need
COLLECTOR :=     # hpcrun and its preloads
TOOL_ARCHIVES := # each tool without its main, for unit tests and fuzzers
GENERATED := $(OBJ)/config.h # headers that must exist before anything is compiled or linted

# $(call tool,NAME,SOURCES) defines $(BIN)/NAME. One of the sources is its main.c.
define tool
OFFLINE += $(BIN)/$1
TOOL_ARCHIVES += $(OBJ)/$1.a
$(OBJ)/$1.a: $(call objects_of,$(filter-out %/main.c,$2))
	$$(ARCHIVE)
$(BIN)/$1: $(call objects_of,$(filter %/main.c,$2)) $(OBJ)/$1.a $(LIBCOMMON)
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(LDFLAGS) -o $$@ $$^ $$(TOOL_LIBS)
endef

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all offline collector generated libraries clean

include $(wildcard libcommon/build.mk hpc*/build.mk hpcmerge/report/build.mk) tests/build.mk share/build.mk

all: offline collector
offline: $(OFFLINE)
	$(call unless,$(MPI)$(MPI_HEADERS),MPI: hpcmerge and hpctraceserver run as one process)
	$(call unless,$(ZSTD),libzstd: debug information that is compressed with zstd is not read)
	$(call unless,$(LZMA),liblzma: symbols that are compressed with xz are not read)
	$(call unless,$(MICROHTTPD),libmicrohttpd: hpctraceserver does not serve the viewer)
	$(call unless,$(PROTOBUF),protobuf-c: hpcreport has no pprof format)
	$(call unless,$(PNG),libpng: hpctraceserver has no --render)
	$(call unless,$(DEBUGINFOD),libdebuginfod: DEBUGINFOD_URLS is ignored)
collector: $(COLLECTOR)
	$(call unless,$(PAPI),PAPI: hpcrun has no PAPI events)
	$(call unless,$(OPENCL),OpenCL's headers: hpcrun has no gpu=opencl)
	$(call unless,$(CUPTI),the headers of CUDA 12 or 13 with CUPTI: hpcrun has no gpu=cuda)
	$(call unless,$(HAS_LIBUNWIND),libunwind: call paths end at frames with unusual unwind tables)
generated: $(GENERATED)

# Says which optional libraries the offline tools have. It is rewritten only when that changes.
$(OBJ)/config.h: libraries
	@mkdir -p $(@D)
	@printf '#define HAVE_%s %d\n' $(foreach name,ZSTD LZMA MICROHTTPD PROTOBUF PNG DEBUGINFOD,$(name) $(words $($(name)))) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

libraries:
	@$(PKG_CONFIG) --print-errors --exists $(PACKAGES) || { \
	    echo "Libraries are missing. 'make packages' installs them, or names them." >&2; exit 1; }

$(OBJ)/%.o: %.c | libraries $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(TOOL_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
