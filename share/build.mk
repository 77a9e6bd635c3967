.PHONY: packages demo install uninstall dist deb portable portable-tree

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

MAY_INSTALL = command -v apt-get && \
    { test $$(id -u) = 0 || { command -v sudo && { id -Gn | grep -wE 'sudo|admin' || sudo -nl; }; }; }
HAS_LIBRARIES = $(PKG_CONFIG) --exists $(PACKAGES) && \
    $(CC) $(CPPFLAGS) -E -include Zydis/Zydis.h -include libiberty/demangle.h -xc /dev/null
# $(call show_demo,TREE). Where the system has no compiler, the one that built the tree serves.
show_demo = cp -R $1/share/hpclite/examples/. $(BUILD)/demo && \
    PATH="$(abspath $1)/bin:$$PATH:$(CONDA)/bin" MAKEFLAGS= make --no-print-directory -C $(BUILD)/demo/loop-order report

# A second make, because this one looked for libraries before they were installed.
demo:
	@if { $(MAY_INSTALL); } >/dev/null 2>&1; then $(MAKE) -s packages; fi
	@if { $(HAS_LIBRARIES); } >/dev/null 2>&1; \
	then $(MAKE) -s -j$$(nproc) all && $(call show_demo,$(BUILD)); \
	else $(MAKE) -s portable-tree && $(call show_demo,$(PORTABLE_TREE)); fi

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

OLDEST_GLIBC := 2.28
PORTABLE := $(BUILD)/portable
PORTABLE_NAME := hpclite-$(VERSION)-linux-$(shell uname -m)
PORTABLE_TREE := $(PORTABLE)/$(PORTABLE_NAME)
CONDA := $(abspath $(PORTABLE))/tools/conda

$(PORTABLE)/tools/fetched: share/packaging/portable/conda.txt
	share/packaging/portable/fetch-tools $(@D) $(OLDEST_GLIBC)
	@rm -rf $(PORTABLE)/build && touch $@

portable-tree: $(PORTABLE)/tools/fetched
	@rm -rf $(PORTABLE_TREE)
	env -i PATH="$(CONDA)/bin:$$PATH" PKG_CONFIG_LIBDIR=$(CONDA)/lib/pkgconfig $(MAKE) -s -j$$(nproc) install \
	    BUILD=$(PORTABLE)/build PREFIX=$(PORTABLE_TREE) CC=gcc CFLAGS=-O2 MPI= MPI_HEADERS=$(PORTABLE)/tools/mpi \
	    CPPFLAGS='-isystem $(CONDA)/include' LDFLAGS='-L$(CONDA)/lib -Wl,-rpath-link,$(CONDA)/lib'
	share/packaging/portable/bundle $(PORTABLE_TREE) $(PORTABLE)/tools $(OLDEST_GLIBC)

portable: portable-tree
	@mkdir -p $(PACKAGE_DIR)
	tar -I '$(CONDA)/bin/xz -3' --owner=0 --group=0 --mode=a+rX,go-w -C $(PORTABLE) \
	    -cf $(PACKAGE_DIR)/$(PORTABLE_NAME).tar.xz $(PORTABLE_NAME)
