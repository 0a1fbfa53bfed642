# make test-install   installs from the tarball and from a clone, and uses the result from outside
# make test-windows   runs the cases against trigex.dll under Wine

CASE_FILES ?= $(filter-out %/vec2-library.jsonl,$(wildcard tests/cases/*.jsonl))
WINE ?= wine
WINE_ENV = WINEPREFIX=$(abspath $(WINDOWS_BUILD))/wine WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
WINDOWS_TESTS := $(BUILD)/windows/case_runner.exe $(BUILD)/windows/columns.exe

.PHONY: test-install test-windows

test-install: dist
	@.ci/install-packages git
	+@tests/hosts/install $(BUILD)/$(DIST_NAME).tar.gz $(VERSION)

$(WINDOWS_TESTS): $(BUILD)/windows/%.exe: tests/hosts/%.c windows
	$(MINGW)gcc -std=c11 -O1 $(WARNINGS) -Iinclude -o $@ $< -L$(WINDOWS_BUILD) -ltrigex

test-windows: $(WINDOWS_TESTS)
	@.ci/install-packages wine wine64 python3
	@$(MINGW)objdump -p $(WINDOWS_BUILD)/trigex.dll >$(WINDOWS_BUILD)/tables.txt
	@if grep 'DLL Name' $(WINDOWS_BUILD)/tables.txt | grep -Eiv ' (kernel32|msvcrt)\.dll'; then \
	    echo "trigex.dll needs a DLL that is not the system's" >&2; exit 1; fi
	@sed -n 's/^ *\([a-z_0-9]*\) @.*/\1/p' $(WINDOWS_BUILD)/trigex.def | tests/hosts/check-exports
	@$(WINE_ENV) $(WINE) $(WINDOWS_BUILD)/columns.exe
	@$(WINE_ENV) tests/hosts/run_cases.py --no-regex $(CASE_FILES) -- \
	    $(WINE) $(WINDOWS_BUILD)/case_runner.exe
