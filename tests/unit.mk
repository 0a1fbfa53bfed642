# Each tests/unit/*_test.c is one cmocka program; `make test-NAME` runs NAME_test.c alone.
# They run from the top folder, with the build folder's path in TRIGEX_BUILD.

UNIT_TESTS := $(patsubst tests/unit/%_test.c,%,$(wildcard tests/unit/*_test.c))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TEST_LIBS = $(call package_flags,libs,cmocka) -pthread -lutil

.PHONY: test examples $(UNIT_TESTS:%=test-%)

$(BUILD)/tests/%.o: FILE_CFLAGS += -Itests -Wno-conversion

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
	$(call step,AR)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(BUILD)/libsupport.a $(BUILD)/libcli.a \
    $(BUILD)/libtrigex.a
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(CLI_LIBS) $(LIB_LIBS)

$(EXAMPLES): %: %.o $(BUILD)/libtrigex.a
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

examples: $(EXAMPLES)

# The output is held back until the program ends, so that parallel runs stay readable.
$(UNIT_TESTS:%=test-%): test-%: $(BUILD)/tests/unit/%_test $(BUILD)/trigex $(EXAMPLES)
	@TRIGEX_BUILD=$(BUILD) $< >$<.log 2>&1; status=$$?; cat $<.log; exit $$status

test: $(UNIT_TESTS:%=test-%)
	@awk '/^\[  PASSED  \]/ { passed += $$4 } /^\[  FAILED  \].*listed below/ { failed += $$(NF - 3) } \
	    END { printf "%d passed, %d failed\n", passed, failed }' $(UNIT_TESTS:%=$(BUILD)/tests/unit/%_test.log)
