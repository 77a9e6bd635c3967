.PHONY: packages

packages:
	share/packaging/install-packages build

OFFLINE += $(patsubst share/%,$(DATA)/%,$(shell find share/viewer -type f 2>/dev/null))

$(DATA)/%: share/%
	install -D -m 644 $< $@
