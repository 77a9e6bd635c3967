$(eval $(call tool,hpcfnbounds,$(call sources_in,hpcfnbounds)))
