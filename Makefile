# make          build/tare
# make install  the program, its manual and its units, under PREFIX (/usr/local); `make uninstall`
# make deb      build/tare_VERSION_ARCH.deb; `make test-bare` tries both on a bare Debian, as root
# make demo     a server with an example project and its reports
# make test     every test; TESTS='-k name' picks some, SANITIZE=1 adds AddressSanitizer and UBSan
# make bench    the figures of docs/performance.md; BENCH=name picks one
# make fuzz     libFuzzer on each parser; FUZZ=name picks one, SECONDS=60 is the time for each
# make soak     kill servers, workers and PostgreSQL 200 times; SEED=n and KILLS=n pick
# make stored-databases   store a database of the newest format, for the migration test
# make lint     the formatter and the linters; FILES='a.c b.h' picks some; `make format` mends layout

MAKEFLAGS += --no-print-directory -j$(shell nproc)

BUILD := build$(if $(SANITIZE),/sanitize)
PYTHON := /usr/bin/python3
TEST_TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tare-tests
LIBRARIES := glib-2.0 jansson libmicrohttpd libgit2 sqlite3 libpq libcurl libsodium yaml-0.1 libdw libelf \
             libcrypto

CC := gcc
CFLAGS ?= -O2 -g
LANGUAGE := -std=gnu17 -D_GNU_SOURCE -I. -DBUILD_FOLDER='"$(BUILD)"'
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral \
            $(if $(CI),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

# Under sudo, the checkout's owner does the building, so that root leaves no file in it.
OWNER := $(filter-out root UNKNOWN,$(shell [ $$(id -u) = 0 ] && stat -c %U .))
UNBUILT_GOALS := clean uninstall $(if $(OWNER),install)

all: $(BUILD)/tare

# A folder's rules.mk may add to these. PROGRAM_FOLDERS hold programs of their own, which the
# binary embeds instead of linking.
PROGRAM_FOLDERS :=
include $(wildcard */rules.mk */*/rules.mk)

SOURCES := $(filter-out $(PROGRAM_FOLDERS:=/%),$(shell find core server worker -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard cli/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c tests/programs/*.c))

ifneq ($(filter-out $(UNBUILT_GOALS),$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/libraries.mk
-include $(shell find $(BUILD) -path $(BUILD)/sanitize -prune -o -name '*.d' -print 2>/dev/null)
endif

$(BUILD)/libraries.mk: Makefile scripts/packages.txt
	@scripts/install-packages build run
	@pkg-config --print-errors --exists $(LIBRARIES)
	@mkdir -p $(@D)
	@echo "INCLUDES := $$(pkg-config --cflags $(LIBRARIES) | sed 's/-I/-isystem /g')" >$@
	@echo "LDLIBS := $$(pkg-config --libs $(LIBRARIES)) -lZydis -liberty -lm" >>$@

$(BUILD)/%.o: %.c
	@echo "  CC  $<"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(INCLUDES) $(WARNINGS) $(SANITIZERS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libtare.a: $(OBJECTS)
	@rm -f $@ && $(AR) rcs --thin $@ $^

$(BUILD)/tare: $(CLI_OBJECTS) $(BUILD)/libtare.a
	@echo "  LD  $@"
	@$(CC) $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LDLIBS)

$(UNIT_TESTS): %: %.o $(BUILD)/libtare.a
	@$(CC) $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LDLIBS) -lcmocka

unit-tests: $(UNIT_TESTS)

demo: all
	@TARE=$(abspath $(BUILD)/tare) scripts/demo

test:
	@scripts/install-packages build run test
	@scripts/install-test-tools "$(TEST_TOOLS)"
	@$(MAKE) all unit-tests
	@TARE_BUILD=$(abspath $(BUILD)) MAKEFLAGS= $(PYTHON) -B -m pytest $(TESTS)

bench: all
	@scripts/install-packages test bench
	@scripts/install-test-tools "$(TEST_TOOLS)"
	@TARE_BUILD=$(abspath $(BUILD)) MAKEFLAGS= $(PYTHON) -B -m tests.bench $(BENCH)

FILES ?= $(shell find cli core include server worker tests -name '*.[ch]' -o -name '*.cc')

lint:
	@scripts/install-packages test lint
	@clang-format-19 --dry-run --Werror $(FILES)
	@scripts/check-layers
	@$(PYTHON) -m flake8 tests scripts/check-layers
	@$(PYTHON) -m mypy --strict --cache-dir=$(BUILD)/mypy -p tests.bench
	@$(PYTHON) -m mypy --strict --cache-dir=$(BUILD)/mypy scripts/check-layers
	@$(MAKE) --keep-going $(addprefix tidy/,$(filter %.c,$(FILES)))

tidy/%:
	@echo "  TIDY $*"
	@clang-tidy-19 --quiet $* -- $(LANGUAGE) $(INCLUDES) -fno-caret-diagnostics

format:
	@clang-format-19 -i $(FILES)

clean:
	rm -rf build

.PHONY: all unit-tests demo test bench lint format clean
.DELETE_ON_ERROR:
