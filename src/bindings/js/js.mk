# make js            the npm package, in build/js/trigex and packed as build/js/trigex-VERSION.tgz
# make pages         the overlay and the workbench, in build/pages
# make test-js       the binding's tests and the cases, under Node
# make test-browser  both pages in headless Chromium (CHROMIUM=path picks the browser)
# make test-vite     a Vite project outside the checkout, in the same browser
# make lint-js       ESLint and the type checker
#
# Each installs the Debian and npm packages that it needs.

JS_SOURCE := src/bindings/js
JS_BUILD := $(BUILD)/js
JS_PACKAGE := $(JS_BUILD)/trigex
JS_TARBALL := $(JS_BUILD)/trigex-$(VERSION).tgz
JS_TOOLS := $(JS_BUILD)/tools/node_modules/.package-lock.json
JS_BIN := $(JS_BUILD)/tools/node_modules/.bin
PAGES := overlay playground
WASM_LIBRARIES := expat jansson
WASM_LICENCES = $(call third_party_licences,$(WASM_LIBRARIES))

WASM_CC ?= clang
# -O2 makes the module half as large again.
WASM_CFLAGS ?= -Oz -flto
WASM_OBJECTS := $(patsubst %.c,$(JS_BUILD)/objects/%.o,$(LIB_SOURCES) $(JS_SOURCE)/glue.c) \
    $(GENERATED_SOURCES:$(GENERATED)/%.c=$(JS_BUILD)/objects/grammar/%.o) \
    $(call third_party_objects,$(JS_BUILD)/objects/third-party,$(WASM_LIBRARIES))
WASM_COMPILE = $(WASM_CC) --target=wasm32-wasi -std=c11 $(MATH_FLAGS) $(INCLUDES) -mbulk-memory \
    -DTX_HAVE_PCRE2=0 -DTX_HAVE_UTF8PROC=0 -DTX_HAVE_SLEEF=0 -DTX_HAVE_EXPAT=1 \
    -DTX_HAVE_JANSSON=1 $(THIRD_PARTY_CFLAGS) $(WASM_CFLAGS) $(FILE_CFLAGS) -MMD -MP -c
