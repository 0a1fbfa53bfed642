# make js            the npm package, in build/js/trigex and packed as build/js/trigex-VERSION.tgz
# make test-js       the binding's tests and the cases, under Node
# make test-vite     a Vite project outside the checkout, in headless Chromium
# make lint-js       ESLint and the type checker
#
# Each installs the Debian and npm packages that it needs.

JS_SOURCE := src/bindings/js
JS_BUILD := $(BUILD)/js
JS_PACKAGE := $(JS_BUILD)/trigex
JS_TARBALL := $(JS_BUILD)/trigex-$(VERSION).tgz
JS_TOOLS := $(JS_BUILD)/tools/node_modules/.package-lock.json
JS_BIN := $(JS_BUILD)/tools/node_modules/.bin
# The TypeScript is compiled from a copy, which has the generated declarations beside it.
JS_STAGE := $(JS_BUILD)/source
JS_TYPESCRIPT := $(wildcard $(JS_SOURCE)/src/*.ts)
WASM_LIBRARIES := pcre2 expat jansson
WASM_LICENCES = $(call third_party_licences,$(WASM_LIBRARIES))

WASM_CC ?= clang
# -Oz runs a log a tenth slower. -O2 is a fifth larger, and neither it nor -flto is any faster.
WASM_CFLAGS ?= -Os
WASM_OBJECTS := $(patsubst %.c,$(JS_BUILD)/objects/%.o,$(LIB_SOURCES) $(JS_SOURCE)/environment.c) \
    $(JS_BUILD)/objects/glue.o \
    $(GENERATED_SOURCES:$(GENERATED)/%.c=$(JS_BUILD)/objects/grammar/%.o) \
    $(call third_party_objects,$(JS_BUILD)/objects/third-party,$(WASM_LIBRARIES))
# SIMD is for loops. In straight code, V8 takes longer to build the vectors than they save.
WASM_TARGET := --target=wasm32-wasi -msimd128 -msign-ext -mnontrapping-fptoint -fno-slp-vectorize
WASM_COMPILE = $(WASM_CC) $(WASM_TARGET) -std=c11 $(MATH_FLAGS) $(INCLUDES) \
    -DTX_HAVE_PCRE2=1 -DTX_HAVE_UTF8PROC=0 -DTX_HAVE_SLEEF=0 -DTX_HAVE_EXPAT=1 \
    -DTX_HAVE_JANSSON=1 $(THIRD_PARTY_CFLAGS) $(WASM_CFLAGS) $(FILE_CFLAGS) -MMD -MP -c
# The module exports the functions that the TypeScript calls; the linker drops the rest.
WASM_EXPORTS = malloc free strlen $(shell grep ^tx_ $(JS_STAGE)/src/exports.txt)
# With the stack first, an overflow traps and corrupts nothing. Below 2 GiB, no pointer reaches
# JavaScript as a negative number.
WASM_LDFLAGS = -mexec-model=reactor -Wl,--stack-first,-z,stack-size=524288 \
    -Wl,--max-memory=2147483648 $(WASM_STRIP) $(WASM_EXPORTS:%=-Wl,--export=%)
# WASM_STRIP= keeps the functions' names, for a profiler.
WASM_STRIP ?= -Wl,--strip-all,--compress-relocations

.PHONY: js test-js test-vite lint-js wasm-toolchain node-toolchain

wasm-toolchain:
	@.ci/install-packages re2c lemon python3 clang lld wasi-libc libclang-rt-dev-wasm32

node-toolchain:
	@command -v npm >/dev/null || .ci/install-packages nodejs npm

$(JS_TOOLS): $(JS_SOURCE)/tools/package.json $(JS_SOURCE)/tools/package-lock.json | node-toolchain
	@mkdir -p $(JS_BUILD)/tools
	cp $^ $(JS_BUILD)/tools
	cd $(JS_BUILD)/tools && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# Some of its loops ask to be vectorised and stay scalar.
$(JS_BUILD)/objects/src/bytecode/kernels.o: FILE_CFLAGS = -O2 -Wno-pass-failed
$(JS_BUILD)/objects/src/bytecode/machine.o $(JS_BUILD)/objects/src/vm/formulas.o: FILE_CFLAGS = -O2
$(JS_BUILD)/objects/$(JS_SOURCE)/environment.o: FILE_CFLAGS = -D_DEFAULT_SOURCE \
    -fno-builtin -mbulk-memory

$(JS_BUILD)/objects/grammar/%.o: $(GENERATED)/%.c | wasm-toolchain $(GENERATED_SOURCES)
	@mkdir -p $(@D)
	$(call step,WASM)$(WASM_COMPILE) -o $@ $<

$(JS_STAGE)/tsconfig.json: $(JS_SOURCE)/tsconfig.json $(JS_TYPESCRIPT) \
    $(wildcard include/trigex/*.h src/bindings/generator/*.py) | wasm-toolchain
	$(call step,GEN)python3 -B src/bindings/generator/typescript.py $(@D)/src
	@find $(@D)/src -name '*.ts' ! -name native.ts -delete
	@cp $(JS_TYPESCRIPT) $(@D)/src
	@cp $(JS_SOURCE)/package.json $< $(@D)
$(JS_STAGE)/src/glue.c $(JS_STAGE)/src/exports.txt: $(JS_STAGE)/tsconfig.json ;

$(JS_BUILD)/objects/glue.o: $(JS_STAGE)/src/glue.c
	@mkdir -p $(@D)
	$(call step,WASM)$(WASM_COMPILE) -o $@ $<

$(JS_BUILD)/objects/%.o: %.c \
    | wasm-toolchain $(GENERATED_SOURCES) $(call third_party_sources,$(WASM_LIBRARIES))
	@mkdir -p $(@D)
	$(call step,WASM)$(WASM_COMPILE) $(WARNINGS) -o $@ $<

$(call third_party_rule,$(JS_BUILD)/objects/third-party,$$(WASM_CC) $$(WASM_TARGET) $$(WASM_CFLAGS))
$(call third_party_objects,$(JS_BUILD)/objects/third-party,$(WASM_LIBRARIES)): | wasm-toolchain

$(JS_PACKAGE)/trigex.wasm: $(WASM_OBJECTS) $(JS_STAGE)/src/exports.txt
	@mkdir -p $(@D)
	$(call step,LINK)$(WASM_CC) --target=wasm32-wasi $(WASM_LDFLAGS) -o $@ $(WASM_OBJECTS)

# The three entries share one file, which loads in a fraction of the time that thirty would.
$(JS_PACKAGE)/index.js: $(JS_STAGE)/tsconfig.json $(JS_TOOLS)
	@rm -f $(@D)/*.d.ts $(filter-out %/embedded.js,$(wildcard $(@D)/*.js))
	$(JS_BIN)/tsc -p $(JS_STAGE) --typeRoots $(JS_BUILD)/tools/node_modules/@types \
	    --emitDeclarationOnly --outDir $(@D)
	$(JS_BIN)/esbuild $(addprefix $(JS_STAGE)/src/,index.ts node.ts development.ts) --bundle \
	    --splitting --chunk-names=shared --format=esm --target=es2022 --log-level=warning \
	    --external:./embedded.js '--external:node:*' --outdir=$(@D)

$(JS_PACKAGE)/package.json: $(JS_SOURCE)/package.json include/trigex/trigex.h LICENSE \
    docs/javascript.md $(call third_party_sources,$(WASM_LIBRARIES))
	@mkdir -p $(@D)
	cat LICENSE $(WASM_LICENCES) >$(@D)/LICENSE
	cp docs/javascript.md $(@D)/README.md
	sed 's/"version": ".*"/"version": "$(VERSION)"/' $< >$@

$(JS_PACKAGE)/embedded.js: $(JS_PACKAGE)/trigex.wasm $(JS_TOOLS)
	$(JS_BIN)/esbuild $< --loader:.wasm=binary --format=esm --target=es2022 --log-level=warning \
	    --outfile=$@

$(JS_TARBALL): $(addprefix $(JS_PACKAGE)/,trigex.wasm embedded.js index.js package.json)
	cd $(JS_PACKAGE) && npm pack --loglevel=error --pack-destination ..

js: wasm-toolchain $(JS_TOOLS) $(JS_TARBALL)

TIMELINE_CASES := tests/simulation/cases.jsonl $(wildcard ../shared/installed/cases.jsonl)

test-js: js $(BUILD)/trigex
	tests/bindings/same_features.py
	TRIGEX_BUILD=$(BUILD) node --test --test-reporter=spec tests/bindings/js/*.test.mjs
	TRIGEX_BUILD=$(BUILD) tests/bindings/same_timeline.py $(BUILD)/trigex \
	    $(TIMELINE_CASES) -- node tests/bindings/js/timeline-runner.mjs

BROWSER_TEST = TRIGEX_BUILD=$(BUILD) CHROMIUM="$(or $(CHROMIUM),$$(command -v chromium))" \
    node --test --test-reporter=spec

test-vite: js browser
	TRIGEX_TARBALL=$(JS_TARBALL) $(BROWSER_TEST) tests/hosts/vite.test.mjs

# The configuration is copied to where its imports are installed.
lint-js: $(JS_TOOLS) $(JS_STAGE)/tsconfig.json
	cp $(JS_SOURCE)/tools/eslint.config.js $(JS_BUILD)/tools
	$(JS_BIN)/eslint -c $(JS_BUILD)/tools/eslint.config.js --max-warnings 0 \
	    $(JS_SOURCE) src/web tests/bindings/js tests/bench tests/web tests/hosts
	$(JS_BIN)/tsc -p $(JS_STAGE) --typeRoots $(JS_BUILD)/tools/node_modules/@types --noEmit
	$(JS_BIN)/tsc -p $(JS_SOURCE)/tools/tsconfig.pages.json

-include $(wildcard $(WASM_OBJECTS:.o=.d))
