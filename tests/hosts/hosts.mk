# make test-install   installs from the tarball and from a clone, and uses the result from outside,
#                     with pkg-config and with CMake
# make test-drop-in   compiles trigex.c with three compilers, and runs the cases against it
# make test-linux     unpacks the static command, and checks that it needs nothing and runs the cases
# make test-windows   unpacks the zip and tests trigex.exe and trigex.dll under Wine

CASE_FILES ?= $(filter-out %/vec2-library.jsonl,$(wildcard tests/cases/*.jsonl))

# The programs whose tests run the command, and so can run trigex.exe in its place.
COMMAND_TESTS ?= $(filter-out cli_prompt cli_text,$(filter cli_% %_command,$(UNIT_TESTS)))

.PHONY: test-install test-drop-in test-linux test-windows

test-install: tarball
	@.ci/install-packages git cmake
	+@tests/hosts/install $(TARBALL) $(VERSION)

test-drop-in: drop-in windows-toolchain
	@.ci/install-packages clang
	@MINGW=$(MINGW) tests/hosts/drop-in $(DROP_IN) $(CASE_FILES)

test-linux: linux $(BUILD)/trigex
	@.ci/install-packages python3
	@TRIGEX_BUILD=$(BUILD) tests/hosts/linux $(LINUX_TARBALL) $(CASE_FILES)

test-windows: windows $(COMMAND_TESTS:%=$(BUILD)/tests/%_test)
	@.ci/install-packages wine wine64 python3 cmake unzip
	@MINGW=$(MINGW) CASE_FILES='$(CASE_FILES)' COMMAND_TESTS='$(filter %_test,$^)' \
	    tests/hosts/windows $(WINDOWS_ZIP) $(WINDOWS_BUILD)/wine $(WINDOWS_PARTS)
