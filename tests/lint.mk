# make lint      the formatter and the linters, on all C and scripts that are not generated
# make format    rewrites the C as the formatter wants it

LINTED_FOLDERS := include src tests examples .ci
C_FILES = $(shell find $(LINTED_FOLDERS) -name '*.[ch]' -o -name '*.cpp')
SHELL_FILES = $(shell grep -rlIE '^.!.*(/sh|bash)$$' $(LINTED_FOLDERS)) src/cli/trigex.bash
TIDY_STAMPS := $(patsubst %,$(BUILD)/tidy/%.ok, \
    $(filter-out $(OTHER_SYSTEMS),$(shell find $(LINTED_FOLDERS) -name '*.c')))
TIDY_CFLAGS = $(BASE_CFLAGS) $(APP_CFLAGS) -Itests -mavx512f -mavx512dq -mavx2 -mfma \
    $(patsubst -I%,-isystem %,$(call package_flags,cflags,$(LIB_PACKAGES) luajit))

.PHONY: lint lint-c lint-scripts format

lint: lint-c lint-scripts

lint-c: $(TIDY_STAMPS)
	clang-format --dry-run -Werror $(C_FILES)

$(BUILD)/tidy/%.ok: % .clang-tidy $(shell find $(LINTED_FOLDERS) -name '*.h') | $(GENERATED_SOURCES)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(TIDY_CFLAGS) -w >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-scripts: all
	tests/layers $(BUILD)
	shellcheck $(SHELL_FILES)
	flake8 --max-line-length 100 --extend-ignore E203 tests src
	mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy $(shell find src -name '*.py')

format:
	clang-format -i $(C_FILES)
