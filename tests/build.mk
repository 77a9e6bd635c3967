.PHONY: check check-cluster check-gpu asked-checks test
.PHONY: soak units sanitized fuzz-targets fuzzers fuzz bench-tools bench lint format

programs_in = $(patsubst %.c,$(BUILD)/%,$(call sources_in,$1))
UNIT_TESTS := $(call programs_in,tests/unit)
FUZZ_TARGETS := $(call programs_in,tests/fuzz)
BENCH_TOOLS := $(call programs_in,tests/bench/tools)

$(UNIT_TESTS): DRIVER := -lcmocka
$(FUZZ_TARGETS): DRIVER := -fsanitize=fuzzer
$(UNIT_TESTS) $(FUZZ_TARGETS) $(BENCH_TOOLS): $(BUILD)/%: $(OBJ)/%.o $(TOOL_ARCHIVES) $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS) $(DRIVER)

# Links nothing else, because a child's peak memory starts from its parent's.
$(BUILD)/tests/bench/race: $(OBJ)/tests/bench/race.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

units: $(UNIT_TESTS)
fuzz-targets: $(FUZZ_TARGETS)
bench-tools: $(BENCH_TOOLS) $(BUILD)/tests/bench/race

# tests/fuzz/run says why one check goes on after its report.
fuzzers:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined,fuzzer-no-link \
	    CFLAGS='-O1 -g -fsanitize-recover=pointer-overflow' fuzz-targets

FUZZ_SECONDS ?= 60
fuzz: all fuzzers
	HPCLITE_BUILD=$(abspath $(BUILD)) FUZZ_CORPUS=$(abspath $(BUILD))/fuzz/corpus \
	    tests/fuzz/run -max_total_time=$(FUZZ_SECONDS) $(CASES)

bench: all bench-tools
	share/packaging/install-packages test bench
	HPCLITE_BUILD=$(abspath $(BUILD)) tests/bench/run $(CASES)

SOAK_RUNS ?= 200
soak: all
	SOAK_RUNS=$(SOAK_RUNS) HPCLITE_BUILD=$(abspath $(BUILD)) bats --filter-tags racy tests/e2e/hpcrun

check-gpu: all
	HPCLITE_BUILD=$(abspath $(BUILD)) bats tests/gpu

# By GCC, because LeakSanitizer fails on LLVM's OpenMP runtime.
sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CC=gcc SANITIZE=address,undefined CFLAGS='-O1 -g' offline units

NODE_TOOLS := tests/node_modules/.package-lock.json
$(NODE_TOOLS): tests/package-lock.json
	tests/install-viewer-tools node

# Named together, as .ci/run names them, the two checks are one run with one count.
if_asked = $(if $(filter $1,$(MAKECMDGOALS)),$2)
check check-cluster: asked-checks ; @:

# A second make, because this one looked for libraries before they were installed.
asked-checks: $(call if_asked,check,$(NODE_TOOLS))
	share/packaging/install-packages build test $(call if_asked,check-cluster,cluster)
	$(call if_asked,check,tests/install-viewer-tools browser)
	$(MAKE) -j$$(nproc) test SUITES='$(call if_asked,check-cluster,cluster) $(call if_asked,check,e2e unit)'

SUITES := e2e unit
test: all bench-tools $(if $(filter-out cluster,$(SUITES)),units sanitized fuzzers)
	tests/run $(BUILD) $(SUITES)

# `make lint FILES=...` and `make format FILES=...` take only those files.
FILES ?= $(if $(wildcard .git),$(shell git ls-files --cached --others --exclude-standard))
LINT_CFLAGS = $(filter-out -Werror,$(TOOL_CFLAGS)) $(if $(MPI)$(PAPI),$(call package_cflags,$(MPI) $(PAPI))) \
    $(call package_cflags,python3) $(call package_cflags,eigen3) $(call package_cflags,hdf5-openmpi) $(GPU_CFLAGS)

WEB_FILES = $(filter %.js %.css,$(FILES))

lint: generated $(if $(WEB_FILES),$(NODE_TOOLS))
	@LINT_CFLAGS='$(subst ',,$(LINT_CFLAGS))' tests/lint $(FILES)

format: $(if $(WEB_FILES),$(NODE_TOOLS))
	@echo $(filter %.c %.h %.cpp,$(FILES)) | xargs -r clang-format -i
	@echo $(WEB_FILES) | xargs -r tests/node_modules/.bin/prettier --config tests/prettier.config.js \
	    --log-level warn --write
