# make install, uninstall and deb. The scripts beside this file do the work.
PREFIX ?= /usr/local
READY := $(BUILD)/packaging

# Some shells leave the tilde of PREFIX=~/.local alone.
INSTALL_FILES = PREFIX='$(patsubst ~/%,$(HOME)/%,$(PREFIX))' DESTDIR='$(DESTDIR)' \
                packaging/install-files $(READY)

installable: $(addprefix $(READY)/,tare tare.1 tare.bash tare.zsh tare.fish)

$(READY)/tare: $(BUILD)/tare
	@mkdir -p $(@D)
	@strip --remove-section=.comment -o $@ $<

$(READY)/help.tsv: packaging/help/read $(READY)/tare
	@$^ >$@

$(READY)/tare.1: packaging/help/man.awk $(READY)/help.tsv
	@awk -F '\t' -v date=$$(packaging/source-date -u +%F) -f $^ >$@

$(READY)/tare.%: packaging/help/%.awk $(READY)/help.tsv
	@awk -F '\t' -f $< $(READY)/help.tsv >$@

$(READY)/tare.bash: packaging/help/complete.bash

ifeq ($(OWNER),)
install: installable
else
install: installable-as-owner
endif

installable-as-owner:
	@scripts/install-packages build run npm
	@runuser -u $(OWNER) -- $(MAKE) installable

install:
	@$(INSTALL_FILES)

uninstall:
	@$(INSTALL_FILES) --undo

# tare as it would be with no library deferred, which shows dpkg-shlibdeps all that it calls. The
# translator loads Zydis by itself.
$(READY)/tare-undeferred: $(patsubst %.c,$(BUILD)/%.o,$(wildcard cli/*.c)) $(BUILD)/libtare.a
	@mkdir -p $(@D)
	@$(CC) $(SANITIZERS) $(LDFLAGS) -s -o $@ $^ -Wl,--defsym=deferred_functions=0 \
	    -Wl,--no-as-needed -lZydis -Wl,--as-needed $(LDLIBS)

DEB_FOLDER ?= $(BUILD)

deb: installable $(READY)/tare-undeferred
	@scripts/install-packages deb
	@packaging/debian/build $(READY) '$(DEB_FOLDER)'

.PHONY: installable installable-as-owner install uninstall deb
