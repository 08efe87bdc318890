# The same targets in two programs: `seeded` for `make test`, and `guided`, with libFuzzer.
FUZZ_HARNESS := $(filter-out %/seeded.c %/guided.c,$(wildcard tests/fuzz/*.c)) \
                worker/sandbox/vet/directives.c worker/trail/resolve.c \
                $(patsubst %,cli/%.c,ci cli connect find_project link restore upload)
FUZZ_STAND_INS = $(shell sed -n 's/^STAND_IN(\(.*\));/-Wl,--wrap=\1/p' $(FUZZ_HARNESS))
FUZZ_CC := clang-19
FUZZ_SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZED := $(filter-out worker/translator/% worker/trail/% worker/sandbox/%,\
                       $(shell find core server worker -name '*.c'))

unit-tests: $(BUILD)/tests/fuzz/seeded

$(BUILD)/tests/fuzz/seeded: %: %.o $(FUZZ_HARNESS:%.c=$(BUILD)/%.o) $(BUILD)/libtare.a
	@$(CC) $(SANITIZERS) $(LDFLAGS) $(FUZZ_STAND_INS) -Wl,--as-needed -o $@ $^ $(LDLIBS)

# The plain object comes first, since its rule makes what the source embeds. Only the product's
# code guides the search, and translator.c includes some.
$(BUILD)/fuzz/%.o: %.c $(BUILD)/%.o
	@echo "  CC  $< (fuzz)"
	@mkdir -p $(@D)
	@$(FUZZ_CC) $(LANGUAGE) $(INCLUDES) $(FUZZ_SANITIZERS) -O1 -g1 -c -o $@ $< \
	    $(if $(filter-out %/translator.c,$(filter tests/%,$<)),,-fsanitize=fuzzer-no-link)

$(BUILD)/fuzz/libfuzzed.a: $(FUZZED:%.c=$(BUILD)/fuzz/%.o)
	@rm -f $@ && $(AR) rcs --thin $@ $^

$(BUILD)/fuzz/guided: $(patsubst %.c,$(BUILD)/fuzz/%.o,tests/fuzz/guided.c $(FUZZ_HARNESS)) \
                      $(BUILD)/fuzz/libfuzzed.a $(BUILD)/libtare.a
	@$(FUZZ_CC) $(FUZZ_SANITIZERS) -fsanitize=fuzzer $(FUZZ_STAND_INS) -o $@ $^ $(LDLIBS)

fuzz:
	@scripts/install-packages build run test fuzz
	@$(MAKE) $(BUILD)/fuzz/guided
	@TARE_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m tests.fuzz $(or $(SECONDS),60) $(FUZZ)

.PHONY: fuzz
