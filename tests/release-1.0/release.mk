# make test-release-1.0   runs a host and command lines that were written for release 1.0.
# The .txt files are what that release printed for them.

RELEASE_HOST := $(BUILD)/tests/release-1.0/host

.PHONY: test-release-1.0

$(RELEASE_HOST): %: %.o $(BUILD)/libtrigex.so
	$(call step,LINK)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

test-release-1.0: $(RELEASE_HOST) $(BUILD)/trigex
	@LD_LIBRARY_PATH=$(BUILD) $< >$<.txt && diff tests/release-1.0/host.txt $<.txt
	@tests/release-1.0/commands $(BUILD)/trigex | diff tests/release-1.0/commands.txt -

test: test-release-1.0
