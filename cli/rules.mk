# See deferred.h.
DEFERRED_LIBRARIES := crypto curl git2 microhttpd pq sodium sqlite3

$(BUILD)/tare: $(BUILD)/cli/deferred_table.o

# libgit2 must find the one in worker/source/watchdog.c, which the linker no longer sees it need.
$(BUILD)/tare: LDFLAGS += -Wl,--export-dynamic-symbol=libssh2_session_handshake

$(BUILD)/cli/deferred_table.o: scripts/defer-libraries $(BUILD)/libtare.a \
                               $(patsubst %.c,$(BUILD)/%.o,$(wildcard cli/*.c))
	@CC='$(CC)' $< '$(DEFERRED_LIBRARIES)' $(filter-out $<,$^) >$(@:.o=.s)
	@$(CC) -c -o $@ $(@:.o=.s)

$(BUILD)/cli/schema.o: docs/tare.schema.json
