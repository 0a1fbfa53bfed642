# make bench                        install the peers, then measure everything
# make bench ARGS='scalar geo'      some sections or formulas; ARGS=--help lists them
#
# The library is built apart, so that objects left by a debug build are never measured.
# PACKS is a folder of real triggers' expressions, in the format of tests/cases.

BENCH_BUILD ?= $(BUILD)/bench
BENCH_CFLAGS ?= -O2 -g
PACKS ?= ../shared/outside
EXPRTK_FETCHED = $(BENCH_BUILD)/conda/include
EXPRTK_INCLUDE ?= $(firstword $(dir $(wildcard $(addsuffix /exprtk.hpp, \
    /usr/include /usr/local/include $(CONDA_PREFIX)/include $(EXPRTK_FETCHED)))))
EXPRTK_HEADER = $(wildcard $(EXPRTK_INCLUDE)/exprtk.hpp)

BENCH_SIMD := portable $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),avx2 avx512)
BENCH_C := main measure formulas inputs contest growth packs replay vary trigex luajit scalar_c
BENCH_OBJECTS := $(BENCH_C:%=$(BUILD)/tests/bench/%.o) $(BUILD)/tests/support/random.o \
    $(BENCH_SIMD:%=$(BUILD)/tests/bench/vector_c_%.o) $(BUILD)/muparser.o \
    $(if $(EXPRTK_HEADER),$(BUILD)/exprtk.o)
PEER_FLAGS := -DNDEBUG -fno-math-errno -fno-trapping-math
SIMD_FLAGS_avx2 := -mavx2 -mfma
SIMD_FLAGS_avx512 := -mavx512f -mavx512dq -mavx512vl -mfma

.PHONY: bench
bench:
	@.ci/install-packages g++ libmuparser-dev libluajit-5.1-dev libsleef-dev
	@if [ -z "$(EXPRTK_HEADER)" ] && command -v micromamba >/dev/null; then \
	    micromamba create -q -y -p $(abspath $(BENCH_BUILD))/conda -c conda-forge exprtk || true; fi
	@$(MAKE) -s --no-print-directory BUILD=$(BENCH_BUILD) BENCH_BUILD=$(BENCH_BUILD) \
	    CFLAGS='$(BENCH_CFLAGS)' $(BENCH_BUILD)/trigex-bench
	@$(BENCH_BUILD)/trigex-bench --packs $(PACKS) $(ARGS)

$(BUILD)/trigex-bench: $(BENCH_OBJECTS) $(BUILD)/libcli.a $(BUILD)/libtrigex.a
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call package_flags,libs,muparser luajit sleef) \
	    $(CLI_LIBS) $(LIB_LIBS)

$(BENCH_SIMD:%=$(BUILD)/tests/bench/vector_c_%.o): $(BUILD)/tests/bench/vector_c_%.o: \
    tests/bench/vector_c.c tests/bench/bench.h tests/bench/peer.h
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) $(APP_CFLAGS) -O3 -ffp-contract=fast $(SIMD_FLAGS_$*) -c -o $@ $<

$(BUILD)/muparser.o $(BUILD)/exprtk.o: $(BUILD)/%.o: tests/bench/%.cpp tests/bench/peer.h \
    tests/bench/native.h
	@mkdir -p $(@D)
	@[ $* != exprtk ] || echo "Compiling ExprTk, which takes a minute or two." >&2
	$(CXX) -std=c++17 -O2 $(PEER_FLAGS) $(addprefix -idirafter ,$(dir $(EXPRTK_HEADER))) -c -o $@ $<
