# The migrations in order, each followed by a NUL, for server/store/migrations.c to embed.
MIGRATIONS := $(sort $(wildcard sql/[0-9]*.sql))

$(BUILD)/migrations: $(MIGRATIONS)
	@mkdir -p $(@D)
	@for file in $^; do cat $$file && printf '\0'; done >$@

$(BUILD)/server/store/migrations.o: $(BUILD)/migrations
