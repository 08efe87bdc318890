# Each folder is the migration to one format. They are joined in order, each followed by a NUL, for
# server/store/migrations.c to embed.
MIGRATIONS := $(sort $(wildcard sql/[0-9][0-9][0-9]))

$(BUILD)/migrations: $(MIGRATIONS) $(wildcard $(MIGRATIONS:=/*.sql))
	@mkdir -p $(@D)
	@for folder in $(MIGRATIONS); do cat $$folder/*.sql && printf '\0'; done >$@

$(BUILD)/server/store/migrations.o: $(BUILD)/migrations
