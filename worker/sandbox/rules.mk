PROGRAM_FOLDERS += worker/sandbox/runner worker/sandbox/vet

# Without GLib or sanitizers: a child's peak memory starts at that of the process that forks it.
# Static, since an image may have any C library.
$(BUILD)/programs/tare-runner: $(wildcard worker/sandbox/runner/*.[ch] worker/trail/*.[ch])
	@echo "  CC  $@"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -O2 -s -pthread -static -o $@ $(filter %.c,$^)

$(BUILD)/programs/tare-vet: $(wildcard worker/sandbox/vet/*.[ch]) worker/sandbox/runner/sheet.h worker/trail/trail.h
	@echo "  CC  $@"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -O2 -s -static -o $@ $(filter %.c,$^) -lsodium

$(BUILD)/worker/sandbox/world.o: worker/sandbox/cached-rustc $(BUILD)/programs/tare-vet
$(BUILD)/worker/sandbox/orders.o: $(BUILD)/programs/tare-runner
