# The newest LLVM that has its headers here. Only this program links it, and only while we build.
LLVM ?= $(shell ls -d /usr/lib/llvm-*/include/llvm/MCA 2>/dev/null | sort -V | tail -n 1 | cut -d/ -f1-4)

$(BUILD)/programs/cpu-tables.json: worker/explain/throughput/tables/main.cc
	@echo "  CXX $<"
	@mkdir -p $(@D)
	@$(CXX) -std=c++17 -Wall -Wextra $(if $(CI),-Werror) -isystem $(LLVM)/include -o $(@:.json=) $< \
	    -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib -lLLVM
	@$(@:.json=) >$@

$(BUILD)/worker/explain/throughput/cpus.o: $(BUILD)/programs/cpu-tables.json
