# make bench                         install the peers, then measure everything
# make bench ARGS='scalar --seed 7'  some sections, on the same formulas again; ARGS=--help lists all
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

BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/bench/*.c) tests/support/random.c) \
    $(BUILD)/muparser.o $(if $(EXPRTK_HEADER),$(BUILD)/exprtk.o)
PEER_FLAGS := -DNDEBUG -fno-math-errno -fno-trapping-math

# The bindings take long to build, so that waits until ARGS has `hosts`, or is empty.
BENCH_HAS_HOSTS = $(if $(ARGS),$(filter hosts,$(ARGS)),yes)
BENCH_HOSTS = TRIGEX_BUILD=$(BENCH_BUILD) $(if $(BENCH_HAS_HOSTS), \
    BENCH_COMMAND='$(BENCH_BUILD)/trigex simulate --any-zone --json 2>/dev/null' \
    BENCH_NODE='node tests/bench/simulate.mjs' \
    BENCH_DOTNET='$(DOTNET) $(BENCH_BUILD)/dotnet/bench/Bench.dll' $(DOTNET_ENV))

.PHONY: bench bench-hosts
bench: $(if $(BENCH_HAS_HOSTS),dotnet-sdk)
	@.ci/install-packages g++ libmuparser-dev libluajit-5.1-dev
	@if [ -z "$(EXPRTK_HEADER)" ] && command -v micromamba >/dev/null; then \
	    micromamba create -q -y -p $(abspath $(BENCH_BUILD))/conda -c conda-forge exprtk || true; fi
	@$(MAKE) -s --no-print-directory BUILD=$(BENCH_BUILD) BENCH_BUILD=$(BENCH_BUILD) DOTNET=$(DOTNET) \
	    CFLAGS='$(BENCH_CFLAGS)' $(BENCH_BUILD)/trigex-bench $(if $(BENCH_HAS_HOSTS),bench-hosts)
	@$(BENCH_HOSTS) $(BENCH_BUILD)/trigex-bench --packs $(PACKS) $(ARGS)
	@$(if $(BENCH_HAS_HOSTS),$(BENCH_HOSTS) node tests/bench/filtrex.mjs)

bench-hosts: $(BUILD)/trigex js dotnet-declarations dotnet-linux
	@$(DOTNET_ENV) $(DOTNET) build tests/bench/dotnet $(DOTNET_FLAGS) -clp:NoSummary \
	    -p:RunAnalyzers=false --artifacts-path $(DOTNET_BUILD)/library -o $(DOTNET_BUILD)/bench
	@cp $(DOTNET_BUILD)/linux/libtrigex.so.dotnet $(DOTNET_BUILD)/bench/libtrigex.so

$(BUILD)/trigex-bench: $(BENCH_OBJECTS) $(BUILD)/libcli.a $(BUILD)/libtrigex.a
	$(CXX) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call package_flags,libs,muparser luajit) \
	    $(CLI_LIBS) $(LIB_LIBS) -ldl

$(BUILD)/muparser.o $(BUILD)/exprtk.o: $(BUILD)/%.o: tests/bench/%.cpp tests/bench/peer.h
	@mkdir -p $(@D)
	@[ $* != exprtk ] || echo "Compiling ExprTk, which takes a minute or two." >&2
	$(CXX) -std=c++17 -O2 $(PEER_FLAGS) $(addprefix -idirafter ,$(dir $(EXPRTK_HEADER))) -c -o $@ $<
