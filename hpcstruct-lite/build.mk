$(eval $(call tool,hpcstruct-lite,$(call sources_in,hpcstruct-lite)))
