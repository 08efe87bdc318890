# The parts of the OpenAPI document, each followed by a NUL, for document.c to embed.
$(BUILD)/openapi: server/openapi/common.yml $(sort $(wildcard server/openapi/*.yml))
	@mkdir -p $(@D)
	@for file in $^; do cat $$file && printf '\0'; done >$@

$(BUILD)/server/openapi/document.o: $(BUILD)/openapi
