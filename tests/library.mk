# make test-threads       threads that share programs, under ThreadSanitizer
# make test-minimal       the library with nothing but libc and libm
# make test-long-chains   flat chains nearly as long as a formula may be

LOCALES := $(BUILD)/locales/de_DE.UTF-8 $(BUILD)/locales/tr_TR.UTF-8
MINIMAL_TESTS := api callbacks conditions errors inspect number_text out_of_memory services warm_run

.PHONY: test-threads test-minimal test-long-chains

$(LOCALES:%=%/LC_CTYPE): $(BUILD)/locales/%.UTF-8/LC_CTYPE:
	@mkdir -p $(@D)
	$(call step,LOCALE)localedef -i $* -f UTF-8 $(@D)

test-locale: $(LOCALES:%=%/LC_CTYPE)
test-symbols: $(BUILD)/libtrigex.so

test-threads:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' \
	    $(BUILD)/threads/tests/concurrency_alone
	TSAN_OPTIONS=halt_on_error=1 $(BUILD)/threads/tests/concurrency_alone

test-minimal:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/minimal PCRE2=0 UTF8PROC=0 SLEEF=0 EXPAT=0 JANSSON=0 examples \
	    $(MINIMAL_TESTS:%=$(BUILD)/minimal/tests/%_alone)
	@for name in $(MINIMAL_TESTS); do \
	    TRIGEX_BUILD=$(BUILD)/minimal $(BUILD)/minimal/tests/$${name}_alone || exit; done

test-long-chains: $(BUILD)/tests/limits_alone
	$< --long-chains
