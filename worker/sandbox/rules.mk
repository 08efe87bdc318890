PROGRAM_FOLDERS += worker/sandbox/runner

# Without GLib or sanitizers: a child's peak memory starts at that of the process that forks it.
$(BUILD)/programs/tare-runner: $(wildcard worker/sandbox/runner/*.[ch] worker/trail/*.[ch])
	@echo "  CC  $@"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) -O2 -s -o $@ $(filter %.c,$^)

$(BUILD)/worker/sandbox/orders.o: $(BUILD)/programs/tare-runner
