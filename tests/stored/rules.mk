stored-databases: all
	@scripts/install-packages test
	@TARE_BUILD=$(abspath $(BUILD)) MAKEFLAGS= $(PYTHON) -B -m tests.stored

.PHONY: stored-databases