# The module exports the functions that exports.ts declares; the linker drops the rest.
PARENTHESIS := (
WASM_EXPORTS = $(shell sed -n 's/^  \([a-z_]*\)$(PARENTHESIS).*/\1/p' $(JS_SOURCE)/src/exports.ts)
# With the stack first, an overflow traps and corrupts nothing. Below 2 GiB, no pointer reaches
# JavaScript as a negative number.
WASM_LDFLAGS = -mexec-model=reactor -Wl,--stack-first,-z,stack-size=524288 \
    -Wl,--max-memory=2147483648,--strip-all,--compress-relocations \
    $(WASM_EXPORTS:%=-Wl,--export=%)

.PHONY: js pages test-js test-browser test-vite lint-js wasm-toolchain node-toolchain browser

wasm-toolchain:
	@.ci/install-packages re2c lemon clang lld wasi-libc libclang-rt-dev-wasm32

node-toolchain:
	@command -v npm >/dev/null || .ci/install-packages nodejs npm

$(JS_TOOLS): $(JS_SOURCE)/tools/package.json $(JS_SOURCE)/tools/package-lock.json | node-toolchain
	@mkdir -p $(JS_BUILD)/tools
	cp $^ $(JS_BUILD)/tools
	cd $(JS_BUILD)/tools && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# Its loops ask to be vectorised and stay scalar. The linker could not be told to keep quiet.
$(JS_BUILD)/objects/src/bytecode/kernels.o: FILE_CFLAGS = -fno-lto -Wno-pass-failed

$(JS_BUILD)/objects/grammar/%.o: $(GENERATED)/%.c | wasm-toolchain $(GENERATED_SOURCES)
	@mkdir -p $(@D)
	$(call step,WASM)$(WASM_COMPILE) -o $@ $<

$(JS_BUILD)/objects/%.o: %.c \
    | wasm-toolchain $(GENERATED_SOURCES) $(call third_party_sources,$(WASM_LIBRARIES))
	@mkdir -p $(@D)
	$(call step,WASM)$(WASM_COMPILE) $(WARNINGS) -o $@ $<

$(call third_party_rule,$(JS_BUILD)/objects/third-party,$$(WASM_CC) --target=wasm32-wasi $$(WASM_CFLAGS))
$(call third_party_objects,$(JS_BUILD)/objects/third-party,$(WASM_LIBRARIES)): | wasm-toolchain

$(JS_PACKAGE)/trigex.wasm: $(WASM_OBJECTS) $(JS_SOURCE)/src/exports.ts
	@mkdir -p $(@D)
	$(call step,LINK)$(WASM_CC) --target=wasm32-wasi $(WASM_LDFLAGS) -o $@ $(WASM_OBJECTS)

$(JS_PACKAGE)/index.js: $(wildcard $(JS_SOURCE)/src/*.ts $(JS_SOURCE)/src/*/*.ts) \
    $(JS_SOURCE)/tsconfig.json $(JS_TOOLS)
	$(JS_BIN)/tsc -p $(JS_SOURCE) --typeRoots $(JS_BUILD)/tools/node_modules/@types --outDir $(@D)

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

PAGE_IMPORTS = $(JS_TARBALL) $(GENERATED_PAGES_CATALOGUE) $(wildcard examples/playground/*.js)
ESBUILD = NODE_PATH=$(JS_BUILD):$(JS_BUILD)/tools/node_modules:$(GENERATED) $(JS_BIN)/esbuild

# A page becomes one classic script with the WebAssembly inside, because browsers load neither
# modules nor .wasm files into a page that was opened from disk. rules.js stays apart, for editing.
$(BUILD)/pages/%/main.js: $(wildcard examples/overlay/*) $(PAGE_IMPORTS)
	$(ESBUILD) examples/$*/main.js --bundle --loader:.wasm=binary \
	    --target=chrome95 --log-level=warning --log-override:empty-import-meta=silent --outfile=$@
	cp examples/$*/index.html examples/$*/style.css $(wildcard examples/$*/rules.js) \
	    $(JS_PACKAGE)/LICENSE $(@D)

# The workbench is one file, with its style, its two scripts and their licences inside.
WORKBENCH := $(BUILD)/pages/playground/index.html
$(WORKBENCH): $(wildcard examples/playground/*.* examples/playground/*/*) examples/pack.xml \
    examples/fight.log tests/cases/reference-state.json $(PAGE_IMPORTS)
	@mkdir -p $(@D)
	$(ESBUILD) --bundle --minify \
	    examples/playground/main.js examples/playground/worker.js --outdir=$(JS_BUILD)/workbench \
	    --loader:.wasm=binary --loader:.xml=text --loader:.log=text --target=es2022 \
	    --log-level=warning --log-override:empty-import-meta=silent
	sed -e '/<style>/r examples/playground/style.css' \
	    -e '/<script id="licences"/r $(JS_PACKAGE)/LICENSE' \
	    -e '/<script id="licences"/r $(JS_BUILD)/tools/node_modules/@codemirror/view/LICENSE' \
	    -e '/<script id="worker"/r $(JS_BUILD)/workbench/worker.js' \
	    -e '/<script id="main"/r $(JS_BUILD)/workbench/main.js' examples/playground/index.html >$@

pages: js $(BUILD)/pages/overlay/main.js $(WORKBENCH)

test-js: js
	TRIGEX_BUILD=$(BUILD) node --test --test-reporter=spec tests/js/*.test.mjs

BROWSER_TEST = TRIGEX_BUILD=$(BUILD) CHROMIUM="$(or $(CHROMIUM),$$(command -v chromium))" \
    node --test --test-reporter=spec

# The font is for the pictures of the Chinese pages.
browser:
	@[ -n "$(CHROMIUM)" ] || command -v chromium >/dev/null || .ci/install-packages chromium
	@.ci/install-packages fonts-wqy-microhei

test-browser: pages $(BUILD)/trigex browser
	$(BROWSER_TEST) tests/browser/*.test.mjs

test-vite: js browser
	TRIGEX_TARBALL=$(JS_TARBALL) $(BROWSER_TEST) tests/hosts/vite.test.mjs

# The configuration is copied to where its imports are installed.
lint-js: $(JS_TOOLS)
	cp $(JS_SOURCE)/tools/eslint.config.js $(JS_BUILD)/tools
	$(JS_BIN)/eslint -c $(JS_BUILD)/tools/eslint.config.js --max-warnings 0 \
	    $(JS_SOURCE) $(PAGES:%=examples/%) tests/js tests/browser tests/hosts tests/release-1.0
	$(JS_BIN)/tsc -p $(JS_SOURCE) --typeRoots $(JS_BUILD)/tools/node_modules/@types --noEmit
	$(JS_BIN)/tsc -p $(JS_SOURCE)/tools/tsconfig.pages.json

-include $(wildcard $(WASM_OBJECTS:.o=.d))
