# make fuzz         each libFuzzer target for FUZZ_SECONDS, under ASan and UBSan
# make fuzz-NAME    NAME_fuzz.c alone
# make fuzz-smoke   a short pass over all of them, from a fixed seed
#
# Inputs that reach new code are kept in build/fuzz/corpus for the next run. One that fails is
# written to build/fuzz/findings; `build/fuzz/NAME_fuzz FILE` runs it again.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_SMOKE_RUNS ?= 5000
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_TARGETS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_CFLAGS := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -Wno-pass-failed \
    -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
FUZZ_SEEDS := $(FUZZ_BUILD)/seeds
FUZZ_CASES := $(wildcard tests/cases/*.jsonl tests/simulation/*.jsonl tests/floor/*.jsonl)
FUZZ_EXAMPLES := $(wildcard examples/*.trigex tests/testing/*.trigex \
    tests/cases/*.json examples/*.xml examples/*.log tests/simulation/repository/*.xml)

# Expressions are short; the files need room for a whole example.
fuzz_length = $(if $(filter test state pack log simulation,$(1)),8192,600)
run_fuzzer = $(FUZZ_BUILD)/$(1)_fuzz -dict=$(FUZZ_SEEDS)/$(1).dict -max_len=$(call fuzz_length,$(1)) \
    -timeout=10 -entropic=0 -artifact_prefix=$(FUZZ_BUILD)/findings/$(1)- -verbosity=0 -print_final_stats=1 \
    $(FUZZ_FLAGS)

.PHONY: fuzz fuzz-smoke fuzz-programs $(FUZZ_TARGETS:%=fuzz-%) $(FUZZ_TARGETS:%=fuzz-smoke-%)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-smoke: $(FUZZ_TARGETS:%=fuzz-smoke-%)

fuzz-programs:
	@.ci/install-packages clang libclang-rt-dev
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' \
	    $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/%_fuzz) $(FUZZ_SEEDS)/written
	@mkdir -p $(FUZZ_BUILD)/findings

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzz-programs
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(call run_fuzzer,$*) -max_total_time=$(FUZZ_SECONDS) $(FUZZ_BUILD)/corpus/$* $(FUZZ_SEEDS)/$*

# libFuzzer adds to the first folder that it is given, so that one starts empty each time.
$(FUZZ_TARGETS:%=fuzz-smoke-%): fuzz-smoke-%: fuzz-programs
	@rm -rf $(FUZZ_BUILD)/smoke/$* && mkdir -p $(FUZZ_BUILD)/smoke/$*
	@$(call run_fuzzer,$*) -seed=1 -runs=$(FUZZ_SMOKE_RUNS) $(FUZZ_BUILD)/smoke/$* $(FUZZ_SEEDS)/$* \
	    >$(FUZZ_BUILD)/smoke/$*.log 2>&1 || { cat $(FUZZ_BUILD)/smoke/$*.log; exit 1; }
	@echo "$*: $(FUZZ_SMOKE_RUNS) runs, no finding"

# The rest is for the inner make, whose BUILD is the outer one's FUZZ_BUILD.
$(BUILD)/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/target.o $(BUILD)/libsupport.a \
    $(BUILD)/libcli.a $(BUILD)/libtrigex.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(CLI_LIBS) $(LIB_LIBS)

$(BUILD)/tests/fuzz/seeds: $(BUILD)/tests/fuzz/seeds.o $(BUILD)/libtrigex.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBS) $(LIB_LIBS)

$(BUILD)/seeds/written: $(BUILD)/tests/fuzz/seeds $(FUZZ_CASES) $(FUZZ_EXAMPLES)
	rm -rf $(@D) && mkdir -p $(@D)/test $(@D)/maker $(@D)/pack $(@D)/log $(@D)/script
	$< $(@D) $(FUZZ_CASES)
	cp $(filter %.json,$^) $(@D)/state
	cp $(filter %.xml,$^) $(@D)/pack
	cp $(filter %.log,$^) $(@D)/log
	sed 's/\\"/"/g' tests/pack/script_test.c | split -l 6 - $(@D)/script/
	cp $(filter %.trigex,$^) $(@D)/test
	cat $(filter %.log,$^) | sed 's/Alpha Tank/Nia Vell/g; s/10FF0001/1071ABC7/g' | split -l 2 - $(@D)/maker/
	touch $@
