# The translator is a static program without a C library; system.h says why. Only x86-64 has it.
PROGRAM_FOLDERS += worker/translator

ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)

TRANSLATOR := $(BUILD)/worker/translator/translator
TRANSLATOR_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard worker/translator/*.[cS] worker/trail/*.c))

# By the name that programs load it by, which outlasts an update of the library.
ZYDIS_PATH = $(shell library=$$(realpath $$($(CC) -print-file-name=libZydis.so)); \
                     echo $$(dirname $$library)/$$(objdump -p $$library | sed -n 's/ *SONAME *//p'))

TRANSLATOR_FLAGS := -O2 -g -ffreestanding -fno-pie -fno-stack-protector -fcf-protection=none \
                    -U_FORTIFY_SOURCE -mgeneral-regs-only -fno-strict-aliasing \
                    -fno-tree-loop-distribute-patterns -fno-asynchronous-unwind-tables -flto \
                    -Wno-unused-parameter -Wno-missing-field-initializers

$(BUILD)/worker/translator/zydis.c.o: TRANSLATOR_FLAGS += -DZYDIS_PATH='"$(ZYDIS_PATH)"'
tidy/worker/translator/zydis.c: LANGUAGE += -DZYDIS_PATH='""'

# The compiler may call these after link-time optimization has dropped them.
$(BUILD)/worker/translator/strings.c.o: TRANSLATOR_FLAGS += -fno-lto

$(TRANSLATOR_OBJECTS): $(BUILD)/%.o: % worker/translator/rules.mk
	@echo "  CC  $<"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(WARNINGS) $(TRANSLATOR_FLAGS) -MMD -MP -c -o $@ $<

# What libiberty's demanglers expect of a C library. They print only constants with snprintf.
STAND_INS := $(addsuffix =demangle_no_memory,malloc realloc free abort __stack_chk_fail) \
             $(addsuffix =demangle_no_memory,snprintf __snprintf_chk) \
             sprintf=demangle_sprintf __sprintf_chk=demangle_checked_sprintf

# At CODE_END in layout.h.
$(TRANSLATOR): $(TRANSLATOR_OBJECTS)
	@echo "  LD  $@"
	@$(CC) $(TRANSLATOR_FLAGS) -flto-partition=one -static -nostdlib -no-pie \
	    -Wl,-Ttext-segment=0x70000000 $(STAND_INS:%=-Wl,--defsym=%) -o $@ $^ -liberty

# The copy that the binary embeds, and writes out for each run.
$(TRANSLATOR).stripped: $(TRANSLATOR)
	@strip -o $@ $<

$(BUILD)/worker/engines/translator.o: $(TRANSLATOR).stripped

endif
