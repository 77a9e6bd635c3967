.PHONY: packages demo install uninstall dist deb

files_in = $(shell find $1 -type f 2>/dev/null)
TOOLS := hpcrun hpcfnbounds hpcstruct-lite hpcmerge hpcreport hpctraceserver
COMPLETIONS := $(TOOLS:%=$(BUILD)/share/bash-completion/completions/%)
EXAMPLES := $(wildcard $(addprefix share/examples/,*.mk *.sh */Makefile */*.c */*.f90 */*.py))

OFFLINE += $(patsubst share/%,$(DATA)/%,$(call files_in,share/viewer))
DOCUMENTS := $(EXAMPLES:share/%=$(DATA)/%) $(COMPLETIONS) $(BUILD)/share/modulefiles/hpclite \
    $(patsubst share/man/%,$(BUILD)/share/man/man1/%,$(wildcard share/man/*.1)) \
    $(addprefix $(BUILD)/share/doc/hpclite/,LICENSE CHANGELOG.md $(notdir $(wildcard share/doc/*)))
all: $(DOCUMENTS)

COPY = mkdir -p $(@D) && cp $< $@
$(DATA)/%: share/%
	$(COPY)
$(BUILD)/share/man/man1/%: share/man/%
	$(COPY)
$(BUILD)/share/doc/hpclite/%: share/doc/%
	$(COPY)
$(BUILD)/share/doc/hpclite/%: %
	$(COPY)
$(BUILD)/share/modulefiles/hpclite: share/packaging/modulefile
	$(COPY)
$(COMPLETIONS): share/completions/hpclite.bash
	$(COPY)

packages:
	share/packaging/install-packages build

# A second make, because this one looked for libraries before they were installed.
demo: packages
	@$(MAKE) -s -j$$(nproc) all
	@cp -R $(DATA)/examples/. $(BUILD)/demo
	@PATH="$(abspath $(BIN)):$$PATH" MAKEFLAGS= make --no-print-directory -C $(BUILD)/demo/loop-order report

# The prefix reaches the shell through the environment, so that it may hold any character.
INSTALLED = $(sort $(patsubst $(BUILD)/%,%,$(filter-out $(OBJ)/%,$(OFFLINE) $(COLLECTOR) $(DOCUMENTS))))
install uninstall: export TARGET = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: all
	@umask 022 && for file in $(INSTALLED); do \
	    install -D -m a=r,u+w$$(test -x $(BUILD)/$$file && echo ,a+x) $(BUILD)/$$file "$$TARGET/$$file" || exit; \
	done
	@echo "Installed in $$TARGET"

uninstall:
	@for file in $(INSTALLED); do rm -f "$$TARGET/$$file"; done
	@for folder in lib/hpclite share/hpclite share/doc/hpclite; do \
	    test ! -d "$$TARGET/$$folder" || find "$$TARGET/$$folder" -type d -empty -delete; \
	done

PACKAGE_DIR ?= $(BUILD)

dist:
	@mkdir -p $(PACKAGE_DIR)
	git archive --prefix=hpclite-$(VERSION)/ -o $(PACKAGE_DIR)/hpclite-$(VERSION).tar.gz HEAD

deb: all
	@stage=$$(mktemp -d) && trap 'rm -rf "$$stage"' EXIT && \
	    $(MAKE) -s install PREFIX=/usr DESTDIR="$$stage" > /dev/null && \
	    share/packaging/debian/build-package "$$stage" $(VERSION) $(PACKAGE_DIR)
