.PHONY: check test units sanitized lint format

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call sources_in,tests/unit))

$(UNIT_TESTS): $(BUILD)/%: $(OBJ)/%.o $(TOOL_ARCHIVES) $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS) -lcmocka

units: $(UNIT_TESTS)

sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized SANITIZE=address,undefined CFLAGS='-O1 -g' offline units

# A second make, because this one looked for libraries before they were installed.
check:
	share/packaging/install-packages build test
	$(MAKE) -j$$(nproc) test

test: all units sanitized
	tests/run $(BUILD)

# `make lint FILES=...` and `make format FILES=...` take only those files.
FILES ?= $(shell git ls-files --cached --others --exclude-standard)
LINT_CFLAGS = $(filter-out -Werror,$(TOOL_CFLAGS)) $(if $(MPI)$(PAPI),$(call package_cflags,$(MPI) $(PAPI)))

lint: generated
	@LINT_CFLAGS='$(subst ',,$(LINT_CFLAGS))' tests/lint $(FILES)

format:
	@clang-format -i $(filter %.c %.h %.cpp,$(FILES))
