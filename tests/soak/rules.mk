soak: all
	@scripts/install-packages test
	@TARE_BUILD=$(abspath $(BUILD)) MAKEFLAGS= $(PYTHON) -B -m tests.soak \
	    $(if $(SEED),--seed $(SEED)) $(if $(KILLS),--kills $(KILLS))

.PHONY: soak
