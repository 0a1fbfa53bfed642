# make test-NAME   runs NAME_test.c alone
#
# Each tests/*/*_test.c is one cmocka program, in the folder named for the source that it tests.
# They run from the top folder, with the build folder's path in TRIGEX_BUILD.

TEST_SOURCES := $(wildcard tests/*/*_test.c)
UNIT_TESTS := $(patsubst %_test.c,%,$(notdir $(TEST_SOURCES)))
test_object = $(patsubst %.c,$(BUILD)/%.o,$(filter %/$(1)_test.c,$(TEST_SOURCES)))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
TEST_LIBS = $(call package_flags,libs,cmocka) -pthread -lutil

.PHONY: test examples $(UNIT_TESTS:%=test-%)

$(BUILD)/tests/%.o: FILE_CFLAGS += -Itests -Wno-conversion

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
	$(call step,AR)rm -f $@ && $(AR) rcs $@ $^

.SECONDEXPANSION:
$(UNIT_TESTS:%=$(BUILD)/tests/%_test): $(BUILD)/tests/%_test: $$(call test_object,$$*) \
    $(BUILD)/libsupport.a $(BUILD)/libcli.a $(BUILD)/libtrigex.a
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(CLI_LIBS) $(LIB_LIBS)

# A test without the command, for configurations that have no need to build it.
$(UNIT_TESTS:%=$(BUILD)/tests/%_alone): $(BUILD)/tests/%_alone: $$(call test_object,$$*) \
    $(BUILD)/libsupport.a $(BUILD)/libtrigex.a
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(LIB_LIBS)

$(EXAMPLES): %: %.o $(BUILD)/libtrigex.a
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIB_LIBS)

examples: $(EXAMPLES)

# The output is held back until the program ends, so that parallel runs stay readable.
$(UNIT_TESTS:%=test-%): test-%: $(BUILD)/tests/%_test $(BUILD)/trigex $(EXAMPLES)
	@TRIGEX_BUILD=$(BUILD) $< >$<.log 2>&1; status=$$?; cat $<.log; exit $$status

test: $(UNIT_TESTS:%=test-%)
	@awk '/^\[  PASSED  \]/ { passed += $$4 } /^\[  FAILED  \].*listed below/ { failed += $$(NF - 3) } \
	    END { printf "%d passed, %d failed\n", passed, failed }' $(UNIT_TESTS:%=$(BUILD)/tests/%_test.log)
