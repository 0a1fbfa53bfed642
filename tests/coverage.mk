# make coverage   runs the C tests, and fails unless they reach 95% of the lines of the library and
#                 the command. The generated lexers and parser do not count.

COVERAGE_BUILD := $(BUILD)/coverage
LEAST_COVERAGE := 95

# kernel_loops.h defines its functions anew for each instruction set, which gcovr 5 cannot merge.
COVERED := $(LIB_FOLDERS:%=--filter src/%/) --filter src/cli/ --filter include/ \
    --exclude src/bytecode/kernel_loops.h

.PHONY: coverage

coverage:
	@.ci/install-packages gcovr
	@mkdir -p $(COVERAGE_BUILD)/report
	@find $(COVERAGE_BUILD) -name '*.gcda' -delete
	@$(MAKE) --no-print-directory BUILD=$(COVERAGE_BUILD) LDFLAGS=-Wl,--exclude-libs,libgcov.a \
	    CFLAGS='-O0 --coverage -fprofile-update=prefer-atomic' $(UNIT_TESTS:%=test-%)
	gcovr --root . $(COVERED) --txt --print-summary \
	    --html-details $(COVERAGE_BUILD)/report/index.html --fail-under-line $(LEAST_COVERAGE) \
	    $(COVERAGE_BUILD)/src
