# Needs root, Debian's and npm's registries, and a quarter of an hour.
test-bare: deb
	@scripts/install-packages test bare
	@TARE_BUILD=$(abspath $(BUILD)) MAKEFLAGS= $(PYTHON) -B -m pytest -n0 $(or $(TESTS),tests/bare)

.PHONY: test-bare
